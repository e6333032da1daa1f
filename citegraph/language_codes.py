"""Turn the ways in which records name a language into its ISO 639-1 code."""

import re
from functools import lru_cache

from citegraph.errors import OptionError

_LONGEST_NAME = 100
_BETWEEN_LANGUAGES = re.compile(r"[;,|/(\[\n]| (?:and|&|-) ")
_TAG = re.compile(r"([a-z]{2,3})\.?(?:[-_][\w.@-]*)?")
# Such as http://id.loc.gov/vocabulary/iso639-2/spa, or info:eu-repo/semantics/iso639-3/spa.
_ADDRESS = re.compile(r"(?:https?|info):\S*[/#](\w+)/?")
# Most records are English, and need not wait for the library to load.
_ENGLISH = frozenset({"en", "eng", "english"})
# In a table these mean "not available", and not Nauruan or Min Nan.
_MISSING = frozenset({"na", "nan"})
# The library lacks these spellings, and turns Tagalog's code into one of three letters.
_FURTHER = {
    "es": "espanol castellano castilian esp",
    "pt": "portugues",
    "de": "aleman alemao",
    "tr": "turkce",
    "tl": "tl tgl fil tagalog filipino",
}
_FURTHER_CODES = {name: code for code, names in _FURTHER.items() for name in names.split()}


def language_code(name: str | None) -> str | None:
    """Return "es" for "spa", "es_MX", "Spanish" or "Español", and None for no language.

    Of several languages, it is the first.
    """
    return _code(name[:_LONGEST_NAME]) if name else None


def require_language(name: object) -> str:
    """Return the code of the language that a user named, or raise `OptionError`."""
    if code := language_code(name) if isinstance(name, str) else None:
        return code
    raise OptionError(f"`language` must be a language's code, such as pt, not {name!r}")


@lru_cache(maxsize=2**10)
def _code(name: str) -> str | None:
    name = name.strip().strip("[]{}'\" ").lower()
    if address := _ADDRESS.fullmatch(name):
        name = address[1]
    name = _BETWEEN_LANGUAGES.split(name)[0].strip("'\" ")
    tag = _TAG.fullmatch(name)
    name = tag[1] if tag else name
    if name in _ENGLISH:
        return "en"
    if not name or name in _MISSING:
        return None
    return _FURTHER_CODES.get(name) or _looked_up(name, is_code=bool(tag))


def _looked_up(name: str, *, is_code: bool) -> str | None:
    import langcodes

    try:
        language = langcodes.Language.get(name) if is_code else langcodes.find(name)
    except (LookupError, ValueError):
        return None
    code = language.prefer_macrolanguage().language
    return code if code and len(code) == 2 and language.is_valid() else None
