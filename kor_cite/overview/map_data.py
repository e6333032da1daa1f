"""What a map is made of. `mapping` makes these, and `writing` puts them into files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from storage.store import Listed


class Node(NamedTuple):
    label: str
    papers: int
    mean_year: float | None
    cluster: int
    x: float
    y: float


class Link(NamedTuple):
    """Between two nodes, by their places in the list."""

    source: int
    target: int
    papers: int
    strength: float
    """Their association strength: above 1, they go together oftener than chance would have it."""


class Cluster(NamedTuple):
    """A topic. They are numbered from 1, the one with the most papers first."""

    number: int
    name: str
    phrases: list[str]
    """The most distinctive first."""
    papers: int
    mean_year: float | None
    typical_papers: list[Listed]


class Flow(NamedTuple):
    """Citations from the papers of one topic to those of another, or of the same."""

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
    """By paper: its topic, or 0 if it has none of the map's phrases."""
    node_papers: list[list[int]]
    """By node: its papers, as places in `papers`, the surest first."""
    settings: dict[str, Any]
