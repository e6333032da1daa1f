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
# Contexts are not tagged, so only the lexicon tells a lone keyword from a verb or a surname.
_LONE_WORD_USES, _LONE_WORD_RATE = 3, 0.03
_HOPELESS = 0.005


def is_junk(phrases: Candidates, columns: Columns, chance: Floats) -> Bools:
    analysis, ends = phrases.analysis, phrases.ends
    is_fragment = ~columns["grammar.noun phrase"] | (
        (columns["length"] == 1) & (columns["whole.right"] == 0)
    )
    before_et_al = np.append(analysis.key, np.uint64(0))[ends] == _ET
    is_author = (
        phrases.sum_over_occurrences(before_et_al & (analysis.shape[ends - 1] != Shape.LOWER)) > 0
    )
    junk: Bools = (
        is_author
        | (_is_stock(columns) & (chance < _DOUBTFUL_STOCK))
        | (is_fragment & (chance < _DOUBTFUL_FRAGMENT))
    )
    return junk


def is_absent_junk(columns: Columns, chance: Floats) -> Bools:
    is_doubtful_word = (columns["length"] == 1) & (
        (columns["keyphraseness.assigned"] < _LONE_WORD_USES)
        | (columns["keyphraseness.assigned rate"] < _LONE_WORD_RATE)
    )
    junk: Bools = (chance < _HOPELESS) | (
        (is_doubtful_word | _is_stock(columns)) & (chance < _DOUBTFUL_FRAGMENT)
    )
    return junk


def _is_stock(columns: Columns) -> Bools:
    return (columns["rarity"] >= _STOCK_PAPERS) & (columns["keyphraseness"] < _STOCK_RATE)
