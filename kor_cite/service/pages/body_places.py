"""Show where in a paper's body a keyphrase occurs, without sending the body."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from citegraph.tags import displayed
from kor.keyphrase import Keyphrase, Span
from kor_cite.highlighting import beside

PARTS = 100
"""The body is drawn as a strip of this many equal parts."""
_REACH = 110
_SAMPLES = 3
# The body does not mark its headings. One is a short paragraph that does not end as a sentence.
# A question counts only if it is numbered, since the others are mostly items of a list.
_HEADING = re.compile(r"(?:\A|\n\r?\n)(\d[^\r\n]{1,98}\?|[^\r\n]{2,100}(?<![.,;:?]))(?=\r?\n\r?\n)")
_PARAGRAPH_END = re.compile(r"\r?\n\r?\n")


class Place(NamedTuple):
    """An occurrence with the words round it."""

    before: str
    phrase: str
    after: str
    heading: str
    """The last heading before it, if there is one."""
    percent: int
    """How far into the body it stands."""


class BodyPlaces:
    """It reads the body only round the spans that it is asked for, and once for its headings."""

    def __init__(self, body: str) -> None:
        self._body = body

    def spans(self, keyphrase: Keyphrase) -> list[Span]:
        """Return the keyphrase's spans in the body, in reading order."""
        length = len(self._body)
        found = (span for span in keyphrase.spans if span.field == "body" and span.end <= length)
        return sorted(found, key=lambda span: span.start)

    def parts(self, spans: Sequence[Span]) -> list[int]:
        """Return the numbers of the parts of the strip that have an occurrence."""
        return sorted({span.start * PARTS // len(self._body) for span in spans})

    def samples(self, spans: Sequence[Span]) -> Sequence[Span]:
        """Return the first, the middle and the last span."""
        return spans if len(spans) <= _SAMPLES else [spans[0], spans[len(spans) // 2], spans[-1]]

    def place(self, span: Span) -> Place:
        before, after = beside(self._body, span.start, span.end, _REACH)
        starts, headings = self._headings
        return Place(
            displayed(_PARAGRAPH_END.split(before)[-1]),
            displayed(self._body[span.start : span.end]),
            displayed(_PARAGRAPH_END.split(after)[0]),
            displayed(headings[bisect_right(starts, span.start)]),
            100 * span.start // len(self._body),
        )

    @cached_property
    def _headings(self) -> tuple[list[int], list[str]]:
        """This has where each heading starts, and their texts after an empty one."""
        found = list(_HEADING.finditer(self._body))
        return [match.start(1) for match in found], ["", *(match[1] for match in found)]
