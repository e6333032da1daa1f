"""Biased PageRank (the thesis's equation 1.6) for the graphs of many papers at once."""

import numpy as np
from scipy import sparse

from kor.arrays import Floats, Ints, group_sum, ranges, ratio

DAMPING = 0.85
# Each Chebyshev step divides the error by 1.8. The count is fixed, not tested for, so that a
# paper's scores do not depend on the rest of its batch.
_STEPS = 26


def pagerank(weights: sparse.csr_array, bias: Floats, paper: Ints) -> Floats:
    """Return, by node, scores that sum to 1 in each paper.

    `weights` is an undirected graph, nodes by nodes, with no edge between papers. `bias` and
    `paper` run over nodes.

    A node without edges hands its mass to the bias vector. That only rescales the solution, so the
    last line accounts for it.
    """
    papers = int(paper.max(initial=-1)) + 1
    bias = normalised(bias, paper, papers)
    spread = ratio(np.full(len(bias), DAMPING), weights @ np.ones(len(bias)))
    previous, scores = bias, weights @ (spread * bias) + bias
    relaxation = 2.0
    for _ in range(_STEPS):
        relaxation = 1 / (1 - DAMPING**2 * relaxation / 4)
        step = weights @ (spread * scores) + bias
        previous, scores = scores, previous + relaxation * (step - previous)
    return normalised(np.maximum(scores, 0), paper, papers)


def normalised(values: Floats, paper: Ints, papers: int) -> Floats:
    """Scale the values to sum to 1 in each paper. Where they are all 0, make them equal."""
    values = np.where(group_sum(paper, values, papers)[paper] > 0, values, 1.0)
    return values / group_sum(paper, values, papers)[paper]


def window_pairs(text: Ints, position: Ints, window: int) -> tuple[Ints, Ints]:
    """Return the earlier and the later item of each pair within a window of that many tokens.

    `text` and `position` run over items, in reading order.
    """
    place = text * (int(position.max(initial=0)) + window) + position
    return ranges(np.arange(1, len(place) + 1), np.searchsorted(place, place + window))


def undirected(left: Ints, right: Ints, weights: Floats, size: int) -> sparse.csr_array:
    """Build a graph of `size` nodes, adding up repeated edges and leaving out loops.

    The three arrays run over edges.
    """
    kept = left != right
    edges = sparse.csr_array((weights[kept], (left[kept], right[kept])), shape=(size, size))
    return edges + edges.T
