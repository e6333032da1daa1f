from functools import partial

import pytest

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import papers_of, read, records

papers = partial(modelled, "ris")


RECORD = """TY  - JOUR
TI  - Ranking in
  small graphs
AU  - Author AB
AU  - Writer, Bé
PY  - 2020//
T2  - Graph Letters
AB  - Background: We rank.
   AI - as ever - helps. © 2020 A Press.
DO  - http://dx.doi.org/10.1000/ABC
KW  - article
ranking
ER  -
"""
PAPER = Paper(
    title="Ranking in small graphs",
    abstract="Background: We rank. AI - as ever - helps.",
    doi="10.1000/abc",
    year=2020,
    venue="Graph Letters",
    authors=("Author, AB", "Writer, Bé"),
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_as_windows_saves_it(encoding):
    assert papers(RECORD.replace("\n", "\r\n").encode(encoding)) == [PAPER]


def test_text_between_records_and_a_missing_end_line_do_no_harm():
    unclosed = RECORD.replace("ER  -\n", "")
    assert papers(f"Provider: X\n1.\n{RECORD}Link to it\n\ufeff{unclosed}{RECORD}") == [PAPER] * 3


def test_typed_tags():
    assert papers("TY - JOUR\nti - Graphs\nER -") == [Paper(title="Graphs")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("JO  - J\nUR  - https://www.sciencedirect.com/a", ("Graph theory", "RANKING")),
        ("JO  - J\nUR  - https://www.sciencedirect.com/a\nID  - 2020", ()),
        ("JO  - J\nUR  - https://www.sciencedirect.com/a\nDB  - Embase", ()),
        ("J9  - J\nAN  - WOS:000000000000001", ("Graph theory",)),
        ("DB  - Scopus", ()),
    ],
)
def test_keywords_are_gold_only_where_the_producer_tells(lines, expected):
    text = f"TY  - JOUR\nTI  - T\nKW  - Graph theory\nRANKING\n{lines}\nER  - \n"
    assert papers(text)[0].keyphrases == expected


def test_an_accession_number_is_the_id_without_a_doi():
    (paper,) = papers("TY  - JOUR\nTI  - T\nID  - 7\nAN  - WOS:000000000000001\nER  - \n")
    assert paper.id == "WOS:000000000000001"


def test_broken_records_are_named_by_line():
    empty, whole, cut = records(f"TY  - JOUR\nPY  - 2020\nER  - \n{RECORD}TY  - JOUR\nTI  - Ran")
    assert (empty.line, whole[1].id, cut.line) == (1, PAPER.id, 17)
    assert "neither a title" in empty.cause
    assert "cut short" in cut.cause


def test_a_record_over_the_limit_is_skipped(monkeypatch):
    monkeypatch.setattr("citegraph.readers.files.line_records.MAX_RECORD_SIZE", 500)
    problem, (_, paper) = records(f"TY  - JOUR\nAB  - {'x' * 2000}\nER  - \n{RECORD}")
    assert "larger than the limit" in problem.cause
    assert paper.id == PAPER.id


def test_four_producers_agree(shared):
    def summary(name):
        found = read([shared / f"formats/exports/ris/{name}.ris"])
        return {(paper.id, paper.title, paper.abstract, paper.year) for _, paper in found}

    assert len(summary("embase")) == 10
    assert summary("embase") == summary("endnote") == summary("mendeley") == summary("zotero")


@pytest.mark.parametrize("name", ["Ovid_ris_example", "embase", "scopus", "zotero"])
def test_real_index_terms_are_not_gold(shared, name):
    found = read([shared / f"formats/exports/ris/{name}.ris"])
    assert {paper.keyphrases for _, paper in found} == {()}


def test_tags_as_a_word_processor_changes_them():
    assert papers(RECORD.replace("AB  -", "AB\xa0 –")) == [PAPER]


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        ("L3  - 10.1000/A", "10.1000/a"),
        ("UR  - https://a.org\nUR  - doi:10.1000/a", "10.1000/a"),
        ("L3  - 10.1000/b\nDO  - 10.1000/a", "10.1000/a"),
        ("UR  - https://a.org/cites/10.1000/b", None),
    ],
)
def test_a_bare_doi_among_the_links(lines, doi):
    assert papers(f"TY  - JOUR\nTI  - T\n{lines}\nER  - ")[0].doi == doi


@pytest.mark.parametrize(
    ("kind", "lines", "venue"),
    [
        ("JOUR", "T2  - A short note\nJO  - Graph Letters", "Graph Letters"),
        ("JOUR", "T2  - Graphs today\nJF  - Graph Letters\nJO  - Graph Lett", "Graph Letters"),
        ("JOUR", "T2  - The Journal of Graphs\nJO  - J. Graphs (Oslo)", "The Journal of Graphs"),
        ("CHAP", "T2  - A Handbook\nJO  - Graph Letters", "A Handbook"),
    ],
)
def test_a_subtitle_is_no_venue(kind, lines, venue):
    assert papers(f"TY  - {kind}\nT1  - T\n{lines}\nER  - ")[0].venue == venue


def test_a_value_may_touch_its_tag():
    assert papers("TY  - JOUR\nTI  - T\nAB  -We rank.\nER  -")[0].abstract == "We rank."


def test_the_abstract_and_the_references_are_not_kept_twice():
    (paper,) = papers_of(
        "ris",
        "TY  - JOUR\nTI  - T\nAU  - Ash, B.\nAB  - We rank.\nN2  - We rank.\nVL  - 3\n"
        "DB  - Scopus\nN1  - Cited By: 2; References: Elm, C., On trees, (2001) Woods, 1\nER  - ",
    )
    assert len(paper.references) == 1
    assert paper.originals[0].fields == (
        ("TY", "JOUR"),
        ("VL", "3"),
        ("DB", "Scopus"),
        ("N1", "Cited By: 2"),
    )
