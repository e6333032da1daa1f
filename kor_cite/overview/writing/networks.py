"""A map for VOSviewer, Gephi, Cytoscape and networkx."""

import json
from typing import Any

import networkx as nx

from citegraph.paper import visible
from kor_cite.io.networks import as_gexf, as_graphml
from kor_cite.overview.layout import HEIGHT, WIDTH
from kor_cite.overview.map_data import MapData


def as_graph(found: MapData) -> nx.Graph:
    graph = nx.Graph()
    for number, node in enumerate(found.nodes, 1):
        facts = node._asdict() | {"label": visible(node.label), "y": HEIGHT - node.y}
        facts["topic"] = visible(found.clusters[node.cluster - 1].name)
        graph.add_node(number, **{name: one for name, one in facts.items() if one is not None})
    graph.add_edges_from(
        (one.source + 1, one.target + 1, {"weight": one.strength, "papers": one.papers})
        for one in found.links
    )
    return graph


def graphml(found: MapData) -> bytes:
    return as_graphml(as_graph(found))


def gexf(found: MapData) -> bytes:
    graph = as_graph(found)
    for _, node in graph.nodes(data=True):
        place = {"x": node["x"], "y": node["y"], "z": 0.0}
        node["viz"] = {"position": place, "size": round(node["papers"] ** 0.5 + 2, 2)}
    return as_gexf(graph)


def vosviewer(found: MapData) -> bytes:
    """VOSviewer normalises links itself, so `strength` is the number of shared papers.

    It passes over the keys that it does not know, which hold the rest of what we found.
    """
    items = [
        {
            "id": number,
            "label": node.label,
            "x": round((2 * node.x - WIDTH) / WIDTH, 4),
            "y": round((HEIGHT - 2 * node.y) / WIDTH, 4),
            "cluster": node.cluster,
            "weights": {"Papers": node.papers},
            "scores": {"Mean year": node.mean_year} if node.mean_year else {},
        }
        for number, node in enumerate(found.nodes, 1)
    ]
    links = [
        {
            "source_id": one.source + 1,
            "target_id": one.target + 1,
            "strength": one.papers,
            "association_strength": one.strength,
        }
        for one in found.links
    ]
    clusters = [
        {
            "cluster": one.number,
            "label": one.name,
            "papers": one.papers,
            "typical_papers": [paper._asdict() for paper in one.typical_papers],
        }
        for one in found.clusters
    ]
    whole: dict[str, Any] = {
        "network": {"items": items, "links": links, "clusters": clusters},
        "config": {"terminology": {"item": "Keyphrase", "items": "Keyphrases"}},
        "citations_between_clusters": [one._asdict() for one in found.flows],
    }
    return (json.dumps(whole) + "\n").encode()
