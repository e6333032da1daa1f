"""Choose a candidate's reasons from those of the base scorer and of all its evidence."""

from collections.abc import Iterator

import numpy as np

from ceke.columns import by_row, take
from ceke.evidence.interface import Judgement, Scoring
from ceke.evidence.wording import feature_reasons
from ceke.reasons import MOST_REASONS, pooled, strongest
from kor.arrays import Ints
from kor.keyphrase import Reason


def explain(scoring: Scoring, candidates: Ints) -> list[tuple[Reason, ...]]:
    """Return the reasons of each of these candidates, the strongest first."""
    text = scoring.text
    effects, facts = by_row(text.effects(candidates)), by_row(take(text.facts, candidates))
    competing = list(map(feature_reasons, effects, facts))
    reserved: dict[int, list[Reason]] = {}
    for judgement in scoring.judgements:
        places = judgement.proposals.reserved_reasons
        for place, reasons in _reasons_by_place(judgement, candidates, len(scoring.phrases)):
            if places:
                reserved.setdefault(place, []).extend(strongest(reasons)[:places])
            else:
                competing[place] += reasons
    chosen = [strongest(pooled(reasons)) for reasons in competing]
    for place, reasons in reserved.items():
        together = [*reasons, *chosen[place][: MOST_REASONS - 1]]
        chosen[place] = tuple(sorted(together, key=lambda reason: -abs(reason.effect)))
    return chosen


def _reasons_by_place(
    judgement: Judgement, candidates: Ints, candidate_count: int
) -> Iterator[tuple[int, list[Reason]]]:
    """Yield the place in `candidates` of each one that was judged, with its reasons."""
    proposal_of = np.full(candidate_count + 1, -1)  # the spare entry takes `NO_CANDIDATE`
    proposal_of[judgement.proposals.candidate] = np.arange(len(judgement.log_odds))
    rows = proposal_of[candidates]
    places = np.flatnonzero(rows >= 0)
    return zip(places.tolist(), judgement.reasons(rows[places]), strict=True)
