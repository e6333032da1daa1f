"""A vocabulary is matched by its labels in the text's language."""

import io

import pytest

import kor_cite
from ceke.subjects.indexer import subjects_of
from citegraph.paper import Paper
from kor.analysis import analyse
from kor.languages import language_named
from kor.tagging.tagger import load_tagger
from kor.vocabulary.compiled import Vocabulary
from kor.vocabulary.matching import matches

PREFIXES = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"
MULTILINGUAL = """
:network skos:prefLabel "social networks"@en, "red social"@es, "réseau social"@fr,
    "rede social"@pt-BR, "soziales Netzwerk"@de; skos:altLabel "medios sociales"@es .
:water skos:prefLabel "water management"@en, "gestion de l'eau"@fr .
:school skos:prefLabel "schools"@en, "Schule"@de, "школа"@ru .
:bread skos:prefLabel "bread"@en, "pan"@es .
:pan skos:prefLabel "pan"@en, "sartén"@es .
:learning skos:prefLabel "machine learning"@en .
"""


def skos(statements):
    return kor_cite.read_vocabulary(io.BytesIO((PREFIXES + statements).encode()))


def matched(text, code, vocabulary):
    analysis = analyse([Paper("1", abstract=text)], load_tagger(), language_named(code))
    [found] = matches(analysis, vocabulary)
    concepts = map(vocabulary.concept, found)
    return [(concept.uri or concept.label).removeprefix("urn:x:") for concept in concepts]


@pytest.mark.parametrize(
    ("code", "text", "concept"),
    [
        ("es", "Estudiamos las redes sociales.", "network"),
        ("es", "Estudiamos los medios sociales.", "network"),
        ("pt", "Estudamos as redes sociais.", "network"),
        ("fr", "Nous étudions les réseaux sociaux.", "network"),
        ("fr", "Il faut une gestion de l’eau.", "water"),
        ("de", "Es geht um die Nutzung sozialer Netzwerke.", "network"),
        ("de", "Wir besuchten drei Schulen im Land.", "school"),
        ("ru", "Мы изучили сельские школы.", "school"),
        ("es", "Comen pan cada día.", "bread"),
        ("en", "They heated the pan.", "pan"),
        ("es", "Aplicamos técnicas de machine learning.", "learning"),
    ],
)
def test_a_text_says_a_concept_in_its_own_language(code, text, concept):
    assert matched(text, code, skos(MULTILINGUAL)) == [concept]


def test_a_short_english_label_is_no_word_of_another_language():
    english = skos(':red skos:prefLabel "red"@en . :diabetes skos:prefLabel "diabetes"@en .')
    assert matched("Una red de centros para la diabetes.", "es", english) == ["diabetes"]


def test_a_plain_list_is_in_the_language_of_each_text():
    listed = Vocabulary.of_phrases(["réseau social"])
    assert matched("Les réseaux sociaux changent.", "fr", listed) == ["réseau social"]


def test_a_vocabulary_with_no_english_label_gives_those_of_its_fullest_language():
    vocabulary = skos(':a skos:prefLabel "Brot"@de, "pan"@es . :b skos:prefLabel "agua"@es .')
    assert (vocabulary.languages, vocabulary.language(None)) == (["de", "es"], "es")
    assert matched("Comen pan y beben agua.", "es", vocabulary) == ["a", "b"]
    assert matched("They heated the pan.", "en", vocabulary) == []


@pytest.mark.parametrize(("code", "label"), [("es", "bread"), ("en", "pan")])
def test_a_name_is_read_in_its_papers_language_first(code, label):
    vocabulary = skos(MULTILINGUAL)
    assert vocabulary.concept(vocabulary.named("pan", language_named(code))).label == label


def test_a_paper_in_a_language_that_the_vocabulary_lacks_is_told_so():
    spanish = skos(':a skos:prefLabel "pan"@es .')
    result = kor_cite.extract(abstract="They heated the pan in the oven.", vocabulary=spanish)
    assert "the text is in English, and the vocabulary has no labels in English" in result.warnings


def test_a_keyword_names_its_concept_in_the_language_of_its_paper():
    vocabulary = skos(MULTILINGUAL)
    paper = Paper("1", keyphrases=("redes sociales", "pan"))
    concepts = subjects_of(paper, vocabulary, language_named("es"))
    assert {vocabulary.concept(number).uri for number in concepts} == {
        "urn:x:network",
        "urn:x:bread",
    }
