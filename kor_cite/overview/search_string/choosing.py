"""Choose the terms that find the most papers like the seeds, and the least of everything else.

`hits` is terms by seeds, and says which term finds which seed. Terms are named by their places.
"""

from collections.abc import Sequence

import numpy as np

from kor.arrays import Bools, Floats
from kor_cite.overview.search_string.terms import Term, finds_phrase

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
    """Return the query's groups. OR joins the terms of each.

    A second group, joined by AND, is added only where the first is broad and hardly a seed is lost.
    """
    first = _alternatives(terms, hits, np.ones(len(terms), dtype=bool))
    if not first:  # the seeds have nothing telling in common
        return [_best_for_each_seed(terms, hits)]
    if _total_rate(terms, first) < _NARROW_ENOUGH:
        return [first]
    used_openings = {word[:5] for place in first for word in terms[place].phrase.split()}
    is_unused = [
        used_openings.isdisjoint(word[:5] for word in term.phrase.split()) for term in terms
    ]
    is_found = hits[first].any(axis=0)
    second = _alternatives(terms, hits[:, is_found], np.array(is_unused), price=_PRICE / 4)
    keeps_seeds = second and _expected_recall(hits[second][:, is_found]) >= _SECOND_KEEPS
    if keeps_seeds and _total_rate(terms, second) < _SECOND_ADMITS:
        return [first, second]
    return [first]


def _alternatives(
    terms: Sequence[Term], hits: Bools, is_allowed: Bools, price: float = _PRICE
) -> list[int]:
    """Choose terms greedily, for as long as the seeds that one adds outweigh its breadth."""
    rates = np.array([term.rate for term in terms])
    keyness = np.array([term.keyness for term in terms])
    trust = _trust(hits) * np.minimum(keyness / _LEAST_KEYNESS, 1)
    # For each seed, this is the chance that a paper like it is still missed.
    missed = np.ones(hits.shape[1])
    is_allowed = is_allowed.copy()
    chosen: list[int] = []
    while len(chosen) < MOST_TERMS and is_allowed.any():
        gains = np.where(is_allowed, trust * (hits @ missed) / len(missed) - price * rates, -np.inf)
        best = int(np.argmax(gains))
        if gains[best] < _LEAST_GAIN:
            break
        chosen = [place for place in chosen if not _covers(terms[best], terms[place])]
        chosen.append(best)
        missed *= 1 - trust[best] * hits[best]
        is_allowed &= [not _covers(terms[best], term) for term in terms]
    return chosen


def _trust(hits: Bools) -> Floats:
    """Return how much of each term's share of the seeds other papers will bear out."""
    counts = hits.sum(axis=1)
    trust: Floats = (counts / (counts + _LUCK)) ** 2
    return trust


def _expected_recall(hits: Bools) -> float:
    """Return the share of other papers that these terms can be expected to find."""
    return 1 - float((1 - _trust(hits)[:, None] * hits).prod(axis=0).mean())


def _best_for_each_seed(terms: Sequence[Term], hits: Bools) -> list[int]:
    merits = np.array([term.keyness / term.rate**0.3 for term in terms])
    best = (int(np.argmax(merits * finds_seed)) for finds_seed in hits.T if finds_seed.any())
    return list(dict.fromkeys(best))[:MOST_TERMS]


def _total_rate(terms: Sequence[Term], chosen: Sequence[int]) -> float:
    return sum(terms[place].rate for place in chosen)


def _covers(shorter: Term, longer: Term) -> bool:
    """Tell whether the shorter term finds all that the longer does."""
    return finds_phrase(shorter.wordings, longer.phrase)
