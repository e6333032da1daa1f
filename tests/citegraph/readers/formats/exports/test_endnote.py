import io
from functools import partial

import pytest

from citegraph.paper import Paper
from citegraph.readers.base import Source
from citegraph.readers.formats.exports.endnote import READER
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

papers = partial(modelled, "endnote")

RECORD = """%0 Journal Article
%A Ash, Bé
%A Graph Society,
%A University of Trees,, Oslo
%T Ranking in
small graphs
%J Graph Letters
%D 2020
%M 123
%W NLM
%2 PMC45
%R doi:10.1000/ABC
%K Humans
*Algorithms
%X We rank.

%95 of graphs are small.
"""
PAPER = Paper(
    title="Ranking in small graphs",
    abstract="We rank. %95 of graphs are small.",
    doi="10.1000/abc",
    year=2020,
    venue="Graph Letters",
    authors=("Ash, Bé", "Graph Society", "University of Trees, Oslo"),
    ids=("pmid:123", "pmcid:45"),
)


@pytest.mark.parametrize("between", ["", "\n", "\n\n\n"])
def test_records(between):
    assert papers(f"Saved from a site\n{RECORD}{between}{RECORD}") == [PAPER, PAPER]


@pytest.mark.parametrize("kind", ["", "%0 Book\n"])
def test_empty_lines_part_records_that_do_not_open_with_their_type(kind):
    found = papers(f"%A Ash, B.\n{kind}%T One\n\n%A Elm, C.\n{kind}%T Two\n")
    titles_and_authors = [(paper.title, *paper.authors) for paper in found]
    assert titles_and_authors == [("One", "Ash, B."), ("Two", "Elm, C.")]


def test_records_that_nothing_parts_are_refused():
    (problem,) = records("%T One\n%D 2001\n%T Two\n%D 2002\n")
    assert "run together" in problem.cause


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("%K graphs, trees\n%U https://dl.acm.org/a", ("graphs", "trees")),
        ("%K graphs\n%K trees\n%U https://dl.acm.org/a", ("graphs", "trees")),
        ("%K graphs\ntrees\n%U https://dl.acm.org/a", ()),
        ("%K graphs\n%U https://dl.acm.org/a\n%> internal-pdf://a.pdf", ()),
        ("%K graphs\n%~ Scopus", ()),
    ],
)
def test_keywords_are_gold_only_from_a_publisher(lines, expected):
    assert papers(f"%0 Journal Article\n%T T\n{lines}\n")[0].keyphrases == expected


def test_a_record_without_text_is_named_by_line():
    _, problem = records("%0 Book\n%T One\n\n%0 Book\n%D 2001\n")
    assert (problem.line, problem.cause) == (4, "the record has neither a title nor an abstract")


def test_percent_signs_in_an_abstract_are_no_tags():
    assert not READER.recognises(Source("a", lambda: io.BytesIO(b"Fat\nWe saw\n%T and\n%A rise.")))
