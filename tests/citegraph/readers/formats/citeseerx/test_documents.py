import io

import pytest

from citegraph.paper import Context, Reference
from citegraph.readers import Problem
from tests.citegraph.readers.reading import read

DOCUMENT = """<document id="10.1.1.9.1"><clusterid>77</clusterid>
<title src="SVM HeaderParse 0.2">Tides &amp;amp; Moss</title>
<abstract>Moss follows tides.</abstract>
<year>2004</year><venue>Moss Letters</venue>
<keywords><keyword id="1">tide tables</keyword><keyword id="2">moss growth</keyword></keywords>
<authors><author><name>B. Author</name><affil>Somewhere</affil><order>2</order></author>
<author><name>A. Author</name><order>1</order></author></authors>
<citations><citation id="5"><clusterid>0</clusterid><raw>A lost note.</raw></citation>
<citation id="6"><clusterid>88</clusterid><authors>C Author,D Author</authors>
<title>Counting moss</title><year>1999</year><raw>Counting moss, 1999.</raw>
<paperid>10.1.1.9.1</paperid><contexts><context>{}</context></contexts></citation></citations>
</document>"""


def records(text):
    return list(read([io.BytesIO(text.encode())]))


def test_a_document_is_read_whole():
    [(name, paper)] = records(DOCUMENT.format("a &amp;quot;count&amp;quot; =-=[2]-=- of it"))
    assert (name, paper.id, paper.ids) == ("citeseerx", "10.1.1.9.1", ("cluster:77",))
    assert (paper.title, paper.abstract) == ("Tides & Moss", "Moss follows tides.")
    assert (paper.year, paper.venue, paper.doi) == (2004, "Moss Letters", None)
    assert paper.authors == ("A. Author", "B. Author")
    assert paper.keyphrases == ("tide tables", "moss growth")
    assert paper.references == (
        Reference(raw="A lost note."),
        Reference(
            "Counting moss", ("C Author", "D Author"), 1999, ("cluster:88",), "Counting moss, 1999."
        ),
    )
    assert paper.citing_contexts == (Context('a "count" =-=[2]-=- of it', reference=1),)


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("s. Keywords tide tables, moss 1. INTRODUCTION Moss =-=[2]-=- is", "Moss =-=[2]-=- is"),
        ("bles, moss growth 1 Introduction Moss =-=[2]-=- is", "Moss =-=[2]-=- is"),
        ("ds: tide tables, moss growth. Moss =-=[2]-=- is", "Moss =-=[2]-=- is"),
        ("Keywords: tides, moss Moss =-=[2]-=- is", "=-=[2]-=- is"),
        ("as in =-=[2]-=-. Keywords: tide tables, mo", "as in =-=[2]-=-."),
        (
            "Keywords are words =-=[2]-=-, and keywords: a",
            "Keywords are words =-=[2]-=-, and keywords: a",
        ),
    ],
)
def test_the_keyword_list_stays_out_of_contexts(context, expected):
    [(_, paper)] = records(DOCUMENT.format(context))
    assert [context.text for context in paper.citing_contexts] == [expected]


def test_the_form_before_ingestion():
    [(name, paper)] = records(
        """<document id="unset"><fileInfo><url>x</url></fileInfo>
        <algorithm name="SVM HeaderParse" version="0.2"><title>Tides</title>
        <authors><author><name>A. Author</name><email>a@example.org</email></author></authors>
        <keywords><keyword>moss</keyword></keywords><abstract>On tides.</abstract>
        <date>May 2004</date></algorithm>
        <algorithm name="ParsCit" version="1.0"><citationList><citation valid="true">
        <authors><author>C Author</author></authors><title>Counting moss</title><date>1999</date>
        <contexts><context>see =-=[1]-=- too</context></contexts>
        <marker>[1]</marker><rawString>Raw.</rawString></citation></citationList></algorithm>
        </document>"""
    )
    assert (name, paper.id) == ("citeseerx", paper.text_hash())
    assert (paper.title, paper.abstract, paper.year) == ("Tides", "On tides.", 2004)
    assert (paper.authors, paper.keyphrases) == (("A. Author",), ("moss",))
    assert paper.references == (Reference("Counting moss", ("C Author",), 1999, (), "Raw."),)
    assert paper.citing_contexts == (Context("see =-=[1]-=- too", reference=0),)


def test_a_reference_does_not_lend_its_title():
    [problem] = records(
        '<document id="10.1.1.9.2"><citations><citation><title>Other</title></citation>'
        "</citations></document>"
    )
    assert isinstance(problem, Problem)
    assert "neither a title nor an abstract" in problem.cause
