"""Saved results are never passed off as what they are not."""

import json
from pathlib import Path

import pytest

import kor_cite

PAPERS = 300


@pytest.fixture
def interrupted(tmp_path):
    """A store whose run with "tfidf" stopped early, over results of "kor"."""
    with kor_cite.Library(tmp_path / "s.db") as library:
        library.add(
            {"id": f"p{at}", "title": f"Moss on roof r{at}x", "doi": f"10.1234/{at}", "year": 2020}
            for at in range(PAPERS)
        )
        list(library.extract_all(method="kor", save=True))
        results = library.extract_all(method="tfidf", save=True)
        while not library.saved.outdated_count():
            next(results)
        results.close()
        assert 0 < library.saved.outdated_count() == library.pending()["unsaved"] < PAPERS
        yield library


def test_the_library_finishes_the_run_first(interrupted):
    assert [result.method for result in interrupted.saved_results()] == ["tfidf"] * PAPERS
    assert interrupted.saved.outdated_count() == 0


def test_so_do_the_report_and_a_listing_of_saved_results(interrupted, run):
    lines = run("extract", "--saved", "--format", "jsonl", "--db", "s.db").stdout.splitlines()
    assert [json.loads(line)["method"] for line in lines] == ["tfidf"] * PAPERS
    run("report", "--output", "report.html", "--db", "s.db")
    assert "“tfidf” method" in Path("report.html").read_text()
    assert interrupted.saved.outdated_count() == 0


@pytest.mark.parametrize("reader", ["search moss", "keyphrases"])
def test_a_quick_command_says_so(interrupted, run, reader):
    warning = run(*reader.split(), "--db", "s.db").stderr
    assert f"of {interrupted.saved.outdated_count()} papers are out of date" in warning


def test_a_result_is_pending_when_its_paper_gains_or_loses_a_context(about):
    library = about(("Moss on slate roofs", "Moss holds rain."), ("Barn owls", "Owls hunt."))
    passage = {"text": "Green roofs need moss.", "paper_id": "p0"}
    number = library.add([{"id": "c", "title": "Green roofs", "citing_contexts": [passage]}]).number
    assert (library.saved.outdated_count(), library.pending()["unsaved"]) == (1, 2)
    assert library.save_pending() == 2
    library.undo_import(number)
    assert (
        library.saved.outdated_count(),
        library.save_pending(),
        library.saved.outdated_count(),
    ) == (1, 1, 0)


@pytest.mark.parametrize("in_file", [False, True])
def test_a_newly_trained_model_makes_its_results_outdated(library, tmp_path, in_file):
    def train(max_papers):
        training = library.train(method="kea", cv=0, max_papers=max_papers)
        (tmp_path / "m.model").write_bytes(training.to_bytes())

    options = {"method": "kea", "model": tmp_path / "m.model" if in_file else None}
    train(6)
    old = list(library.extract_all(save=True, **options))
    train(12)
    assert list(library.saved_results()) == list(library.extract_all(**options)) != old


def test_an_undone_import_leaves_no_keyword_in_its_neighbours(library):
    paper = library.get("example-1")
    alike = [
        {"title": f"{paper.title} in {kind}", "abstract": paper.abstract.replace("molecules", kind)}
        | {"id": kind, "keyphrases": ["zebra stripes"]}
        for kind in ("cats", "dogs", "mice", "rats")
    ]
    number = library.add(alike).number
    list(library.extract_all(method="network", absent=True, save=True))
    assert "example-1" in [hit.id for hit in library.search("zebra stripes")]
    library.undo_import(number)
    assert library.search("zebra stripes") == []
