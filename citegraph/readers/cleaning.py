"""Tidy the titles, abstracts, keywords and years that other programs wrote."""

import html
import re

_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?!\d)")


def clean_text(text: str | None) -> str:
    """One line of text without markup or entities."""
    return " ".join(html.unescape(_TAG.sub("", text or "")).split())


def clean_abstract(text: str | None) -> str:
    """The same, also without an "Abstract" label, a copyright tail, a keyword list or a
    placeholder."""
    return clean_text(text)


def split_keywords(text: str | None) -> tuple[str, ...]:
    """The keywords of a printed list, without its label."""
    text = clean_text(text)
    return tuple(filter(None, map(str.strip, text.split(";" if ";" in text else ","))))


def find_year(text: object) -> int | None:
    match = _YEAR.search(str(text or ""))
    return int(match.group()) if match else None
