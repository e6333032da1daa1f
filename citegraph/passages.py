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
_DASH = re.compile("--|[-‐‑‒–—−]")
_DASH_BETWEEN = re.compile(rf"[\])]?\s*(?:{_DASH.pattern})\s*[\[(]?")
# Three digits at most: "1999-2001" is a span of years.
_ITEM = rf"(\d{{1,3}})(?:{_DASH_BETWEEN.pattern}(\d{{1,3}}))?"
_LIST_ITEM = re.compile(_ITEM)
_NUMBER_LIST = re.compile(rf"\W*+{_ITEM}(?:\s*[,;]\s*{_ITEM}){{0,20}}\W*+")


@dataclass(frozen=True, slots=True)
class Mention:
    """The place in a text where it cites other papers, such as "[3]".

    `text[start:end]` is the mention. `references` are indices into the paper's references, and are
    empty when it is unknown what is cited.
    """

    start: int
    end: int
    references: tuple[int, ...] = ()


def cut_contexts(
    text: str, mentions: Iterable[Mention], *, section: str | None, words: int
) -> Iterator[Context]:
    """Yield a context for each reference of each mention, with `words` words on either side.

    A range such as [3-7] cites every reference in it, whether it is marked as one mention that
    names its first reference or as two mentions with a dash between them. A range can
    run past the end of a damaged bibliography, so the caller checks the indices.
    """
    spans = [word.span() for word in _WORD.finditer(text)]
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    max_characters = words * _MAX_CHARACTERS_A_WORD
    for mention in _with_ranges(text, mentions):
        first_word = bisect_left(starts, mention.start) - words
        last_word = bisect_right(ends, mention.end) + words - 1
        start = starts[first_word] if first_word > 0 else 0
        end = ends[last_word] if last_word < len(ends) else len(text)
        left = text[max(start, mention.start - max_characters) : mention.start]
        right = text[mention.end : min(end, mention.end + max_characters)]
        printed = text[mention.start : mention.end]
        if label := printed.strip():
            printed = printed.replace(label, f"{MARKER_OPEN}{label}{MARKER_CLOSE}")
        passage = " ".join(f"{left}{printed}{right}".split())
        for reference in mention.references or (None,):
            yield Context(passage, section=section or None, reference=reference)


def _with_ranges(text: str, mentions: Iterable[Mention]) -> list[Mention]:
    """Return the mentions in order, each with every reference that its ranges cover."""
    # Some producers repeat a span once for each reference that it cites.
    by_span: dict[tuple[int, int], dict[int, None]] = {}
    for mention in mentions:
        by_span.setdefault((mention.start, mention.end), {}).update(
            dict.fromkeys(mention.references)
        )
    joined: list[Mention] = []
    for (start, end), references in sorted(by_span.items()):
        mention = Mention(start, end, _listed(text[start:end], tuple(references)))
        if joined and _ends_range(text, joined[-1], mention):
            opening = joined.pop()
            between = range(opening.references[-1] + 1, mention.references[0])
            mention = Mention(
                opening.start, end, (*opening.references, *between, *mention.references)
            )
        joined.append(mention)
    return joined


def _listed(printed: str, named: tuple[int, ...]) -> tuple[int, ...]:
    """Return all the references of a mention such as "1,3-5".

    `named` are those that the file links it to. The others are counted from the first of them.
    """
    if not named or not _NUMBER_LIST.fullmatch(printed) or not _DASH.search(printed):
        return named
    numbers: list[int] = []
    for first, last in _LIST_ITEM.findall(printed):
        if not 0 <= int(last or first) - int(first) <= MAX_RANGE:
            return named
        numbers += range(int(first), int(last or first) + 1)
    counted = tuple(dict.fromkeys(named[0] + number - numbers[0] for number in numbers))
    # Where the producer's own links disagree, the bibliography is not in numeric order.
    return counted if min(counted) >= 0 and set(named) <= set(counted) else named


def _ends_range(text: str, opening: Mention, closing: Mention) -> bool:
    """Tell whether two mentions are the ends of one range, as in "[3]-[7]"."""
    if not (opening.references and closing.references):
        return False
    return bool(
        0 < closing.references[0] - opening.references[-1] <= MAX_RANGE
        and _DASH_BETWEEN.fullmatch(text[opening.end : closing.start])
        and _NUMBER_LIST.fullmatch(text[closing.start : closing.end])
        and len(opening.references) <= MAX_RANGE
    )
