"""The two forests over citation contexts: one corrects the scorer, one ranks absent phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceke.evidence.contexts.absent import AbsentFromContexts
from ceke.evidence.contexts.present import PresentFromContexts
from ceke.evidence.contexts.topics import Topics, paper_vectors
from ceke.evidence.interface import Evidence, Scoring
from ceke.evidence.training import Examples, train_forest
from ceke.gold import gold_keys
from ceke.scorer.span_scorer import Scorer
from ceke.scorer.text_scores import read_text
from ceke.trees.fitting import Growth
from ceke.trees.forest import Forest
from kor.analysis import analyse
from kor.tagging.tagger import load_tagger
from training.corpora import EXTRA, WITH_CONTEXTS
from training.folds import FOLDS, Work

CONTEXT = Growth(trees=200, depth=5, leaves=16, rate=0.04, min_leaf_rows=100, feature_share=0.3)
ABSENT = Growth(trees=400, depth=5, leaves=16, rate=0.03, min_leaf_rows=100, feature_share=0.25)
# Only these have cited contexts, and a full text brings several times their proposals.
_EXTRA_WEIGHT = 2.0
_PAPERS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Scored:
    """A batch of papers from one fold and one corpus, as the base scorer left it."""

    fold: int
    weight: float
    scoring: Scoring


def scored_unseen(work: Work, stand_in: Scorer) -> list[Scored]:
    """Score the papers that have contexts, with a scorer and a lexicon that never saw them."""
    scored = []
    for fold in range(FOLDS):
        examples, lexicon = work.load(f"papers-{fold}"), work.load(f"lexicon-{fold}")
        for corpus in WITH_CONTEXTS:
            papers = [example.paper for example in examples if example.corpus == corpus]
            weight = _EXTRA_WEIGHT if corpus in EXTRA else 1.0
            for at in range(0, len(papers), _PAPERS_AT_ONCE):
                analysis = analyse(papers[at : at + _PAPERS_AT_ONCE], load_tagger())
                scoring = Scoring(read_text(analysis, stand_in, lexicon))
                scored.append(Scored(fold, weight, scoring))
    return scored


def context_forest(batches: Sequence[Scored]) -> Forest:
    evidence = Evidence(PresentFromContexts())
    examples = [Examples.of(evidence, batch.scoring, batch.weight) for batch in batches]
    return train_forest(examples, CONTEXT)


def count_topics(work: Work) -> tuple[Topics, list[Topics]]:
    """Return the topics of all papers, and the topics without each fold."""
    vectors, chosen, folds = [], [], list[int]()
    for fold in range(FOLDS):
        for examples in work.batches(fold):
            papers = [example.paper for example in examples]
            keys, paper = gold_keys(papers)
            chosen.append((keys, paper + len(folds)))
            vectors.append(paper_vectors(analyse(papers, load_tagger())))
            folds += [fold] * len(papers)
    keys, paper = map(np.concatenate, zip(*chosen, strict=True))
    table, fold_of_choice = np.concatenate(vectors), np.array(folds)[paper]
    without = []
    for fold in range(FOLDS):
        kept = fold_of_choice != fold
        without.append(Topics.count(keys[kept], paper[kept], table))
    return Topics.count(keys, paper, table), without


def absent_forest(batches: Sequence[Scored], topics_without: Sequence[Topics]) -> Forest:
    """Train the forest for absent phrases. `topics_without` leave out each fold in turn."""
    examples = []
    for batch in batches:
        evidence = Evidence(AbsentFromContexts(topics_without[batch.fold]))
        examples.append(Examples.of(evidence, batch.scoring, batch.weight))
    return train_forest(examples, ABSENT)
