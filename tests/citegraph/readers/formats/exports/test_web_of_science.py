from functools import partial

import pytest

from tests.citegraph.readers.reading import papers_of, read, records

papers = partial(papers_of, "web-of-science")


TAGGED = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Author, A
   Writer, B
TI "Small" graphs
   ranked
DE graph
   ranking; trees
ID MODELS
CR Author AB, 2006, GRAPH LETT, V3, P5, DOI [10.1000/a, DOI 10.1000/B]
   [Anonymous], 1999, A BOOK
PY 2020
UT WOS:000000000000001
ER

EF"""
TABLE = (
    "PT\tAU\tTI\tDE\tID\tCR\tPY\tUT\n"
    'J\tAuthor, A; Writer, B\t"Small" graphs ranked\tgraph ranking; trees\tMODELS\t'
    "Author AB, 2006, GRAPH LETT, V3, P5, DOI [10.1000/a, DOI 10.1000/B]; "
    "[Anonymous], 1999, A BOOK\t2020\tWOS:000000000000001\t\n"
)


@pytest.mark.parametrize("content", [TAGGED, TABLE, TABLE.encode("utf-16")], ids=range(3))
def test_both_forms(content):
    (paper,) = papers(content)
    assert (paper.id, paper.title, paper.year) == (
        "WOS:000000000000001",
        '"Small" graphs ranked',
        2020,
    )
    assert paper.authors == ("Author, A", "Writer, B")
    assert paper.keyphrases == ("graph ranking", "trees")
    assert [(entry.authors, entry.year, entry.ids) for entry in paper.references] == [
        (("Author, AB",), 2006, ("doi:10.1000/a", "doi:10.1000/b")),
        ((), 1999, ()),
    ]


def test_a_cut_record_is_named():
    (problem,) = records(TAGGED[:90])
    assert (problem.line, problem.cause) == (3, "the record is cut short: it has no ER line")


@pytest.mark.parametrize("row_end", ["\t\n", "\n"])
def test_a_table_cut_anywhere_in_its_last_row_keeps_the_rows_above(row_end):
    row = TABLE.splitlines()[1].rstrip()
    whole = TABLE.rstrip() + row_end
    for length in range(1, len(row)):
        (_, paper), problem = records(whole + row[:length])
        assert (paper.id, problem.line) == ("WOS:000000000000001", 3)
    assert "cut short" in records(whole + row[:30] + "\n")[1].cause
    assert len(papers(whole + row + row_end[:-1])) == 2


@pytest.mark.parametrize("rest", ["", "\n", "\n\nP"])
def test_plain_text_cut_between_records_is_read_with_a_warning(rest):
    (_, paper), caveat = records(TAGGED.removesuffix("\n\nEF") + rest)
    assert paper.year == 2020
    assert "cut short" in caveat.cause


@pytest.mark.parametrize("joint", ["", "\n", "\ufeff"])
def test_joined_plain_text_exports_give_no_warning(joint):
    assert len(papers(TAGGED + joint + TAGGED)) == 2


def test_numbers_as_a_spreadsheet_formats_them():
    (paper,) = papers("PT\tTI\tPY\tPM\nJ\tMoss\t2,020\t1,234,567\n")
    assert (paper.year, paper.id) == (2020, "pmid:1234567")


def test_one_row_without_the_last_tab_does_not_cost_the_others():
    header, row = TABLE.splitlines()
    assert len(papers("\n".join([header, row.rstrip(), row, row, ""]))) == 3


def test_real_reference_counts_match_the_files_own(shared):
    path = shared / "formats/exports/wos/wos_sample.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
    counts = [int(line[3:]) for line in lines if line.startswith("NR ")]
    assert [len(paper.references) for _, paper in read([path])] == counts


def test_real_tables_agree(shared):
    folder = shared / "formats/exports/wos"
    first, second = (list(read([path])) for path in folder.glob("wos_tab_*"))
    assert len(first) == 50
    assert first == second
