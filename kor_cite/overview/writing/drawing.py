"""What the templates need to draw a map and its trends."""

import heapq
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from citegraph.identifiers import find_doi
from kor_cite.overview.layout import HEIGHT, WIDTH, font_sizes, label_boxes
from kor_cite.overview.map_data import Flow, Link, MapData, Node
from kor_cite.overview.trend_data import Trend, TrendData
from storage.store import Listed

COLOURS = 14
"""How many the style sheet has."""
_LINKS_A_NODE = 3
_LISTED_PAPERS = 20_000
_TOPICS_PAPERS = 10_000
_LEAST_FLOW = 5


class Drawn(NamedTuple):
    node: Node
    radius: float
    font: float
    is_labelled: bool


def drawn(found: MapData) -> list[Drawn]:
    """Of two labels that would overlap, the commoner phrase's is shown."""
    counts = [one.papers for one in found.nodes]
    boxes = label_boxes([one.label for one in found.nodes], counts) * (1, 0.9)
    points = np.array([(one.x, one.y) for one in found.nodes])
    shown = np.zeros(len(counts), dtype=bool)
    for at in range(len(counts)):
        overlaps = (np.abs(points - points[at]) < (boxes + boxes[at]) / 2).all(axis=1)
        shown[at] = not (overlaps & shown).any()
    largest = max(*counts, 30)
    return [
        Drawn(node, round(4 + 26 * math.sqrt(node.papers / largest), 1), font, is_labelled)
        for node, font, is_labelled in zip(
            found.nodes, font_sizes(counts).tolist(), shown.tolist(), strict=True
        )
    ]


def strong_links(found: MapData) -> list[Link]:
    """Each node's strongest few, since all of them would be a grey blur."""
    left, kept = [_LINKS_A_NODE] * len(found.nodes), []
    for link in sorted(found.links, key=lambda one: -one.strength * one.papers):
        if max(left[link.source], left[link.target]) > 0:
            left[link.source] -= 1
            left[link.target] -= 1
            kept.append(link)
    return kept


def script_data(found: MapData) -> dict[str, Any]:
    """For map.js. A large collection lists only each phrase's surest papers."""
    most = max(_LISTED_PAPERS // len(found.nodes), 20)
    numbers: dict[int, int] = {}
    lists = [
        [numbers.setdefault(at, len(numbers)) for at in own[:most]] for own in found.node_papers
    ]
    papers = (found.papers[at] for at in numbers)
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "nodes": [
            one._asdict() | {"listed": own} for one, own in zip(found.nodes, lists, strict=True)
        ],
        "links": [one[:3] for one in found.links],
        "papers": [[one.id, one.title[:300], one.year, find_doi(one.id)] for one in papers],
    }


def topic_papers(found: MapData) -> dict[int, list[Listed]]:
    """By the topic's number, the newest first."""
    own: dict[int, list[Listed]] = {one.number: [] for one in found.clusters}
    for paper, number in zip(found.papers, found.paper_clusters, strict=True):
        if number:
            own[number].append(paper)
    most = _TOPICS_PAPERS if len(found.papers) <= _TOPICS_PAPERS else _TOPICS_PAPERS // 100
    return {
        number: heapq.nlargest(most, papers, key=lambda one: one.year or 0)
        for number, papers in own.items()
    }


def notable_flows(found: MapData) -> list[Flow]:
    """Between two topics, and above what their sizes would give; the most surprising first."""
    between = (one for one in found.flows if one.citing != one.cited)
    notable = (one for one in between if one.citations >= max(_LEAST_FLOW, 1.2 * one.expected))
    return sorted(
        notable, key=lambda one: (one.expected - one.citations) / (one.expected + 1) ** 0.5
    )


def ceiling(found: TrendData, shown: Sequence[Trend]) -> float:
    return round_top(share for one in shown for share in found.pooled(one))


def round_top(shares: Iterable[float]) -> float:
    """For one scale that all the rows of a table share."""
    highest = max(shares, default=0)
    step = 0.01 if highest < 0.1 else 0.05
    return max(math.ceil(highest / step), 1) * step
