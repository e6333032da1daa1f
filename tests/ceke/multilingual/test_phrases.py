import pytest

from ceke.multilingual.cognates import cognate_keys
from ceke.multilingual.lexicon_keys import cognate_candidate_keys
from ceke.multilingual.training import in_phrases
from citegraph.paper import Paper


def read(code, abstract):
    return next(in_phrases([Paper(title="", abstract=abstract)], code))


def test_function_words_stand_inside_a_phrase_but_never_at_its_edge(spelt):
    found = spelt(read("es", "La calidad del agua es baja.").candidates)
    assert found == ["calidad", "calidad del agua", "agua", "baja"]


@pytest.mark.parametrize(
    ("code", "text", "phrase"),
    [
        ("fr", "On étudie les droits de l’homme.", "droits de l’homme"),
        ("fr", "Le bien-être des élèves.", "bien-être"),
        ("es", "Casos raros de hepatitis E en cerdos.", "hepatitis E"),
        ("es", "Las lluvias fuertes de El Niño dañan cultivos.", "El Niño"),
        ("pt", "O clima urbano de São Paulo.", "São Paulo"),
        ("pt", "O CLIMA URBANO DE SÃO PAULO.", "SÃO PAULO"),
        ("pt", "Pacientes com ELA vivem menos.", "ELA"),
        ("de", "Wir nutzen das Internet of Things.", "Internet of Things"),
        ("id", "Dampak industri 4.0 pada buruh.", "industri 4.0"),
    ],
)
def test_names_and_terms_keep_the_words_that_only_look_minor(spelt, code, text, phrase):
    assert phrase in spelt(read(code, text).candidates)


def test_a_verb_is_no_link_though_only_its_accent_tells_it_from_one(spelt):
    assert "solo e água" in spelt(read("pt", "solo e água").candidates)
    assert "solo é água" not in spelt(read("pt", "solo é água").candidates)


def test_capitals_make_no_acronyms_of_function_words(spelt):
    found = spelt(read("pt", "A ÁGUA QUE FALTA NAS ESCOLAS").candidates)
    assert found == ["ÁGUA", "FALTA", "FALTA NAS ESCOLAS", "ESCOLAS"]


@pytest.mark.parametrize(
    ("code", "phrase"),
    [("es", "algoritmo genético"), ("fr", "algorithmes génétiques"), ("id", "algoritma genetika")],
)
def test_a_phrase_shares_a_key_with_its_english_cognate(code, phrase):
    def key(phrases):
        longest = (phrases.candidates.end - phrases.candidates.start).argmax()
        return cognate_candidate_keys(phrases)["phrase"][longest]

    assert key(read(code, phrase)) == key(read("en", "genetic algorithms"))
    assert key(read(code, phrase)) != key(read("en", "generic algorithms"))


def test_cyrillic_words_have_cognates_too():
    russian, english = read("ru", "алгоритмы").analysis, read("en", "algorithm").analysis
    assert cognate_keys(russian).short == cognate_keys(english).short
