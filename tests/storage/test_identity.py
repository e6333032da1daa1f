"""The rules of docs/store.md, from files as users have them."""

import io
import json
import shutil
from pathlib import Path

import pytest

import kor_cite
from citegraph.paper import Paper, Record
from citegraph.readers.base import Withdrawal
from storage.store import Store

MOSS = {
    "title": "Moss cushions hold water on slate roofs",
    "abstract": "Cushions of moss soak up rain. We weighed them on slate through two winters.",
}
OWLS = {
    "title": "Barn owls hunt voles at dusk",
    "abstract": "Tracking collars showed when adult birds leave nests to catch small rodents.",
}
DOI = {"doi": "10.1234/moss"}


def titles(library):
    return sorted(paper.title for paper in library.papers())


def test_a_listed_id_names_its_own_paper(fresh_library, ingest):
    ingest("a.csv", {"id": 7} | MOSS | DOI)
    ingest("a.ris", MOSS | DOI)
    assert "have one id" in ingest("b.csv", {"id": 7} | OWLS).warnings[0].cause
    [owls] = [listed for listed in fresh_library.listing() if listed.title == OWLS["title"]]
    assert fresh_library.get(owls.id).title == OWLS["title"]
    assert fresh_library.store.unshared_ids(fresh_library.get(DOI["doi"]).ids) == []
    with pytest.raises(kor_cite.UnknownPaperError, match=f"several papers .* {owls.id}"):
        fresh_library.remove("7")
    fresh_library.remove(owls.id)
    assert titles(fresh_library) == [MOSS["title"]]


NEAR = {"title": "Moss cushions hold snow on slate walls"}


@pytest.mark.parametrize(
    ("first", "other"),
    [
        (
            {"abstract": MOSS["abstract"], "year": 2001},
            {"abstract": OWLS["abstract"], "year": 2002},
        ),
        ({"abstract": MOSS["abstract"]}, {"abstract": OWLS["abstract"]}),
        (MOSS | DOI, MOSS | NEAR | {"doi": "10.1234/snow"}),
        (MOSS | {"year": 2001}, NEAR | {"year": 2002}),
        ({"title": MOSS["title"]}, NEAR),
        ({"title": "Editorial", "venue": "One"}, {"title": "Editorial", "venue": "Two"}),
        ({"title": "Slate roofs, part 1"}, {"title": "Slate roofs, part 2"}),
        (MOSS | DOI, MOSS | {"doi": "10.1234/reprint"}),
    ],
)
def test_a_row_number_joins_nothing(fresh_library, ingest, first, other):
    ingest("a.csv", {"id": 1} | first)
    ingest("b.csv", {"id": 1} | other)
    assert len({paper.id for paper in fresh_library.papers()}) == 2


def test_a_local_id_joins_records_whose_text_matches(fresh_library, ingest):
    ingest("a.csv", {"id": "m", "title": "Slate roofs"})
    ingest("b.csv", {"id": "m", "title": "Slate Roofs.", "year": 2001})
    assert [(paper.id, paper.year) for paper in fresh_library.papers()] == [("m", 2001)]


def test_a_line_with_a_used_id_replaces_only_the_same_paper(fresh_library, ingest):
    ingest("a.jsonl", {"id": 1} | MOSS)
    assert "have one id" in ingest("b.jsonl", {"id": 1} | OWLS).warnings[0].cause
    assert ingest("c.jsonl", {"id": 1} | OWLS | {"title": "Barn owls hunt at dawn"}).updated == 1
    assert ingest("a.jsonl", {"id": 1} | MOSS).unchanged == 1
    assert titles(fresh_library) == ["Barn owls hunt at dawn", MOSS["title"]]


@pytest.mark.parametrize("abstract", ["No abstract available", "Reviewed by the editors."])
def test_book_reviews_stay_apart(fresh_library, ingest, abstract):
    review = {"title": "Book review", "abstract": abstract}
    ingest("a.jsonl", review | {"year": 1990}, review | {"year": 1992, "authors": "Kay, B"})
    assert fresh_library.count() == 2
    assert not any(paper.abstract.startswith("No abstract") for paper in fresh_library.papers())


@pytest.mark.parametrize("suffix", ["ris", "jsonl", "csv"])
@pytest.mark.parametrize(
    "other", [OWLS, {"title": OWLS["title"]}, NEAR | {"abstract": OWLS["abstract"]}]
)
@pytest.mark.parametrize("together", [True, False])
def test_papers_that_share_a_supplements_doi_stay_apart(
    fresh_library, ingest, suffix, other, together
):
    rows = [row | DOI | {"year": 2020} for row in (MOSS, other)]
    for _ in range(2):
        for number, file_rows in enumerate([rows] if together else [rows[:1], rows[1:]]):
            assert not ingest(f"{number}.{suffix}", *file_rows).skipped
        assert titles(fresh_library) == sorted(row["title"] for row in rows)


@pytest.mark.parametrize(
    "other",
    [
        {"title": "MOSS CUSHIONS HOLD WATER ON SLATE ROOFS: a survey"},
        {"title": "Moss cushons hold water on slate roofs"},
        MOSS | {"title": "Mooskissen halten Wasser"},
        {"title": "", "abstract": "Weighed through two winters, cushions of moss soak up rain."},
    ],
)
def test_a_doi_joins_a_papers_other_titles(fresh_library, ingest, other):
    ingest("a.ris", MOSS | DOI)
    assert ingest("b.csv", other | DOI).merged == 1


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ({"title": "Teaching beginners to write C++"}, {"title": "Teaching beginners to write C#"}),
        (MOSS, MOSS | {"abstract": OWLS["abstract"]}),
        (MOSS, MOSS | {"year": 2016, "abstract": MOSS["abstract"] + " This adds two sites."}),
    ],
)
def test_a_title_does_not_join_papers_that_differ(fresh_library, ingest, first, other):
    ingest("a.ris", {"year": 2020, "authors": "Kay, B"} | first)
    done = ingest("b.ris", {"year": 2020, "authors": "Kay, B"} | other)
    assert fresh_library.count() == 2
    assert any("one title" in warning.cause for warning in done.warnings)


def test_pipes_and_uploads_of_one_name_merge_as_files_do(fresh_library, written):
    for row in (MOSS | DOI | {"year": 2020}, {"title": MOSS["title"]} | DOI) * 2:
        upload = io.BytesIO(written(".ris", [row]).encode())
        upload.name = "export.ris"
        fresh_library.ingest(upload)
    [paper] = fresh_library.papers()
    assert (paper.abstract, paper.year, len(fresh_library.records(paper.id))) == (
        MOSS["abstract"],
        2020,
        2,
    )


@pytest.mark.parametrize("name", ["a.ris", "a.bib", "a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("before", "edit"),
    [
        (MOSS, {"abstract": "Cushions of moss soak up rain."}),
        (MOSS | {"title": "Moss cushions hold watter on slate roofs"}, {"title": MOSS["title"]}),
        ({"title": "Moss cushions hold watre on slate roofs"}, {"title": MOSS["title"]}),
        ({"title": MOSS["title"]}, {"year": 2002}),
        (MOSS, DOI),
    ],
)
def test_an_edit_shows_in_a_record_with_no_id(fresh_library, ingest, name, before, edit):
    ingest(name, before | {"year": 2020}, OWLS)
    fresh_library.correct(
        next(listed.id for listed in fresh_library.listing() if listed.year), venue="Roof Notes"
    )
    done = ingest(name, before | {"year": 2020} | edit, OWLS)
    assert (done.added, done.merged, done.updated, done.unchanged) == (0, 0, 1, 1)
    [paper] = [paper for paper in fresh_library.papers() if paper.title != OWLS["title"]]
    assert {name: getattr(paper, name) for name in edit} == edit
    assert paper.venue == "Roof Notes"


@pytest.mark.parametrize("id_column", [{}, {"id": 1}])
def test_a_file_saved_over_another_takes_no_paper_away(fresh_library, ingest, id_column):
    ingest("scopus.csv", MOSS | id_column | {"year": 2020})
    ingest("scopus.csv", OWLS | id_column)
    ingest("scopus.csv", NEAR | id_column | {"year": 2021})
    assert fresh_library.count() == 3


def test_a_row_dropped_from_a_table_of_contexts_goes(fresh_library, ingest):
    def passages():
        return sorted(context.text for context in fresh_library.get("c").cited_contexts)

    ingest("p.jsonl", {"id": "a"} | MOSS, {"id": "b"} | OWLS, {"id": "c", "title": "Cited"})
    rows = [{"citing": name, "cited": "c", "context": text} for name, text in ("ax", "ay", "bz")]
    ingest("t.csv", *rows)
    ingest("t.csv", rows[0], rows[2])
    assert passages() == ["x", "z"]
    ingest("t.csv", rows[0])
    assert passages() == ["x"]
    ingest("t.csv", rows[2])  # another table, under the same name
    assert passages() == ["x", "z"]


def test_a_correction_outlives_ingest_and_can_be_undone(fresh_library, ingest):
    ingest("a.jsonl", {"id": "m", "year": 2001} | MOSS)
    fresh_library.correct(
        "m", year="2011", authors="Kay, B; Roe, T", doi="https://doi.org/10.1234/MOSS"
    )
    ingest("a.jsonl", {"id": "m", "year": 2002, "venue": "Notes"} | MOSS)
    paper = fresh_library.get("10.1234/moss")
    assert (paper.year, paper.authors, paper.venue) == (2011, ("Kay, B", "Roe, T"), "Notes")
    assert paper.abstract == MOSS["abstract"]
    assert fresh_library.correct("m", undo=["year"]).year == 2002
    for wrong in ({"yaer": 1}, {"doi": "none"}, {"title": "", "abstract": ""}):
        with pytest.raises(kor_cite.OptionError):
            fresh_library.correct("m", **wrong)
    assert fresh_library.get("m").title == MOSS["title"]


def test_a_line_that_erases_an_abstract_says_so(ingest):
    ingest("a.jsonl", {"id": "m"} | MOSS)
    done = ingest("b.jsonl", {"id": "m", "title": MOSS["title"], "year": 2011})
    assert any("`kor-cite correct`" in warning.cause for warning in done.warnings)


def test_a_merge_can_be_seen_split_and_exported(run, written):
    Path("a.ris").write_text(written(".ris", [MOSS | DOI]))
    Path("b.csv").write_text(written(".csv", [MOSS | DOI]))
    run("ingest", "a.ris", "b.csv")
    assert "(joined by the same DOI)" in run("show", DOI["doi"]).stdout
    assert "--record takes some" in run("split", DOI["doi"], "--record", 3, code=2).stderr
    run("split", DOI["doi"], "--record", 2)
    Path("b.csv").write_text(written(".csv", [MOSS | DOI | {"year": 2020}]))
    run("ingest", "a.ris", "b.csv")
    lines = run("export").stdout
    first, _ = map(json.loads, lines.splitlines())
    run("ingest", "-", "--db", "new.db", stdin=lines)
    assert run("export", "--db", "new.db").stdout == lines
    assert run("split", first["id"], "--undo").stdout == f"Now listed as {DOI['doi']}.\n"
    assert run("correct", DOI["doi"], "year", 1999).stdout.endswith(": 1999\n")


def test_an_export_does_not_double_contexts(library, fresh_library):
    fresh_library.add(library.export())
    assert fresh_library.stats()["contexts"] == library.stats()["contexts"] > 0
    for collection in (library, fresh_library):
        collection.remove("example-3")
    assert fresh_library.get("example-1").cited_contexts == library.get("example-1").cited_contexts


def test_a_store_that_was_deleted_takes_no_paper(library):
    Path(library.name).unlink()
    with pytest.raises(kor_cite.StoreError, match="deleted or replaced"):
        library.add([MOSS])
    assert not Path(library.name).exists()


def test_a_withdrawal_takes_only_that_producers_record(db):
    store = Store(db, create=True)
    moss, owls = Paper("pmid:1", **MOSS), Paper("pmid:2", **OWLS)
    store.add([Record("pubmed", moss), Record("ris", moss), Record("pubmed", owls)])
    gone = [Withdrawal("f", "gone", id=f"pmid:{n}", format="pubmed") for n in (1, 2, 3)]
    assert store.add(gone) == {"withdrawn": 2}
    assert list(store.papers()) == [moss]
    assert [origin.format for origin in store.origins("pmid:1")] == ["ris"]
    store.close()


def test_a_very_long_doi_costs_only_its_own_record(fresh_library, ingest):
    done = ingest("a.ris", MOSS | {"doi": "10.1234/" + "".join(map(str, range(3000)))}, OWLS)
    assert (done.skipped, titles(fresh_library)) == (1, [OWLS["title"]])


def test_a_released_stores_records_are_still_recognised(tmp_path):
    release = Path(__file__).parents[1] / "releases" / "0.1.0"
    with kor_cite.Library(shutil.copy(release / "store.db", tmp_path)) as library:
        before = library.listing()
        assert library.add(list(library.export())).added == 0
        assert library.listing() == before


@pytest.mark.parametrize("command", ["graph", "list --format csv", "extract --all --format ris"])
def test_a_control_character_in_an_id_is_spelt_out(run, command):
    run("ingest", "-", stdin=json.dumps({"id": "a\x1b[2Jb"} | MOSS))
    assert "\x1b" not in run(*command.split()).stdout


def test_a_line_with_a_like_title_does_not_replace_another_paper(fresh_library, ingest):
    ingest("a.jsonl", MOSS | {"id": "1", "title": "A field survey of roof moss"})
    assert ingest("b.jsonl", OWLS | {"id": "1", "title": "A field survey of roof owls"}).warnings
    assert fresh_library.count() == 2


def test_a_table_saved_over_another_loses_no_paper(fresh_library, ingest):
    ingest("a.csv", {"id": 1, "title": "Deep learning for moss counts", "year": 2020})
    ingest("a.csv", {"id": 1, "title": "Deep learning for owl counts", "year": 2020})
    assert fresh_library.count() == 2


@pytest.mark.parametrize(
    ("first", "other", "author", "papers"),
    [
        ("Diabetes among adults in Iran", "Diabetes among adults in Iraq", "Other, B", 2),
        ("Role of CD4+ cells in colitis", "Role of CD4- cells in colitis", "Author, A", 2),
        ("Role of TNF-\u03b1 in sepsis", "Role of TNF-\u03b2 in sepsis", "Author, A", 2),
        ("Roof moss: part 2", "Roof moss", "Author, A", 2),
        ("Role of TNF-\u03b1 in sepsis", "Role of TNF-alpha in sepsis", "Author, A", 1),
        ("Tumour behaviour modelling", "Tumor behavior modeling", "Author, A", 1),
        ("Roof moss: a review of methods", "Roof moss", "Author, A", 1),
        ("RETRACTED: Moss on slate roofs", "Moss on slate roofs", "Author, A", 1),
    ],
)
def test_one_doi_and_no_abstracts(fresh_library, ingest, first, other, author, papers):
    ingest("a.csv", DOI | {"title": first, "authors": "Author, A", "year": 2020})
    ingest("b.csv", DOI | {"title": other, "authors": author, "year": 2020})
    assert fresh_library.count() == papers


def test_each_table_numbers_its_own_rows(fresh_library, ingest):
    ingest("a.csv", MOSS | {"id": 3, "year": 2020})
    ingest("b.csv", MOSS | {"id": 9, "year": 2020})
    assert fresh_library.count() == 1


def test_a_mended_author_leaves_no_duplicate(fresh_library, ingest):
    for name in "Auhtor, A", "Author, A":
        ingest("a.csv", {"title": MOSS["title"], "authors": name, "year": 2020})
    assert [paper.authors for paper in fresh_library.papers()] == [("Author, A",)]
