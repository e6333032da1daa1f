"""A map for VOSviewer, Gephi, Cytoscape and networkx."""

import json
from typing import Any

import networkx as nx

from citegraph.paper import visible
from kor_cite.io.graph_files import as_gexf, as_graphml
from kor_cite.overview.layout import HEIGHT, WIDTH
from kor_cite.overview.map_data import MapData


def as_graph(topic_map: MapData) -> nx.Graph:
    graph = nx.Graph()
    for number, node in enumerate(topic_map.nodes, 1):
        facts = node._asdict() | {"label": visible(node.label), "y": HEIGHT - node.y}
        facts["topic"] = visible(topic_map.clusters[node.cluster - 1].name)
        graph.add_node(number, **{name: fact for name, fact in facts.items() if fact is not None})
    graph.add_edges_from(
        (link.source + 1, link.target + 1, {"weight": link.strength, "papers": link.papers})
        for link in topic_map.links
    )
    return graph


def graphml(topic_map: MapData) -> bytes:
    return as_graphml(as_graph(topic_map))


def gexf(topic_map: MapData) -> bytes:
    graph = as_graph(topic_map)
    for _, node in graph.nodes(data=True):
        place = {"x": node["x"], "y": node["y"], "z": 0.0}
        node["viz"] = {"position": place, "size": round(node["papers"] ** 0.5 + 2, 2)}
    return as_gexf(graph)


def vosviewer(topic_map: MapData) -> bytes:
    """Return the map as VOSviewer's JSON.

    VOSviewer normalises links itself, so `strength` is the number of shared papers. It passes over
    the keys that it does not know, which hold the rest of what we found.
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
        for number, node in enumerate(topic_map.nodes, 1)
    ]
    links = [
        {
            "source_id": link.source + 1,
            "target_id": link.target + 1,
            "strength": link.papers,
            "association_strength": link.strength,
        }
        for link in topic_map.links
    ]
    clusters = [
        {
            "cluster": topic.number,
            "label": topic.name,
            "papers": topic.papers,
            "typical_papers": [paper._asdict() for paper in topic.typical_papers],
        }
        for topic in topic_map.clusters
    ]
    document: dict[str, Any] = {
        "network": {"items": items, "links": links, "clusters": clusters},
        "config": {"terminology": {"item": "Keyphrase", "items": "Keyphrases"}},
        "citations_between_clusters": [flow._asdict() for flow in topic_map.flows],
        "suggested_merges": [merge._asdict() for merge in topic_map.merges],
    }
    return (json.dumps(document) + "\n").encode()
