"""The interface of a method that learns from authors' keyphrases."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Protocol

import numpy as np

from ceke.model_file import SavedModel, damaged
from citegraph.errors import TrainingError
from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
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
        """Return a model that has seen the keyphrases of these papers and of no others."""


class Supervised(Protocol):
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> Trainer: ...

    def load(self, saved: SavedModel, setup: Setup) -> Model:
        """Raise `KeyError` for a part that is missing, and `ValueError` for one that is unfit."""

    def bundled(self) -> SavedModel | None:
        """Return the model that ships, or None if the method must be trained first."""


def load_model(method: Supervised, saved: SavedModel, setup: Setup, name: str) -> Model:
    """Load any method's model from the file called `name`, or say what is wrong with it."""
    if not saved.arrays:
        raise damaged(name, f"its {saved.method} model is empty")
    try:
        return method.load(saved, setup)
    except KeyError as error:
        raise damaged(name, f"its {saved.method} model lacks {error}") from error
    except (IndexError, TypeError, ValueError) as error:
        raise damaged(name, f"in its {saved.method} model, {error}") from error


def saved_fingerprints(saved: SavedModel) -> Keys:
    """Return the fingerprints of the papers that a saved model was trained on."""
    fingerprints = saved.arrays["trained_on"]
    if fingerprints.ndim != 1 or fingerprints.dtype != np.uint64:
        raise ValueError("the fingerprints of its training papers are malformed")
    return fingerprints


def sample_analysis(setup: Setup) -> Analysis:
    """Return a tiny batch, from which a loader learns the features that a method computes."""
    return analyse([Paper(title="Graph kernels")], setup.tagger)


def require_features(needed: Iterable[str], known: Collection[str]) -> None:
    for name in needed:
        if name not in known:
            raise ValueError(f"the feature {name!r} is unknown to this kor-cite")


def require_matches(labels: Bools, analysis: Analysis) -> None:
    """Refuse to train unless enough candidates are keyphrases, and some are not."""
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
