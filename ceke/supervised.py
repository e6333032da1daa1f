"""The interface of a method that learns from authors' keyphrases."""

from collections.abc import Sequence
from typing import Any, Protocol

from ceke.model_file import SavedModel
from citegraph.errors import TrainingError
from kor.analysis import Analysis
from kor.arrays import Bools, Keys
from kor.ranker import Ranker, Setup

MIN_MATCHES = 5


class Model(Ranker, Protocol):
    @property
    def trained_on(self) -> Keys:
        """The `fingerprints` of the papers whose keyphrases it has seen."""

    def saved(self) -> SavedModel: ...


class Trainer(Protocol):
    """Holds a collection's features, so that each fold costs only its fitting."""

    def fit(self, papers: Bools) -> Model:
        """A model that has seen the keyphrases of these papers and of no others."""


class Supervised(Protocol):
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> Trainer: ...

    def load(self, saved: SavedModel, setup: Setup) -> Model: ...

    def bundled(self) -> SavedModel | None: ...


def require_matches(labels: Bools, analysis: Analysis) -> None:
    matches, gold = int(labels.sum()), sum(len(paper.keyphrases) for paper in analysis.papers)
    if matches < MIN_MATCHES:
        raise TrainingError(
            f"only {matches} of the {gold} keyphrases of {len(analysis.papers)} papers match a "
            f"candidate phrase in a title or abstract; training needs at least {MIN_MATCHES}"
        )
    if labels.all():
        raise TrainingError(
            f"all {matches} candidate phrases are keyphrases; training needs others too"
        )
