"""The models that each release trained must keep ranking, by their own arrays.

The scores themselves move when the bundled model is retrained, so none is pinned here. A test
changes an array of the file instead, and checks that the log odds move by as much.
"""

import fnmatch
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logit

import kor_cite
from ceke.model_file import read_models

FOLDER = Path(__file__).parent
RELEASES = sorted(folder.name for folder in FOLDER.glob("*.*.*"))
ADAPTED = [(release, "boosted") for release in RELEASES]
ADAPTED += [(release, "network") for release in RELEASES if release != "0.1.0"]
CLASSIFIERS = [(release, method) for release in RELEASES for method in ("hybrid", "ceke")]


def model_file(release):
    return FOLDER / release / "models.model"


@pytest.fixture
def changed(tmp_path):
    def copy_with(release, pattern, change):
        """Copy a release's file, still in its own format, with the matching arrays changed."""
        with np.load(model_file(release)) as file:
            arrays = dict(file)
        for name in fnmatch.filter(arrays, pattern):
            arrays[name] = change(arrays[name])
        np.savez(tmp_path / "changed.npz", **arrays)
        return tmp_path / "changed.npz"

    return copy_with


@pytest.fixture
def shifts(examples):
    def log_odds(method, model):
        results = kor_cite.extract_batch(examples, method=method, model=model)
        return {
            (result.id, keyphrase.phrase): logit(keyphrase.score)
            for result in results
            for keyphrase in result
            # Scores have six places, and a lone word may get only a share of its stem's.
            if 0.01 < keyphrase.score < 0.99 and " " in keyphrase.phrase
        }

    def shifts_from(method, first, *others):
        """Return, for each other model, how far it moves the phrases that all the models list."""
        before, *afters = (log_odds(method, model) for model in (first, *others))
        common = sorted(set(before).intersection(*afters))
        assert len(common) >= 10
        return [np.array([after[name] - before[name] for name in common]) for after in afters]

    return shifts_from


@pytest.mark.parametrize(("release", "method"), ADAPTED + CLASSIFIERS)
def test_its_model_file_ranks(release, method, examples):
    model = model_file(release)
    found = next(kor_cite.extract_batch(examples, method=method, model=model, top=3, explain=True))
    assert found.model == "models.model"
    assert "graph kernel" in found.phrases
    assert all(keyphrase.reasons for keyphrase in found)


@pytest.mark.parametrize(("release", "method"), ADAPTED)
def test_its_forest_is_added_to_the_bundled_model(release, method, changed, shifts):
    doubled = changed(release, f"{method}/forest/value", lambda value: 2 * value)
    once, twice = shifts(method, "bundled", model_file(release), doubled)
    assert np.ptp(once) > 0.01
    assert twice == pytest.approx(2 * once, abs=1e-3)


@pytest.mark.parametrize(("release", "method"), CLASSIFIERS)
def test_its_classifiers_prior_and_evidence_are_read(release, method, changed, shifts):
    for name in ("prior", "evidence/tfidf", "evidence/pos"):
        raised = changed(release, f"{method}/{name}", lambda log_odds: log_odds + 0.25)
        [shift] = shifts(method, model_file(release), raised)
        assert shift == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize("release", RELEASES)
def test_migration_keeps_its_adapted_lexicon_and_training_papers(release):
    models, _ = read_models(model_file(release).read_bytes(), release)
    with np.load(model_file(release)) as file:
        for name in ["boosted/trained_on", *fnmatch.filter(file, "boosted/lexicon/*")]:
            assert np.array_equal(models["boosted"].arrays[name.partition("/")[2]], file[name])


def test_an_adapted_lexicon_is_read(changed, shifts):
    release = "0.2.0"  # the small forest of 0.1.0 happens to ask nothing about its lexicon
    emptied = changed(release, "boosted/lexicon/*.counts", np.zeros_like)
    [shift] = shifts("boosted", model_file(release), emptied)
    assert shift.any()


@pytest.mark.parametrize(("release", "method"), ADAPTED + CLASSIFIERS)
def test_a_model_in_its_store_ranks_as_the_file_does_and_so_does_an_imported_one(
    release, method, tmp_path
):
    store = shutil.copy(FOLDER / release / "store.db", tmp_path)
    # The released stores hold only a hybrid model, so this puts the old bytes in as they would be.
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("DELETE FROM models")
        content = model_file(release).read_bytes()
        connection.execute("INSERT INTO models (method, content) VALUES (?, ?)", (method, content))
    with kor_cite.Library(store, create=False) as library:
        from_file = library.extract("example-2", method=method, model=model_file(release))
        stored = library.extract("example-2", method=method)
        library.import_model(model_file(release))
        imported = library.extract("example-2", method=method)
    assert stored.model == imported.model == "store"
    assert stored.keyphrases == imported.keyphrases == from_file.keyphrases
