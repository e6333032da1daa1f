"""Choose a phrase's reasons from those of the base scorer and of all its evidence."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ceke.columns import by_row, take
from ceke.evidence.interface import Judgement, Scoring
from ceke.evidence.wording import feature_reasons
from ceke.reasons import MOST_REASONS, strongest
from kor.acronyms import spelling
from kor.arrays import Ints
from kor.candidates import Candidates
from kor.keyphrase import Reason
from kor.text.words import Gap


@dataclass
class Case:
    """Gathers what speaks for and against one phrase."""

    effects: Counter[str] = field(default_factory=Counter)
    values: dict[str, Any] = field(default_factory=dict)
    worded: list[Reason] = field(default_factory=list)
    """The reasons of sources that have words of their own."""
    reserved: list[Reason] = field(default_factory=list)

    def reasons(self) -> tuple[Reason, ...]:
        """Return the strongest few, with those that have a reserved place among them."""
        competing = strongest([*feature_reasons(self.effects, self.values), *self.worded])
        told = [*self.reserved, *competing[: MOST_REASONS - bool(self.reserved)]]
        return tuple(sorted(told, key=lambda reason: -abs(reason.effect)))


def hear(judgement: Judgement, rows: Ints, cases: list[Case]) -> None:
    """Add to each case what the judgement made of its phrase, which is the proposal in `rows`."""
    proposals = judgement.proposals
    for row, case, (effects, values) in zip(
        rows.tolist(), cases, judgement.grounds(rows), strict=True
    ):
        if proposals.describe is None:
            case.effects.update(effects)
            case.values = values | case.values
        elif proposals.reserved_reasons:
            reasons = strongest(proposals.describe(row, effects, values))
            case.reserved += reasons[: proposals.reserved_reasons]
        else:
            case.worded += proposals.describe(row, effects, values)


def explain(
    scoring: Scoring, phrases: Candidates, scoring_rows: Ints, listed: Ints
) -> list[tuple[Reason, ...]]:
    """Return the reasons of the `listed` phrases. `scoring_rows` has each phrase's row there."""
    text, rows = scoring.text, scoring_rows[listed]
    cases = [Case(values=_wordings(phrases, phrase)) for phrase in listed.tolist()]
    places = np.flatnonzero(rows < len(scoring.phrases))
    effects = by_row(text.effects(rows[places]))
    values = by_row(take({**text.inputs.columns, **text.facts}, rows[places]))
    for place, its_effects, its_values in zip(places.tolist(), effects, values, strict=True):
        cases[place].effects.update(its_effects)
        cases[place].values |= its_values
    for judgement in scoring.judgements:
        proposal_of = np.full(len(scoring.log_odds) + 1, -1)  # the spare entry takes `NO_CANDIDATE`
        proposal_of[judgement.proposals.candidate] = np.arange(len(judgement.log_odds))
        places = np.flatnonzero(proposal_of[rows] >= 0)
        hear(judgement, proposal_of[rows[places]], [cases[place] for place in places])
    return [case.reasons() for case in cases]


def _wordings(phrases: Candidates, row: int) -> dict[str, Any]:
    """Return the words that reasons quote: a phrase's ends, and what it mostly stands inside."""
    analysis, start, end = phrases.analysis, int(phrases.start[row]), int(phrases.end[row])
    words = {
        "first word": spelling(analysis, start, start + 1),
        "last word": spelling(analysis, end - 1, end),
    }
    longer = list(_longer_phrases(phrases, row))
    places, uses = dict(longer), Counter(other for other, _ in longer)
    for other, count in uses.most_common(1):
        if 2 * count > phrases.counts[row]:
            words["mostly inside"] = spelling(analysis, *places[other])
    return words


def _longer_phrases(phrases: Candidates, row: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """Yield the row and the bounds of each candidate that is an occurrence and one more word."""
    analysis, its = phrases.analysis, phrases.owner == row
    starts, ends = phrases.starts[its], phrases.ends[its]
    to_left, to_right = analysis.gap[starts] <= Gap.SPACE, analysis.gap[ends] <= Gap.SPACE
    starts = np.append(starts[to_left] - 1, starts[to_right])
    ends = np.append(ends[to_left], ends[to_right] + 1)
    longer = phrases.find_spans(starts, ends)
    for other, start, end in zip(longer.tolist(), starts.tolist(), ends.tolist(), strict=True):
        if other >= 0:
            yield other, (start, end)
