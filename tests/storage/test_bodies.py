"""A body, a language and a document's path, through all that happens to a stored paper."""

import json
from dataclasses import replace

import pytest
from sqlalchemy import event, func, select
from sqlalchemy.engine import Engine

import kor_cite
from citegraph.paper import Paper, Record, Reference
from kor_cite.extraction.plan import make_plan
from storage.history import forgetting
from storage.schema import bodies

MOSS = "Methods\n\n" + "Moss grows on slate roofs wherever rain lingers. " * 200
MORE_MOSS = MOSS + "\n\nLichens followed."
OWLS = "Owls\n\n" + "Tawny owls hunt voles along hedgerows after dusk. " * 200
PAPER = {"id": "p1", "title": "Moss on slate roofs", "abstract": "We counted moss on slate roofs."}


def body_sizes(library):
    """Return the size of each row of the table of bodies."""
    with library.store._database.reading() as connection:
        return connection.scalars(select(func.length(bodies.c.content))).all()


def add(library, format, file="", **fields):
    paper = Paper(doi="10.1234/moss", title=PAPER["title"], abstract=PAPER["abstract"], **fields)
    library.store.add([Record(format, paper, file, file)])


def test_a_paper_comes_back_with_its_body_and_language(fresh_library):
    line = PAPER | {"body": MOSS, "language": "pt"}
    fresh_library.add([line])
    assert fresh_library.get("p1") == kor_cite.paper_from_line(line)
    assert fresh_library.store.body("p1") == MOSS
    [exported] = fresh_library.export()
    assert (exported["body"], exported["language"]) == (MOSS, "pt")


def test_a_body_is_compressed_and_kept_once_for_all_its_records_and_versions(fresh_library):
    fresh_library.add([PAPER | {"body": MOSS}, {"id": "copy", "title": "Other", "body": MOSS}])
    fresh_library.add([PAPER | {"body": MOSS, "year": 2020}])
    [size] = body_sizes(fresh_library)
    assert size < len(MOSS) / 10


def test_listing_search_and_write_back_read_no_body(fresh_library):
    fresh_library.add([PAPER | {"body": MOSS}])
    fresh_library.saved.save_pending()
    statements = []

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        assert fresh_library.listing()
        assert fresh_library.find("moss")
        assert fresh_library.keyphrases()
        assert list(fresh_library.saved.pairs())
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert statements
    assert not [statement for statement in statements if "bodies" in statement]


def test_a_paper_with_only_a_body_is_a_paper(fresh_library):
    ingested = fresh_library.add([{"body": MOSS}, {"body": OWLS}])
    assert (ingested.added, ingested.fragments) == (2, 0)
    assert {paper.body for paper in fresh_library.papers()} == {MOSS, OWLS}


@pytest.mark.parametrize("order", [1, -1])
def test_a_line_with_an_id_and_a_body_gives_that_paper_its_body(fresh_library, order):
    for line in [PAPER, {"id": "p1", "body": MOSS}][::order]:
        assert not fresh_library.add([line]).warnings
    assert list(fresh_library.papers()) == [Paper(**PAPER, body=MOSS)]


def test_an_edited_body_replaces_the_one_with_its_id(fresh_library):
    fresh_library.add([{"id": "1", "body": MOSS}])
    assert fresh_library.add([{"id": "1", "body": MORE_MOSS}]).updated == 1
    assert [paper.body for paper in fresh_library.papers()] == [MORE_MOSS]


@pytest.mark.parametrize("shared", [{"id": "1"}, {"title": "Annual report of the field station"}])
def test_unrelated_bodies_under_one_id_or_title_are_two_papers(fresh_library, shared):
    fresh_library.add([shared | {"body": MOSS}])
    fresh_library.add([shared | {"body": OWLS}])
    assert {paper.body for paper in fresh_library.papers()} == {MOSS, OWLS}


def test_a_stored_paper_gains_its_body_when_it_is_ingested_again(ingest, fresh_library):
    ingest("a.jsonl", PAPER)
    fresh_library.saved.save_pending()
    again = ingest("a.jsonl", PAPER | {"body": MOSS})
    assert (again.updated, [change.field for change in again.changes]) == (1, ["body"])
    assert fresh_library.pending()["unsaved"] == 1
    assert ingest("a.jsonl", PAPER | {"body": MOSS}).unchanged == 1


def test_a_new_version_without_them_keeps_the_body_and_the_language(fresh_library):
    fresh_library.add([PAPER | {"body": MOSS, "language": "es"}])
    fresh_library.add([PAPER | {"year": 2020}])
    assert fresh_library.get("p1") == Paper(**PAPER, year=2020, body=MOSS, language="es")


def test_a_preview_does_not_replace_the_whole_text_until_that_is_undone(fresh_library):
    add(fresh_library, "pdf", "/whole.pdf", body=MOSS)
    add(fresh_library, "pdf", "/preview.pdf", body=MOSS[:500])
    assert fresh_library.store.body("10.1234/moss") == MOSS
    fresh_library.undo_import(1)
    assert fresh_library.store.body("10.1234/moss") == MOSS[:500]
    assert len(body_sizes(fresh_library)) == 1


@pytest.mark.parametrize(("marked_up", "best"), [(MOSS, MOSS), (MOSS[:500], MORE_MOSS)])
def test_a_publishers_body_beats_a_pdfs_unless_it_is_a_scrap(fresh_library, marked_up, best):
    add(fresh_library, "pdf", body=MORE_MOSS)
    add(fresh_library, "jats", body=marked_up)
    add(fresh_library, "ris", language="de")
    [paper] = fresh_library.papers()
    assert (paper.body, paper.language) == (best, "de")


def test_the_language_of_a_translated_record_is_not_the_merged_papers(fresh_library):
    fresh_library.add([PAPER | {"ids": ["pmid:1"]}])
    translated = Paper("pmid:1", "Musgo sobre tejados de pizarra", language="es")
    fresh_library.store.add([Record("ris", translated)])
    [paper] = fresh_library.papers()
    assert (paper.title, paper.language) == (PAPER["title"], None)


def test_each_side_of_a_split_has_its_own_body(fresh_library):
    add(fresh_library, "pdf", body=MORE_MOSS)
    add(fresh_library, "jats", body=MOSS)
    ids = fresh_library.split("10.1234/moss")
    assert set(map(fresh_library.store.body, ids)) == {MOSS, MORE_MOSS}


def test_removing_a_paper_deletes_the_bodies_that_no_other_has(fresh_library):
    fresh_library.add([PAPER | {"body": MORE_MOSS}, {"id": "copy", "title": "Other", "body": MOSS}])
    fresh_library.add([PAPER | {"body": MOSS}])
    fresh_library.remove("p1")
    assert fresh_library.store.body("copy") == MOSS
    assert len(body_sizes(fresh_library)) == 1


def test_an_undo_brings_the_earlier_body_back_and_deletes_the_later(fresh_library):
    fresh_library.add([PAPER | {"body": MOSS}])
    fresh_library.undo_import(fresh_library.add([PAPER | {"body": MORE_MOSS}]).number)
    assert fresh_library.store.body("p1") == MOSS
    assert len(body_sizes(fresh_library)) == 1


def test_a_replaced_body_goes_when_its_import_can_no_longer_be_undone(fresh_library, monkeypatch):
    monkeypatch.setattr(forgetting, "KEPT_IMPORTS", 1)
    for line in (PAPER | {"body": MOSS}, PAPER | {"body": MORE_MOSS}, {"title": "Other"}):
        fresh_library.add([line])
    assert fresh_library.store.body("p1") == MORE_MOSS
    assert len(body_sizes(fresh_library)) == 1


def test_a_paper_read_without_its_body_brings_none_to_another_store(fresh_library, tmp_path):
    fresh_library.add([PAPER | {"body": MOSS}])
    with kor_cite.Library(tmp_path / "other.db") as other:
        other.add(fresh_library.store.papers(contexts=False))
        assert other.get("p1") == Paper(**PAPER)


def test_a_full_text_that_was_stored_as_a_fragment_does_not_cite_twice(fresh_library):
    references = (Reference("Lichens of Wales"),)
    for body in ("", MOSS):
        fresh_library.store.add([Record("s2orc", Paper("p1", references=references, body=body))])
    assert fresh_library.get("p1").references == references


def test_a_stored_paper_knows_where_its_document_lies(fresh_library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "moss.txt").write_text(f"{PAPER['title']}\n\n{PAPER['abstract']}")
    (tmp_path / "list.jsonl").write_text(json.dumps({"id": "listed", "title": "Owls at dusk"}))
    fresh_library.ingest(["moss.txt", "list.jsonl"])
    documents = {paper.title: paper.documents for paper in fresh_library.papers()}
    expected = (("moss.txt", str((tmp_path / "moss.txt").resolve())),)
    assert documents == {PAPER["title"]: expected, "Owls at dusk": ()}


def test_a_body_over_the_limit_is_refused_and_its_paper_is_stored(fresh_library):
    ingested = fresh_library.add([PAPER | {"body": "moss " * 600_001}])
    assert "limit of 3,000,000 characters" in str(*ingested.warnings)
    assert list(fresh_library.papers()) == [Paper(**PAPER)]


def test_a_text_that_was_stored_as_one_abstract_is_divided_when_read_again(fresh_library):
    whole = Paper(title="Moss", abstract=MOSS)
    fresh_library.store.add([Record("text", whole)])
    divided = Paper(whole.id, "Moss", body=MOSS)
    fresh_library.store.add([Record("text", divided)])
    assert list(fresh_library.papers()) == [divided]


@pytest.mark.parametrize("change", [{"body": MORE_MOSS}, {"language": "en"}])
def test_a_saved_result_is_not_reused_for_another_body_or_language(fresh_library, change):
    fresh_library.add([PAPER | {"body": MOSS}])
    fresh_library.saved.save_pending()
    saver = fresh_library.saved.saver()
    saver.begin(make_plan(fresh_library.saved.options.get(), fresh_library.source))
    paper = fresh_library.get("p1")
    assert list(saver.still_good([paper, replace(paper, **change)])) == [0]


def test_a_phrase_that_a_person_adds_is_found_in_the_body(fresh_library):
    fresh_library.add([PAPER | {"body": MORE_MOSS}])
    [added] = fresh_library.review("p1", add=["lichen followed"]).vouched()
    [span] = added.spans
    assert added.present
    assert (span.field, MORE_MOSS[span.start : span.end]) == ("body", "Lichens followed")


def test_two_bodies_under_one_title_are_two_papers(fresh_library):
    lines = [{"title": "Field report of the survey", "body": body} for body in ("Moss.", "Owls.")]
    fresh_library.add(lines)
    assert sorted(line["body"] for line in fresh_library.export()) == ["Moss.", "Owls."]
    assert len({result.id for result in kor_cite.extract_batch(lines)}) == 2


def test_a_body_does_not_change_the_id_of_a_paper_with_an_abstract():
    assert Paper(title="Moss", abstract="It grows.", body=MOSS).id == "hash-8975fb3a73376f7c"
    assert Paper(title="Moss").id == "hash-093ec726b8a86267"


@pytest.mark.parametrize("details", [{}, {"year": 2020, "authors": ["A. Smith"]}])
def test_a_title_that_gains_a_body_keeps_its_id(fresh_library, details):
    line = {"title": "Moss on the slate roofs of northern Wales"} | details
    fresh_library.add([line])
    [before] = fresh_library.export()
    fresh_library.add([line | {"body": MOSS}])
    [after] = fresh_library.export()
    assert (after["id"], after["body"]) == (before["id"], MOSS)


def test_unrelated_bodies_under_one_title_and_year_are_two_papers(fresh_library):
    line = {"title": "Field report of the northern upland survey", "year": 2020}
    bodies = [
        " ".join(stem + letter for letter in "abcdefghijklmnopqrstuvwxyz")
        for stem in ("moss", "owl")
    ]
    fresh_library.add([line | {"body": body} for body in bodies])
    assert fresh_library.count() == 2
