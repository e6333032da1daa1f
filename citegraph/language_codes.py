"""Turn the ways in which records name a language into its ISO 639-1 code."""

import re

_TAG = re.compile(r"([a-z]{2})(?:[-_].*)?")


def language_code(name: str | None) -> str | None:
    """Return the code of the language that a tag such as "pt_BR" names, or None."""
    tag = _TAG.fullmatch((name or "").strip().lower())
    return tag[1] if tag else None
