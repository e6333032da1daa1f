import networkx as nx
from lxml import etree

from kor_cite.io.graph_files import as_gexf

GEXF = "{http://www.gexf.net/1.2draft}"
# Of the attributes that Gephi's schema of GEXF 1.2 allows each element, those that we need.
ALLOWED = {
    "meta": "", "creator": "", "graph": "defaultedgetype mode", "attributes": "class mode",
    "attribute": "id title type", "nodes": "", "node": "id label", "edges": "",
    "edge": "id source target weight", "attvalues": "", "attvalue": "for value", "size": "value",
    "position": "x y z",
}  # fmt: skip


def test_gexf_has_only_what_the_schema_allows_and_keeps_the_layout_and_the_text(tmp_path):
    label = '<graph name="a"> <viz:size>'
    graph, place = nx.Graph(name="moss"), {"x": 1, "y": 2, "z": 0}
    graph.add_node(1, label=label, year=2020, viz={"size": 3.0, "position": place})
    graph.add_edge(1, 2, weight=0.5, papers=3)
    root = etree.fromstring(content := as_gexf(graph))
    for element in root.iterdescendants():
        assert set(element.attrib) <= set(ALLOWED[element.tag.removeprefix(GEXF)].split())
    assert dict(root.find(f".//{GEXF}position").attrib) == {"x": "1", "y": "2", "z": "0"}
    (tmp_path / "moss.gexf").write_bytes(content)
    assert nx.read_gexf(tmp_path / "moss.gexf").nodes["1"]["label"] == label
