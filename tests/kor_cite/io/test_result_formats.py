import csv
import io
from pathlib import Path

import pytest
from lxml import etree
from openpyxl import load_workbook

import kor_cite
from kor.keyphrase import Keyphrase

URI = "http://example.org/graves"
ITEM = "0f8d2c1e-5b7a-4c3d-9e21-6a4b8c0d1f2e"
TITLE = '=HYPERLINK("x") <x> & tombs _x0041_'
EXPORT = [
    [
        "id",
        "collection",
        "dc.title[en]",
        "dc.description.abstract[en]",
        "dc.subject[en_US]",
        "dc.subject[fi]",
    ],
    [ITEM, "123/4", TITLE, "Tombs held pottery and amber.", "Baltic||Amber", "hauta"],
]


@pytest.fixture
def written(run):
    with Path("export.csv").open("w", newline="") as file:
        csv.writer(file).writerows(EXPORT)
    labels = ("graves", "pottery", "amber")
    Path("terms.tsv").write_text(
        "".join(f"<http://example.org/{label}>\t{label}\n" for label in labels)
        + f"<{URI}>\ttombs\n"
    )
    run("ingest", "export.csv")
    run("extract", "--all", "--save", "--vocabulary", "terms.tsv")
    run("review", ITEM, "--accept", "tombs", "--add", "@burial||rite")
    return lambda format, *more: run("extract", "--saved", "--format", format, *more).stdout_bytes


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def test_csv_keeps_its_six_columns_and_appends(written):
    first = rows(written("csv"))[0]
    assert list(first)[:6] == ["id", "title", "rank", "phrase", "score", "present"]
    assert list(first.items())[6:] == [
        ("concept.label", "graves"),
        ("concept.uri", URI),
        ("decision", "accept"),
        ("wording", "Tombs"),
        ("found_in", ""),
        ("file", ""),
    ]


def test_under_a_vocabulary_a_tables_keyphrases_are_the_labels(written):
    assert rows(written("csv"))[0]["phrase"] == "graves"
    [row] = rows(written("paper-csv", "--only-reviewed"))
    assert row["keyphrases"] == "graves; @burial||rite"


def test_a_row_a_paper_stays_text(written):
    [row] = rows(written("paper-csv"))
    assert (row["title"], row["reviewed"]) == (f"'{TITLE}", "graves; @burial||rite")
    assert row["concept.uri"].startswith(f"{URI}; ; ")
    header, cells = load_workbook(io.BytesIO(written("xlsx"))).active
    assert ([cell.value for cell in header], cells[1].data_type) == (list(row), "s")
    Path("back.xlsx").write_bytes(written("xlsx"))
    [paper] = kor_cite.read_papers("back.xlsx")
    assert (paper.title[:16], paper.title[-7:], paper.keyphrases) == (TITLE[:16], "_x0041_", ())


def test_dspace_keeps_what_the_field_held(written):
    values = (
        f"Baltic||Amber||graves::{URI}::600||@burial rite||pottery::http://example.org/pottery::500"
    )
    assert rows(written("dspace")) == [{"id": ITEM, "dc.subject[en_US]": values}]
    [row] = rows(written("dspace", "--dspace-field", "dc.subject.other", "--only-reviewed"))
    assert row["dc.subject.other[en]"] == f"graves::{URI}::600||@burial rite"


def test_dspace_refuses_what_it_could_not_keep_or_name(run, example_file):
    assert "item id" in run("extract", example_file, "--format", "dspace", code=1).stderr
    run("extract", example_file, "--format", "dspace", "--dspace-field", "dc.title", code=2)


def test_dublin_core(written):
    [record] = etree.fromstring(written("dublin-core"))
    subjects = [
        subject.text for subject in record.iterfind("{http://purl.org/dc/elements/1.1/}subject")
    ]
    assert subjects[:3] == ["graves", URI, "@burial||rite"]
    assert record.findtext("{*}title").startswith('=HYPERLINK("x")')
    assert len(record.xpath("processing-instruction('kor-cite')")) == 2


def test_jats_names_the_vocabulary_and_reads_back_with_no_authors_keywords(written):
    concepts, free = etree.fromstring(written("jats")).iter("kwd-group")
    assert (concepts.get("vocab"), free.get("vocab")) == ("terms", "uncontrolled")
    assert dict(concepts[0].attrib) == {
        "content-type": "accepted-by-a-person",
        "vocab-term": "graves",
        "vocab-term-identifier": URI,
    }
    Path("back.xml").write_bytes(written("jats"))
    assert [(paper.keyphrases, paper.subjects) for paper in kor_cite.read_papers("back.xml")] == [
        ((), ())
    ]


@pytest.mark.parametrize("format", ["ris", "bibtex", "table", "jsonl"])
def test_the_other_formats_have_the_label_the_uri_and_the_mark(written, format):
    text = written(format).decode()
    assert "graves" in text
    assert URI in text
    assert "reviewed" in text or "accept" in text


def test_the_library_writes_the_same(written):
    with kor_cite.Library() as library:
        library.write_results("saved.csv", format="dspace")
        papers, options = list(library.papers()), library.saved.options.get()
        kor_cite.write_results(
            papers, library.saved_results(), "own.xml", format="jats", options=options
        )
    assert Path("saved.csv").read_bytes() == written("dspace")
    assert Path("own.xml").read_bytes() == written("jats")


@pytest.mark.parametrize("format", ["csv", "paper-csv"])
def test_a_formulas_apostrophe_is_not_read_back(tmp_path, format):
    paper = kor_cite.Paper(
        "-7", "-omics of moss", "+ve results.", authors=("@Oak, Ann",), keyphrases=("-omics",)
    )
    result = kor_cite.Result(paper.id, "boosted", (Keyphrase("=moss", 1),), title=paper.title)
    path = tmp_path / "table.csv"
    kor_cite.write_results([paper], [result], path, format=format)
    assert "'-omics of moss" in path.read_text()
    [again] = kor_cite.read_papers(path)
    assert (again.id, again.title) == (paper.id, paper.title)
    if format == "paper-csv":
        for field in ("abstract", "authors", "keyphrases"):
            assert getattr(again, field) == getattr(paper, field)


@pytest.mark.parametrize("format", ["csv", "paper-csv"])
def test_a_table_names_each_papers_own_file(tmp_path, monkeypatch, format):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "moss.txt").write_text("Moss on slate roofs\n\nWe counted moss on slate roofs.")
    (tmp_path / "list.jsonl").write_text('{"title": "Tawny owls at dusk"}')
    papers = list(kor_cite.read_papers(["moss.txt", "list.jsonl"]))
    kor_cite.write_results(papers, kor_cite.extract_batch(papers), "out.csv", format=format)
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    files = {(row["title"], row["file"]) for row in rows}
    assert files == {("Moss on slate roofs", "moss.txt"), ("Tawny owls at dusk", "")}
