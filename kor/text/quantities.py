"""Find numbers, dates and measures by rule, for a tagger that does not mark them."""

from collections.abc import Sequence

import numpy as np

from kor.arrays import Bools, Ints
from kor.tagging.tagger import TAGS
from kor.text.tables import Quantities, WordSet


def numeric_by_rule(
    spellings: Sequence[str], token: Ints, text: Ints, tags: Ints, quantities: Quantities
) -> Bools:
    """Tell, by token, whether it is part of a number, a date or a measure.

    The arrays run over tokens: each one's index in `spellings`, its text's number, and its tag.
    """
    lower = list(map(str.lower, spellings))

    def among(words: WordSet) -> Bools:
        return np.fromiter(map(words.__contains__, lower), dtype=bool, count=len(lower))[token]

    is_numeric: Bools = (tags == TAGS.index("CD")) | among(quantities.numbers)
    is_count = is_numeric | among(quantities.counting_words)
    opens_measure = is_count[:-1] & among(quantities.units)[1:] & (text[:-1] == text[1:])
    is_numeric[:-1] |= opens_measure
    is_numeric[1:] |= opens_measure
    return is_numeric
