import io
from dataclasses import replace

import pytest

from citegraph.paper import Paper
from citegraph.readers import Problem, ReadOptions
from tests.citegraph.readers.reading import read


def records(content, name="paper", **options):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    stream.name = name
    return list(read([stream], ReadOptions(**options)))


def papers(content, **options):
    found = records(content, **options)
    assert [item if isinstance(item, Problem) else item[0] for item in found] == ["text"] * len(
        found
    )
    return [paper for _, paper in found]


TITLE = "Ranking the nodes of small graphs"
ABSTRACT = "We rank the nodes of graphs that are small. The ranks are stable under noise."
WRAPPED = "We rank the nodes of graphs that are small. The ranks\nare stable under noise."


@pytest.mark.parametrize(
    "text",
    [
        f"{TITLE}\n{ABSTRACT}\nKeywords: ranking, graphs\n",
        f"\n{TITLE}\n\n{ABSTRACT} Keywords: ranking; graphs.",
        f"Ranking the nodes\nof small graphs\n\n{WRAPPED}\n\nKey words\nranking\ngraphs",
        f"Title: {TITLE}\nKeywords: ranking, graphs\nAbstract: {WRAPPED}",
        f"# {TITLE}\n\n## Abstract\n\n{ABSTRACT}\n\n**Keywords:** ranking, graphs",
        f"{TITLE}\nA. Author\n\nABSTRACT\n{WRAPPED}\nIndex Terms—ranking, graphs\n"
        "1. Introduction\nGraphs abound.",
    ],
    ids=range(6),
)
def test_layouts(text):
    [paper] = papers(text)
    front = Paper(title=TITLE, abstract=ABSTRACT, keyphrases=("ranking", "graphs"))
    assert replace(paper, body="") == front


@pytest.mark.parametrize("text", [ABSTRACT, WRAPPED, f"Abstract: {ABSTRACT}"])
def test_an_abstract_alone_has_no_title(text):
    assert papers(text) == [Paper(abstract=ABSTRACT)]


def test_a_structured_abstract_stays_whole():
    text = f"{TITLE}\nAbstract\nIntroduction\nGraphs abound.\nMethods\nWe rank."
    assert papers(text)[0].abstract == "Introduction Graphs abound. Methods We rank."


def test_prose_with_commas_is_no_table():
    assert (
        papers("Graphs, ranked\nWe use the title, abstract, and keywords.")[0].title
        == "Graphs, ranked"
    )


def test_several_papers_are_refused():
    (problem,) = records(f"Title: {TITLE}\nAbstract: {ABSTRACT}\n\n" * 2)
    assert "several papers" in problem.cause


@pytest.mark.parametrize(
    "text",
    [
        "<notes><note>We rank the nodes of graphs.</note></notes>",
        "import os\n\ndef rank(graph):\n    nodes = sorted(graph)\n    return nodes or None\n",
        "p1,Small graphs,We rank them\np2,Trees\np3,Big graphs,We rank,them too\n",
        "TI  - Ranking the nodes of graphs\nAB  - We rank the nodes.\n",
        "1 2 3\n4 5 6\n",
    ],
    ids=range(5),
)
def test_what_is_not_prose_is_not_claimed(text):
    assert all(isinstance(item, Problem) for item in records(text))


def test_a_readme_is_no_paper():
    assert isinstance(records(ABSTRACT, name="README.md")[0], Problem)


def test_prose_that_names_columns_is_no_table():
    assert papers(f"Text, images and graphs\n{ABSTRACT}")[0].title == "Text, images and graphs"
    assert (
        papers(f"{TITLE}\n\nWe join by id, citationid, context\nand rank.\nIt works.")[0].title
        == TITLE
    )


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Ranking in Q&amp;A sites", "Ranking in Q&A sites"),
        ("<i>Bryum</i>: ranking moss", "Bryum: ranking moss"),
        ("(K,P)-ranking of graphs", None),
        ('We say "rank", you say "order"', None),
        ("[18F]-labelled moss in graphs", None),
        ("{0,1}-matrices of small graphs", None),
        ("(S|qu)eries over small graphs", None),
        ("Moss of Santiago,Chile, in graphs", None),
    ],
)
@pytest.mark.parametrize("abstract", [ABSTRACT, 'A "graph", or G=(V,E), is ranked. It is small.'])
def test_a_stray_mark_of_data_does_not_refuse_prose(title, expected, abstract):
    assert papers(f"{title}\n\n{abstract}\n") == [Paper(title=expected or title, abstract=abstract)]


def test_prose_with_no_space_after_its_commas():
    lines = ["Moss grows on stones and", "walls,roofs and", "trees,and we rank", "it,too."]
    assert papers("\n".join([TITLE, "", *lines]))[0].abstract == " ".join(lines)


def test_a_table_with_unknown_columns_is_not_prose():
    (problem,) = records(f"Name,Remark\n{TITLE} {TITLE} {TITLE} {TITLE},Some words\n")
    assert "column" in problem.cause


def test_a_thesis_is_read_past_its_cover_and_not_into_its_contents():
    cover = "The University of Moss\nThe Graduate School\n\n**RANKING THE NODES\nOF GRAPHS**\n\n"
    contents = "".join(f"{n}.1 On graphs\t{n}\n" for n in range(30))
    text = f"{cover}A Thesis in Botany\nby\nA. Author\n\nAbstract\n\n{ABSTRACT}\n\nContents\n"
    [paper] = papers(text + contents)
    assert (paper.title, paper.abstract, paper.body) == (
        "RANKING THE NODES OF GRAPHS",
        ABSTRACT,
        "",
    )


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("clus-\ntering", "clustering"),
        ("CD4-\npositive", "CD4-positive"),
        ("self-\norganising", "self-organising"),
        ("graph-\nbased", "graph-based"),
        ("pre-\nand post-tests", "pre- and post-tests"),
        ("co-\nop or a co-op", "co-op or a co-op"),
        ("high-\nlight or a highlight", "highlight or a highlight"),
    ],
)
def test_a_word_broken_at_the_end_of_a_line(broken, whole):
    (paper,) = papers(f"{TITLE}\n\nAbstract\nWe study {broken} here.")
    assert paper.abstract == f"We study {whole} here."


def test_colour_codes_and_a_stray_nul_are_dropped():
    text = f"{TITLE}\n\n\x1b[1;32m{ABSTRACT}\x1b[0m\0\n"
    assert papers(text) == [Paper(title=TITLE, abstract=ABSTRACT)]
