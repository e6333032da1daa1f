import pytest

from kor.languages.english import ENGLISH

SAME = """tumour=tumors; haemodynamics=hemodynamics; anaesthesia=anesthesia; paediatrics=pediatrics;
oedema=edema; foetus=fetuses; diarrhoea=diarrhea; leukaemia=leukemia; colonisation=colonization;
fertiliser=fertilizers; modelling=modeling; kilometres=kilometer; programmes=program; odour=odors;
sulphate=sulfate; mould=molds; scepticism=skepticism;
catalogue=catalogs;
dietary fibre=dietary fibers;
mice=mouse; children=child; viruses=virus; analyses=analysis; psychoses=psychosis; calories=calorie;
cities=city; processes=process; tomatoes=tomato; headaches=headache; larvae=larva; diseases=disease;
data set=data-sets; data base=database; base line=baseline; school children=schoolchildren;
SVMs=SVM; COVID-19=Covid 19; research & development=research and development;
Crohn's disease=Crohn disease; CLIMATE CHANGES=climate change; naïve=naive"""
DIFFERENT = """organs=organization; universities=universal; AIDS=aid; news=new; economics=economic;
policy=police; plane=plan; basis=base; C=C++; type 1 2=type 12; clustering=cluster;
humanities=humanity;
general=generation; tour=tor; source=sorce"""


def pairs(text):
    return [pair.strip().split("=") for pair in text.split(";")]


@pytest.mark.parametrize(("left", "right"), pairs(SAME))
def test_wordings_of_one_idea_share_a_key(left, right):
    assert ENGLISH.idea_key(left) == ENGLISH.idea_key(right)


@pytest.mark.parametrize(("left", "right"), pairs(DIFFERENT))
def test_other_words_do_not(left, right):
    assert ENGLISH.idea_key(left) != ENGLISH.idea_key(right)
