"""Cluster a graph of phrases and lay it out.

Every array runs over the graph's nodes. `together` is nodes by nodes, and counts shared papers.
"""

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
_LINE_HEIGHT = 1.35
_CAPITAL_EXTRA = 0.3  # in letters
_MOST_NUDGES = 200
# Each round of nudging looks at every pair of nodes, so a large map gets fewer rounds.
_MOST_PAIRS_NUDGED = 2**25


def font_sizes(counts: Sequence[int]) -> Floats:
    """Return the size of each node's label, which grows with the root of its number of papers."""
    roots = np.sqrt(np.array(counts, dtype=np.float64))
    share = (roots - roots.min()) / max(np.ptp(roots), 3)
    sizes: Floats = (_LEAST_FONT + (_MOST_FONT - _LEAST_FONT) * share).round(1)
    return sizes


def label_boxes(labels: Sequence[str], counts: Sequence[int]) -> Floats:
    """Estimate the size of each label, as nodes by width and height."""
    lengths = [len(label) + _CAPITAL_EXTRA * sum(map(str.isupper, label)) + 1 for label in labels]
    boxes_in_ems = [(_LETTER_WIDTH * length, _LINE_HEIGHT) for length in lengths]
    return font_sizes(counts)[:, None] * boxes_in_ems


def association_strengths(together: Floats) -> Floats:
    """Return how many times oftener each two phrases share a paper than their links predict."""
    totals = together.sum(axis=1)
    strengths: Floats = together * totals.sum() / np.maximum(np.outer(totals, totals), 1)
    return strengths


def firm_strengths(together: Floats) -> Floats:
    """Return the association strengths, discounted where they rest on a paper or two."""
    firm: Floats = association_strengths(together) * together / (together + 2)
    return firm


def clusters(strengths: Floats, resolution: float, seed: int) -> Ints:
    """Return each node's cluster, from the best of a few runs of the Louvain algorithm.

    A tiny cluster joins the one that it is closest to.
    """
    graph = nx.from_numpy_array(strengths)
    partitions = (
        nx.community.louvain_communities(graph, resolution=resolution, seed=seed + attempt)
        for attempt in range(_ATTEMPTS)
    )
    best = max(
        partitions,
        key=lambda partition: nx.community.modularity(graph, partition, resolution=resolution),
    )
    cluster = np.zeros(len(strengths), dtype=np.intp)
    for number, nodes in enumerate(sorted(best, key=lambda nodes: (len(nodes), min(nodes)))):
        cluster[list(nodes)] = number
    least_size = max(3, len(cluster) / 40 / max(resolution, 1))
    for number in range(len(best)):
        is_member = cluster == number
        outward_strengths = np.where(is_member, 0, strengths[is_member].sum(axis=0))
        pull_by_cluster = np.bincount(cluster, outward_strengths)
        if is_member.sum() < least_size and pull_by_cluster.any():
            sizes = np.maximum(np.bincount(cluster), 1)
            cluster[is_member] = np.argmax(pull_by_cluster / sizes**0.5)
    return cluster


def positions(strengths: Floats, cluster: Ints, boxes: Floats) -> Floats:
    """Place the nodes on a sheet of `WIDTH` by `HEIGHT`, and return nodes by x and y.

    `boxes` are the labels' sizes on that sheet.
    """
    node_count = len(cluster)
    distances = _ideal_distances(strengths, cluster)
    point_of_node = nx.kamada_kawai_layout(
        nx.empty_graph(node_count),
        dist={node: dict(enumerate(row)) for node, row in enumerate(distances.tolist())},
        pos=dict(enumerate(_principal_axes(distances))),
    )
    points = np.array([point_of_node[node] for node in range(node_count)])
    points -= points.mean(axis=0)
    _, _, axes = np.linalg.svd(points, full_matrices=False)
    points = points @ axes.T  # the map's long side runs across the sheet
    points *= np.where(points[0] > 0, -1, 1)  # the first node lies towards the top left
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    shares_of_sheet = 0.08 + 0.84 * (points - low) / np.maximum(high - low, 1e-9)
    return _nudged_apart(np.array([WIDTH, HEIGHT]) * shares_of_sheet, boxes)


def _ideal_distances(strengths: Floats, cluster: Ints) -> Floats:
    """Return how far apart each two nodes should lie, by paths along the strongest links."""
    is_near = strengths >= np.sort(strengths, axis=1)[:, [-min(_NEAREST, len(cluster))]]
    is_linked = (is_near | is_near.T) & (strengths > 0)
    is_same_cluster = cluster[:, None] == cluster
    lengths = np.where(is_same_cluster, 1, _BETWEEN_CLUSTERS) / np.log(2 + strengths) ** 0.5
    path_lengths = shortest_path(sparse.csr_array(lengths * is_linked), directed=False)
    # Nodes that no path joins lie a little further apart than any others.
    distances: Floats = np.minimum(
        path_lengths, path_lengths[np.isfinite(path_lengths)].max() * 1.1
    )
    distances += np.where(is_same_cluster, 0, distances.mean() / 3)
    return distances


def _principal_axes(distances: Floats) -> Floats:
    """Return starting points by classical scaling, so that the layout needs no luck."""
    squares = distances**2
    squares = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-squares / 2)
    turns = np.arange(len(distances))
    nudge = 0.01 * np.stack([np.cos(turns), np.sin(turns)], axis=1)  # twins would stay together
    start: Floats = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + nudge
    return start


def _nudged_apart(points: Floats, boxes: Floats) -> Floats:
    """Move overlapping labels apart, by the least that parts them, and keep them on the sheet."""
    needed_gaps = (boxes[:, None] + boxes) / 2
    low = boxes / 2 + _MARGIN / 4
    high = np.array([WIDTH, HEIGHT]) - boxes / 2 - _MARGIN / 4
    nodes = np.arange(len(points))
    # It decides which way each of two labels goes when they lie on the same spot.
    order = np.sign(nodes[:, None] - nodes)[:, :, None]
    for _ in range(min(_MOST_NUDGES, _MOST_PAIRS_NUDGED // len(points) ** 2)):
        points = np.clip(points, low, high)
        gaps = points[:, None] - points
        overlap = needed_gaps - np.abs(gaps)
        is_overlapping = (overlap > 0).all(axis=2, keepdims=True) & (order != 0)
        if not is_overlapping.any():
            break
        direction = np.sign(gaps + order * 1e-6)
        distance = np.minimum(overlap + 0.5, overlap[:, :, ::-1] + 0.5)
        points = points + 0.3 * (is_overlapping * direction * distance).sum(axis=1)
    placed: Floats = np.clip(points, low, high).round(1)
    return placed
