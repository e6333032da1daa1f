"""The boosted method adapted to a collection: one more forest, and a lexicon of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ceke.boosted.features.contexts import match_features
from ceke.boosted.features.rivals import rival_features
from ceke.boosted.features.text import NEVER, Columns, text_features
from ceke.boosted.model import METHOD, Boosted, TextScores, bundled_boosted
from ceke.boosted.network.word_classes import word_classes
from ceke.boosted.scoring import Scoring
from ceke.gold import fingerprints, labels
from ceke.lexicon.counting import Observations
from ceke.lexicon.keys import edge_keys
from ceke.lexicon.tallies import Lexicon
from ceke.model_file import SavedModel, nested, under
from ceke.ngrams import Ngrams
from ceke.supervised import require_features, require_matches, sample_analysis, saved_fingerprints
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from kor.analysis import Analysis, in_batches
from kor.arrays import Bools, Floats, Ints, Keys, group_max, group_min, group_sum, probability
from kor.candidates import Candidates
from kor.citation_contexts import find_in_contexts
from kor.ranker import Ranking, Setup
from kor.tagging.tagger import BUNDLED
from kor.text.words import Gap

_TALLIES = ("phrase", "keyword", "word", "first word", "last word")
_INNER_FOLDS = 5
_LIFT_OF_PUNCTUATION = -3  # below nearly every word's
_FROM_BUNDLED_LEXICON = (
    "contexts.distinct of best",
    "contexts.tfidf",
    "keyphraseness",
    "known words",
    "rarity",
)
_FROM_LEXICON = ("keyphraseness", "known words")


@dataclass(frozen=True, eq=False)
class Adapted:
    base: Boosted
    forest: Forest
    lexicon: Lexicon
    tagger: str
    own_papers: Keys

    @property
    def trained_on(self) -> Keys:
        return np.append(self.base.trained_on, self.own_papers)

    def rank(self, analysis: Analysis) -> Ranking:
        text, scoring = self.base.score(analysis)
        scoring.add(self.forest, self.columns(text, scoring))
        return self.base.ranking(scoring, word_classes(analysis))

    def columns(self, text: TextScores, scoring: Scoring) -> Columns:
        inputs = {
            name: one for name, one in text.inputs.columns.items() if name.startswith(_FROM_LEXICON)
        }
        general = inputs | text.facts | _general_features(text, scoring)
        return general | _collection_features(scoring.phrases, self.lexicon)

    def saved(self) -> SavedModel:
        arrays = nested("forest", self.forest.to_arrays()) | nested(
            "lexicon", self.lexicon.to_arrays()
        )
        arrays["trained_on"] = self.own_papers
        return SavedModel(METHOD, self.tagger, None, {}, arrays)


class _Examples(NamedTuple):
    """The candidates of a batch of papers, which are numbered as in the whole collection."""

    papers: Ints
    phrases: Candidates
    log_odds: Floats
    columns: Columns


class AdaptingTrainer:
    def __init__(self, base: Boosted, analysis: Analysis, tagger: str) -> None:
        self._base, self._tagger = base, tagger
        self._batches: list[_Examples] = []
        self._observations = Observations(self._scored(analysis), _TALLIES)
        self._labels = np.concatenate([labels(one.phrases) for one in self._batches])
        require_matches(self._labels, analysis)
        self._fingerprints = fingerprints(analysis.papers)

    def _scored(self, analysis: Analysis) -> Iterator[Ngrams]:
        """Keeps each batch's examples, and hands on its n-grams, which are too many to keep."""
        for papers in in_batches(np.arange(len(analysis.papers))):
            batch = analysis.subset([analysis.papers[at] for at in papers], papers)
            text, scoring = self._base.score(batch)
            general = without_bundled_lexicon(_general_features(text, scoring))
            columns = {name: column.astype(np.float32) for name, column in general.items()}
            self._batches.append(_Examples(papers, scoring.phrases, scoring.log_odds, columns))
            yield text.ngrams

    def fit(self, papers: Bools) -> Adapted:
        # A row's lexicon features must not count its own paper's keyphrases, nor a copy's.
        inner = self._fingerprints % _INNER_FOLDS
        lexicons = [
            self._observations.lexicon(papers & (inner != fold)) for fold in range(_INNER_FOLDS)
        ]
        parts = [
            one.columns | _out_of_fold(one.phrases, inner[one.papers], lexicons)
            for one in self._batches
        ]
        rows = np.concatenate([papers[one.papers][one.phrases.paper] for one in self._batches])
        forest = grow(
            {name: np.concatenate([part[name] for part in parts])[rows] for name in parts[0]},
            self._labels[rows],
            adaptation_growth(int(self._labels[rows].sum())),
            log_odds=np.concatenate([one.log_odds for one in self._batches])[rows],
        )
        lexicon = self._observations.lexicon(papers)
        return Adapted(self._base, forest, lexicon, self._tagger, self._fingerprints[papers])


class BoostedMethod:
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> AdaptingTrainer:
        return AdaptingTrainer(bundled_boosted(), analysis, setup.tagger.name)

    def load(self, saved: SavedModel, setup: Setup) -> Boosted | Adapted:
        base = replace(
            bundled_boosted(), vocabulary=setup.vocabulary if len(setup.vocabulary) else None
        )
        if not saved.arrays:
            return base
        forest = Forest.from_arrays(under("forest", saved.arrays))
        lexicon = Lexicon.from_arrays(under("lexicon", saved.arrays))
        model = Adapted(base, forest, lexicon, saved.tagger, saved_fingerprints(saved))
        require_features(forest.names, model.columns(*base.score(sample_analysis(setup))))
        return model

    def bundled(self) -> SavedModel:
        """An adaptation of nothing."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


BOOSTED = BoostedMethod()


def adaptation_growth(keyphrases: int) -> Growth:
    """The fewer the examples, the less the forest may change."""
    trees = int(np.clip(keyphrases // 25, 20, 200))
    leaves = 24 if keyphrases > 3000 else 8
    return Growth(trees, depth=6, leaves=leaves, rate=0.06, min_leaf_rows=60, feature_share=0.3)


def without_bundled_lexicon(columns: Columns) -> Columns:
    """Leave out what retraining the bundled model would change, so an adaptation outlives it."""
    return {
        name: column
        for name, column in columns.items()
        if not name.startswith(_FROM_BUNDLED_LEXICON)
    }


def _general_features(text: TextScores, scoring: Scoring) -> Columns:
    phrases = scoring.phrases
    return (
        text_features(phrases, text.ngrams)
        | rival_features(phrases, probability(scoring.log_odds))
        | match_features(find_in_contexts(phrases), phrases.paper, phrases.paper_count, text.idf)
    )


def _out_of_fold(phrases: Candidates, folds: Ints, lexicons: Sequence[Lexicon]) -> Columns:
    columns: Columns = {}
    for fold, lexicon in enumerate(lexicons):
        rows = (folds == fold)[phrases.paper]
        for name, column in _collection_features(phrases.subset(rows), lexicon).items():
            columns.setdefault(name, np.zeros(len(phrases), dtype=np.float32))[rows] = column
    return columns


def _collection_features(phrases: Candidates, lexicon: Lexicon) -> Columns:
    known, keyword = lexicon["phrase"](phrases.key), lexicon["keyword"](phrases.key)
    row, word = phrases.words
    words = lexicon["word"](phrases.analysis.key)
    lift, share = words.lift(), words.seen / max(lexicon.papers, 1)
    size, keys = len(phrases), edge_keys(phrases)

    def lift_beside(beside: Ints, gap: Ints) -> Floats:
        """Average the lift of the word next to each occurrence, where no punctuation parts them."""
        lifts = np.where(gap <= Gap.SPACE, np.append(lift, 0)[beside], _LIFT_OF_PUNCTUATION)
        return phrases.sum_over_occurrences(lifts) / phrases.counts

    gap = phrases.analysis.gap
    return {
        "collection.rate": known.rate(2),
        "collection.lift": known.lift(0.5),
        "collection.share": known.seen / max(lexicon.papers, 1),
        "collection.assigned": keyword.seen / (known.seen + 2),
        "collection.words": group_sum(row, lift[word], size) / (phrases.end - phrases.start),
        "collection.least word": group_min(row, lift[word], size, NEVER),
        "collection.first word": lexicon["first word"](keys["first word"]).lift(),
        "collection.last word": lexicon["last word"](keys["last word"]).lift(),
        "collection.rarest word": group_min(row, share[word], size, NEVER),
        "collection.commonest word": group_max(row, share[word], size),
        "collection.first word share": share[phrases.start],
        "collection.last word share": share[phrases.end - 1],
        "collection.first word lift": lift[phrases.start],
        "collection.last word lift": lift[phrases.end - 1],
        "collection.word before": lift_beside(phrases.starts - 1, gap[phrases.starts]),
        "collection.word after": lift_beside(phrases.ends, gap[phrases.ends]),
    }
