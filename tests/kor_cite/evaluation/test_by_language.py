"""Evaluating and training on papers that are not in English."""

import json
import random
from dataclasses import replace

import pytest

import kor_cite
from ceke.model_file import read_models, write_models
from kor_cite import ModelError, Paper, TrainingError
from kor_cite.evaluation.metrics import AnswerKey

FRENCH = Paper(
    id="fr",
    title="Les réseaux sociaux au lycée",
    abstract="Les réseaux sociaux occupent les élèves pendant les pauses. Nous avons demandé à "
    "cent élèves ce que les réseaux sociaux leur apportent.",
    keyphrases=("réseau social", "adolescence"),
)
PLANTS = ["frumento", "orzo", "segale", "avena", "miglio", "sorgo"]
NOUNS = """acqua terreno collina pianura raccolto stagione pioggia vento concime radice foglia seme
    campo valle fiume bosco strada mulino granaio aratro"""


def italian_papers(count):
    """Each is about a plant that it names once and late, which only its keywords can teach."""
    draw = random.Random(0)
    for number in range(count):
        nouns, plant = draw.sample(NOUNS.split(), 14), draw.choice(PLANTS)
        abstract = " ".join(
            f"Questo è il {noun}, che non è quello." for noun in [*nouns[2:], plant]
        )
        title = f"Il {nouns[0]} che non è il {nouns[1]}"
        yield Paper(id=f"it{number}", title=title, abstract=abstract, keyphrases=(plant,))


def test_phrases_match_by_the_stems_of_the_papers_language():
    answers = AnswerKey(FRENCH, "present", set())
    assert len(answers.keys) == 1
    assert answers.hits(["élèves", "Réseaux sociaux"]) == [False, True]


def test_a_mixed_collection_is_scored_by_language(examples):
    english = [paper for paper in examples if paper.keyphrases]
    evaluation = kor_cite.evaluate([*english, FRENCH], k=5)
    first, second = evaluation.by_language
    assert (first.language, first.score) == ("en", kor_cite.evaluate(english, k=5).scores[0])
    assert (second.language, second.papers) == ("fr", 1)
    assert second.score.f1 == pytest.approx(2 * 1 / (5 + 1))
    assert [row["language"] for row in evaluation.rows()] == ["all", "en", "fr"]


def test_an_english_collection_has_no_table_of_languages(examples):
    assert kor_cite.evaluate(examples, k=5).by_language == []


def test_a_method_that_left_papers_unread_is_reported(run, tmp_path):
    file = tmp_path / "french.jsonl"
    file.write_text(json.dumps(kor_cite.paper_to_line(FRENCH)))
    done = run("evaluate", file, "--method", "boosted,kor")
    assert "language" in done.stdout
    assert "kor scores 0 on 1 of the papers: the text is in French" in done.stderr


@pytest.fixture(scope="module")
def training():
    return kor_cite.train(italian_papers(120), cv=3, language="it")


def test_train_builds_a_lexicon_for_a_language_that_has_none(training, tmp_path):
    assert training.adapted
    assert list(training.models) == ["boosted"]
    assert training.evaluation.warnings == []
    (tmp_path / "own.model").write_bytes(training.to_bytes())
    *_, unseen = italian_papers(121)
    own, bundled = (
        next(kor_cite.extract_batch([unseen], language="it", top=3, model=model)).phrases
        for model in (tmp_path / "own.model", None)
    )
    assert unseen.keyphrases[0] in own
    assert unseen.keyphrases[0] not in bundled


def test_a_model_of_another_language_leaves_english_as_it_is(training, examples, tmp_path):
    (tmp_path / "own.model").write_bytes(training.to_bytes())
    own, bundled = (
        [result.keyphrases for result in kor_cite.extract_batch(examples, model=model)]
        for model in (tmp_path / "own.model", None)
    )
    assert own == bundled


def test_scores_on_the_papers_of_a_lexicon_are_called_too_high(training, tmp_path):
    (tmp_path / "own.model").write_bytes(training.to_bytes())
    evaluation = kor_cite.evaluate(italian_papers(6), language="it", model=tmp_path / "own.model")
    assert "trained on 6 of these 6 papers" in evaluation.warnings[0]


def test_a_lexicon_that_lacks_a_part_is_called_damaged(training, tmp_path):
    saved = read_models(training.to_bytes(), "own")[0]["boosted"]
    arrays = {name: array for name, array in saved.arrays.items() if "/joint." not in name}
    (tmp_path / "own.model").write_bytes(write_models([replace(saved, arrays=arrays)], "boosted"))
    with pytest.raises(ModelError, match="is damaged: its lexicon for 'it'"):
        kor_cite.extract("Il frumento", model=tmp_path / "own.model")


def test_english_and_other_papers_are_trained_on_together(examples):
    papers = [*examples, *italian_papers(2)]
    evaluation = kor_cite.evaluate(papers, ["boosted", "hybrid"], cv=2, information_gain=True)
    assert {part.language for part in evaluation.by_language} == {"en", "it"}
    assert evaluation.information_gain["hybrid"]


def test_an_english_method_is_not_trained_on_other_languages():
    with pytest.raises(TrainingError, match="ceke reads only English, and 0 of the 12"):
        kor_cite.train(italian_papers(12), method="ceke", cv=2)
