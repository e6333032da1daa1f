"""Every method's model goes through one loader, which refuses a damaged one and says why."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import kor_cite
from ceke.model_file import read_models, write_models
from kor_cite import ModelError

MODEL_FILE = Path(__file__).parent.parent / "releases/0.2.0/models.model"
MODELS, _ = read_models(MODEL_FILE.read_bytes(), MODEL_FILE.name)


@pytest.fixture
def write(tmp_path):
    def write_changed(source, **changes):
        model = replace(MODELS[source], **changes)
        path = tmp_path / "changed.model"
        path.write_bytes(write_models([model], model.method))
        return path

    return write_changed


def extract_with(path):
    return list(kor_cite.extract_batch([kor_cite.Paper(title="Graph kernels")], model=path))


@pytest.mark.parametrize("method", MODELS)
def test_a_model_with_no_arrays_is_refused(write, method):
    assert extract_with(write(method))
    with pytest.raises(ModelError, match=f"changed.model is damaged: its {method} model is empty"):
        extract_with(write(method, arrays={}))


@pytest.mark.parametrize("method", MODELS)
def test_a_model_that_lacks_any_array_is_refused(write, method):
    for missing in MODELS[method].arrays:
        arrays = {name: array for name, array in MODELS[method].arrays.items() if name != missing}
        with pytest.raises(ModelError, match=f"its {method} model lacks"):
            extract_with(write(method, arrays=arrays))


@pytest.mark.parametrize("method", ["boosted", "network"])
def test_a_forest_that_needs_an_unknown_feature_is_refused(write, method):
    arrays = MODELS[method].arrays
    names = np.array(["colour", *arrays["forest/names"][1:]])
    with pytest.raises(ModelError, match="the feature 'colour' is unknown"):
        extract_with(write(method, arrays=arrays | {"forest/names": names}))


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"features": ["tfidf", "colour"]}, "the feature 'colour' is unknown"),
        ({"features": []}, "there are no features"),
        ({"lexicon": 99}, "the lexicon's version is 99"),
        ({"theta": "high"}, "in its hybrid model"),
    ],
)
def test_a_classifier_with_unfit_details_is_refused(write, details, message):
    with pytest.raises(ModelError, match=message):
        extract_with(write("hybrid", details=MODELS["hybrid"].details | details))


@pytest.mark.parametrize(
    ("method", "name", "damage", "message"),
    [
        ("boosted", "forest/value", lambda array: array[:-1], "do not fit each other"),
        ("boosted", "forest/value", lambda array: array * np.nan, "not a number"),
        ("network", "forest/feature", lambda array: array + 500, "does not name"),
        ("boosted", "lexicon/word.gaps", lambda array: array[:-1], "do not fit their keys"),
        ("boosted", "lexicon/word.counts", lambda array: array - 9, "not all counts"),
        ("network", "trained_on", lambda array: array.astype(str), "training papers"),
        ("hybrid", "evidence/pos", lambda array: array[:-1], "do not fit its evidence"),
        ("ceke", "prior", lambda array: array * np.nan, "not a number"),
        ("ceke", "counts", lambda array: array[:-1], "do not fit their keys"),
    ],
)
def test_a_model_with_an_unfit_array_is_refused(write, method, name, damage, message):
    arrays = MODELS[method].arrays
    with pytest.raises(ModelError, match=message):
        extract_with(write(method, arrays=arrays | {name: damage(arrays[name])}))


@pytest.mark.parametrize(
    ("changes", "message"), [({"arrays": {}}, "is empty"), ({"method": "kor"}, "unknown method")]
)
def test_a_store_takes_no_model_that_would_not_load(write, library, changes, message):
    with pytest.raises(ModelError, match=message):
        library.import_model(write("hybrid", **changes))
    assert library.models.names() == []
