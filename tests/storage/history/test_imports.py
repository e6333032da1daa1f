"""Listing imports, and taking one back."""

import json
from pathlib import Path

import pytest

import kor_cite
from citegraph.paper import Paper, Record
from citegraph.readers.base import Withdrawal
from storage.history import forgetting
from storage.store import Store

MOSS = {"title": "Moss cushions on slate roofs", "doi": "10.1234/moss", "year": 2020}
OWLS = {"title": "Barn owls hunt voles at dusk", "doi": "10.1234/owls", "year": 2021}
YEAST = {"title": "Wild yeast ferments pear juice", "doi": "10.1234/yeast"}


def titles(library):
    return sorted(paper.title for paper in library.papers())


def test_new_papers_go_and_a_merged_one_loses_that_record(shelf, ingest):
    ingest("a.csv", MOSS)
    second = ingest("b.ris", MOSS | {"venue": "Roofing"}, OWLS)
    assert [paper.title for paper in shelf.imported(second.number)] == [
        MOSS["title"],
        OWLS["title"],
    ]
    done = shelf.undo_import(second.number)
    [paper] = shelf.papers()
    assert (paper.title, paper.venue, len(shelf.records(paper.id))) == (MOSS["title"], None, 1)
    assert (done.removed, [change.field for change in done.changes]) == (1, ["venue"])


def test_a_replaced_record_comes_back_with_its_contexts(shelf):
    shelf.add([MOSS | {"id": "m", "abstract": "Old.", "cited_contexts": ["Moss holds rain."]}])
    before = list(shelf.export())
    later = shelf.add([MOSS | {"id": "m", "abstract": "New.", "cited_contexts": ["It dries."]}])
    assert shelf.get("m").abstract == "New."
    shelf.undo_import(later.number)
    assert list(shelf.export()) == before


def test_a_paper_that_a_later_import_brought_again_stays(shelf, ingest):
    first = ingest("a.csv", MOSS, OWLS)
    assert ingest("a.csv", MOSS).unchanged == 1
    shelf.undo_import(first.number)
    assert titles(shelf) == [MOSS["title"]]


def test_two_papers_that_an_import_joined_come_apart_with_their_decisions(shelf):
    shelf.add([{"id": "a", "title": "Moss", "doi": "10.1234/x"}])
    shelf.add([{"id": "b", "title": "Moss", "ids": ["pmid:7"]}])
    shelf.review("a", add="first")
    shelf.review("b", add="second")
    bridge = shelf.add([{"id": "c", "title": "Moss", "doi": "10.1234/x", "ids": ["pmid:7"]}])
    assert shelf.count() == 1
    assert shelf.undo_import(bridge.number).restored == 1
    assert [[made.phrase for made in shelf.decisions(name)] for name in "ab"] == [
        ["first"],
        ["second"],
    ]


def test_a_withdrawn_record_comes_back(db):
    store, moss = Store(db, create=True), Paper("pmid:1", title=MOSS["title"])
    store.add([Record("pubmed", moss)])
    store.add([Withdrawal("f", "gone", id="pmid:1", format="pubmed")])
    assert store.count() == 0
    store.imports.undo(2, discard_decisions=False)
    assert list(store.papers()) == [moss]
    store.close()


@pytest.mark.parametrize("work", ["review", "correct"])
def test_it_asks_before_peoples_work_goes(shelf, ingest, work):
    number = ingest("a.csv", MOSS, OWLS).number
    if work == "review":
        shelf.review(MOSS["doi"], add="bryophytes")
    else:
        shelf.correct(MOSS["doi"], year=1999)
    with pytest.raises(kor_cite.DecisionsAtStakeError, match=r"1 decision.*10\.1234/moss"):
        shelf.undo_import(number)
    assert shelf.count() == 2
    assert shelf.undo_import(number, discard_decisions=True).decisions == 1
    assert shelf.count() == 0


def test_work_on_a_paper_that_stays_is_kept_unasked(shelf, ingest):
    first = ingest("a.jsonl", MOSS | {"id": "m"})
    shelf.review("m", add="bryophytes")
    shelf.correct("m", year=1999)
    ingest("b.ris", MOSS)
    assert shelf.undo_import(first.number).decisions == 0
    [paper] = shelf.papers()
    assert (paper.year, [made.phrase for made in paper.decisions]) == (1999, ["bryophytes"])


def test_search_follows_an_undo(shelf, ingest):
    ingest("a.csv", MOSS)
    number = ingest("b.csv", OWLS).number
    shelf.save_pending()
    assert shelf.search("barn owls")
    shelf.undo_import(number)
    assert shelf.search("barn owls") == []


def test_a_removed_paper_is_not_brought_back(shelf):
    shelf.add([MOSS | {"id": "m", "abstract": "Old."}])
    number = shelf.add([MOSS | {"id": "m", "abstract": "New."}]).number
    shelf.remove("m")
    shelf.undo_import(number)
    assert shelf.count() == 0


@pytest.mark.parametrize("bound", ["KEPT_IMPORTS", "KEPT_RECORDS"])
def test_the_history_is_bounded_and_numbers_are_never_used_twice(shelf, monkeypatch, bound):
    monkeypatch.setattr(forgetting, bound, 2)
    for paper in (MOSS, OWLS, YEAST):
        shelf.add([paper])
    assert [made.number for made in shelf.imports()] == [2, 3]
    shelf.undo_import(3)
    for number, cause in (1, "older than"), (3, "undone already"), (4, "no import 4"):
        with pytest.raises(kor_cite.UnknownImportError, match=cause):
            shelf.undo_import(number)
    assert titles(shelf) == [OWLS["title"], MOSS["title"]]
    assert shelf.add([YEAST]).number == 4


def test_the_command_lists_imports_says_what_changed_and_undoes(run, written):
    Path("a.csv").write_text(written(".csv", [MOSS]))
    Path("b.ris").write_text(written(".ris", [MOSS | {"venue": "Roofing"}, OWLS]))
    run("ingest", "a.csv")
    assert "Changed the venue of 1 stored paper: 10.1234/moss." in run("ingest", "b.ris").stdout
    lines = list(map(json.loads, run("imports", "--format", "jsonl").stdout.splitlines()))
    assert [(line["number"], line["files"], line["papers"]) for line in lines] == [
        (1, ["a.csv"], [MOSS["doi"]]),
        (2, ["b.ris"], [MOSS["doi"], OWLS["doi"]]),
    ]
    assert OWLS["title"] in run("imports", 2).stdout
    run("review", OWLS["doi"], "--add", "raptors")
    assert "--yes" in run("imports", "--undo", 2, code=1).stderr
    done = run("imports", "--undo", 2, "--yes")
    assert "1 paper removed, 1 decision discarded" in done.stdout
    assert "b.ris" not in run("imports").stdout
