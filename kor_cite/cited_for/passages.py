"""Read cited contexts as passages with their sources, and tell which ones repeat another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from citegraph.paper import MARKER_CLOSE, MARKER_OPEN, Context
from citegraph.tags import displayed
from kor_cite.highlighting import beside

Bounds = tuple[int, int]
"""The start and end of a stretch of text."""

_MENTION = re.compile(f"{MARKER_OPEN}(.{{0,300}}?){MARKER_CLOSE}", re.DOTALL)
# Two versions of one paper number their references differently, so a list of them is no word.
_WORD_OR_NUMBER_LIST = re.compile(r"[\[(][\d\s,;–-]{1,100}[\])]|([^\W_]+)")
_EXCERPT_SIDE, _LONGEST_EXCERPT = 70, 400
_OPENING_WORDS = 8
# This many passages with the same opening are compared, which keeps the time linear.
_MOST_WITH_ONE_OPENING = 4


@dataclass(frozen=True, slots=True)
class Passage:
    """A passage of another paper that cites this one, as plain text."""

    text: str
    context: Context
    """It names the citing paper, with its title and year where they are known."""
    mention: Bounds | None = None
    """Where the text has the citation mark, if that is known."""
    phrase_places: tuple[Bounds, ...] = ()
    """Where the text says the phrase that it is shown for."""

    @classmethod
    def of(cls, context: Context) -> "Passage":
        found = _MENTION.search(context.text)
        if found is None:
            return cls(displayed(context.printed), context)
        before, mention, after = (
            displayed(Context(part).printed)
            for part in (context.text[: found.start()], found[1], context.text[found.end() :])
        )
        return cls(before + mention + after, context, (len(before), len(before) + len(mention)))

    @property
    def source(self) -> str | None:
        """This tells one citing paper from another, and is None if the paper is unknown."""
        return self.context.paper_id or self.context.title or None

    @property
    def without_mention(self) -> str:
        """This is the text with empty brackets for its mark. Every character keeps its place."""
        start, end = self.mention or (0, 0)
        blank = "[" + " " * (end - start - 2) + "]"
        return self.text[:start] + blank[: end - start] + self.text[end:]

    def runs(self) -> list[tuple[str, Literal["plain", "phrase", "mention"]]]:
        """Cut the text at the phrase and at the citation mark, for a page to highlight them."""
        mention = [self.mention] if self.mention else []
        runs: list[tuple[str, Literal["plain", "phrase", "mention"]]] = []
        done = 0
        for start, end in sorted([*self.phrase_places, *mention]):
            if start >= done:
                runs.append((self.text[done:start], "plain"))
                is_mention = (start, end) == self.mention
                runs.append((self.text[start:end], "mention" if is_mention else "phrase"))
                done = end
        return [*runs, (self.text[done:], "plain")]

    def excerpt(self) -> Context:
        """Return the context cut down to whole words round the phrase and the citation mark."""
        mark_start, mark_end = self.mention or next(iter(self.phrase_places), (0, 0))
        phrase_start, phrase_end = min(
            self.phrase_places or [(mark_start, mark_end)],
            key=lambda place: abs(place[0] - mark_start),
        )
        start, end = min(phrase_start, mark_start), max(phrase_end, mark_end)
        if end - start > _LONGEST_EXCERPT:
            start, end = phrase_start, phrase_end
        before, after = beside(self.text, start, end, _EXCERPT_SIDE)
        return replace(self.context, text=before + self.text[start:end] + after)


def repeat_groups(passages: Sequence[Passage]) -> list[int]:
    """Return, by passage, a number that it shares with those that repeat or overlap it.

    Two marks that stand close together give passages where one's end is the other's start.
    Passages that are known to be from different papers never share a number.
    """
    leader = list(range(len(passages)))

    def leader_of(number: int) -> int:
        while leader[number] != number:
            leader[number] = leader[leader[number]]
            number = leader[number]
        return number

    by_source: dict[str | None, list[int]] = defaultdict(list)
    for number, passage in enumerate(passages):
        by_source[passage.source].append(number)
    for numbers in by_source.values():
        if len(numbers) > 1:
            for left, right in _repeating_pairs([passages[number].text for number in numbers]):
                first, second = sorted((leader_of(numbers[left]), leader_of(numbers[right])))
                leader[second] = first
    return list(map(leader_of, range(len(passages))))


def _repeating_pairs(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the numbers of texts that are the same, or of which one starts inside the other."""
    first_with_words: dict[str, int] = {}
    by_opening: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)
    for number, text in enumerate(texts):
        words = list(filter(None, _WORD_OR_NUMBER_LIST.findall(text.lower())))
        earlier = first_with_words.setdefault(joined := " ".join(words), number)
        if earlier != number:
            yield earlier, number
        elif len(words) >= _OPENING_WORDS + 2:
            alike = by_opening[tuple(words[1 : 1 + _OPENING_WORDS])]
            if len(alike) < _MOST_WITH_ONE_OPENING:
                alike.append((number, joined))
    for joined, number in first_with_words.items():
        # The first and the last word may be cut short, so neither is compared.
        words = joined.split()[1:-1]
        runs = zip(*(words[place:] for place in range(_OPENING_WORDS)), strict=False)
        compared = {number}
        for place, run in enumerate(runs):
            for other, other_joined in by_opening.get(run, ()):
                if other not in compared:
                    compared.add(other)
                    other_words = other_joined.split()[1:-1]
                    length = min(len(other_words), len(words) - place)
                    if words[place : place + length] == other_words[:length]:
                        yield number, other
