"""The citation graph, in networkx's form."""

import re
from collections.abc import Iterable

import networkx as nx

from citegraph.paper import Paper, visible

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def citation_graph(
    papers: Iterable[Paper], citations: Iterable[tuple[str, str, int]]
) -> nx.DiGraph:
    """Build the graph from papers, and from (citing id, cited id, number of contexts) triples.

    An edge runs from the citing to the cited paper, and its `contexts` counts its passages.
    """
    graph = nx.DiGraph()
    for paper in papers:
        facts = {"label": paper.title, "doi": paper.doi, "venue": paper.venue}
        attributes = {name: _NOT_XML.sub(" ", value) for name, value in facts.items() if value}
        year = {"year": paper.year} if paper.year else {}
        graph.add_node(visible(paper.id), **attributes, **year)
    graph.add_edges_from(
        (visible(citing), visible(cited), {"contexts": count}) for citing, cited, count in citations
    )
    return graph
