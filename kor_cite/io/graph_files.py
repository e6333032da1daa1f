"""Write a graph as the files that Gephi and Cytoscape open."""

import io
import re

import networkx as nx


def as_graphml(graph: nx.Graph) -> bytes:
    content = io.BytesIO()
    nx.write_graphml_xml(graph, content)
    return content.getvalue()


def as_gexf(graph: nx.Graph) -> bytes:
    """Return GEXF 1.2 that is valid against Gephi's schema, which that of networkx is not."""
    content = io.BytesIO()
    nx.write_gexf(graph, content)
    # The graph's own text has its < escaped, so these patterns match only networkx's tags.
    # The schema gives a graph no name, and the day's date would make two runs differ.
    mended = re.sub(
        rb'(<(?:graph|meta)\b[^>]*?) (?:name|lastmodifieddate)="[^"]*"', rb"\1", content.getvalue()
    )
    # It has <size> and <position> in the main namespace. Gephi reads them in either.
    return mended.replace(b"<viz:", b"<")
