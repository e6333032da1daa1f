"""Naive Bayes over discretised features, and the adapter for any other scikit-learn classifier."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ceke.bayes.discretise import cut_points
from ceke.bayes.features import CATEGORICAL
from ceke.model_file import Arrays
from citegraph.errors import OptionError
from kor.arrays import Bools, Floats, Ints, find, probability

CLASSIFIERS = {
    "gaussian-nb": "sklearn.naive_bayes.GaussianNB",
    "logistic-regression": "sklearn.linear_model.LogisticRegression",
    "random-forest": "sklearn.ensemble.RandomForestClassifier",
}
_MIN_CATEGORY_ROWS = 20
_MOST_CATEGORIES = 30


def learn_bins(name: str, values: Floats, labels: Bools) -> Floats:
    """Return the cut points, or for a categorical feature its common values."""
    if name not in CATEGORICAL:
        return cut_points(values, labels)
    categories, counts = np.unique(values, return_counts=True)
    common: Floats = categories[counts >= _MIN_CATEGORY_ROWS]
    return common


def to_bins(name: str, edges: Floats, values: Floats) -> Ints:
    """Return each value's bin. A categorical feature's rare values share bin 0."""
    return find(edges, values) + 1 if name in CATEGORICAL else np.searchsorted(edges, values)


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    """scikit-learn's `CategoricalNB`, kept as log ratios so that ranking need not import it.

    A missing feature adds no evidence, so one model serves papers with and without contexts.
    """

    names: Sequence[str]
    prior: float
    edges: Sequence[Floats]
    """By feature: what `learn_bins` gave."""
    evidence: Sequence[Floats]
    """By feature and bin: the log of how much likelier the bin is in a keyphrase."""

    @classmethod
    def fit(cls, names: Sequence[str], table: Floats, labels: Bools) -> "NaiveBayes":
        """Fit to a table of rows by features, in which NaN marks a missing value."""
        from sklearn.naive_bayes import CategoricalNB

        edges, evidence = [], []
        for name, values in zip(names, table.T, strict=True):
            known = ~np.isnan(values)
            values, known_labels = values[known], labels[known]
            edges.append(learn_bins(name, values, known_labels))
            evidence.append(np.zeros(len(edges[-1]) + 1))
            if known_labels.any() and not known_labels.all():
                bayes = CategoricalNB(min_categories=len(evidence[-1]))
                bayes.fit(to_bins(name, edges[-1], values)[:, None], known_labels)
                [(in_others, in_keyphrases)] = bayes.feature_log_prob_
                evidence[-1] = in_keyphrases - in_others
        return cls(names, float(np.log(labels.sum() / (~labels).sum())), edges, evidence)

    def effects(self, table: Floats) -> Floats:
        """Return the log odds that each feature adds, as features by rows of the table."""
        columns = zip(self.names, self.edges, self.evidence, table.T, strict=True)
        return np.array(
            [
                np.where(np.isnan(values), 0, evidence[to_bins(name, edges, values)])
                for name, edges, evidence, values in columns
            ]
        )

    def probabilities(self, table: Floats) -> Floats:
        return probability(sum(self.effects(table), start=np.full(len(table), self.prior)))

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"prior": np.array(self.prior)}
        for name, edges, evidence in zip(self.names, self.edges, self.evidence, strict=True):
            arrays |= {f"edges/{name}": edges, f"evidence/{name}": evidence}
        return arrays

    @classmethod
    def from_arrays(cls, names: Sequence[str], arrays: Arrays) -> "NaiveBayes":
        edges = [arrays[f"edges/{name}"] for name in names]
        evidence = [arrays[f"evidence/{name}"] for name in names]
        for name, cuts, log_ratios in zip(names, edges, evidence, strict=True):
            if cuts.ndim != 1 or log_ratios.shape != (len(cuts) + 1,):
                raise ValueError(f"the bins of {name!r} do not fit its evidence")
        prior = float(arrays["prior"])
        if not np.isfinite(np.concatenate([[prior], *edges, *evidence])).all():
            raise ValueError("a probability is not a number")
        return cls(names, prior, edges, evidence)


class OtherClassifier:
    """A fitted copy of any classifier with `predict_proba`. It gets standardised numbers, 0 for
    missing contexts, and one column for each common tag sequence."""

    def __init__(self, classifier: Any, names: Sequence[str], table: Floats, labels: Bools) -> None:
        from sklearn.base import clone
        from sklearn.compose import ColumnTransformer
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import OneHotEncoder, StandardScaler

        categories = OneHotEncoder(
            max_categories=_MOST_CATEGORIES,
            handle_unknown="infrequent_if_exist",
            sparse_output=False,
        )
        columns = ColumnTransformer(
            [("categories", categories, [name in CATEGORICAL for name in names])],
            remainder=StandardScaler(),
        )
        self._pipeline = make_pipeline(columns, clone(classifier, safe=False))
        self._pipeline.fit(np.nan_to_num(table), labels)

    def probabilities(self, table: Floats) -> Floats:
        if not len(table):
            return np.zeros(0)
        chances: Floats = self._pipeline.predict_proba(np.nan_to_num(table))[:, 1]
        return chances


def resolve_classifier(classifier: Any, seed: int) -> Any:
    """Return an estimator, given itself, a short name, or the dotted name of its class."""
    if isinstance(classifier, str):
        try:
            kind = pkgutil.resolve_name(CLASSIFIERS.get(classifier, classifier))
            classifier = kind() if hasattr(kind, "predict_proba") else None
        except (ImportError, AttributeError, TypeError, ValueError):
            classifier = None
        if hasattr(classifier, "random_state"):
            classifier.random_state = seed
    if not hasattr(classifier, "predict_proba"):
        raise OptionError(
            f"`classifier` must be one of {', '.join(CLASSIFIERS)}, or a class with predict_proba "
            "such as sklearn.tree.DecisionTreeClassifier"
        )
    return classifier
