"""Choose the terms that find the most papers like the seeds, and the least of everything else."""

from collections.abc import Sequence

import numpy as np

from kor.arrays import Bools, Floats
from kor_cite.overview.search_string.terms import Term, finds

MOST_TERMS = 40
# A term may bring in a hundredth of all literature if it finds this many hundredths of the field.
_PRICE = 3.5
_LEAST_GAIN = 0.011
# A term is chosen because the seeds have it, so about this many of them are its luck.
_LUCK = 1.2
_LEAST_KEYNESS = 0.3
_NARROW_ENOUGH = 0.005
_SECOND_KEEPS, _SECOND_ADMITS = 0.94, 0.15


def groups(terms: Sequence[Term], hits: Bools) -> list[list[int]]:
    """The terms of each group, which OR joins. `hits` is terms by seeds.

    A second group, joined by AND, is added only where the first is broad and hardly a seed is lost.
    """
    first = alternatives(terms, hits, np.ones(len(terms), dtype=bool))
    if not first:  # the seeds have nothing telling in common
        return [_one_each(terms, hits)]
    found = hits[first].any(axis=0)
    if _rate(terms, first) < _NARROW_ENOUGH:
        return [first]
    used = {word[:5] for at in first for word in terms[at].phrase.split()}
    free = [used.isdisjoint(word[:5] for word in one.phrase.split()) for one in terms]
    second = alternatives(terms, hits[:, found], np.array(free), price=_PRICE / 4)
    is_firm = second and _reach(hits[second][:, found]) >= _SECOND_KEEPS
    return [first, second] if is_firm and _rate(terms, second) < _SECOND_ADMITS else [first]


def alternatives(
    terms: Sequence[Term], hits: Bools, allowed: Bools, price: float = _PRICE
) -> list[int]:
    rates, keyness = (np.array([one[at] for one in terms]) for at in (1, 2))
    trust = _trust(hits) * np.minimum(keyness / _LEAST_KEYNESS, 1)
    left, allowed = np.ones(hits.shape[1]), allowed.copy()
    chosen: list[int] = []
    while len(chosen) < MOST_TERMS and allowed.any():
        gains = np.where(allowed, trust * (hits @ left) / len(left) - price * rates, -np.inf)
        if gains[best := int(np.argmax(gains))] < _LEAST_GAIN:
            break
        chosen = [*(at for at in chosen if not holds(terms[at], terms[best])), best]
        left *= 1 - trust[best] * hits[best]
        allowed &= [not holds(one, terms[best]) for one in terms]
    return chosen


def _trust(hits: Bools) -> Floats:
    """By term: the part of its share of the seeds that other papers will bear out."""
    counts = hits.sum(axis=1)
    trust: Floats = (counts / (counts + _LUCK)) ** 2
    return trust


def _reach(hits: Bools) -> float:
    """The share of other papers that these terms can be expected to find."""
    return 1 - float((1 - _trust(hits)[:, None] * hits).prod(axis=0).mean())


def _one_each(terms: Sequence[Term], hits: Bools) -> list[int]:
    merits = np.array([one.keyness / one.rate**0.3 for one in terms])
    best = (int(np.argmax(merits * own)) for own in hits.T if own.any())
    return list(dict.fromkeys(best))[:MOST_TERMS]


def _rate(terms: Sequence[Term], chosen: Sequence[int]) -> float:
    return sum(terms[at].rate for at in chosen)


def holds(longer: Term, shorter: Term) -> bool:
    """Whether the shorter finds all that the longer does."""
    return bool(finds(shorter.wordings, [f" {longer.phrase} "])[0])
