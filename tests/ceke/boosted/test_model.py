from dataclasses import replace

import lightgbm
import numpy as np
import pytest

import kor_cite
from ceke.lexicon.counting import Observations
from ceke.ngrams import Ngrams
from ceke.trees.fitting import Growth, grow
from kor.analysis import analyse
from kor.languages.english import ENGLISH
from kor.tagging.tagger import load_tagger


@pytest.fixture
def grown(monkeypatch):
    random = np.random.default_rng(0)
    columns = {name: random.normal(size=5000).astype(np.float32) for name in "abc"}
    labels = columns["a"] * columns["b"] + random.normal(size=5000) > 0
    boosters, train = [], lightgbm.train
    monkeypatch.setattr(
        lightgbm, "train", lambda *given: boosters.append(train(*given)) or boosters[0]
    )
    forest = grow(columns, labels, Growth(30, 8, 40, 0.2, 5, feature_share=1))
    return forest, boosters[0], columns


def test_a_forest_predicts_as_lightgbm_does(grown):
    forest, booster, columns = grown
    expected = booster.predict(np.array(list(columns.values())).T, raw_score=True)
    assert forest.predict(columns) == pytest.approx(expected, abs=1e-5)


def test_contributions_add_up_to_the_prediction(grown):
    forest, _, columns = grown
    total = sum(forest.contributions(columns).values()) + forest.value[:, 0].sum()
    assert total == pytest.approx(forest.predict(columns), abs=1e-4)


def test_a_lexicon_counts_only_the_papers_it_is_given(examples):
    observations = Observations([Ngrams.of(analyse(examples, load_tagger()))])
    key = np.array([ENGLISH.phrase_key("recommender systems")], dtype=np.uint64)
    chose = np.array(["recommender systems" in paper.keyphrases for paper in examples])
    assert observations.lexicon()["keyword"](key).seen == chose.sum() == 4
    assert observations.lexicon(~chose)["keyword"](key).seen == 0


def test_the_bundled_model_finds_most_keyphrases_of_the_examples(examples):
    assert kor_cite.evaluate(examples, "boosted").score("boosted", 5).recall > 0.7


def test_a_papers_own_keyphrases_change_nothing(examples):
    unlabelled = [replace(paper, keyphrases=()) for paper in examples]
    options = {"absent": True, "explain": True}
    assert list(kor_cite.extract_batch(examples, **options)) == list(
        kor_cite.extract_batch(unlabelled, **options)
    )


def test_contexts_raise_the_phrases_that_they_repeat(examples):
    paper = examples[0]

    def score(contexts):
        found = kor_cite.extract(paper.title, paper.abstract, cited_contexts=contexts, top=30)
        return next(
            keyphrase.score for keyphrase in found if keyphrase.phrase == "support vector machine"
        )

    assert score([f"a support vector machine =-=[{n}]-=- is used" for n in range(12)]) > score([])


def test_absent_phrases_come_from_the_contexts_after_the_present_ones(library):
    paper, found = library.get("example-2"), library.extract("example-2", top=3, absent=True)
    assert [keyphrase.present for keyphrase in found][:4] == [True, True, True, False]
    absent = [keyphrase for keyphrase in found if not keyphrase.present]
    assert len(absent) <= 3
    assert ENGLISH.stemmed("recommender systems") in [
        ENGLISH.stemmed(keyphrase.phrase) for keyphrase in absent
    ]
    for keyphrase in absent:
        assert keyphrase.spans == ()
        assert (
            f" {ENGLISH.stemmed(keyphrase.phrase)} "
            not in f" {ENGLISH.stemmed(paper.title)} {ENGLISH.stemmed(paper.abstract)} "
        )


def test_explanations_state_true_facts_and_quote_contexts(library):
    best = library.extract("example-1", explain=True)[0]
    assert ENGLISH.stemmed(best.phrase) == "graph kernel"
    assert 1 <= len(best.reasons) <= 4
    assert "it is not in the title" not in [reason.text for reason in best.reasons]
    assert {context.paper_id for context in best.contexts} == {
        "example-3",
        "example-6",
        "example-8",
    }


def test_exclude_still_returns_k_and_vocabulary_keeps_only_its_phrases(library):
    plain = library.extract("example-1", top=5).phrases
    rest = library.extract("example-1", top=5, exclude=["GRAPH KERNELS"]).phrases
    assert len(rest) == 5
    assert plain[0] not in rest
    controlled = library.extract("example-1", vocabulary=["Toxicities", "linear", "zebra"]).phrases
    assert sorted(controlled) == ["linear", "toxicity"]


def test_top_auto_is_a_prefix_of_the_ranking(library):
    automatic = library.extract("example-6", top="auto").phrases
    assert 1 <= len(automatic) < 10
    assert automatic == library.extract("example-6").phrases[: len(automatic)]


def test_excluding_a_long_form_excludes_its_acronym(library):
    found = library.extract("example-1", top=30, exclude=["locality-sensitive hashing"])
    assert "LSH" not in found.phrases
    assert len(found) >= 9
