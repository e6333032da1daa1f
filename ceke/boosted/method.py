"""Load the default method, and adapt it to a collection with a forest and a lexicon of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ceke.boosted.model import METHOD, Boosted, bundled_boosted, ranking_of
from ceke.columns import Columns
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


@dataclass(frozen=True, eq=False)
class Adapted:
    base: Boosted
    forest: Forest
    lexicon: Lexicon
    """The collection's."""
    tagger: str
    adapted_on: Keys
    """The fingerprints of the collection's papers."""

    @property
    def trained_on(self) -> Keys:
        return np.append(self.base.trained_on, self.adapted_on)

    def rank(self, analysis: Analysis) -> Ranking:
        scoring = self.base.score(analysis)
        scoring.add(Evidence(Adaptation(self.lexicon), [self.forest]))
        # Its features have run the tagger, whose classes are better than the base scorer's.
        return ranking_of(scoring, word_classes(analysis))

    def saved(self) -> SavedModel:
        arrays = nested("forest", self.forest.to_arrays())
        arrays |= nested("lexicon", self.lexicon.to_arrays())
        arrays["trained_on"] = self.adapted_on
        return SavedModel(METHOD, self.tagger, None, {}, arrays)


class _Batch(NamedTuple):
    papers: Ints
    """Their numbers in the whole collection."""
    phrases: Candidates
    examples: Examples
    """One a candidate, with every feature but those of the collection's lexicon."""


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
        for numbers in in_batches(np.arange(len(analysis.papers))):
            papers = [analysis.papers[number] for number in numbers]
            scoring = self._base.score(analysis.subset(papers, numbers))
            examples = Examples.of(Evidence(Adaptation(lexicon=None)), scoring)
            batch = _Batch(numbers, scoring.phrases, without_bundled_lexicon(examples))
            self._batches.append(batch)
            yield scoring.text.ngrams

    def fit(self, papers: Bools) -> Adapted:
        # A row's lexicon features must not count its own paper's keyphrases, nor a copy's.
        inner_fold = self._fingerprints % INNER_FOLDS
        lexicons = [
            self._observations.lexicon(papers & (inner_fold != fold)) for fold in range(INNER_FOLDS)
        ]
        examples = []
        for batch in self._batches:
            counted = _out_of_fold(batch.phrases, inner_fold[batch.papers], lexicons)
            complete = replace(batch.examples, columns=batch.examples.columns | counted)
            examples.append(complete.of_papers(papers[batch.papers]))
        forest, lexicon = adaptation_forest(examples), self._observations.lexicon(papers)
        return Adapted(self._base, forest, lexicon, self._tagger, self._fingerprints[papers])


def _out_of_fold(phrases: Candidates, fold_of_paper: Ints, lexicons: Sequence[Lexicon]) -> Columns:
    """Look each candidate up in the lexicon that was counted without its paper's fold."""
    columns: Columns = {}
    for fold, lexicon in enumerate(lexicons):
        rows = (fold_of_paper == fold)[phrases.paper]
        for name, column in collection_features(phrases.subset(rows), lexicon).items():
            columns.setdefault(name, np.zeros(len(phrases), dtype=np.float32))[rows] = column
    return columns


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
        sample = Adaptation(lexicon).propose(base.score(sample_analysis(setup)))
        require_features(forest.names, sample.columns)
        return Adapted(base, forest, lexicon, saved.tagger, saved_fingerprints(saved))

    def bundled(self) -> SavedModel:
        """Return the bundled model, saved with no adaptation."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


BOOSTED = BoostedMethod()
