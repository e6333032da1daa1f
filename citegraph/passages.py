"""Cut citing contexts out of a paragraph of full text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from citegraph.paper import MARKER_CLOSE, MARKER_OPEN, Context

# About 200 characters a side, like the CiteSeerX contexts that the bundled model learnt from.
DEFAULT_CONTEXT_WORDS = 30
MAX_RANGE = 100
_MAX_CHARACTERS_A_WORD = 40

_WORD = re.compile(r"\S+")
_DASH_BETWEEN = re.compile(r"[\])]?\s*(?:[-‐‑‒–—−]|--)\s*[\[(]?")
_RANGE_INSIDE = re.compile(r"\W*(\d{1,4})\s*(?:[-‐‑‒–—−]|--)\s*(\d{1,4})\W*")
_NUMBER = re.compile(r"\W*\d{1,4}\W*")


@dataclass(frozen=True, slots=True)
class Mention:
    """`text[start:end]` cites these indices into the paper's references; none when unknown."""

    start: int
    end: int
    references: tuple[int, ...] = ()


def cut_contexts(
    text: str, mentions: Iterable[Mention], *, section: str | None, words: int
) -> Iterator[Context]:
    """One context for each reference of each mention: `words` words on either side of it.

    A range such as [3-7] cites every reference in it, whether it is marked as one mention that
    names its first reference or as two mentions with a dash between them.
    """
    spans = [word.span() for word in _WORD.finditer(text)]
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    reach = words * _MAX_CHARACTERS_A_WORD
    for mention in _with_ranges(text, sorted(mentions, key=lambda mention: mention.start)):
        first = bisect_left(starts, mention.start) - words
        last = bisect_right(ends, mention.end) + words - 1
        start = starts[first] if first > 0 else 0
        end = ends[last] if last < len(ends) else len(text)
        left = text[max(start, mention.start - reach) : mention.start]
        right = text[mention.end : min(end, mention.end + reach)]
        marker = f"{MARKER_OPEN}{text[mention.start : mention.end].strip()}{MARKER_CLOSE}"
        passage = " ".join(f"{left}{marker}{right}".split())
        for reference in mention.references or (None,):
            yield Context(passage, section=section or None, reference=reference)


def _with_ranges(text: str, mentions: list[Mention]) -> list[Mention]:
    joined: list[Mention] = []
    for mention in mentions:
        inside = _RANGE_INSIDE.fullmatch(text[mention.start : mention.end])
        if inside and len(mention.references) == 1:
            first, length = mention.references[0], int(inside[2]) - int(inside[1])
            if 0 < length <= MAX_RANGE:
                mention = Mention(
                    mention.start, mention.end, tuple(range(first, first + length + 1))
                )
        if joined and _ends_range(text, joined[-1], mention):
            opening = joined.pop()
            rest = range(opening.references[-1] + 1, mention.references[0])
            cited = (*opening.references, *rest, *mention.references)
            mention = Mention(opening.start, mention.end, cited)
        joined.append(mention)
    return joined


def _ends_range(text: str, opening: Mention, closing: Mention) -> bool:
    if not (opening.references and closing.references):
        return False
    return bool(
        0 < closing.references[0] - opening.references[-1] <= MAX_RANGE
        and _DASH_BETWEEN.fullmatch(text[opening.end : closing.start])
        and _NUMBER.fullmatch(text[closing.start : closing.end])
    )
