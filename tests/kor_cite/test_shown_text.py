"""A paper line's tags and entities are stored, and nobody sees them."""

import io
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from lxml import html
from openpyxl import load_workbook

import kor_cite
from kor_cite.service.app import create_app

TITLE = '<i>Sphagnum</i> moss &amp; <a href="/gene-expression">peat bogs</a>'
ABSTRACT = "<p>We weigh <i>Sphagnum</i> moss in peat bogs (p<0.05).</p><p>Peat bogs hold it.</p>"
SHOWN = "Sphagnum moss & peat bogs"
LINE = {"title": TITLE, "abstract": ABSTRACT, "keyphrases": ["<i>Sphagnum</i>", "peat bogs"]}


@pytest.fixture
def stored(run):
    cited = {"cited_contexts": ['See <a href="/x">peat bogs</a> =-=[1]-=-.']}
    run("ingest", "-", stdin="".join(json.dumps(LINE | cited | {"id": "a"}) + "\n"))
    run("extract", "--all", "--save")
    return run


def is_clean(text):
    return SHOWN in text and not any(sign in text for sign in ("<i>", "&amp;", "href", "<p>"))


@pytest.mark.parametrize(
    "command",
    [
        "extract --all --explain --absent",
        "extract --saved --format csv",
        "extract --saved --format paper-csv",
        "list",
        "list --format csv",
        "show a",
        "search peat bogs",
    ],
)
def test_the_terminal_and_tables(stored, command):
    assert is_clean(stored(*command.split()).stdout)


def test_a_review_sheet(stored):
    stored("review", "--output", "sheet.xlsx")
    rows = load_workbook(io.BytesIO(Path("sheet.xlsx").read_bytes())).active.values
    assert is_clean(repr(list(rows)))


@pytest.mark.parametrize("address", ["/collection", "/papers/a?why=true"])
def test_the_pages(stored, address):
    with (
        kor_cite.Library() as library,
        TestClient(create_app(library), base_url="http://localhost") as client,
    ):
        assert is_clean(html.fromstring(client.get(address).text).text_content())


def test_a_map(tmp_path):
    with kor_cite.Library(tmp_path / "bogs.db") as library:
        library.add(LINE | {"id": str(at), "abstract": "", "apart": True} for at in range(4))
        found = library.map(keywords="authors")
    assert {paper.title for paper in found.papers} == {SHOWN}
    assert {node.label for node in found.nodes} == {"Sphagnum", "peat bogs"}


def test_a_notebook_marks_the_phrases_and_spans_index_the_stored_text():
    result = kor_cite.extract(TITLE, ABSTRACT)
    page = html.fromstring(result._repr_html_())
    assert is_clean(page.text_content())
    assert "(p<0.05). Peat bogs hold" in page.text_content()
    assert "Peat bogs" in [mark.text for mark in page.iter("mark")]
    [bogs] = [keyphrase for keyphrase in result if keyphrase.phrase.lower() == "peat bogs"]
    assert {LINE[span.field][span.start : span.end].lower() for span in bogs.spans} == {"peat bogs"}


@pytest.mark.parametrize("command", ["show a", "extract --all --format dublin-core"])
def test_a_names_entities(run, command):
    run("ingest", "-", stdin=json.dumps(LINE | {"id": "a", "authors": ["M&uuml;ller, Ann"]}))
    assert "Müller, Ann" in run(*command.split()).stdout
