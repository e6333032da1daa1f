import io

import pytest

from citegraph.paper import Context
from citegraph.readers import ReadOptions
from tests.citegraph.readers.reading import read

ARTICLE = """<article><front>
<journal-meta><journal-title>Moss Letters</journal-title></journal-meta>
<article-meta><article-id pub-id-type="doi">10.5555/Moss</article-id>
<article-id pub-id-type="pmc">123</article-id><article-id pub-id-type="pmid">45</article-id>
<title-group><article-title>Tides and <italic>Bryum</italic><xref ref-type="fn">*</xref>
</article-title><subtitle>a count</subtitle></title-group><contrib-group>
<contrib contrib-type="author"><name><surname>Author</surname><given-names>A.</given-names></name>
</contrib><contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib>
</contrib-group><pub-date><year>2021</year></pub-date><pub-date><year>2020</year></pub-date>
<abstract abstract-type="teaser"><p>Read on!</p></abstract>
<abstract><object-id>x</object-id><sec><title>Aim</title><p>CO<sub>2</sub>&nbsp;rose.</p></sec>
<sec><title>Results</title><p>It fell.</p></sec>
<p><bold>DOI:</bold> 10.5555/moss.001</p></abstract>
<kwd-group><kwd><italic>Bryum</italic> beds</kwd><kwd>tides</kwd></kwd-group>
<kwd-group xml:lang="es"><kwd>mareas</kwd></kwd-group>
<kwd-group kwd-group-type="research-organism"><kwd>Other</kwd></kwd-group>
<kwd-group><title>Abbreviations</title><kwd>TT</kwd></kwd-group></article-meta></front>
<body><sec><title>Methods</title><p>{}</p></sec></body><back><ref-list>
<ref id="a"><label>1</label><element-citation publication-type="journal"><person-group><name>
<surname>Other</surname><given-names>B</given-names></name></person-group>
<article-title>Counting moss</article-title><source>Moss Letters</source><year>1999a</year>
<pub-id pub-id-type="pmid">7</pub-id></element-citation></ref>
<ref id="b"><mixed-citation publication-type="book"><source>The Moss Book</source>
<ext-link xlink:href="https://doi.org/10.5555/book">link</ext-link></mixed-citation></ref>
<ref id="c">
<mixed-citation>Author C (2001) Weighing moss at low tide. Moss Letters 3</mixed-citation>
</ref></ref-list></back>
<sub-article><front-stub><kwd-group><kwd>review</kwd></kwd-group></front-stub>
<body><p>A review <xref ref-type="bibr" rid="a">1</xref></p></body></sub-article></article>"""


def records(text, **options):
    return list(read([io.BytesIO(text.encode())], ReadOptions(**options)))


def cite(name, text):
    return f'<xref ref-type="bibr" rid="{name}">{text}</xref>'


def test_the_front_matter():
    [(name, paper)] = records(ARTICLE)
    assert (name, paper.id, paper.doi) == ("jats", "PMC123", "10.5555/moss")
    assert paper.ids == ("doi:10.5555/moss", "pmcid:123", "pmid:45")
    assert (paper.title, paper.abstract) == ("Tides and Bryum: a count", "CO2 rose. It fell.")
    assert (paper.year, paper.venue, paper.authors) == (2020, "Moss Letters", ("Author, A.",))
    assert paper.keyphrases == ("Bryum beds", "tides")
    assert paper.citing_contexts == ()


def test_references_however_they_are_tagged():
    [(_, paper)] = records(ARTICLE)
    assert [(r.title, r.authors, r.year, r.ids) for r in paper.references] == [
        ("Counting moss", ("Other, B",), 1999, ("pmid:7",)),
        ("The Moss Book", (), None, ("doi:10.5555/book",)),
        ("Weighing moss at low tide", ("Author, C",), 2001, ()),
    ]


@pytest.mark.parametrize(
    ("paragraph", "text", "cited"),
    [
        (f"Moss<sup>{cite('b', 2)}</sup> grows", "Moss =-=2-=- grows", [1]),
        (f"See [{cite('a', 1)}–{cite('c', 3)}].", "See [=-=1–3-=-].", [0, 1, 2]),
        (f"See [{cite('b', '2-9')}].", "See [=-=2-9-=-].", [1, 2]),
        (f"See {cite('a c', '1, 3')}", "See =-=1, 3-=-", [0, 2]),
        (
            f"Wet<fig><caption><p>Shown {cite('a', 1)}</p></caption></fig><bold>moss</bold> "
            f"{cite('b', 2)}<table><tr><td>{cite('c', 3)}</td></tr></table>",
            "Wet moss =-=2-=-",
            [1],
        ),
        (
            r"If <alternatives><tex-math>\documentclass{a}\begin{document}$x$\end{document}"
            f"</tex-math><mml:math><mml:mi>x</mml:mi></mml:math></alternatives> {cite('a', 1)}",
            "If x =-=1-=-",
            [0],
        ),
    ],
)
def test_contexts(paragraph, text, cited):
    [(_, paper)] = records(ARTICLE.format(paragraph))
    assert paper.citing_contexts == tuple(Context(text, None, "Methods", at) for at in cited)


@pytest.mark.parametrize("root", ["pmc-articleset", "OAI-PMH"])
def test_a_set_of_articles(root):
    without_pmc = ARTICLE.replace('pub-id-type="pmc"', 'pub-id-type="other"')
    found = records(f"<{root}>{ARTICLE}{without_pmc}</{root}>")
    assert [paper.id for _, paper in found] == ["PMC123", "10.5555/moss"]


def test_the_real_files(shared):
    papers = {paper.id: paper for _, paper in read([shared / "formats/jats"])}
    assert len(papers) == 28
    assert papers["10.7554/elife.02833"].keyphrases == (
        "chromatin",
        "Polycomb",
        "bithorax complex",
        "CTCF",
    )
    assert papers["10.7554/elife.00013"].abstract.endswith("the evolution of animals.")
    ranged = papers["10.1371/journal.pmed.0020124"].citing_contexts
    assert [context.reference for context in ranged[:3]] == [0, 1, 2]


SPANISH = """<title-group><article-title>El musgo de las costas</article-title>{}</title-group>
<abstract><p>Pesamos el musgo de las costas en las mareas.</p></abstract>
<kwd-group><kwd>musgo</kwd><kwd>mareas</kwd></kwd-group>"""
ENGLISH = """<{0}><p>We weigh the moss of the shores at low tides.</p></{0}>
<kwd-group><kwd>moss</kwd><kwd>tides</kwd></kwd-group>"""
TRANSLATED = (
    SPANISH.format(
        "<trans-title-group><trans-title>Moss of shores</trans-title></trans-title-group>"
    )
    + ENGLISH.format("trans-abstract")
    + "</article-meta></front>"
)


@pytest.mark.parametrize("language", ["", ' xml:lang="es"', ' xml:lang="en"'])
@pytest.mark.parametrize(
    "rest",
    [
        TRANSLATED,
        SPANISH.format("")
        + '</article-meta></front><sub-article article-type="translation" xml:lang="en">'
        + "<front-stub><title-group><article-title>Moss of shores</article-title></title-group>"
        + ENGLISH.format("abstract")
        + "</front-stub></sub-article>",
    ],
    ids=["beside the original", "in a sub-article"],
)
def test_english_is_preferred_whatever_the_tags_say(language, rest):
    [(_, paper)] = records(f"<article{language}><front><article-meta>{rest}</article>")
    assert (paper.title, paper.keyphrases) == ("Moss of shores", ("moss", "tides"))
    assert paper.abstract == "We weigh the moss of the shores at low tides."
