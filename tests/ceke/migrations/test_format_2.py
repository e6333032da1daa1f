import numpy as np
import pytest

from ceke.migrations.format_2 import upgrade
from ceke.model_file import under
from ceke.trees.forest import Forest


def one_tree(root, left, right):
    """Return a forest of one tree. Each argument is a node's feature and threshold."""
    names, thresholds = zip(root, left, right, strict=True)
    return {
        "forest/names": np.array(names),
        "forest/feature": np.array([[0, 1, 2]], dtype=np.int16),
        "forest/threshold": np.array([thresholds], dtype=np.float32),
        # Three examples in four went left at the root.
        "forest/value": np.array([[0, -1, 3, -2, 0.5, 2, 5]], dtype=np.float32),
    }


def predictions(arrays, columns):
    _, upgraded = upgrade("boosted", {}, arrays)
    return Forest.from_arrays(under("forest", upgraded)).predict(columns).tolist()


def test_a_question_about_the_text_is_kept():
    arrays = one_tree(("count", 1.5), ("title", 0.5), ("length", 2.5))
    columns = {"count": [1, 1, 2, 2], "title": [0, 1, 0, 0], "length": [1, 1, 2, 3]}
    assert predictions(arrays, columns) == [-2, 0.5, 2, 5]


def test_a_threshold_on_a_count_grows_with_the_lexicon():
    # The second lexicon has 3.04 times the papers, and its hits are given as log(1 + hits) / 2.
    arrays = one_tree(("rarity", 100), ("keyphraseness.hits", 10), ("known words.last word", 0))
    columns = {
        "rarity": [300, 300, 310, 310],
        "keyphraseness.hits": np.log1p([30, 31, 0, 0]) / 2,
        "known words.last": [0, 0, -1, 1],
    }
    assert predictions(arrays, columns) == [-2, 0.5, 2, 5]


def test_a_question_with_no_matching_column_gives_way_to_its_fuller_branch():
    arrays = one_tree(("pattern.tags", 0), ("title", 0.5), ("length", 2.5))
    # The left branch has a mean of -1, and is raised to the root's 0.
    assert predictions(arrays, {"title": [0, 1], "length": [9, 9]}) == [-1, 1.5]


def test_a_last_question_with_no_matching_column_leaves_its_mean():
    arrays = one_tree(("count", 1.5), ("cohesion", 0.5), ("tfidf.rank", 2.5))
    assert predictions(arrays, {"count": [1, 2]}) == [-1, 3]


@pytest.mark.parametrize("method", ["boosted", "network"])
def test_a_forest_of_the_second_release_is_left_as_it_is(method):
    arrays = one_tree(("rarity", 100), ("keyphraseness.hits", 1), ("length", 2.5))
    details, upgraded = upgrade(method, {"base": "dcf08555a863bdfe"}, arrays)
    assert details == {}
    assert upgraded is arrays
