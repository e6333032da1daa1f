"""Gather the phrases that evidence proposes and the paper never says."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ceke.evidence.explaining import Case, hear
from ceke.evidence.interface import NO_CANDIDATE, Judgement, Unsaid
from citegraph.paper import Context
from kor.arrays import Ints, distinct, group_max, probability
from kor.keyphrase import Origin
from kor.ranker import AbsentPhrases, Explanation
from kor.text.keys import mix

_NOT_PROPOSED = -1


class _Proposer(NamedTuple):
    judgement: Judgement
    unsaid: Unsaid
    rows: Ints
    """By absent phrase: its row among this judgement's proposals, or `_NOT_PROPOSED`."""


def absent_phrases(judgements: Sequence[Judgement]) -> AbsentPhrases | None:
    """Join the judgements' absent phrases. One that several propose gets the best of its scores."""
    sources = [
        (judgement, unsaid, np.flatnonzero(judgement.proposals.candidate == NO_CANDIDATE))
        for judgement in judgements
        if (unsaid := judgement.proposals.unsaid) is not None
    ]
    if not sources:
        return None
    parts = []
    for judgement, unsaid, rows in sources:
        proposals, chance = judgement.proposals, probability(judgement.log_odds)
        is_sound = ~unsaid.is_junk(chance)
        parts.append((proposals.paper[rows], proposals.key[rows], chance[rows], is_sound[rows]))
    paper, key, chance, is_sound = map(np.concatenate, zip(*parts, strict=True))
    first, phrase = distinct(mix(key, paper))

    proposers = []
    ends = np.cumsum([len(rows) for _, _, rows in sources])
    for (judgement, unsaid, rows), phrases in zip(sources, np.split(phrase, ends), strict=False):
        row_of_phrase = np.full(len(first), _NOT_PROPOSED)
        row_of_phrase[phrases] = rows
        proposers.append(_Proposer(judgement, unsaid, row_of_phrase))
    teller = _Teller(proposers)
    return AbsentPhrases(
        paper=paper[first],
        key=key[first],
        scores=group_max(phrase, chance, len(first)),
        junk=group_max(phrase, is_sound, len(first)) == 0,
        spelling=teller.spelling,
        found_in=teller.found_in,
        explain=teller.explain,
    )


class _Teller:
    """Asks the sources that proposed an absent phrase what a list needs to know about it."""

    def __init__(self, proposers: Sequence[_Proposer]) -> None:
        self._proposers = proposers

    def spelling(self, phrase: int) -> str:
        """Return the spelling of the last source that has it."""
        unsaid, row = self._sources_of(phrase)[-1]
        return unsaid.spelling(row)

    def found_in(self, phrase: int) -> tuple[Origin, ...]:
        sources = self._sources_of(phrase)
        return tuple(origin for unsaid, row in sources for origin in unsaid.found_in(row))

    def explain(self, phrases: Ints) -> list[Explanation]:
        cases = [Case() for _ in phrases]
        passages: list[tuple[Context, ...]] = [()] * len(phrases)
        for judgement, unsaid, row_of_phrase in self._proposers:
            places = np.flatnonzero(row_of_phrase[phrases] != _NOT_PROPOSED)
            rows = row_of_phrase[phrases[places]]
            hear(judgement, rows, [cases[place] for place in places])
            for place, quoted in zip(places.tolist(), unsaid.passages(rows), strict=True):
                passages[place] += quoted
        return list(map(Explanation, (case.reasons() for case in cases), passages))

    def _sources_of(self, phrase: int) -> list[tuple[Unsaid, int]]:
        return [
            (unsaid, int(rows[phrase]))
            for _, unsaid, rows in self._proposers
            if rows[phrase] != _NOT_PROPOSED
        ]
