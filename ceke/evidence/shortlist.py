"""The best candidates of each paper, which are the only ones that most evidence may move."""

from typing import NamedTuple

import numpy as np

from ceke.columns import Columns, take
from ceke.evidence.interface import Scoring
from kor.arrays import Bools, Floats, Ints, group_rank, probability
from kor.candidates import Candidates

SHORTLIST = 30


class Shortlist(NamedTuple):
    """Every field runs over the shortlisted candidates."""

    rows: Ints
    """Their rows among all the candidates."""
    phrases: Candidates
    chance: Floats
    """Their probabilities so far."""
    columns: Columns
    """The features that any source's forest sees beside its own."""


def shortlist(scoring: Scoring, has_evidence: Bools) -> Shortlist:
    """Return the best candidates of the papers that have evidence. `has_evidence` is by paper."""
    phrases = scoring.phrases
    is_near_top = group_rank(phrases.paper, scoring.chance) < SHORTLIST
    is_listed = has_evidence[phrases.paper] & is_near_top
    rows = np.flatnonzero(is_listed)
    chance = probability(scoring.log_odds[rows])
    columns = take(scoring.text.facts, rows) | {"standing": chance}
    return Shortlist(rows, phrases.subset(is_listed), chance, columns)
