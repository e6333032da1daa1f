from functools import partial

import pytest

from citegraph.paper import Paper
from tests.citegraph.readers.reading import papers_of, records

papers = partial(papers_of, "table")

EXTRACTED = """id,title,rank,phrase,score,present
p1,Moss on roofs,1,moss,0.9,true
p2,'-omics of slate,1,'-omics,0.8,true
p1,Moss on roofs,2,"roofs, flat",0.5,true
"""


def test_extracted_phrases_are_gathered_when_their_column_is_named():
    assert papers(EXTRACTED, columns={"keyphrases": "phrase"}) == [
        Paper("p1", "Moss on roofs", keyphrases=("moss", "roofs, flat")),
        Paper("p2", "-omics of slate", keyphrases=("-omics",)),
    ]


@pytest.mark.parametrize("header", ["phrase", "keyphrase", "keyword"])
def test_extracted_phrases_are_not_the_authors(header):
    assert papers(EXTRACTED.replace("phrase", header)) == [
        Paper("p1", "Moss on roofs"),
        Paper("p2", "-omics of slate"),
    ]


@pytest.mark.parametrize("header", ["id", "doi", "note"])
def test_rows_need_not_be_adjacent(header):
    rows = ["10.1000/a,Moss,moss", "10.1000/b,Slate,slate", '10.1000/a,Moss,"roofs, flat"']
    found = papers("\n".join([f"{header},title,keyword", *rows]))
    assert [(paper.title, paper.keyphrases) for paper in found] == [
        ("Moss", ("moss", "roofs, flat")),
        ("Slate", ("slate",)),
    ]


@pytest.mark.parametrize("other", ["Slate,2020", "Moss,2021"])
def test_papers_that_reuse_an_id_stay_apart(other):
    text = f"id,title,year,keyword\n1,Moss,2020,a\n1,{other},b\n1,Moss,2020,c\n1,{other},d\n"
    assert [paper.keyphrases for paper in papers(text)] == [("a", "c"), ("b", "d")]


def test_only_one_of_a_papers_rows_needs_its_text():
    text = "id,title,abstract,keyword\n1,Moss,,a\n1,Moss,It grows.,b\n1,,,c\n"
    assert papers(text) == [Paper("1", "Moss", "It grows.", keyphrases=("a", "b", "c"))]


def test_a_broken_row_is_named_once_and_the_rest_are_gathered():
    (_, paper), problem = records("id,title,keyword\n1,Moss,a\n1,Moss,b,c\n1,Moss,d\n")
    assert (paper.keyphrases, problem.line) == (("a", "d"), 3)


def test_lists_are_still_split_where_a_paper_has_one_row():
    found = papers('id,title,keywords\n1,Moss,a\n2,Slate,b\n3,Tiles,"c, d"\n')
    assert [paper.keyphrases for paper in found] == [("a",), ("b",), ("c", "d")]


def test_a_papers_rows_may_differ_in_spaces_and_capitals():
    (paper,) = papers("id,title,keyword\n1,Moss on roofs,a\n1,Moss on\xa0Roofs,b\n")
    assert paper.keyphrases == ("a", "b")
