"""Real PDFs, compared with the publisher's JATS or else with GROBID's TEI."""

import re
from collections import Counter

import pytest
from lxml import etree

from tests.citegraph.readers.reading import read

# The DOI that each prints, and the number of its printed keywords.
SAMPLES = {
    "0046d83a-edd6-4631-b57c-755cdcce8b7f": ("10.1186/s12984-016-0129-6", 6),
    "2020.acl-main.207": (None, 0),
    "N18-3011": (None, 0),
    "PMC1397864": ("10.1186/1472-6882-6-3", 0),
    "PMC4945999": ("10.15171/joddd.2016.015", 5),
    "PMC5771181": ("10.14202/vetworld.2017.1529-1532", 8),
    "PMC6313609": ("10.3390/microorganisms6040104", 13),
    "journal.pone.0319315": ("10.1371/journal.pone.0319315", 0),
}
JATS = ("/*/front//article-title", "/*/front//abstract[1]", "/*/body", "/*/front//kwd")
TEI = ("//t:titleStmt/t:title", "//t:abstract", "//t:text", "//t:keywords/t:term")


def words(text):
    return re.findall(r"\w+", text.lower())


def reference(folder, stem):
    """The words of the title, the abstract, the text and the keywords."""
    jats = folder / "jats" / f"{stem}.xml"
    file, paths = (jats, JATS) if jats.exists() else (folder / "tei" / f"{stem}.tei.xml", TEI)
    tree = etree.parse(file)
    etree.strip_elements(tree, "{*}listBibl", "{*}fig", "{*}table-wrap", with_tail=False)
    found = (tree.xpath(path, namespaces={"t": "http://www.tei-c.org/ns/1.0"}) for path in paths)
    return [words(" ".join(text for node in nodes for text in node.itertext())) for nodes in found]


def precision_and_recall(found, expected):
    common = (Counter(found) & Counter(expected)).total()
    return common / len(found), common / len(expected)


@pytest.mark.parametrize("stem", SAMPLES)
def test_matches_the_reference_file(shared, stem):
    [(_, paper)] = read([shared / "formats" / "pdf" / f"{stem}.pdf"])
    title, abstract, text, keywords = reference(shared / "formats", stem)
    if stem == "N18-3011":  # GROBID ran the paper's first footnote into its abstract
        abstract = abstract[: abstract.index("semanticscholar") + 2]
    assert min(precision_and_recall(words(paper.title), title)) >= 0.9
    assert min(precision_and_recall(words(paper.abstract), abstract)) >= 0.9
    assert (paper.doi, len(paper.keyphrases)) == SAMPLES[stem]
    assert words(" ".join(paper.keyphrases)) == keywords

    assert len(paper.citing_contexts) >= 20
    assert all(context.section for context in paper.citing_contexts)
    cited = [word for context in paper.citing_contexts for word in words(context.text)]
    assert sum(map(set(text).__contains__, cited)) >= 0.95 * len(cited)
