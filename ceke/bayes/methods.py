"""CeKE (Caragea, Bulgarov, Godea and Gollapalli 2014), its two baselines, and the hybrid with KOR.

All four classify the same candidates, and differ only in their features. Under Naive Bayes, a
phrase with prior odds of 1 to 40, and features 10, 4 and 3 times likelier in a keyphrase, has
odds of 3 to 1: a probability of 0.75.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ceke.bayes.classifiers import (
    NaiveBayes,
    OtherClassifier,
    learn_bins,
    resolve_classifier,
    to_bins,
)
from ceke.bayes.discretise import information_gain
from ceke.bayes.features import Features, feature_names
from ceke.bayes.reasons import FACTS, reasons_of
from ceke.bundled import DATA
from ceke.gold import fingerprints, labels
from ceke.lexicon.tallies import LEXICON_VERSION, Lexicon, bundled_lexicon
from ceke.model_file import SavedModel, read_models
from ceke.supervised import require_features, require_matches, saved_fingerprints
from citegraph.errors import ModelError
from kor.analysis import Analysis
from kor.arrays import Bools, Ints, Keys
from kor.candidates import ceke_candidates
from kor.encoders.loading import STATIC
from kor.frequencies import Frequencies
from kor.keyphrase import Reason
from kor.methods.kor import WINDOW
from kor.ranker import Ranking, Setup

HYBRID_PATH = DATA / "hybrid.npz"


@dataclass(frozen=True, eq=False)
class Classified:
    """A trained classifier, with what it needs to compute its features as in training."""

    method: str
    names: Sequence[str]
    classifier: NaiveBayes | OtherClassifier
    frequencies: Frequencies | None
    """None for those of the bundled lexicon."""
    theta: float
    tagger: str
    encoder: str
    window: int
    trained_on: Keys

    def rank(self, analysis: Analysis) -> Ranking:
        candidates, classifier = ceke_candidates(analysis), self.classifier
        frequencies = self.frequencies or bundled_lexicon().frequencies()
        table = Features(candidates, frequencies, self.theta, self.encoder, self.window).table(
            self.names
        )

        def explain(rows: Ints) -> list[tuple[Reason, ...]]:
            if not isinstance(classifier, NaiveBayes):
                return [()] * len(rows)
            effects = classifier.effects(table[rows]).T
            return reasons_of(self.names, table, candidates.paper, rows, effects)

        return Ranking(candidates, classifier.probabilities(table), explain)

    def saved(self) -> SavedModel:
        if not isinstance(self.classifier, NaiveBayes):
            raise ModelError(
                "only Naive Bayes models can be saved; other classifiers stay in memory"
            )
        details = {
            "features": list(self.names),
            "theta": self.theta,
            "window": self.window,
            "lexicon": LEXICON_VERSION,
        }
        arrays = self.classifier.to_arrays() | {"trained_on": self.trained_on}
        if (counted := self.frequencies) is not None:
            arrays |= {
                "papers": np.array(counted.papers),
                "keys": counted.keys,
                "counts": counted.counts,
            }
        encoder = self.encoder if "kor_theme" in self.names else None
        return SavedModel(self.method, self.tagger, encoder, details, arrays)


class FeatureTrainer:
    """Trains a classifier on the named features.

    Document frequencies and θ come from the whole collection, as in the paper: they use no gold.
    Given a `lexicon`, it takes the place of both the collection and the bundled one.
    """

    def __init__(
        self,
        method: str,
        names: Sequence[str],
        analysis: Analysis,
        setup: Setup,
        classifier: Any = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self._method, self.names, self._setup, self._analysis = method, names, setup, analysis
        self._classifier = (
            None if classifier is None else resolve_classifier(classifier, setup.seed)
        )
        candidates = ceke_candidates(analysis)
        counted = Frequencies.count(candidates.key, candidates.paper, candidates.paper_count)
        self._frequencies = None if lexicon else counted
        frequencies = lexicon.frequencies() if lexicon else counted
        features = Features(
            candidates,
            frequencies,
            None,
            setup.encoder,
            setup.window or WINDOW,
            lambda: lexicon or bundled_lexicon(),
        )
        self._labels, self._paper = labels(candidates), candidates.paper
        require_matches(self._labels, analysis)
        self._table, self._theta = features.table(names), features.mean_tfidf
        self._fingerprints = fingerprints(analysis.papers)

    def fit(self, papers: Bools) -> Classified:
        rows = papers[self._paper]
        table, is_keyphrase = self._table[rows], self._labels[rows]
        require_matches(is_keyphrase, self._analysis)
        return Classified(
            self._method,
            self.names,
            NaiveBayes.fit(self.names, table, is_keyphrase)
            if self._classifier is None
            else OtherClassifier(self._classifier, self.names, table, is_keyphrase),
            self._frequencies,
            self._theta,
            self._setup.tagger.name,
            self._setup.encoder,
            self._setup.window or WINDOW,
            self._fingerprints[papers],
        )

    def information_gains(self) -> dict[str, float]:
        """Return each binned feature's gain in bits, largest first (the paper's Table 4)."""
        gains = {}
        for name, values in zip(self.names, np.nan_to_num(self._table).T, strict=True):
            bins = to_bins(name, learn_bins(name, values, self._labels), values)
            gains[name] = information_gain(bins, self._labels)
        return {name: gains[name] for name in sorted(gains, key=lambda name: -gains[name])}


@dataclass(frozen=True)
class FeatureMethod:
    name: str
    features: tuple[str, ...]
    bundled_path: Path | None = None

    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> FeatureTrainer:
        names = feature_names(features) if features else self.features
        return FeatureTrainer(self.name, names, analysis, setup, classifier)

    def load(self, saved: SavedModel, setup: Setup) -> Classified:
        arrays, details = saved.arrays, saved.details
        names = tuple(details["features"])
        require_features(names, FACTS)
        if not names:
            raise ValueError("there are no features")
        if details["lexicon"] != LEXICON_VERSION:
            raise ValueError(
                f"the lexicon's version is {details['lexicon']!r}, and this kor-cite has "
                f"version {LEXICON_VERSION}"
            )
        frequencies = None
        if arrays.keys() & {"papers", "keys", "counts"}:
            frequencies = Frequencies(int(arrays["papers"]), arrays["keys"], arrays["counts"])
            if frequencies.counts.shape != (len(frequencies.keys) + 1,):
                raise ValueError("the document frequencies do not fit their keys")
        return Classified(
            self.name,
            names,
            NaiveBayes.from_arrays(names, arrays),
            frequencies,
            float(details["theta"]),
            saved.tagger,
            saved.encoder or STATIC,
            int(details["window"]),
            saved_fingerprints(saved),
        )

    def bundled(self) -> SavedModel | None:
        if self.bundled_path is None:
            return None
        models, _ = read_models(self.bundled_path.read_bytes(), "the bundled model")
        return models[self.name]


KEA = FeatureMethod("kea", ("tfidf", "relative_pos"))
HULTH = FeatureMethod("hulth", ("tf", "cf", "relative_pos", "pos"))
CEKE = FeatureMethod(
    "ceke",
    (
        "tfidf",
        "relative_pos",
        "pos",
        "in_cited",
        "in_citing",
        "citation_tfidf",
        "first_position",
        "tfidf_over",
        "first_pos_under",
    ),
)
HYBRID = FeatureMethod(
    "hybrid",
    (
        "kor_position",
        "kor_theme",
        "tfidf",
        "citation_echo",
        "citation_nesting",
        "pos",
        "keyphraseness",
    ),
    HYBRID_PATH,
)
