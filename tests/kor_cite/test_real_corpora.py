"""Accuracy and linking on real papers. The floors guard the figures in `docs/`."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

import kor_cite
from kor_cite import Library


@pytest.fixture(scope="module")
def corpus(shared):
    return lambda name: list(kor_cite.read_papers(shared / "corpora" / f"{name}.jsonl"))


def test_evaluate_agrees_with_the_independent_scorer(shared, corpus, tmp_path):
    papers = corpus("acm-dev")
    evaluation = kor_cite.evaluate(papers, "boosted", k=[4, 5, 8, 10])
    predictions = tmp_path / "predictions.jsonl"
    predictions.write_text(
        "".join(json.dumps(result.to_line()) + "\n" for result in evaluation.predictions["boosted"])
    )
    scorer = [
        sys.executable,
        shared / "tools/score.py",
        shared / "corpora/acm-dev.jsonl",
        predictions,
    ]
    theirs = json.loads(
        subprocess.check_output(scorer, text=True).splitlines()[0].removeprefix("present")
    )
    ours = {f"F1@{score.k}": 100 * score.f1 for score in evaluation.scores}
    ours |= {"MRR@10": 100 * evaluation.score("boosted", 10).mrr, "papers": evaluation.papers}
    assert ours == pytest.approx({name: theirs[name] for name in ours}, abs=0.1)
    assert ours["F1@5"] > 39


@pytest.mark.parametrize(("name", "published"), [("kdd", 0.280), ("www", 0.284)])
def test_ceke_reproduces_its_paper_and_hybrid_reaches_its_floor(corpus, name, published):
    papers = corpus(name)
    scores = kor_cite.evaluate(
        papers, ["ceke", "kea", "hulth"], cv=10, threshold=0.9, gold="candidate"
    ).scores
    assert scores[0].micro_f1 > max(published - 0.015, scores[1].micro_f1, scores[2].micro_f1)
    assert kor_cite.evaluate(papers, "hybrid", cv=10).score("hybrid", 5).f1 >= 0.33


def test_the_plant_corpus_links_by_id_and_by_title(shared, tmp_path):
    papers = list(kor_cite.read_papers(shared / "formats/bio-corpus.tar.xz"))

    def links(name, papers):
        with Library(tmp_path / name) as library:
            assert library.add(papers).added == 400
            return {edge[:2] for edge in library.citations()}

    by_id = links(
        "ids.db",
        [
            replace(
                paper,
                references=tuple(replace(reference, title="") for reference in paper.references),
            )
            for paper in papers
        ],
    )
    by_title = links(
        "titles.db",
        [
            replace(
                paper,
                references=tuple(replace(reference, ids=()) for reference in paper.references),
            )
            for paper in papers
        ],
    )
    assert len(by_id) >= 215
    assert len(by_id & by_title) >= max(0.9 * len(by_id), 0.99 * len(by_title))


def test_parscit_files_link_by_title(shared, tmp_path):
    folder = shared / "formats/citeseerx/parscit"
    pairs = [
        ("A00-1004", "A00-1019"),
        ("D10-1123", "D08-1002"),
        ("D10-1123", "D08-1009"),
        ("D09-1067", "D08-1007"),
    ]
    with Library(tmp_path / "s.db") as library:
        library.ingest(folder)
        found = {edge[:2] for edge in library.citations()}
    assert found == {
        tuple(next(kor_cite.read_papers(folder / f"{name}.xml")).id for name in pair)
        for pair in pairs
    }
