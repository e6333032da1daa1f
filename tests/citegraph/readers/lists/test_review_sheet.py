import pytest

from citegraph.errors import InputError
from citegraph.readers.lists.review_sheet import SheetRow, read_sheet

HEADER = "id,title,phrase,decision,uri,score,recorded\n"


@pytest.mark.parametrize(
    ("decision", "score", "recorded", "read"),
    [
        ("", "0.5", "", []),
        ("", "0", "", []),
        ("YES", "0.5", "", [("accept", None)]),
        ("✓", "0.5", "accept", [("accept", "accept")]),
        ("0", "0.5", "accept", [("reject", "accept")]),
        ("", "0.5", "reject", [(None, "reject")]),
        ("", "", "add", [(None, "add")]),
        ("", "", "", [("add", None)]),
        ("New", "", "", [("add", None)]),
    ],
)
def test_a_row_has_its_decision_and_the_recorded_one(upload, decision, score, recorded, read):
    text = f"{HEADER}p,T,trees,{decision},,{score},{recorded}\nq,No phrases,,,,,\n"
    assert [(row.verdict, row.recorded) for row in read_sheet(upload(text)).rows] == read


def test_cells_come_back_as_they_were_before_export(upload):
    text = f"{HEADER}NA,'=T,'-omics,y,x:a,1,\n'@b,'Tis,NA,n,,1,\n"
    assert read_sheet(upload(text)).rows == [
        SheetRow(2, "NA", "=T", "-omics", "x:a", "accept", None, "1"),
        SheetRow(3, "@b", "'Tis", "NA", None, "reject", None, "1"),
    ]


def test_without_scores_a_blank_decision_is_none(upload):
    rows = [["Decision", "ID", "Phrase"], [None, 7, "trees"], [True, 7, "graphs"]]
    [row] = read_sheet(upload(rows)).rows
    assert (row.line, row.id, row.phrase, row.verdict) == (3, "7", "graphs", "accept")


def test_every_sheet_with_the_header_is_read(upload):
    header = ["id", "phrase", "decision"]
    book = upload([header, ["p", "trees", 1]], [["Notes"]], [header, ["q", "trees", 0]])
    read = [(row.id, row.verdict) for row in read_sheet(book).rows]
    assert read == [("p", "accept"), ("q", "reject")]


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("p,T,trees,x,,1,\n", 2, "could mean yes or no; write accept"),
        ("p,T,trees,maybe,,1,\n", 2, "'maybe' in the column decision is not understood"),
        ("p,T,trees,replace,,1,\n", 2, "cannot say what replaces"),
        ("p,T,trees,,,1,\n,,graphs,,,,\n", 3, "fill in the id"),
        ("p,T,,yes,,,\n", 2, "a decision has no phrase"),
        ("p,T,tre", 2, "the last row ends early"),
    ],
)
def test_faults(upload, rows, line, cause):
    [fault] = read_sheet(upload(HEADER + rows)).faults
    assert fault.line == line
    assert cause in str(fault)


def test_a_missing_column_is_named(upload):
    with pytest.raises(InputError, match='"decision"'):
        read_sheet(upload("id,phrase\np,trees\n"))
