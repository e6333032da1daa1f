"""Load the network method, and adapt it to a collection with one more forest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ceke.boosted.model import bundled_boosted
from ceke.evidence.adaptation.fitting import (
    FEW_LEAVES,
    INNER_FOLDS,
    adaptation_forest,
    without_bundled_lexicon,
)
from ceke.evidence.interface import Scoring
from ceke.evidence.neighbours.collection import Collection
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.present import PresentFromNeighbours
from ceke.evidence.training import Examples
from ceke.gold import fingerprints, labels
from ceke.model_file import SavedModel, under
from ceke.network.model import METHOD, Network, profiled
from ceke.supervised import require_features, require_matches, sample_analysis, saved_fingerprints
from ceke.trees.forest import Forest
from kor.analysis import Analysis, in_batches
from kor.arrays import Bools, Ints
from kor.ranker import Setup
from kor.tagging.tagger import BUNDLED


class _Batch(NamedTuple):
    fold: int
    """The inner fold that all its papers are in."""
    papers: Ints
    """Their numbers in the whole collection."""
    scoring: Scoring
    neighbourhood: Neighbourhood


class NetworkTrainer:
    """Trains on papers that are each other's neighbours."""

    def __init__(self, analysis: Analysis, setup: Setup) -> None:
        papers = analysis.papers
        self._ids = np.array([paper.id for paper in papers], dtype=object)
        self._fingerprints = fingerprints(papers)
        self._inner_fold = self._fingerprints % INNER_FOLDS
        profiles = []
        for numbers in in_batches(np.arange(len(papers)), papers):
            profiles += profiled([papers[number] for number in numbers])
        self._model = _unadapted(Collection(profiles), setup)
        self._batches: list[_Batch] = []
        for fold in range(INNER_FOLDS):
            for numbers in filter(
                len, in_batches(np.flatnonzero(self._inner_fold == fold), papers)
            ):
                batch = analysis.subset([papers[number] for number in numbers], numbers)
                scoring = self._model.base.score(batch)
                self._batches.append(
                    _Batch(fold, numbers, scoring, self._model.neighbourhood_of(scoring))
                )
        is_keyphrase = np.concatenate([labels(batch.scoring.phrases) for batch in self._batches])
        require_matches(is_keyphrase, analysis)

    def fit(self, papers: Bools) -> Network:
        model = self._model.hiding(self._ids[~papers])
        # A paper subtracted from its own collection's counts would stand out by the one missing.
        votes_without = [
            model.hiding(self._ids[self._inner_fold == fold]).votes for fold in range(INNER_FOLDS)
        ]
        examples = []
        for batch in self._batches:
            evidence = model.evidence(replace(batch.neighbourhood, votes=votes_without[batch.fold]))
            labelled = without_bundled_lexicon(Examples.of(evidence, batch.scoring))
            examples.append(labelled.of_papers(papers[batch.papers]))
        if not any(len(batch.paper) for batch in examples):
            return model
        forest = adaptation_forest(examples, most_leaves=FEW_LEAVES)
        return replace(model, adaptation=forest, adapted_on=self._fingerprints[papers])


class NetworkMethod:
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> NetworkTrainer:
        return NetworkTrainer(analysis, setup)

    def load(self, saved: SavedModel, setup: Setup) -> Network:
        model = _unadapted(setup.index or Collection([]), setup)
        if not saved.arrays:
            return model
        forest = Forest.from_arrays(under("forest", saved.arrays))
        sample = model.base.score(sample_analysis(setup))
        source = PresentFromNeighbours(_unadapted(Collection([]), setup).neighbourhood_of(sample))
        require_features(forest.names, source.propose(sample).columns)
        return replace(model, adaptation=forest, adapted_on=saved_fingerprints(saved))

    def bundled(self) -> SavedModel:
        return SavedModel(METHOD, BUNDLED, None, {}, {})


def _unadapted(collection: Collection, setup: Setup) -> Network:
    shown = np.full(collection.size, setup.neighbour_keywords)
    return Network(bundled_boosted().with_vocabulary_of(setup), collection, setup.neighbours, shown)


NETWORK = NetworkMethod()
