"""Cluster a network of phrases and lay it out. Every array runs over its nodes."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from kor.arrays import Floats, Ints

WIDTH, HEIGHT = 1100, 740
_ATTEMPTS = 5
_NEAREST = 6
_BETWEEN_CLUSTERS = 2.2
_MARGIN = 20
_LEAST_FONT, _MOST_FONT = 11, 19
# The widest that a letter is on average, in ems, in the usual sans-serif faces.
_LETTER_WIDTH = 0.56


def font_sizes(counts: Sequence[int]) -> Floats:
    roots = np.sqrt(np.array(counts, dtype=np.float64))
    share = (roots - roots.min()) / max(np.ptp(roots), 3)
    sizes: Floats = (_LEAST_FONT + (_MOST_FONT - _LEAST_FONT) * share).round(1)
    return sizes


def label_boxes(labels: Sequence[str], counts: Sequence[int]) -> Floats:
    """Nodes by width and height."""
    letters = [len(one) + 0.3 * sum(map(str.isupper, one)) + 1 for one in labels]
    return font_sizes(counts)[:, None] * [(_LETTER_WIDTH * one, 1.35) for one in letters]


def association_strengths(together: Floats) -> Floats:
    """How many times oftener two phrases share a paper than their links lead one to expect."""
    totals = together.sum(axis=1)
    strengths: Floats = together * totals.sum() / np.maximum(np.outer(totals, totals), 1)
    return strengths


def firm_strengths(together: Floats) -> Floats:
    """The same, discounted where they rest on a paper or two."""
    firm: Floats = association_strengths(together) * together / (together + 2)
    return firm


def clusters(strengths: Floats, resolution: float, seed: int) -> Ints:
    """Louvain's best of a few attempts. A tiny cluster joins the one that it is closest to."""
    graph = nx.from_numpy_array(strengths)
    attempts = (
        nx.community.louvain_communities(graph, resolution=resolution, seed=seed + attempt)
        for attempt in range(_ATTEMPTS)
    )
    best = max(attempts, key=lambda one: nx.community.modularity(graph, one, resolution=resolution))
    cluster = np.zeros(len(strengths), dtype=np.intp)
    for number, nodes in enumerate(sorted(best, key=lambda nodes: (len(nodes), min(nodes)))):
        cluster[list(nodes)] = number
    least = max(3, len(cluster) / 40 / max(resolution, 1))
    for number in range(len(best)):
        own = cluster == number
        pull = np.bincount(cluster, strengths[own].sum(axis=0) * ~own)
        if own.sum() < least and pull.any():
            cluster[own] = np.argmax(pull / np.maximum(np.bincount(cluster), 1) ** 0.5)
    return cluster


def positions(strengths: Floats, cluster: Ints, boxes: Floats) -> Floats:
    """Nodes by x and y, on a sheet of `WIDTH` by `HEIGHT`. `boxes` are the labels' sizes on it."""
    size = len(cluster)
    is_near = strengths >= np.sort(strengths, axis=1)[:, [-min(_NEAREST, size)]]
    lengths = (
        np.where(cluster[:, None] == cluster, 1, _BETWEEN_CLUSTERS) / np.log(2 + strengths) ** 0.5
    )
    is_linked = (is_near | is_near.T) & (strengths > 0)
    distances = shortest_path(sparse.csr_array(lengths * is_linked), directed=False)
    distances = np.minimum(distances, distances[np.isfinite(distances)].max() * 1.1)
    distances += (cluster[:, None] != cluster) * distances.mean() / 3
    found = nx.kamada_kawai_layout(
        nx.empty_graph(size),
        dist={node: dict(enumerate(row)) for node, row in enumerate(distances.tolist())},
        pos=dict(enumerate(_principal_axes(distances))),
    )
    points = np.array([found[node] for node in range(size)])
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long way across
    points *= np.where(points[0] > 0, -1, 1)
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    sheet = np.array([WIDTH, HEIGHT])
    return _apart(sheet * (0.08 + 0.84 * (points - low) / np.maximum(high - low, 1e-9)), boxes)


def _principal_axes(distances: Floats) -> Floats:
    """Classical scaling, as a start that needs no luck."""
    squares = distances**2
    squares = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-squares / 2)
    turns = np.arange(len(distances))
    nudge = 0.01 * np.stack([np.cos(turns), np.sin(turns)], axis=1)  # twins would stay together
    start: Floats = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + nudge
    return start


def _apart(points: Floats, boxes: Floats) -> Floats:
    """Nudge overlapping labels apart, the shorter way."""
    reach = (boxes[:, None] + boxes) / 2
    low, high = boxes / 2 + _MARGIN / 4, np.array([WIDTH, HEIGHT]) - boxes / 2 - _MARGIN / 4
    order = np.sign(np.subtract.outer(*[np.arange(len(points))] * 2))[:, :, None]
    for _ in range(min(200, 2**25 // len(points) ** 2)):
        points = np.clip(points, low, high)
        gaps = points[:, None] - points
        depth = reach - np.abs(gaps)
        is_hit = (depth > 0).all(axis=2, keepdims=True) & (order != 0)
        if not is_hit.any():
            break
        push = (
            is_hit * np.sign(gaps + order * 1e-6) * np.minimum(depth + 0.5, depth[:, :, ::-1] + 0.5)
        )
        points = points + 0.3 * push.sum(axis=1)
    placed: Floats = np.clip(points, low, high).round(1)
    return placed
