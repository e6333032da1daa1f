"""The one trainer: label a source's proposals, and grow a forest that corrects their log odds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceke.columns import Columns, take
from ceke.evidence.interface import Evidence, Scoring
from ceke.gold import gold_keys
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from kor.arrays import Bools, Floats, Ints, Keys
from kor.text.keys import mix


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled proposals of a batch. Every array has one row a proposal."""

    paper: Ints
    key: Keys
    columns: Columns
    is_keyphrase: Bools
    log_odds: Floats
    """What a new forest is to correct."""
    weight: float = 1
    """How much each of these examples counts."""

    @classmethod
    def of(cls, evidence: Evidence, scoring: Scoring, weight: float = 1) -> "Examples":
        """Label the proposals. Any forests that the evidence has are part of their log odds."""
        judgement = evidence.judge(scoring)
        proposals = judgement.proposals
        gold = mix(*gold_keys(scoring.phrases.analysis.papers))
        is_keyphrase = np.isin(mix(proposals.key, proposals.paper), gold)
        # Forests read single precision, and a whole corpus's columns are held at once.
        columns = {name: column.astype(np.float32) for name, column in proposals.columns.items()}
        return cls(
            proposals.paper, proposals.key, columns, is_keyphrase, judgement.log_odds, weight
        )

    def of_papers(self, is_kept: Bools) -> "Examples":
        """Keep the examples of some papers. `is_kept` runs over the papers of the batch."""
        rows = is_kept[self.paper]
        return Examples(
            self.paper[rows],
            self.key[rows],
            take(self.columns, rows),
            self.is_keyphrase[rows],
            self.log_odds[rows],
            self.weight,
        )


def train_forest(batches: Sequence[Examples], growth: Growth) -> Forest:
    columns = {
        name: np.concatenate([batch.columns[name] for batch in batches])
        for name in batches[0].columns
    }
    is_keyphrase = np.concatenate([batch.is_keyphrase for batch in batches])
    log_odds = np.concatenate([batch.log_odds for batch in batches])
    weights = np.concatenate([np.full(len(batch.paper), batch.weight) for batch in batches])
    return grow(columns, is_keyphrase, growth, log_odds=log_odds, weights=weights)
