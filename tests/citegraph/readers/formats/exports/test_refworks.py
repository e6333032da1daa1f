import pytest

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

RECORD = """RT Journal Article
SR Electronic(1)
ID 7
A1 Oak,Ann
A1 Elm,B.
T1 Moss on
 roofs
JF Roof Notes
JO Roof N.
YR 2020
K1 Humans
AB Moss grows.
CI was wide.
DO 10.1000/moss
PMID 12

"""
PAPER = Paper(
    title="Moss on roofs",
    abstract="Moss grows. CI was wide.",
    doi="10.1000/moss",
    year=2020,
    venue="Roof Notes",
    authors=("Oak, Ann", "Elm, B."),
    ids=("pmid:12",),
)


@pytest.mark.parametrize(
    "text",
    [RECORD * 2, "Refworks Export Tagged Format\n\n" + RECORD * 2, (RECORD.rstrip() + "\n") * 2],
    ids=["plain", "banner", "no empty line"],
)
def test_records(text):
    assert modelled("refworks", text) == [PAPER, PAPER]
    assert modelled("refworks", text.replace("\n", "\r\n").encode("utf-16")) == [PAPER, PAPER]


def test_cnki_has_lists_on_one_line_and_the_authors_keywords():
    text = "RT Dissertation/Thesis\nA1 王一;李二;\nT1 屋顶苔藓\nK1 苔藓；屋顶；\nDS CNKI\n"
    (paper,) = modelled("refworks", text)
    assert (paper.authors, paper.keyphrases) == (("王一", "李二"), ("苔藓", "屋顶"))


def test_a_record_with_no_text_is_named_and_the_next_is_read():
    problem, (_, paper) = records("RT Generic\nYR 2020\n\n" + RECORD)
    assert (problem.line, problem.cause, paper.title) == (1, NO_TEXT, "Moss on roofs")


def test_records_without_their_first_line_are_not_read_as_one():
    (problem,) = records(RECORD.partition("\n")[2] * 2)
    assert "run together" in problem.cause


def test_prose_about_radiotherapy_is_not_claimed():
    ((name, _),) = records("RT Planning Today\n\nT1 tumours were treated with care, and shrank.\n")
    assert name == "text"
