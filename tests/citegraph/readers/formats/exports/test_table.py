import csv
import datetime
import io
import time
from functools import partial

import openpyxl
import pytest

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import read, records

papers = partial(modelled, "table")


ROWS = [
    ["id", "title", "abstract", "keywords", "year"],
    ["p1", "Café graphs", 'We rank "a", b;\nand c.', "ranking; graphs", "2020"],
    ["p2", "Trees", "", "", "NA"],
]
PAPERS = [
    Paper(
        "p1", "Café graphs", 'We rank "a", b; and c.', year=2020, keyphrases=("ranking", "graphs")
    ),
    Paper("p2", "Trees"),
]


def written(rows, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_spreadsheets_save_it(delimiter, encoding):
    header = [f" {name.upper()}" for name in ROWS[0]]
    rows = [["Title"], [], header, ROWS[1], [""] * 5, header, ROWS[2]]
    assert papers(written(rows, delimiter).encode(encoding)) == PAPERS


def test_every_sheet_of_a_workbook_that_has_papers():
    book = openpyxl.Workbook()
    book.active.append(["Notes on", "the search"])
    first, second = book.create_sheet(), book.create_sheet()
    for row in (["My papers"], [], ROWS[0], [*ROWS[1][:4], datetime.date(2020, 3, 1)]):
        first.append(row)
    for row in (["Paper ID", "Article Title"], ["p2", "Trees"]):
        second.append(row)
    stream = io.BytesIO()
    book.save(stream)
    assert papers(stream.getvalue()) == PAPERS


def test_unusual_headers_are_listed_and_can_be_named():
    text = written([["Nr", "Name", "Summary text"], ["p1", "Graphs", "We rank."]])
    (problem,) = records(text)
    assert '`columns={"title": "HEADER"}`' in problem.cause
    assert '"Nr", "Name", "Summary text"' in problem.cause
    columns = {"id": "nr", "title": "Name", "abstract": "Summary text"}
    assert papers(text, columns=columns) == [Paper("p1", "Graphs", "We rank.")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"abstract": "Body"}, 'no column "Body"'), ({"titel": "id"}, "no field")],
)
def test_a_wrong_column_option_is_named(columns, cause):
    assert cause in records(written(ROWS), columns=columns)[0].cause


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("p1,Graphs, trees,We rank.", "4 cells where the header has 3"),
        ('p1,"Graphs,We rank.', "quotation mark"),
        ("p1,,", "neither a title"),
        ("Total: 2", "1 cell"),
    ],
)
def test_a_broken_row_is_named_and_the_next_is_read(row, cause):
    problem, (_, paper) = records(f'id,title,abstract\n{row}\np2,"Trees",\n')
    assert (problem.line, paper) == (2, PAPERS[1])
    assert cause in problem.cause


def test_rows_that_all_open_a_quote_are_refused_quickly():
    start = time.process_time()
    found = records("id,title,abstract\n" + 'a","b\n' * 20_000)
    assert "quotation mark" in found[-1].cause
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Author A.B., van Writer C.-D.", ("Author, A.B.", "van Writer, C.-D.")),
        ("Author, A., Writer, B. C.", ("Author, A.", "Writer, B. C.")),
        ("Author, First (123); Writer BC", ("Author, First", "Writer, BC")),
        ("A. Author, B. Writer and C. Third", ("A. Author", "B. Writer", "C. Third")),
        ("Author, First M.", ("Author, First M.",)),
        ("['A. Author', 'B. Writer']", ("A. Author", "B. Writer")),
        ("[No author name available]", ()),
    ],
)
def test_authors(cell, expected):
    assert papers(written([["title", "authors"], ["T", cell]]))[0].authors == expected


@pytest.mark.parametrize(
    "entry",
    [
        "Author, A., Writer, B., Graphs, trees; and ranks (2010) Graph Lett., 3 (1), pp. 1-9",
        "Author A., Writer B., Et al., Graphs, trees; and ranks, Graph Lett., 3, pp. 1-9, (2010)",
        "Author A.; Writer B., Graphs, trees; and ranks, Graph Lett., 3, 1, (2010)",
    ],
)
def test_each_scopus_style_of_references(entry):
    rows = [["Title", "References", "EID"], ["T", f"{entry}; {entry}", "2-s2.0-1"]]
    (paper,) = papers(written(rows))
    assert paper.id == "2-s2.0-1"
    assert [(item.authors, item.title, item.year) for item in paper.references] == 2 * [
        (("Author, A.", "Writer, B."), "Graphs, trees; and ranks", 2010)
    ]


def test_references_by_id():
    (paper,) = papers("title,references\nT,p2; 10.1000/A\n")
    assert [item.ids for item in paper.references] == [("id:p2",), ("doi:10.1000/a",)]


def test_only_a_publishers_zotero_tags_are_gold_unless_named():
    text = written(
        [
            ["Title", "Url", "Manual Tags", "Automatic Tags"],
            ["A", "https://dl.acm.org/a", "to read", "ranking"],
            ["B", "https://pubmed.ncbi.nlm.nih.gov/1", "mine", "Humans"],
        ]
    )
    assert [paper.keyphrases for paper in papers(text)] == [("ranking",), ()]
    assert papers(text, columns={"keywords": "Manual Tags"})[1].keyphrases == ("mine",)


def test_joined_scopus_exports_are_realigned(shared):
    found = [
        paper for _, paper in read([shared / "formats/exports/scopus-csv/scopus-litstudy.csv"])
    ]
    assert len(found) == 58
    assert all(any(name.startswith("id:2-s2.0-") for name in paper.ids) for paper in found)
    assert found[4].references[0].title == "Petri nets: Properties, analysis and applications"
    assert not any("©" in paper.abstract or "No abstract" in paper.abstract for paper in found)


def test_zoteros_table_agrees_with_its_ris(shared):
    def summary(name):
        found = read([shared / "formats/exports" / name])
        return {(p.id, p.title, p.abstract, p.authors, p.keyphrases) for _, p in found}

    assert summary("zotero-csv/zotero.csv") == summary("ris/zotero.ris")


@pytest.mark.parametrize("date", ["2020.0", "2,020", "25/03/2020", "20200325", "43915"])
@pytest.mark.parametrize("pmid", ["1234567.0", "1.234.567", "1.234567E+06"])
def test_numbers_as_spreadsheets_format_them(date, pmid):
    (paper,) = papers(written([["title", "date", "pmid"], ["T", date, pmid]]))
    assert (paper.year, paper.id) == (2020, "pmid:1234567")


def test_other_keywords_do_not_stand_in_for_missing_author_keywords():
    assert papers("Title,Author Keywords,Keywords\nT,,Humans\n")[0].keyphrases == ()


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Moss on roofs; [Moos auf Dächern]", "Moss on roofs"),
        ("Moss on roofs [La mousse sur les toits]", "Moss on roofs"),
        ("Uptake of [14C]", "Uptake of [14C]"),
        ("[Moss on the roofs of Lyon]", "[Moss on the roofs of Lyon]"),
    ],
)
def test_the_original_of_a_translated_title_is_left_out(written, title):
    [paper] = papers(f'Title,Year\n"{written}",2010\n')
    assert paper.title == title
