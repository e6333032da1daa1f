import io
import json
import math

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB

from ceke.bayes.classifiers import NaiveBayes
from ceke.bayes.discretise import cut_points, information_gain
from ceke.bayes.features import CORE, Features, feature_names
from ceke.model_file import SavedModel, read_models, write_models
from citegraph.errors import ModelError, OptionError
from citegraph.paper import Context
from kor.candidates import ceke_candidates
from kor.frequencies import Frequencies
from kor.languages.english import ENGLISH


@pytest.fixture
def features_of(analysed, spelt):
    def compute(names, **contexts):
        text = "The graph has a node, the graph has an edge, and the graph is old."
        candidates = ceke_candidates(analysed(text, **contexts))
        keys = np.array(
            [ENGLISH.phrase_key(word) for word in ("graph", "graph", "node")], dtype=np.uint64
        )
        features = Features(
            candidates, Frequencies.count(keys, np.array([0, 1, 0]), 9), 1.0, "static", 10
        )
        return dict(zip(spelt(candidates), features.table(names).tolist(), strict=True))

    return compute


def test_text_features_match_table_1(features_of):
    found = features_of(
        ["tfidf", "tfidf_over", "first_position", "relative_pos", "first_pos_under"]
    )
    assert found["graph"] == pytest.approx([3 / 3 * math.log(10 / 2), 1, 1, 1 / 15, 1])
    assert found["node"] == pytest.approx([1 / 3 * math.log(10 / 1), 0, 4, 4 / 15, 1])


def test_citation_features_match_table_1(features_of):
    found = features_of(
        ["in_cited", "in_citing", "citation_tfidf"],
        cited_contexts=(Context("nodes and nodes"),),
        citing_contexts=(Context("a node of a graph"),),
    )
    assert found["node"] == pytest.approx([1, 1, 3 / 3 * math.log(10)])
    assert found["graph"] == pytest.approx([0, 1, 1 / 3 * math.log(5)])
    assert found["edge"] == [False, False, 0]


def test_a_missing_kind_of_context_is_unknown_rather_than_false(features_of):
    in_cited, in_citing = features_of(["in_cited", "in_citing"], citing_contexts=(Context("x"),))[
        "node"
    ]
    assert math.isnan(in_cited)
    assert in_citing == 0


def test_feature_names_take_the_papers_spelling():
    assert feature_names(["inCited", "tf-idf-Over", "POS"]) == ("in_cited", "tfidf_over", "pos")
    assert feature_names(["core"]) == CORE
    assert len(CORE) == 6
    with pytest.raises(OptionError, match=r"no 'colour'.*kor_theme"):
        feature_names(["colour"])


def test_discretisation_cuts_where_the_class_changes_and_nowhere_in_noise():
    values = np.arange(300.0)
    assert cut_points(values, (values >= 100) & (values < 200)).tolist() == [99.5, 199.5]
    assert not len(cut_points(values, np.random.default_rng(0).random(300) < 0.3))


def test_information_gain_is_mutual_information_in_bits():
    random = np.random.default_rng(0)
    bins = random.integers(0, 4, 500)
    labels = random.random(500) < bins / 5
    assert information_gain(bins, labels) == pytest.approx(
        mutual_info_score(bins, labels) / math.log(2)
    )


def test_naive_bayes_equals_scikit_learn_and_skips_missing_features():
    random = np.random.default_rng(0)
    labels = random.random(2000) < 0.2
    table = (random.random((2000, 2)) < np.where(labels, 0.8, 0.3)[:, None]).astype(float)
    bayes = NaiveBayes.fit(["in_cited", "in_citing"], table, labels)
    assert bayes.probabilities(table) == pytest.approx(
        CategoricalNB().fit(table, labels).predict_proba(table)[:, 1]
    )
    alone = CategoricalNB().fit(table[:, 1:], labels).predict_proba([[1]])[:, 1]
    assert bayes.probabilities(np.array([[np.nan, 1]])) == pytest.approx(alone)


def test_a_model_file_round_trips():
    model = SavedModel("kea", "bundled", None, {"theta": 1.5}, {"edges/x": np.arange(3.0)})
    models, default = read_models(write_models([model], "kea"), "file")
    assert (default, models["kea"].details) == ("kea", {"theta": 1.5})
    assert models["kea"].arrays["edges/x"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-40], lambda data: b"text"]
)
def test_a_damaged_model_file_is_refused(damage):
    with pytest.raises(ModelError, match="file is damaged"):
        read_models(damage(write_models([], "kea")), "file")


def test_a_newer_model_file_is_refused():
    content = io.BytesIO()
    np.savez(content, header=np.frombuffer(json.dumps({"format": 99}).encode(), dtype=np.uint8))
    with pytest.raises(ModelError, match="newer kor-cite"):
        read_models(content.getvalue(), "file")
