"""What a map is made of. `mapping` makes these, and `writing` puts them into files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from storage.store import Listed


class Node(NamedTuple):
    """A node is a phrase, with its number of papers and its place on the sheet."""

    label: str
    papers: int
    mean_year: float | None
    cluster: int
    x: float
    y: float


class Link(NamedTuple):
    """A link joins two nodes that share papers. It names them by their places in the list."""

    source: int
    target: int
    papers: int
    strength: float
    """Their association strength: above 1, they go together oftener than chance would have it."""


class Cluster(NamedTuple):
    """A cluster is a topic. They are numbered from 1, the one with the most papers first."""

    number: int
    name: str
    phrases: list[str]
    """Its phrases, the most distinctive first."""
    papers: int
    mean_year: float | None
    typical_papers: list[Listed]


class Flow(NamedTuple):
    """A flow counts the citations from one topic's papers to another's, or to the same topic's."""

    citing: int
    cited: int
    citations: int
    expected: float
    """How many there would be if topics cited without regard to topic."""


@dataclass(frozen=True, eq=False)
class MapData:
    nodes: list[Node]
    links: list[Link]
    clusters: list[Cluster]
    flows: list[Flow]
    papers: Sequence[Listed]
    paper_clusters: list[int]
    """Each paper's topic, or 0 if it has none of the map's phrases."""
    node_papers: list[list[int]]
    """Each node's papers, as places in `papers`, the surest first."""
    settings: dict[str, Any]
