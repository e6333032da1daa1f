"""The one way in which evidence changes a ranking.

The base scorer gives each candidate its log odds. A `Source` then proposes phrases and gives their
features, and the forests of its `Evidence` add log odds. A phrase at -0.3 from its text, to which
the contexts' forest adds 0.3, ends at 0: a probability of 0.5. A phrase that is not among the
candidates starts at 0, so its forest gives all of its score.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ceke.columns import Columns, by_row, take
from ceke.evidence.wording import feature_reasons
from ceke.scorer.text_scores import TextScores
from ceke.trees.forest import Forest
from citegraph.paper import Context
from kor.arrays import Bools, Floats, Ints, Keys, probability
from kor.keyphrase import Origin, Reason

NO_CANDIDATE = -1
Describe = Callable[[int, Mapping[str, float], Mapping[str, float]], Iterable[Reason]]
"""Gives a proposal's reasons from its row, each feature's effect on it and each feature's value."""


def _describe_features(
    row: int, effects: Mapping[str, float], values: Mapping[str, float]
) -> Iterable[Reason]:
    return feature_reasons(effects, values)


class Unsaid(Protocol):
    """What a list needs to know about the proposals that the paper never says. Rows are theirs."""

    def is_junk(self, chance: Floats) -> Bools:
        """Tell, given the probability of every proposal, which of them no list should have."""

    def spelling(self, row: int) -> str: ...

    def found_in(self, row: int) -> tuple[Origin, ...]: ...

    def passages(self, rows: Ints) -> Sequence[tuple[Context, ...]]:
        """Return the citation contexts that an explanation of each of these rows quotes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Proposals:
    """The phrases that a source speaks about. Every array has one row a proposal."""

    paper: Ints
    key: Keys
    """The key of the phrase's stems."""
    candidate: Ints
    """The phrase's row among the base scorer's candidates, or `NO_CANDIDATE`."""
    columns: Columns
    describe: Describe = _describe_features
    reserved_reasons: int = 0
    """How many of its reasons are told however weak they are beside the others."""
    unsaid: Unsaid | None = None
    """Needed if any proposal is no candidate."""


class Source(Protocol):
    def propose(self, scoring: "Scoring") -> Proposals:
        """Choose phrases and compute their features. Never read a paper's own keyphrases."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """A source, with the forests that were trained on its features."""

    source: Source
    forests: Sequence[Forest] = ()

    def judge(self, scoring: "Scoring") -> "Judgement":
        """Score the source's proposals, and leave `scoring` as it is."""
        proposals = self.source.propose(scoring)
        # `NO_CANDIDATE` picks the 0 at the end.
        log_odds = np.append(scoring.log_odds, 0)[proposals.candidate]
        for forest in self.forests:
            log_odds += forest.predict(proposals.columns)
        return Judgement(proposals, self.forests, log_odds)


@dataclass(frozen=True, eq=False)
class Judgement:
    """What one piece of evidence made of a batch."""

    proposals: Proposals
    forests: Sequence[Forest]
    log_odds: Floats
    """By proposal, with the forests' part added."""

    def reasons(self, rows: Ints) -> list[list[Reason]]:
        """Return all the reasons of each of these proposals, however weak."""
        values = take(self.proposals.columns, rows)
        effects: Columns = {}
        for forest in self.forests:
            for name, effect in forest.contributions(values).items():
                effects[name] = effects.get(name, 0) + effect
        described = map(self.proposals.describe, rows.tolist(), by_row(effects), by_row(values))
        return [list(reasons) for reasons in described]


class Scoring:
    """The log odds of a batch's candidates, as one piece of evidence after another adds to them."""

    def __init__(self, text: TextScores) -> None:
        self.text = text
        self.phrases = text.inputs.phrases
        self.log_odds = text.scores.log_odds.copy()
        self.judgements: list[Judgement] = []

    @property
    def chance(self) -> Floats:
        """By candidate: its probability so far."""
        return probability(self.log_odds)

    def add(self, evidence: Evidence) -> Judgement:
        judgement = evidence.judge(self)
        candidate = judgement.proposals.candidate
        is_candidate = candidate != NO_CANDIDATE
        self.log_odds[candidate[is_candidate]] = judgement.log_odds[is_candidate]
        self.judgements.append(judgement)
        return judgement
