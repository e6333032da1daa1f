"""Text that cannot break out of its field."""

import re

FORMULA_STARTS = ("=", "+", "-", "@")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_BEFORE_A_TAG = re.compile(r"\n+(?=\w\w\s+[-–—]|PMID ?-|ER$|[@%])", re.I | re.M)


def safe_lines(text: str) -> str:
    """Return the text with its line breaks, but for any that would start a new field or record.

    Spaces inside a line stay too, since it may be a file's name.
    """
    lines = (_CONTROL.sub(" ", line).strip() for line in text.splitlines())
    return _BEFORE_A_TAG.sub(" ", "\n".join(lines).strip())


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())
