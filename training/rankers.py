"""Build the lexicon and the bundled boosted and hybrid models."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ceke.bayes.methods import HYBRID, HYBRID_PATH, FeatureTrainer
from ceke.boosted.absent.features import absent_features
from ceke.boosted.absent.proposals import propose
from ceke.boosted.absent.topics import Topics, paper_vectors
from ceke.boosted.model import BOOSTED_PATH, NAME, Boosted, context_stage_features, has_contexts
from ceke.boosted.shortlist import take
from ceke.gold import fingerprints, gold_keys
from ceke.lexicon.tallies import LEXICON_PATH
from ceke.model_file import SavedModel, write_models
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from kor.analysis import analyse
from kor.arrays import probability
from kor.tagging.tagger import load_tagger
from kor.text.keys import mix
from kor_cite.extraction.extractor import make_setup
from kor_cite.options import Options
from training.corpora import parser
from training.examples import FOLDS, Batch, Rows, Shortlisted, log, prepare, shortlist

TEXT = Growth(
    trees=1000, depth=8, leaves=127, rate=0.05, min_leaf_rows=300, feature_share=0.25, penalty=50
)
STAND_IN = Growth(trees=300, depth=7, leaves=63, rate=0.07, min_leaf_rows=200, feature_share=0.3)
CONTEXT = Growth(trees=250, depth=5, leaves=16, rate=0.03, min_leaf_rows=100, feature_share=0.3)
ABSENT = Growth(trees=400, depth=4, leaves=12, rate=0.025, min_leaf_rows=100, feature_share=0.25)
# A plant paper brings several times the proposals of another.
ABSENT_WEIGHTS = {"extra": 1.0, "plants": 0.5}
WITH_CONTEXTS = ("plants", "extra")


def main() -> None:
    batches, lexicon = prepare(parser(__doc__).parse_args().corpora)
    batches = [batch for batch in batches if batch.corpus != "dev"]
    sieve, shortlisted = shortlist(batches)
    text = Rows.join([one.rows for one in shortlisted]).grow(TEXT)
    log("text forest")
    scored = scored_unseen(shortlisted)
    context = context_rows(scored).grow(CONTEXT)
    topics, topics_without = count_topics(batches)
    absent = absent_forest(scored, topics_without)
    log("context and absent forests")
    papers = [paper for batch in batches for paper in batch.analysis.papers]
    model = Boosted(sieve, text, context, absent, lexicon, topics, np.unique(fingerprints(papers)))
    np.savez_compressed(LEXICON_PATH, allow_pickle=False, **lexicon.to_arrays())
    BOOSTED_PATH.write_bytes(write_models([model.saved()], NAME))
    HYBRID_PATH.write_bytes(write_models([hybrid(batches)], HYBRID.name))
    log("written")


def scored_unseen(shortlisted: Sequence[Shortlisted]) -> list[Shortlisted]:
    """The papers that have contexts, each scored by a stand-in text forest that never saw it.

    The real one knows their answers too well, and would leave the contexts nothing to correct.
    """
    acm = [one.rows for one in shortlisted if one.batch.corpus == "acm"][::3]
    scored = []
    for half in (0, 1):
        others = [
            one.rows
            for one in shortlisted
            if one.batch.corpus != "acm" and one.batch.fold % 2 != half
        ]
        forest = Rows.join(acm + others).grow(STAND_IN)
        for one in shortlisted:
            if one.batch.corpus in WITH_CONTEXTS and one.batch.fold % 2 == half:
                log_odds = one.rows.log_odds + forest.predict(one.rows.columns)
                scored.append(replace(one, rows=replace(one.rows, log_odds=log_odds)))
    return scored


def context_rows(scored: Sequence[Shortlisted]) -> Rows:
    parts = []
    for one in scored:
        rows, kept = one.rows, has_contexts(one.phrases)
        columns = take(context_stage_features(one.phrases, rows.columns, rows.log_odds), kept)
        parts.append(
            Rows(
                columns,
                rows.labels[kept],
                rows.log_odds[kept],
                np.ones(kept.sum()),
                rows.paper[kept],
                rows.gold,
            )
        )
    return Rows.join(parts)


def count_topics(batches: Sequence[Batch]) -> tuple[Topics, list[Topics]]:
    """Those of all papers, and those without each fold."""
    batches = [batch for batch in batches if batch.corpus != "unfamiliar"]
    vectors = np.concatenate([paper_vectors(batch.analysis) for batch in batches])
    keys, paper = gold_keys([paper for batch in batches for paper in batch.analysis.papers])
    sizes = [len(batch.analysis.papers) for batch in batches]
    fold = np.repeat([batch.fold for batch in batches], sizes)[paper]
    without = [Topics.count(keys[fold != one], paper[fold != one], vectors) for one in range(FOLDS)]
    return Topics.count(keys, paper, vectors), without


def absent_rows(scored: Shortlisted, topics: Topics) -> Rows:
    batch = scored.batch
    proposals = propose(batch.analysis, batch.lexicon)
    keys, paper = gold_keys(batch.analysis.papers)
    is_gold = np.isin(mix(proposals.key, proposals.paper), mix(keys, paper))
    chance = probability(scored.rows.log_odds)
    columns = absent_features(proposals, scored.phrases, chance, batch.lexicon, topics)
    weights = np.full(len(is_gold), ABSENT_WEIGHTS[batch.corpus])
    absent_gold = np.bincount(paper) - scored.rows.gold
    return Rows(columns, is_gold, np.zeros(len(is_gold)), weights, proposals.paper, absent_gold)


def absent_forest(scored: Sequence[Shortlisted], topics: Sequence[Topics]) -> Forest:
    rows = Rows.join([absent_rows(one, topics[one.batch.fold]) for one in scored])
    return grow(rows.columns, rows.labels, ABSENT, weights=rows.weights)


def hybrid(batches: Sequence[Batch]) -> SavedModel:
    """Naive Bayes needs few papers, so it takes one fold's, with the lexicon of the other nine."""
    own = [batch for batch in batches if batch.fold == 0 and batch.corpus != "unfamiliar"]
    papers = [paper for batch in own for paper in batch.analysis.papers]
    analysis, setup = analyse(papers, load_tagger()), make_setup(Options())
    trainer = FeatureTrainer(HYBRID.name, HYBRID.features, analysis, setup, lexicon=own[0].lexicon)
    return trainer.fit(np.ones(len(papers), dtype=bool)).saved()


if __name__ == "__main__":
    main()
