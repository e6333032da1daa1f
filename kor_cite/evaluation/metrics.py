"""Precision, recall, F1 and reciprocal rank, paper by paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import stats

from citegraph.paper import Paper
from kor.arrays import Bools, Floats, Ints, ratio
from kor.languages.english import ENGLISH
from kor_cite.keywords import Gold

MRR_DEPTH = 10
_RESAMPLES = 2000
_WORD = re.compile(r"[^\W_]+")
_porter = lru_cache(maxsize=2**16)(ENGLISH.bare_stem)


def match_key(text: str) -> str:
    """The field's usual match, plain Porter stems: stricter than the one that methods rank by."""
    return " ".join(filter(None, map(_porter, _WORD.findall(text.lower()))))


class AnswerKey:
    """One paper's gold keyphrases under a protocol."""

    def __init__(self, paper: Paper, gold: Gold, candidates: set[str]) -> None:
        self._text = f" {match_key(paper.title)} | {match_key(paper.abstract)} "
        self._absent_only = gold == "absent"
        every = set(map(match_key, paper.keyphrases)) - {""}
        present = set(filter(self._occurs, every))
        self.keys = {"all": every, "present": present, "absent": every - present}.get(
            gold, set(filter(lambda key: key in candidates, every))
        )

    def hits(self, phrases: Sequence[str]) -> list[bool]:
        keys = dict.fromkeys(map(match_key, phrases))
        return [key in self.keys for key in keys if not (self._absent_only and self._occurs(key))]

    def _occurs(self, key: str) -> bool:
        return f" {key} " in self._text


@dataclass(frozen=True, eq=False)
class Tallies:
    """For each paper, at one cut of its list."""

    correct: Ints
    listed: Ints
    gold: Ints
    reciprocal_rank: Floats

    @classmethod
    def of(cls, hits: Sequence[list[bool]], gold: Ints, k: int | None) -> "Tallies":
        """At k, precision divides by k even for a shorter list. None takes each whole list."""
        depth = k or MRR_DEPTH
        return cls(
            np.array([sum(own[:k]) for own in hits]),
            np.array([k or len(own) for own in hits]),
            gold,
            np.array([1 / (own.index(True) + 1) if any(own[:depth]) else 0 for own in hits]),
        )

    @property
    def f1(self) -> Floats:
        """For each paper that has gold."""
        return ratio(2 * self.correct, self.listed + self.gold)[self.gold > 0]

    def among(self, papers: Bools) -> "Tallies":
        return Tallies(
            self.correct[papers],
            self.listed[papers],
            self.gold[papers],
            self.reciprocal_rank[papers],
        )

    def macro(self) -> dict[str, float]:
        scored = self.gold > 0
        return {
            "precision": float(ratio(self.correct, self.listed)[scored].mean()),
            "recall": float(ratio(self.correct, self.gold)[scored].mean()),
            "f1": float(self.f1.mean()),
            "mrr": float(self.reciprocal_rank[scored].mean()),
        }

    def micro(self) -> dict[str, float]:
        correct, listed, gold = (int(one.sum()) for one in (self.correct, self.listed, self.gold))
        return {
            "micro_precision": correct / max(listed, 1),
            "micro_recall": correct / gold,
            "micro_f1": 2 * correct / (listed + gold),
        }


def paired_test(differences: Floats, seed: int = 0) -> tuple[float, float, float]:
    """The 95% bootstrap interval of the mean difference, and the p-value of a paired t-test."""
    random = np.random.default_rng(seed)
    means = [random.choice(differences, len(differences)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    if np.ptp(differences) < 1e-12:  # no variance, so no t statistic
        return float(low), float(high), float(len(differences) < 2 or not differences.any())
    return float(low), float(high), float(stats.ttest_1samp(differences, 0).pvalue)
