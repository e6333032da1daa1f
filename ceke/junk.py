"""Candidates that should not fill the end of a list, however few better ones a paper has."""

import numpy as np

from ceke.text_features import Columns
from kor.arrays import Bools, Floats
from kor.candidates import Candidates
from kor.pieces import Shape
from kor.stems import word_key

# Above these probabilities the model's own judgement stands.
_DOUBTFUL_STOCK, _DOUBTFUL_FRAGMENT = 0.12, 0.05
# Words such as "paper" and "results": in many abstracts, and almost never a keyphrase.
_STOCK_PAPERS, _STOCK_RATE = 1000, 0.004
_ET = word_key("et")


def is_junk(phrases: Candidates, columns: Columns, chance: Floats) -> Bools:
    analysis, ends = phrases.analysis, phrases.ends
    is_stock = (columns["rarity"] >= _STOCK_PAPERS) & (columns["keyphraseness"] < _STOCK_RATE)
    is_fragment = ~columns["grammar.noun phrase"] | (
        (columns["length"] == 1) & (columns["whole.right"] == 0)
    )
    before_et_al = np.append(analysis.key, np.uint64(0))[ends] == _ET
    is_author = (
        phrases.sum_over_occurrences(before_et_al & (analysis.shape[ends - 1] != Shape.LOWER)) > 0
    )
    junk: Bools = (
        is_author
        | (is_stock & (chance < _DOUBTFUL_STOCK))
        | (is_fragment & (chance < _DOUBTFUL_FRAGMENT))
    )
    return junk
