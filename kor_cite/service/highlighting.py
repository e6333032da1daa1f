"""Cut a text into plain and highlighted runs, for templates to escape and print."""

import math
from bisect import bisect
from typing import NamedTuple

from kor_cite.result import Result

_SHOWN_AT_FIRST = 8
_UNLIKELY = 0.05


class Run(NamedTuple):
    text: str
    score: float | None = None
    is_first: bool = False
    """Only a phrase's first highlight prints its score."""


def runs(text: str, field: str, result: Result) -> list[Run]:
    """Where phrases overlap the better one wins, so raising the threshold only ever removes."""
    marked: list[tuple[int, int, float, bool]] = []
    for keyphrase in result:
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


class Slider(NamedTuple):
    most: float
    step: float
    value: float


def slider(results: list[Result]) -> Slider:
    """Probabilities run to 1; other methods' scores have no fixed scale."""
    scores = [[one.score for one in result if one.present] for result in results]
    highest = max((own[0] for own in scores if own), default=1)
    is_probability = any(result.model for result in results)
    most = 1.0 if is_probability else 10.0 ** math.ceil(math.log10(highest or 1))
    start = min((own[:_SHOWN_AT_FIRST][-1] for own in scores if own), default=0)
    if is_probability:
        start = max(start, min(_UNLIKELY, highest))
    return Slider(most, most / 100, round(math.floor(100 * start / most) * most / 100, 8))
