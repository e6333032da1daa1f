import pytest

from citegraph.language_codes import language_code

SPELLINGS = {
    "es": ["es", "spa", "ES", "es_MX", "Spanish", "Español", "espanol", "Spanish; Castilian"],
    "pt": ["por", "pt_BR", "pt-br", "Português", "Portugues", "Portuguese (Brazil)", " por "],
    "de": ["ger", "deu", "de_DE.UTF-8", "Deutsch", "German", "allemand", "['de', 'en']"],
    "fr": ["fre", "fra", "Français", "http://id.loc.gov/vocabulary/iso639-2/fre", "fre||eng"],
    "en": ["eng", "en_US", "English", "Inglês", "Englisch", "English, Spanish"],
    "id": ["ind", "in", "Bahasa Indonesia"],
    "zh": ["chi", "cmn", "zh-Hans", "中文"],
    "ru": ["rus", "Русский"],
    None: ["", None, "und", "mul", "zxx", "other", "N/A", "NA", "nan", "*", "xx", "Python", "12"],
}


@pytest.mark.parametrize(("code", "spellings"), SPELLINGS.items())
def test_each_spelling_of_a_language_gives_its_code(code, spellings):
    assert {name: language_code(name) for name in spellings} == dict.fromkeys(spellings, code)
