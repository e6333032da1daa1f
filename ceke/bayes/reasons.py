"""Naive Bayes's features in words. A reason states a fact that points the way its effect does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ceke.reasons import strongest
from kor.arrays import Floats, Ints
from kor.keyphrase import Reason


class _Facts(NamedTuple):
    """What to say of a value on the good side of its paper's median, and on the other."""

    good: str
    bad: str
    is_high_good: bool = True


_EARLY = _Facts("it comes early in the text", "it first comes late in the text", is_high_good=False)
_TYPICAL = _Facts(
    "it is frequent here, for how rare it is elsewhere",
    "it is infrequent here, for how common it is elsewhere",
)
FACTS: dict[str, _Facts | None] = {
    "tfidf": _TYPICAL,
    "relative_pos": _EARLY,
    "pos": None,  # a sequence of tags is neither high nor low
    "in_cited": _Facts("papers that cite this one use it", "no paper that cites this one uses it"),
    "in_citing": _Facts(
        "the paper uses it where it cites others", "the paper never uses it where it cites others"
    ),
    "citation_tfidf": _Facts(
        "the citation contexts use it often, for how rare it is",
        "the citation contexts seldom or never use it",
    ),
    "first_position": _EARLY,
    "tfidf_over": _TYPICAL,
    "first_pos_under": _EARLY._replace(is_high_good=True),
    "kor_position": _Facts("its words come early and often", "its words come late or seldom"),
    "kor_theme": _Facts("it is close to the title's theme", "it is far from the title's theme"),
    "keyphraseness": _Facts(
        "other papers' authors choose it, or its words", "other papers' authors seldom choose it"
    ),
    "citation_echo": _Facts(
        "the citation contexts use it as a whole phrase",
        "the citation contexts seldom use it as a whole phrase",
    ),
    "citation_nesting": _Facts(
        "the citation contexts use it outside longer phrases",
        "the citation contexts mostly use it inside a longer phrase",
        is_high_good=False,
    ),
    "kor_citation": _Facts(
        "the citation contexts stress its words", "the citation contexts do not stress its words"
    ),
    "tf": _Facts("it is repeated", "it occurs less often than the leading phrases"),
    "cf": _Facts("few other papers use it", "many other papers use it", is_high_good=False),
}
"""Every feature is named here."""
_YES_OR_NO = {"in_cited", "in_citing", "tfidf_over", "first_pos_under"}


def reasons_of(
    names: Sequence[str], table: Floats, paper: Ints, rows: Ints, effects: Floats
) -> list[tuple[Reason, ...]]:
    """Return the reasons of the candidates in `rows`.

    `table` is all candidates by features, with their papers in `paper`. `effects` is `rows` by
    features.
    """
    told = []
    for row, its_effects in zip(rows.tolist(), effects.tolist(), strict=True):
        first, end = np.searchsorted(paper, [paper[row], paper[row] + 1])
        medians, totals = np.median(table[first:end], axis=0), dict[str, float]()
        for name, value, median, effect in zip(
            names, table[row], medians, its_effects, strict=True
        ):
            facts = FACTS[name]
            if facts is None or np.isnan(value):
                continue
            is_high = value > (0 if name in _YES_OR_NO else median)
            if (is_high == facts.is_high_good) == (effect > 0):
                text = facts.good if effect > 0 else facts.bad
                totals[text] = totals.get(text, 0) + effect
        told.append(strongest(map(Reason, totals, totals.values())))
    return told
