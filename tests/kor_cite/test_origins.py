"""A phrase that the paper does not say is marked wherever a result is shown."""

import csv

import pandas as pd
import polars as pl
import pytest
from lxml import etree, html
from openpyxl import load_workbook

import kor_cite
from cli.rendering.result_tables import result_tables
from kor_cite import Keyphrase, Paper, Result, Span
from kor_cite.io.frames import with_results

PAPER = Paper("moss", "Moss on roofs", body="Slate holds water.")
RESULT = Result(
    "moss",
    "boosted",
    (
        Keyphrase("bryophytes", 0.9, present=False, found_in=("cited contexts", "neighbours")),
        Keyphrase("Moss", 0.8, spans=(Span("title", 0, 4),)),
        Keyphrase("zymurgy", 0.7, present=False),
        Keyphrase("Slate", 0.6, spans=(Span("body", 0, 5),)),
    ),
    title=PAPER.title,
)
LISTED = "bryophytes (from passages that cite it and related papers); zymurgy"


@pytest.fixture
def written(tmp_path):
    def write(format, suffix="txt"):
        path = tmp_path / f"out.{suffix}"
        kor_cite.write_results([PAPER], [RESULT], path, format=format)
        return path

    return write


def test_a_row_a_keyphrase_has_its_origins(written):
    rows = csv.DictReader(written("csv").read_text().splitlines())
    assert [(row["present"], row["found_in"]) for row in rows] == [
        ("false", "cited contexts, neighbours"),
        ("true", ""),
        ("false", ""),
        ("true", ""),
    ]


def test_a_row_a_paper_lists_them_again(written):
    [row] = csv.DictReader(written("paper-csv").read_text().splitlines())
    header, cells = load_workbook(written("xlsx", "xlsx")).active.values
    assert row["not_in_abstract"] == cells[header.index("not_in_abstract")] == LISTED


@pytest.mark.parametrize("format", ["ris", "bibtex"])
def test_a_reference_manager_gets_one_note_however_often_a_record_is_written(written, format):
    path = written(format)
    [paper] = kor_cite.read_papers(path)
    kor_cite.write_results([paper], [RESULT], path, format=format)
    assert (path.read_text().count(LISTED), paper.keyphrases) == (1, ())


@pytest.mark.parametrize("format", ["dublin-core", "jats"])
def test_xml_follows_the_term_with_a_mark(written, format):
    marks = etree.parse(written(format)).xpath("//processing-instruction('kor-cite-absent')")
    assert [(mark.getprevious().text, mark.get("found_in")) for mark in marks] == [
        ("bryophytes", "cited contexts, neighbours"),
        ("zymurgy", ""),
    ]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame_has_aligned_lists(frame):
    results = [Result("empty", "boosted", ()), RESULT]
    table = with_results(frame({"Title": ["", "Moss"]}), results, has_vocabulary=False)
    assert list(map(list, table["keyphrase_present"])) == [[], [False, True, False, True]]
    assert list(table["keyphrase_found_in"][1]) == ["cited contexts, neighbours", "", "", ""]


def test_the_terminal_keeps_the_order_and_names_the_origins():
    assert "".join(result_tables([(PAPER, RESULT)])).splitlines()[1:] == [
        "   1  0.900  bryophytes  [absent] from passages that cite it and related papers",
        "   2  0.800  Moss",
        "   3  0.700  zymurgy  [absent]",
        "   4  0.600  Slate",
    ]


def test_a_notebook_says_why_a_phrase_has_no_highlight():
    page = html.fromstring(RESULT._repr_html_())
    assert [mark.text for mark in page.iter("mark")] == ["Moss"]
    assert [item.text_content() for item in page.iter("li")] == [
        "bryophytes 0.90 · not in the text · from passages that cite it and related papers",
        "Moss 0.80",
        "zymurgy 0.70 · not in the text",
        "Slate 0.60 · in the body",
    ]


def test_saved_results_can_leave_out_the_absent_phrases_that_nobody_accepted(run, example_file):
    def listed(*flags):
        return run("extract", "--saved", "--format", "csv", *flags).stdout

    run("ingest", example_file)
    run("extract", "--all", "--save")
    assert "cheminformatics" in listed()
    assert "cheminformatics" not in listed("--present-only")
    run("review", "example-1", "--accept", "cheminformatics")
    assert "cheminformatics" in listed("--present-only")
