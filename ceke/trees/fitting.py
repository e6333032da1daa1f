"""Grow a `Forest` with LightGBM, which only training imports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ceke.trees.forest import Forest
from citegraph.errors import TrainingError
from kor.arrays import Bools, Floats


@dataclass(frozen=True)
class Growth:
    """How large a forest may grow, and how fast it learns."""

    trees: int
    depth: int
    """At most `MAX_DEPTH` of `ceke.trees.forest`."""
    leaves: int
    rate: float
    min_leaf_rows: int
    feature_share: float = 0.4
    penalty: float = 20


def grow(
    columns: Mapping[str, NDArray[Any]],
    labels: Bools,
    growth: Growth,
    *,
    log_odds: Floats | None = None,
    weights: Floats | None = None,
) -> Forest:
    """Grow trees that correct the given log odds, or else start from the labels' base rate."""
    try:
        import lightgbm
    except OSError as error:
        raise TrainingError("LightGBM needs OpenMP; on macOS, run `brew install libomp`") from error

    parameters = {
        "objective": "binary",
        "max_depth": growth.depth,
        "num_leaves": growth.leaves,
        "learning_rate": growth.rate,
        "min_data_in_leaf": growth.min_leaf_rows,
        "feature_fraction": growth.feature_share,
        "lambda_l2": growth.penalty,
        "max_bin": 63,
        "use_missing": False,
        "feature_pre_filter": False,
        "deterministic": True,
        "force_col_wise": True,
        "seed": 0,
        "verbose": -1,
    }
    table = np.array(list(columns.values()), dtype=np.float32).T
    data = lightgbm.Dataset(table, labels, init_score=log_odds, weight=weights)
    trees = lightgbm.train(parameters, data, growth.trees).dump_model()["tree_info"]
    inner = 2**growth.depth - 1
    forest = Forest(
        tuple(columns),
        np.zeros((len(trees), inner), dtype=np.int16),
        np.full((len(trees), inner), np.inf, dtype=np.float32),
        np.zeros((len(trees), 2 * inner + 1), dtype=np.float32),
    )
    for number, tree in enumerate(trees):
        _copy(tree["tree_structure"], forest, number, 0)
    return forest


def _copy(node: Mapping[str, Any], forest: Forest, tree: int, at: int) -> None:
    """Copy a branch of LightGBM's into node `at` of a tree.

    An early leaf keeps its infinite threshold, and is repeated down the left side.
    """
    is_leaf = "leaf_value" in node
    forest.value[tree, at] = node["leaf_value" if is_leaf else "internal_value"]
    if at >= forest.feature.shape[1]:
        return
    if is_leaf:
        _copy(node, forest, tree, 2 * at + 1)
        return
    # Rounded down, so that a single-precision value goes the way that it did in LightGBM.
    threshold = np.float32(node["threshold"])
    if float(threshold) > node["threshold"]:
        threshold = np.nextafter(threshold, np.float32(-np.inf))
    forest.feature[tree, at], forest.threshold[tree, at] = node["split_feature"], threshold
    _copy(node["left_child"], forest, tree, 2 * at + 1)
    _copy(node["right_child"], forest, tree, 2 * at + 2)
