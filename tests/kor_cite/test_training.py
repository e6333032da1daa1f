import random
from dataclasses import replace

import pytest

import kor_cite
from kor_cite import Library, ModelError, Paper, TrainingError


def test_a_method_without_a_model_says_which_command_makes_it(library):
    with pytest.raises(ModelError, match=r"train\(method='ceke'\)"):
        library.extract("example-1", method="ceke")
    library.train(method="ceke", cv=3)
    assert library.extract("example-1", method="ceke").model == "store"


def test_a_few_papers_store_hybrid_and_leave_the_default_alone(library):
    before = library.extract("example-1")
    training = library.train(cv=3)
    systems = [score.system for score in training.evaluation.scores]
    assert systems == ["boosted (bundled)", "boosted (adapted)", "hybrid"]
    assert all(score.f1_sd > 0 for score in training.evaluation.scores)
    assert (training.adapted, library.models.names()) == (False, ["hybrid"])
    assert library.extract("example-1") == before
    assert library.extract("example-1", method="hybrid").model == "store"


def test_a_collection_with_habits_of_its_own_adapts_the_default(examples, tmp_path):
    draw, habits = random.Random(0), ["case study", "error", "appendix", "baseline", "table"]
    papers = []
    for number in range(100):
        base, chosen = examples[number % 12], draw.sample(habits, 3)
        abstract = f"{base.abstract} See the {', the '.join(chosen)}."
        papers.append(
            Paper(f"p{number}", f"Part {number}: {base.title}", abstract, keyphrases=tuple(chosen))
        )
    with Library(tmp_path / "own.db") as library, Library(tmp_path / "other.db") as other:
        library.add(papers)
        training = library.train(cv=2)
        found = library.extract("p0", top=3)
        assert (training.adapted, found.model) == (True, "store")
        assert len(set(found.phrases) & set(papers[0].keyphrases)) >= 2
        assert library.extract("p0", top=3, model="bundled").phrases != found.phrases

        (tmp_path / "own.model").write_bytes(training.to_bytes())
        [from_file] = kor_cite.extract_batch(papers[:1], top=3, model=tmp_path / "own.model")
        assert other.import_model(tmp_path / "own.model") == ["boosted", "hybrid"]
        assert (
            next(other.extract_batch(papers[:1], top=3))
            == found
            == replace(from_file, model="store")
        )


def test_failed_training_gives_counts_and_keeps_the_old_model(library, examples):
    library.train(method="hybrid", cv=0)
    model = library.source.model("hybrid")
    with pytest.raises(TrainingError, match="12 distinct ones, and this needs at least 20"):
        library.train(cv=20)
    library.add(replace(paper, keyphrases=("zebra",)) for paper in examples)
    with pytest.raises(TrainingError, match="only 0 of the 12 keyphrases of 12 papers"):
        library.train(cv=3)
    assert library.source.model("hybrid") == model


def test_a_model_refuses_another_tagger(examples, tmp_path):
    training = kor_cite.train(examples, method="kea", cv=0)
    training.models["kea"] = replace(training.models["kea"], tagger="en_core_web_sm")
    (tmp_path / "kea.model").write_bytes(training.to_bytes())
    with pytest.raises(
        ModelError, match="trained with `spacy_model='en_core_web_sm'`, not bundled"
    ):
        kor_cite.extract("Graph kernels", model=tmp_path / "kea.model")


def test_training_samples_a_large_store(library):
    assert library.train(method="kea", cv=0, max_papers=8).papers == 8
