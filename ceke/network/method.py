"""Load the network method, and adapt it to a collection with one more forest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ceke.boosted.adapted import adaptation_growth, without_bundled_lexicon
from ceke.boosted.model import bundled_boosted
from ceke.gold import fingerprints, labels
from ceke.model_file import SavedModel, under
from ceke.network.collection import Collection
from ceke.network.model import METHOD, Network, bundled_forests, profiled, vote_columns
from ceke.supervised import require_features, require_matches, sample_analysis, saved_fingerprints
from ceke.trees.fitting import grow
from ceke.trees.forest import Forest
from kor.analysis import Analysis, in_batches
from kor.arrays import Bools
from kor.ranker import Setup
from kor.tagging.tagger import BUNDLED

_INNER_FOLDS = 5


class NetworkTrainer:
    """The papers are each other's neighbours."""

    def __init__(self, analysis: Analysis, setup: Setup) -> None:
        papers, self._fingerprints = analysis.papers, fingerprints(analysis.papers)
        self._ids = np.array([paper.id for paper in papers], dtype=object)
        batches = in_batches(np.arange(len(papers)))
        profiles = [one for own in batches for one in profiled([papers[at] for at in own])]
        self._network = _untrained(Collection(profiles), setup)
        self._inner = self._fingerprints % _INNER_FOLDS
        self._batches = [
            (fold, own, *self._network.poll(analysis.subset([papers[at] for at in own], own)))
            for fold in range(_INNER_FOLDS)
            for own in in_batches(np.flatnonzero(self._inner == fold))
            if len(own)
        ]
        require_matches(
            np.concatenate([labels(one[-1].phrases) for one in self._batches]), analysis
        )

    def fit(self, papers: Bools) -> Network:
        network = self._network.hiding(self._ids[~papers])
        # A paper subtracted from its own collection's counts would stand out by the one missing.
        ballots = [
            network.hiding(self._ids[self._inner == fold]).ballots for fold in range(_INNER_FOLDS)
        ]
        parts = []
        for fold, own, poll, text, scoring in self._batches:
            rows, columns = vote_columns(
                replace(poll, ballots=ballots[fold]), text, scoring.log_odds
            )
            log_odds = scoring.log_odds[rows] + network.forests[0].predict(columns)
            kept = papers[own][scoring.phrases.paper[rows]]
            parts.append((kept, labels(scoring.phrases)[rows], log_odds, columns))
        kept, is_gold, log_odds = (np.concatenate([part[at] for part in parts]) for at in range(3))
        if not kept.any():
            return network
        columns = {
            name: np.concatenate([part[3][name] for part in parts])[kept] for name in parts[0][3]
        }
        growth = replace(adaptation_growth(int(is_gold[kept].sum())), leaves=8)
        forest = grow(
            without_bundled_lexicon(columns), is_gold[kept], growth, log_odds=log_odds[kept]
        )
        return replace(
            network, forests=[*network.forests, forest], own_papers=self._fingerprints[papers]
        )


class NetworkMethod:
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> NetworkTrainer:
        return NetworkTrainer(analysis, setup)

    def load(self, saved: SavedModel, setup: Setup) -> Network:
        network = _untrained(setup.index or Collection([]), setup)
        if not saved.arrays:
            return network
        forest = Forest.from_arrays(under("forest", saved.arrays))
        poll, text, scoring = _untrained(Collection([]), setup).poll(sample_analysis(setup))
        _, columns = vote_columns(poll, text, scoring.log_odds)
        require_features(forest.names, columns)
        forests = [*network.forests, forest]
        return replace(network, forests=forests, own_papers=saved_fingerprints(saved))

    def bundled(self) -> SavedModel:
        return SavedModel(METHOD, BUNDLED, None, {}, {})


def _untrained(collection: Collection, setup: Setup) -> Network:
    base = replace(
        bundled_boosted(), vocabulary=setup.vocabulary if len(setup.vocabulary) else None
    )
    present, absent = bundled_forests()
    shown = np.full(collection.size, setup.neighbour_keywords)
    return Network(base, [present], absent, collection, setup.neighbours, shown)


NETWORK = NetworkMethod()
