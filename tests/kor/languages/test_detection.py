import subprocess
import sys

import pytest

from citegraph.paper import Paper
from kor.languages.detection import language_of

SPANISH = (
    "Los humedales costeros retienen el nitrógeno que llega de los campos de arroz. Se midió su "
    "capacidad durante tres años en cuatro lagunas."
)
ENGLISH = (
    "Coastal wetlands hold the nitrogen that runs off rice fields. We measured their capacity "
    "for three years in four lagoons."
)


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("Keyphrase extraction", "en"),
        ("De novo assembly of the genome of a fern", "en"),
        ("What do naïve users do when a search fails?", "en"),
        ("Ein Verfahren für die Analyse von Graphen und Netzen", "de"),
        ("Une méthode pour la classification des textes", "fr"),
        ("Analyse d'images satellitaires", "fr"),
        ("A PRODUÇÃO DE LEITE NAS PEQUENAS PROPRIEDADES", "pt"),
        ("Pengaruh pupuk kandang terhadap pertumbuhan dan hasil jagung", "id"),
        ("Влияние засухи на урожай пшеницы", "ru"),
        ("基于引文网络的关键词抽取", "zh"),
        ("די געשיכטע פון דער ייִדישער שפּראַך און ליטעראַטור", "yi"),
        ("", "en"),
        ("1984", "en"),
    ],
)
def test_a_title_shows_its_language(title, code):
    assert language_of(Paper(title=title)) == code


def test_the_abstract_outweighs_a_translated_title():
    assert language_of(Paper(title="The wetlands of the coast", abstract=SPANISH)) == "es"
    assert language_of(Paper(title="Los humedales de la costa", abstract=ENGLISH)) == "en"


def test_the_text_outweighs_a_repositorys_default():
    assert language_of(Paper(title="Humedales", abstract=SPANISH, language="en")) == "es"
    assert language_of(Paper(title="Wetlands", abstract=ENGLISH, language="es")) == "en"
    assert language_of(Paper(title="基于引文网络的关键词抽取", language="en")) == "zh"


def test_the_record_decides_where_the_text_is_too_short():
    assert language_of(Paper(title="Dengue", language="pt")) == "pt"
    assert language_of(Paper(title="Dengue")) == "en"


def test_a_body_speaks_for_a_paper_with_no_abstract():
    assert language_of(Paper(title="Wetlands", body=f"{ENGLISH}\n\n{SPANISH * 20}")) == "es"


def test_latin_names_leave_english_as_it_is():
    abstract = (
        "Abies pinsapo, Quercus faginea and Acer granatense were counted in Sierra de las Nieves "
        "and Sierra de Grazalema. Heterobasidion abietinum was grown in vitro."
    )
    assert language_of(Paper(title="Abies pinsapo in situ", abstract=abstract)) == "en"


def test_plain_english_and_naming_a_language_load_no_heavy_library():
    program = f"""
import sys
from citegraph.paper import Paper
from kor.languages import STEMMERS, language_named
from kor.languages.detection import language_of
language_of(Paper(title="Wetlands", abstract={ENGLISH!r}))
[language_named(code).idea_key("word") for code in STEMMERS]
print([name for name in ("numpy", "spacy", "py3langid") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
