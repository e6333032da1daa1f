"""Tidy the contexts that ParsCit cut, for its own files and for CiteSeerX's."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.sax.saxutils import unescape

from citegraph.paper import MARKER_CLOSE, MARKER_OPEN
from citegraph.readers.cleanup.captions import blank_captions
from citegraph.readers.cleanup.keyword_lists import without_front_matter
from citegraph.readers.files.xml_text import Element, text_of

_MAX_MARKER_LENGTH = 300
_NUMBERS = re.compile(r"[\[(][\d,;\s–-]{1,100}[\])]")


class Sides(NamedTuple):
    """The sides divide a context at its mention, which is empty when it is unknown."""

    left: str
    mention: str
    right: str


def unescaped(text: str) -> str:
    """Undo the second escaping that ParsCit and CiteSeerX give their text."""
    return unescape(text, {"&quot;": '"', "&apos;": "'"})


def context_sides(context: Element, marker: str = "") -> Sides:
    """Divide a context at its mention. `marker` is the reference's label in the bibliography."""
    text = unescaped(text_of(context))
    left, opened, rest = text.partition(MARKER_OPEN)
    mention, closed, right = rest.partition(MARKER_CLOSE)
    if opened and closed:
        return Sides(left, mention, right)
    printed = " ".join(unescaped(context.get("citStr", "")).split())
    spans = _occurrences(text, printed) or _occurrences_of_marker(text, marker)
    # A context is cut round its mention, so the mention is the occurrence nearest the middle.
    middle = len(text) // 2
    start, end = min(spans, key=lambda span: abs(sum(span) - len(text)), default=(middle, middle))
    return Sides(text[:start], text[start:end], text[end:])


def context_text(sides: Sides, keywords: Sequence[str]) -> str:
    """Return the context with markers round its mention, or "" if the mention is in a caption."""
    blanked = blank_captions("".join(sides))
    start = len(sides.left)
    end = start + len(sides.mention)
    if blanked[start:end] != sides.mention:
        return ""
    left, right = without_front_matter(blanked[:start], blanked[end:], keywords)
    mention = f"{MARKER_OPEN}{sides.mention}{MARKER_CLOSE}" if sides.mention else ""
    return " ".join(f"{left}{mention}{right}".split())


def _occurrences(text: str, printed: str) -> list[tuple[int, int]]:
    if not 0 < len(printed) <= _MAX_MARKER_LENGTH:
        return []
    return [match.span() for match in re.finditer(re.escape(printed), text)]


def _occurrences_of_marker(text: str, marker: str) -> list[tuple[int, int]]:
    number = marker.strip("[](). ")
    if number.isdecimal():
        groups = _NUMBERS.finditer(text)
        return [group.span() for group in groups if number in re.findall(r"\d+", group[0])]
    name, comma, rest = marker[:_MAX_MARKER_LENGTH].partition(",")
    if comma and name and (year := re.search(r"\d{4}", rest)):
        pattern = rf"{re.escape(name)}[^\d]{{1,60}}{year[0]}[a-z]?"
        return [match.span() for match in re.finditer(pattern, text)]
    return _occurrences(text, marker)
