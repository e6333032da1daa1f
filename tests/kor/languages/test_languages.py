import unicodedata

import pytest
import Stemmer

from citegraph.errors import OptionError
from citegraph.paper import Paper
from kor.acronyms import spelling
from kor.analysis import analyse
from kor.languages import STEMMERS, language_named
from kor.tagging.tagger import load_tagger
from kor.text.words import Gap


def read(code, abstract):
    return analyse([Paper(title="", abstract=abstract)], load_tagger(), language_named(code))


def content_words(code, abstract):
    analysis = read(code, abstract)
    words = (word for word in range(len(analysis)) if not analysis.is_function_word[word])
    return [spelling(analysis, word, word + 1) for word in words]


def test_every_language_that_snowball_stems_can_be_named():
    assert set(Stemmer.algorithms()) - set(STEMMERS.values()) == {"english", "dutch_porter"}


@pytest.mark.parametrize("code", STEMMERS)
def test_each_language_has_function_words_and_keeps_the_length_of_a_text(code):
    language = language_named(code)
    text = "Abstract: «l'eau» ¿y? Alters- und Türkiye'de"
    assert len(language.function_words) > 90
    assert len(language.with_breaks(text)) == len(text)
    assert language is language_named(code)


def test_a_language_with_no_stemmer_is_refused_by_name():
    with pytest.raises(OptionError, match="cannot read Chinese"):
        language_named("zh")


@pytest.mark.parametrize(
    ("code", "phrase", "same"),
    [
        ("fr", "réseau social", "Réseaux sociaux"),
        ("fr", "travail d'équipe", "travaux d’équipes"),
        ("fr", "œuvre", "oeuvres"),
        ("es", "red social", "redes sociales"),
        ("es", "educación", "EDUCACIONES"),
        ("es", "luz del país", "luces del países"),
        ("es", "índice de clase", "índices de clases"),
        ("pt", "organização social", "organizações sociais"),
        ("pt", "imagem infantil", "imagens infantis"),
        ("pt", "professor", "professores"),
        ("de", "digitale Edition", "digitalen Editionen"),
        ("de", "Straße", "Strassen"),
        ("de", "historisches Wörterbuch", "historischer Wörterbücher"),
        ("de", "Ergebnis", "Ergebnissen"),
        ("ru", "машинное обучение", "машинного обучения"),
        ("tr", "ırmak kıyısı", "IRMAK KIYISI"),
        ("it", "rete sociale", "reti sociali"),
    ],
)
def test_the_forms_of_a_phrase_are_one_idea(code, phrase, same):
    language = language_named(code)
    assert language.idea_key(phrase) == language.idea_key(same)


@pytest.mark.parametrize(
    ("code", "phrase", "other"),
    [
        ("fr", "cour", "cours"),
        ("es", "educación", "educador"),
        ("pt", "vitamina A", "vitamina E"),
        ("de", "Lehre", "Lehrer"),
        ("id", "pendidikan", "pendidik"),
        ("hi", "कमल", "कोमल"),
    ],
)
def test_other_words_stay_other_ideas(code, phrase, other):
    language = language_named(code)
    assert language.idea_key(phrase) != language.idea_key(other)


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("fr", "L’eau et l'air qu´on boit", ["eau", "air", "boit"]),
        ("fr", "Résumé : Cet article. Résultats. Le four", ["four"]),
        ("it", "dell'acqua e dell’aria", ["acqua", "aria"]),
        ("ca", "la col·lecció d'art", ["col", "lecció", "art"]),
        ("es", "Resumen En este trabajo el agua. Materiales y métodos: pozos", ["agua", "pozos"]),
        ("es", "el Internet of Things", ["Internet", "Things"]),
        ("pt", "CONCLUI-SE QUE NÃO HÁ ÁGUA", ["ÁGUA"]),
        ("de", "Alters- und Größenklassen", ["Größenklassen"]),
        ("tr", "İzmir'de Su İçin", ["İzmir", "Su"]),
        ("hi", "हिन्दी भाषा का इतिहास", ["हिन्दी", "भाषा", "इतिहास"]),
    ],
)
def test_function_words_headings_and_stock_words_are_told_from_content(code, text, words):
    assert content_words(code, text) == words


def test_an_elided_word_is_no_possessive():
    assert read("fr", "droits de l'homme").gap[1:-1].tolist() == [Gap.SPACE] * 3


def test_guillemets_are_quotation_marks():
    assert read("es", "la «brecha» rural").gap[1:-1].tolist() == [Gap.QUOTE] * 2


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_phrase_has_the_key_of_its_words_however_its_accents_are_encoded(form):
    text = unicodedata.normalize(form, "também educação")
    analysis, portuguese = read("pt", text), language_named("pt")
    assert analysis.is_function_word.tolist() == [True, False]
    assert analysis.key[1] == portuguese.phrase_key("educações")
    assert portuguese.phrase_key(text) == portuguese.phrase_key("também educação")
