"""Load the default method, and adapt it to a collection with a forest and a lexicon of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ceke.boosted.model import METHOD, Boosted, bundled_boosted
from ceke.boosted.ranking import ranking_of
from ceke.columns import Columns
from ceke.evidence.adaptation.body_source import BodyAdaptation, keyword_features
from ceke.evidence.adaptation.collection_features import TALLIES, collection_features
from ceke.evidence.adaptation.fitting import INNER_FOLDS, adaptation_forest, without_bundled_lexicon
from ceke.evidence.adaptation.source import Adaptation
from ceke.evidence.interface import Evidence
from ceke.evidence.training import Examples
from ceke.gold import fingerprints
from ceke.lexicon.counting import Observations
from ceke.lexicon.tallies import Lexicon
from ceke.model_file import SavedModel, nested, under
from ceke.ngrams import Ngrams
from ceke.scorer.word_classes import word_classes
from ceke.supervised import require_features, require_matches, sample_analysis, saved_fingerprints
from ceke.trees.forest import Forest
from kor.analysis import Analysis, in_batches
from kor.arrays import Bools, Ints, Keys
from kor.candidates import Candidates
from kor.ranker import Ranking, Setup
from kor.tagging.tagger import BUNDLED

_FEWEST_IN_BODIES = 30  # keyphrases that only a body says, from which to learn a forest


@dataclass(frozen=True, eq=False)
class Adapted:
    base: Boosted
    forest: Forest
    lexicon: Lexicon
    """The collection's."""
    tagger: str
    adapted_on: Keys
    """The fingerprints of the collection's papers."""
    body_forest: Forest | None = None
    """It corrects the phrases that only a body says, if the collection had bodies to learn from."""

    @property
    def trained_on(self) -> Keys:
        return np.append(self.base.trained_on, self.adapted_on)

    def rank(self, analysis: Analysis) -> Ranking:
        scoring = self.base.score(analysis)
        scoring.add(Evidence(Adaptation(self.lexicon), [self.forest]))
        if self.body_forest is not None and scoring.whole is not None:
            scoring.add(Evidence(BodyAdaptation(self.lexicon), [self.body_forest]))
        # Its features have run the tagger, whose classes are better than the base scorer's.
        return ranking_of(scoring, word_classes(analysis))

    def saved(self) -> SavedModel:
        arrays = nested("forest", self.forest.to_arrays())
        arrays |= nested("lexicon", self.lexicon.to_arrays())
        if self.body_forest is not None:
            arrays |= nested("body", self.body_forest.to_arrays())
        arrays["trained_on"] = self.adapted_on
        return SavedModel(METHOD, self.tagger, None, {}, arrays)


class _Batch(NamedTuple):
    papers: Ints
    """Their numbers in the whole collection."""
    phrases: Candidates
    examples: Examples
    """One a candidate, with every feature but those of the collection's lexicon."""
    of_body: Examples | None
    """Likewise, one for each phrase that only a body says."""


class AdaptingTrainer:
    def __init__(self, base: Boosted, analysis: Analysis, tagger: str) -> None:
        self._base, self._tagger = base, tagger
        self._batches: list[_Batch] = []
        self._observations = Observations(self._read_batches(analysis), TALLIES)
        is_keyphrase = np.concatenate([batch.examples.is_keyphrase for batch in self._batches])
        require_matches(is_keyphrase, analysis)
        self._fingerprints = fingerprints(analysis.papers)

    def _read_batches(self, analysis: Analysis) -> Iterator[Ngrams]:
        """Keep each batch's examples, and hand on its n-grams, which are too many to keep."""
        for numbers in in_batches(np.arange(len(analysis.papers)), analysis.papers):
            papers = [analysis.papers[number] for number in numbers]
            scoring = self._base.score(analysis.subset(papers, numbers))
            examples = Examples.of(Evidence(Adaptation(lexicon=None)), scoring)
            of_body = None
            if scoring.whole is not None:
                of_body = Examples.of(Evidence(BodyAdaptation(lexicon=None)), scoring)
            batch = _Batch(numbers, scoring.phrases, without_bundled_lexicon(examples), of_body)
            self._batches.append(batch)
            yield scoring.text.ngrams

    def fit(self, papers: Bools) -> Adapted:
        # A row's lexicon features must not count its own paper's keyphrases, nor a copy's.
        inner_fold = self._fingerprints % INNER_FOLDS
        lexicons = [
            self._observations.lexicon(papers & (inner_fold != fold)) for fold in range(INNER_FOLDS)
        ]
        of_abstracts, of_bodies = [], []
        for batch in self._batches:
            folds, is_kept = inner_fold[batch.papers], papers[batch.papers]
            look_up = partial(_of_candidates, batch.phrases)
            of_abstracts.append(
                _completed(batch.examples, look_up, folds, lexicons).of_papers(is_kept)
            )
            if batch.of_body is not None:
                look_up = partial(_of_keys, batch.of_body.key)
                of_bodies.append(
                    _completed(batch.of_body, look_up, folds, lexicons).of_papers(is_kept)
                )
        has_enough = sum(examples.is_keyphrase.sum() for examples in of_bodies) >= _FEWEST_IN_BODIES
        return Adapted(
            self._base,
            adaptation_forest(of_abstracts),
            self._observations.lexicon(papers),
            self._tagger,
            self._fingerprints[papers],
            adaptation_forest(of_bodies) if has_enough else None,
        )


def _of_candidates(phrases: Candidates, rows: Bools, lexicon: Lexicon) -> Columns:
    return collection_features(phrases.subset(rows), lexicon)


def _of_keys(keys: Keys, rows: Bools, lexicon: Lexicon) -> Columns:
    return keyword_features(keys[rows], lexicon)


def _completed(
    examples: Examples,
    look_up: Callable[[Bools, Lexicon], Columns],
    fold_of_paper: Ints,
    lexicons: Sequence[Lexicon],
) -> Examples:
    """Add each example's features from the lexicon that was counted without its paper's fold."""
    columns: Columns = {}
    for fold, lexicon in enumerate(lexicons):
        rows = (fold_of_paper == fold)[examples.paper]
        for name, column in look_up(rows, lexicon).items():
            columns.setdefault(name, np.zeros(len(rows), dtype=np.float32))[rows] = column
    return replace(examples, columns=examples.columns | columns)


class BoostedMethod:
    def trainer(
        self, analysis: Analysis, setup: Setup, features: Sequence[str] | None, classifier: Any
    ) -> AdaptingTrainer:
        return AdaptingTrainer(bundled_boosted(), analysis, setup.tagger.name)

    def load(self, saved: SavedModel, setup: Setup) -> Boosted | Adapted:
        base = bundled_boosted().with_vocabulary_of(setup)
        if not saved.arrays:
            return base
        forest = Forest.from_arrays(under("forest", saved.arrays))
        lexicon = Lexicon.from_arrays(under("lexicon", saved.arrays))
        sample = sample_analysis(setup)
        require_features(forest.names, Adaptation(lexicon).propose(base.score(sample)).columns)
        body_forest = None
        if arrays := under("body", saved.arrays):
            body_forest = Forest.from_arrays(arrays)
            papers = [replace(paper, body=paper.title) for paper in sample.papers]
            scoring = base.score(replace(sample, papers=papers))
            require_features(body_forest.names, BodyAdaptation(lexicon).propose(scoring).columns)
        return Adapted(base, forest, lexicon, saved.tagger, saved_fingerprints(saved), body_forest)

    def bundled(self) -> SavedModel:
        """Return the bundled model, saved with no adaptation."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


BOOSTED = BoostedMethod()
