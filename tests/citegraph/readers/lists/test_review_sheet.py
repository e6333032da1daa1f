import pytest

from citegraph.errors import InputError
from citegraph.readers.lists.review_sheet import SheetRow, read_sheet

HEADER = "id,title,phrase,decision,uri,score,recorded\n"


@pytest.mark.parametrize(
    ("decision", "score", "recorded", "verdicts"),
    [
        ("", "0.5", "", []),
        ("", "0", "", []),
        ("YES", "0.5", "", ["accept"]),
        ("✓", "0.5", "accept", []),
        ("0", "0.5", "accept", ["reject"]),
        ("replace", "0.5", "replace", []),
        ("", "0.5", "reject", ["undo"]),
        ("", "", "add", ["undo"]),
        ("", "", "", ["add"]),
        ("New", "", "", ["add"]),
    ],
)
def test_only_changes_are_returned(upload, decision, score, recorded, verdicts):
    text = f"{HEADER}p,T,trees,{decision},,{score},{recorded}\nq,No phrases,,,,,\n"
    assert [row.verdict for row in read_sheet(upload(text))] == verdicts


def test_cells_come_back_as_they_were_before_export(upload):
    text = f"{HEADER}NA,'=T,'-omics,y,x:a,1,\n'@b,'Tis,NA,n,,1,\n'@b,'Tis,NA,no,,1,\n"
    assert read_sheet(upload(text)) == [
        SheetRow(2, "NA", "=T", "-omics", "x:a", "accept"),
        SheetRow(3, "@b", "'Tis", "NA", None, "reject"),
    ]


def test_without_scores_a_blank_decision_is_none(upload):
    rows = [["Decision", "ID", "Phrase"], [None, 7, "trees"], [True, 7, "graphs"]]
    assert read_sheet(upload(rows)) == [SheetRow(3, "7", "", "graphs", None, "accept")]


def test_every_sheet_with_the_header_is_read(upload):
    header = ["id", "phrase", "decision"]
    book = upload([header, ["p", "trees", 1]], [["Notes"]], [header, ["q", "trees", 0]])
    assert [(row.id, row.verdict) for row in read_sheet(book)] == [("p", "accept"), ("q", "reject")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("p,T,trees,x,,1,\n", "line 2: 'x' .*yes or no; write accept.*undo"),
        ("p,T,trees,maybe,,1,\n", "line 2: 'maybe' .*write accept"),
        ("p,T,trees,replace,,1,\n", "line 2: .*write accept"),
        ("p,T,trees,,,1,\n,,graphs,,,,\n", "line 3: .*fill in the id"),
        ("p,T,,yes,,,\n", "line 2: a decision has no phrase"),
        ("1.23E+10,T,trees,yes,,1,\n", "line 2: a spreadsheet turned the id"),
        ("p,T,#NAME?,yes,,1,\n", "line 2: a spreadsheet turned a cell"),
        ("p,T,trees,accept,,1,accept\np,T,Trees,no,,,\n", "line 3: .*accept on line 2"),
        ("p,T,tre", "line 2: the last row ends early"),
    ],
)
def test_refusals(upload, rows, cause):
    with pytest.raises(InputError, match=f"^upload, {cause}"):
        read_sheet(upload(HEADER + rows))


def test_a_missing_column_is_named(upload):
    with pytest.raises(InputError, match='"decision"'):
        read_sheet(upload("id,phrase\np,trees\n"))
