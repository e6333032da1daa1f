"""Cut a text into plain and highlighted runs, for templates to escape and print."""

from bisect import bisect
from collections.abc import Iterable
from typing import NamedTuple

from kor.keyphrase import Keyphrase


class Run(NamedTuple):
    text: str
    score: float | None = None
    is_first: bool = False
    """Only a phrase's first highlight prints its score."""


def runs(text: str, field: str, keyphrases: Iterable[Keyphrase]) -> list[Run]:
    """Where phrases overlap the better one wins, so raising the threshold only ever removes."""
    marked: list[tuple[int, int, float, bool]] = []
    for keyphrase in keyphrases:
        is_first = True
        for span in (span for span in keyphrase.spans if span.field == field):
            at = bisect(marked, span.start, key=lambda mark: mark[0])
            if all(
                end <= span.start or span.end <= start
                for start, end, *_ in marked[max(at - 1, 0) : at + 1]
            ):
                marked.insert(at, (span.start, span.end, keyphrase.score, is_first))
                is_first = False
    pieces, done = [], 0
    for start, end, score, is_first in marked:
        pieces += [Run(text[done:start]), Run(text[start:end], score, is_first)]
        done = end
    return [*pieces, Run(text[done:])]
