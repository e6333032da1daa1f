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


def test_new_papers_go_and_a_merged_one_loses_that_record(fresh_library, ingest):
    ingest("a.csv", MOSS)
    second = ingest("b.ris", MOSS | {"venue": "Roofing"}, OWLS)
    assert [paper.title for paper in fresh_library.imported(second.number)] == [
        MOSS["title"],
        OWLS["title"],
    ]
    done = fresh_library.undo_import(second.number)
    [paper] = fresh_library.papers()
    assert (paper.title, paper.venue, len(fresh_library.records(paper.id))) == (
        MOSS["title"],
        None,
        1,
    )
    assert (done.removed, [change.field for change in done.changes]) == (1, ["venue"])


def test_a_replaced_record_comes_back_with_its_contexts(fresh_library):
    fresh_library.add(
        [MOSS | {"id": "m", "abstract": "Old.", "cited_contexts": ["Moss holds rain."]}]
    )
    before = list(fresh_library.export())
    later = fresh_library.add(
        [MOSS | {"id": "m", "abstract": "New.", "cited_contexts": ["It dries."]}]
    )
    assert fresh_library.get("m").abstract == "New."
    fresh_library.undo_import(later.number)
    assert list(fresh_library.export()) == before


def test_a_paper_that_a_later_import_brought_again_stays(fresh_library, ingest):
    first = ingest("a.csv", MOSS, OWLS)
    assert ingest("a.csv", MOSS).unchanged == 1
    fresh_library.undo_import(first.number)
    assert titles(fresh_library) == [MOSS["title"]]


def test_two_papers_that_an_import_joined_come_apart_with_their_decisions(fresh_library):
    fresh_library.add([{"id": "a", "title": "Moss", "doi": "10.1234/x"}])
    fresh_library.add([{"id": "b", "title": "Moss", "ids": ["pmid:7"]}])
    fresh_library.review("a", add="first")
    fresh_library.review("b", add="second")
    bridge = fresh_library.add(
        [{"id": "c", "title": "Moss", "doi": "10.1234/x", "ids": ["pmid:7"]}]
    )
    assert fresh_library.count() == 1
    assert fresh_library.undo_import(bridge.number).restored == 1
    assert [[made.phrase for made in fresh_library.decisions(name)] for name in "ab"] == [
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
def test_it_asks_before_peoples_work_goes(fresh_library, ingest, work):
    number = ingest("a.csv", MOSS, OWLS).number
    if work == "review":
        fresh_library.review(MOSS["doi"], add="bryophytes")
    else:
        fresh_library.correct(MOSS["doi"], year=1999)
    with pytest.raises(kor_cite.DecisionsAtStakeError, match=r"1 decision.*10\.1234/moss"):
        fresh_library.undo_import(number)
    assert fresh_library.count() == 2
    assert fresh_library.undo_import(number, discard_decisions=True).decisions == 1
    assert fresh_library.count() == 0


def test_work_on_a_paper_that_stays_is_kept_unasked(fresh_library, ingest):
    first = ingest("a.jsonl", MOSS | {"id": "m"})
    fresh_library.review("m", add="bryophytes")
    fresh_library.correct("m", year=1999)
    ingest("b.ris", MOSS)
    assert fresh_library.undo_import(first.number).decisions == 0
    [paper] = fresh_library.papers()
    assert (paper.year, [made.phrase for made in paper.decisions]) == (1999, ["bryophytes"])


def test_search_follows_an_undo(fresh_library, ingest):
    ingest("a.csv", MOSS)
    number = ingest("b.csv", OWLS).number
    fresh_library.save_pending()
    assert fresh_library.search("barn owls")
    fresh_library.undo_import(number)
    assert fresh_library.search("barn owls") == []


def test_a_removed_paper_is_not_brought_back(fresh_library):
    fresh_library.add([MOSS | {"id": "m", "abstract": "Old."}])
    number = fresh_library.add([MOSS | {"id": "m", "abstract": "New."}]).number
    fresh_library.remove("m")
    fresh_library.undo_import(number)
    assert fresh_library.count() == 0


@pytest.mark.parametrize("bound", ["KEPT_IMPORTS", "KEPT_RECORDS"])
def test_the_history_is_bounded_and_numbers_are_never_used_twice(fresh_library, monkeypatch, bound):
    monkeypatch.setattr(forgetting, bound, 2)
    for paper in (MOSS, OWLS, YEAST):
        fresh_library.add([paper])
    assert [made.number for made in fresh_library.imports()] == [2, 3]
    fresh_library.undo_import(3)
    for number, cause in (1, "older than"), (3, "undone already"), (4, "no import 4"):
        with pytest.raises(kor_cite.UnknownImportError, match=cause):
            fresh_library.undo_import(number)
    assert titles(fresh_library) == [OWLS["title"], MOSS["title"]]
    assert fresh_library.add([YEAST]).number == 4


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
