import pytest

from citegraph.readers import Caveat
from tests.citegraph.readers.reading import papers_of, records


@pytest.mark.parametrize(
    "title",
    ['On "Moss"', '"Moss" on roofs', 'On "moss", slate and "tiles"', 'A 5" tile'],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_quotation_marks_that_are_not_doubled(title, delimiter):
    rows = [
        ["title", "abstract", "note", "year", "end"],
        [f'"{title}"', '"We say ""yes"", twice."', "", "2020", '""'],
    ]
    (paper,) = papers_of("table", "".join(delimiter.join(row) + "\n" for row in rows))
    assert (paper.title, paper.abstract, paper.year) == (title, 'We say "yes", twice.', 2020)


def test_a_program_that_does_not_quote_keeps_its_marks():
    (paper,) = papers_of("table", 'id\ttitle\n1\t"Small" or "large"\n')
    assert paper.title == '"Small" or "large"'


def test_quotation_marks_that_leave_the_cells_in_doubt_are_named():
    (problem,) = records('title,abstract,year\n"On "a","b" tiles","We tile.","2020"\n')
    assert "quotation mark" in problem.cause


def test_a_last_row_that_ends_early_is_read_with_a_warning():
    *found, caveat = records("id,title,abstract,year\n1,Moss,It grows.,2020\n2,Slate,It spl")
    assert [paper.title for _, paper in found] == ["Moss", "Slate"]
    assert (type(caveat), caveat.line) == (Caveat, 3)
    assert "cut short" in caveat.cause


def test_rows_that_leave_out_empty_last_cells_give_no_warning():
    assert len(papers_of("table", "id,title,abstract\n1,Moss\n2,Slate")) == 2


def test_a_table_pasted_with_its_markdown_fence():
    (paper,) = papers_of("table", "```csv\nid,title,year\n1,Moss,2020\n```\n", name="a.csv")
    assert paper.title == "Moss"
