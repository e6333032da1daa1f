"""The two forests over citation contexts: one corrects the network, one ranks absent phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ceke.boosted.absent.features import absent_features
from ceke.boosted.absent.proposals import propose
from ceke.boosted.absent.topics import Topics, paper_vectors
from ceke.boosted.features.text import Columns
from ceke.boosted.model import TextScores, read_text
from ceke.boosted.network.scorer import Scorer
from ceke.gold import gold_keys, labels
from ceke.lexicon.tallies import Lexicon
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from kor.analysis import analyse
from kor.arrays import Bools, Floats, probability
from kor.tagging.tagger import load_tagger
from kor.text.keys import mix
from training.corpora import EXTRA, WITH_CONTEXTS
from training.folds import FOLDS, Work

CONTEXT = Growth(trees=200, depth=5, leaves=16, rate=0.04, min_leaf_rows=100, feature_share=0.3)
ABSENT = Growth(trees=400, depth=5, leaves=16, rate=0.03, min_leaf_rows=100, feature_share=0.25)
# Only these have cited contexts, and a full text brings several times their proposals.
_EXTRA_WEIGHT = 2.0
_PAPERS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Scored:
    fold: int
    weight: float
    lexicon: Lexicon
    text: TextScores


class Rows(NamedTuple):
    columns: Columns
    labels: Bools
    log_odds: Floats
    weights: Floats

    @classmethod
    def of(cls, columns: Columns, labels: Bools, log_odds: Floats, weight: float = 1) -> "Rows":
        small = {name: column.astype(np.float32) for name, column in columns.items()}
        return cls(small, labels, log_odds, np.full(len(labels), weight))


def scored_unseen(work: Work, stand_in: Scorer) -> list[Scored]:
    """The papers that have contexts, scored by a network and a lexicon that never saw them."""
    scored = []
    for fold in range(FOLDS):
        examples, lexicon = work.load(f"papers-{fold}"), work.load(f"lexicon-{fold}")
        for corpus in WITH_CONTEXTS:
            papers = [one.paper for one in examples if one.corpus == corpus]
            weight = _EXTRA_WEIGHT if corpus in EXTRA else 1.0
            for at in range(0, len(papers), _PAPERS_AT_ONCE):
                analysis = analyse(papers[at : at + _PAPERS_AT_ONCE], load_tagger())
                scored.append(Scored(fold, weight, lexicon, read_text(analysis, stand_in, lexicon)))
    return scored


def context_rows(one: Scored) -> Rows:
    rows, columns = one.text.context_columns()
    is_gold = labels(one.text.inputs.phrases)[rows]
    return Rows.of(columns, is_gold, one.text.scores.log_odds[rows], one.weight)


def context_forest(scored: Sequence[Scored]) -> Forest:
    return grown(list(map(context_rows, scored)), CONTEXT)


def count_topics(work: Work) -> tuple[Topics, list[Topics]]:
    """Those of all papers, and those without each fold."""
    vectors, chosen, folds = [], [], list[int]()
    for fold in range(FOLDS):
        for examples in work.batches(fold):
            papers = [one.paper for one in examples]
            keys, paper = gold_keys(papers)
            chosen.append((keys, paper + len(folds)))
            vectors.append(paper_vectors(analyse(papers, load_tagger())))
            folds += [fold] * len(papers)
    keys, paper = map(np.concatenate, zip(*chosen, strict=True))
    table, own = np.concatenate(vectors), np.array(folds)[paper]
    without = [Topics.count(keys[own != fold], paper[own != fold], table) for fold in range(FOLDS)]
    return Topics.count(keys, paper, table), without


def absent_rows(one: Scored, topics: Topics) -> Rows:
    phrases = one.text.inputs.phrases
    proposals = propose(phrases.analysis, one.lexicon)
    is_gold = np.isin(mix(proposals.key, proposals.paper), mix(*gold_keys(phrases.analysis.papers)))
    chance = probability(one.text.scores.log_odds)
    columns = absent_features(proposals, phrases, chance, one.lexicon, topics)
    return Rows.of(columns, is_gold, np.zeros(len(is_gold)), one.weight)


def absent_forest(scored: Sequence[Scored], topics: Sequence[Topics]) -> Forest:
    return grown([absent_rows(one, topics[one.fold]) for one in scored], ABSENT)


def grown(parts: Sequence[Rows], growth: Growth) -> Forest:
    columns = {
        name: np.concatenate([one.columns[name] for one in parts]) for name in parts[0].columns
    }
    is_gold, log_odds, weights = (
        np.concatenate(own) for own in zip(*(one[1:] for one in parts), strict=True)
    )
    # With nothing to correct, it starts from the base rate: from even odds no split would pay.
    start = log_odds if log_odds.any() else None
    return grow(columns, is_gold, growth, log_odds=start, weights=weights)
