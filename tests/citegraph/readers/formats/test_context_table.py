from functools import partial

from citegraph.paper import Context, Paper, Reference
from tests.citegraph.readers.reading import papers_of, records

papers = partial(papers_of, "context-table")


def test_consecutive_rows_of_a_paper_are_one_fragment():
    text = "Citing ID;Cited ID;Context\na;b;one\na;;two\nc;b;three\nc;d;\n"
    assert papers(text) == [
        Paper("a", citing_contexts=(Context("one", "b"), Context("two"))),
        Paper(
            "c", references=(Reference(ids=("id:d",)),), citing_contexts=(Context("three", "b"),)
        ),
    ]


def test_a_header_can_name_the_scheme():
    assert papers("citing_pmid\tcited_pmid\tsentence\tsection\n1\t2.0\tone\tMethods\n") == [
        Paper("pmid:1", citing_contexts=(Context("one", "pmid:2", "Methods"),))
    ]


def test_unusual_headers_can_be_named():
    columns = {"citing": "A", "cited": "B", "context": "Words"}
    ((_, paper),) = records("A,B,Words\np1,p2,one\n", columns=columns)
    assert paper == Paper("p1", citing_contexts=(Context("one", "p2"),))


def test_a_row_needs_a_citing_id():
    (problem,) = records("citing,cited,context\n,b,one\n")
    assert (problem.line, problem.cause) == (2, "the row has no citing id")
