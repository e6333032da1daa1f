"""The instances of `Language`, and the finding of a paper's own (`detection.py`).

English, Spanish, Portuguese, French and German have a module each, and `others.py` has the rest.
They hold word lists and rules, and no algorithms. A language is loaded when it is first named.
"""

import threading
from functools import cache
from importlib import import_module

from citegraph.errors import OptionError
from kor.languages.names import name_of
from kor.text.language import Language

STEMMERS = {
    "ar": "arabic", "bs": "serbian", "ca": "catalan", "cs": "czech", "da": "danish",
    "de": "german", "el": "greek", "en": "porter", "eo": "esperanto", "es": "spanish",
    "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hr": "serbian", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "ms": "indonesian", "nb": "norwegian",
    "ne": "nepali", "nl": "dutch", "nn": "norwegian", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
"""By the ISO 639-1 code of each language that can be read: its Snowball algorithm."""

_MODULES = {"en": "english", "es": "spanish", "pt": "portuguese", "fr": "french", "de": "german"}
_loading = threading.Lock()  # languages are compared by identity, so each is made only once


def is_readable(code: str | None) -> bool:
    """Tell whether `language_named` knows the language."""
    return code in STEMMERS


def language_named(code: str) -> Language:
    """Return the language with this ISO 639-1 code, or raise `OptionError` if it has no stemmer."""
    with _loading:
        return _loaded(code)


@cache
def _loaded(code: str) -> Language:
    if code not in STEMMERS:
        raise OptionError(
            f"kor-cite cannot read {name_of(code)}; `language` must be one of {', '.join(STEMMERS)}"
        )
    if code not in _MODULES:
        from kor.languages.others import other_language

        return other_language(code)
    name = _MODULES[code]
    language: Language = getattr(import_module(f"kor.languages.{name}"), name.upper())
    return language
