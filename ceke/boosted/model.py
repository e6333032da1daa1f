"""The default method: the base scorer, then the body and the contexts, where a paper has them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ceke.boosted.ranking import ranking_of
from ceke.bundled import DATA
from ceke.evidence.interface import Evidence, Scoring
from ceke.lexicon.tallies import Lexicon, bundled_lexicon
from ceke.model_file import SavedModel, under
from ceke.scorer.span_scorer import Scorer
from ceke.scorer.text_scores import TextScores, read_text
from ceke.trees.forest import Forest
from kor.analysis import Analysis
from kor.arrays import Keys
from kor.ranker import Ranking, Setup
from kor.tagging.tagger import BUNDLED

METHOD = "boosted"
BOOSTED_PATH = DATA / "boosted.npz"
CONTEXTS_PATH = DATA / "contexts.npz"
BODY_PATH = DATA / "body.npz"


@dataclass(frozen=True, eq=False)
class Boosted:
    scorer: Scorer
    lexicon: Lexicon
    vocabulary: Keys | None = None

    @property
    def trained_on(self) -> Keys:
        return _bundled_papers()

    def with_vocabulary_of(self, setup: Setup) -> "Boosted":
        return replace(self, vocabulary=setup.vocabulary if len(setup.vocabulary) else None)

    def score(self, analysis: Analysis) -> Scoring:
        text = read_text(analysis, self.scorer, self.lexicon, self.vocabulary)
        has_body = any(paper.body for paper in analysis.papers)
        scoring = self._with_bodies(text) if has_body else Scoring(text)
        if any(paper.cited_contexts or paper.citing_contexts for paper in analysis.papers):
            # Imported here, as the body's source is, so that abstracts alone start no more slowly.
            from ceke.evidence.contexts.source import Contexts
            from ceke.evidence.topics import bundled_topics

            scoring.add(Evidence(Contexts(bundled_topics()), [_bundled_forest(CONTEXTS_PATH)]))
        return scoring

    def _with_bodies(self, text: TextScores) -> Scoring:
        from ceke.evidence.body.source import Body
        from ceke.evidence.topics import bundled_topics

        body = Body.read(text, bundled_topics(), self.vocabulary)
        scoring = Scoring(text, body.whole)
        scoring.add(Evidence(body, [_bundled_forest(BODY_PATH)]))
        return scoring

    def rank(self, analysis: Analysis) -> Ranking:
        scoring = self.score(analysis)
        return ranking_of(scoring, scoring.text.scores.word_class)

    def saved(self) -> SavedModel:
        """Return the bundled model, saved with no adaptation."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


@cache
def bundled_boosted() -> Boosted:
    with np.load(BOOSTED_PATH) as file:
        arrays = {name: file[name] for name in file if name != "trained_on"}
    return Boosted(Scorer(under("scorer", arrays)), bundled_lexicon())


@cache
def _bundled_forest(path: Path) -> Forest:
    with np.load(path) as arrays:
        return Forest.from_arrays(arrays)


@cache
def _bundled_papers() -> Keys:
    with np.load(BOOSTED_PATH) as file:
        papers: Keys = file["trained_on"]
    return papers
