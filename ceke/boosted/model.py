"""The default method: the base scorer, then the contexts, then any adaptation to a collection."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ceke.bundled import DATA
from ceke.evidence.absent import absent_phrases
from ceke.evidence.contexts.features import has_contexts
from ceke.evidence.contexts.present import PresentFromContexts
from ceke.evidence.explaining import explain
from ceke.evidence.interface import Evidence, Judgement, Scoring
from ceke.junk import is_junk
from ceke.lexicon.tallies import Lexicon, bundled_lexicon
from ceke.model_file import SavedModel, under
from ceke.scorer.span_scorer import Scorer
from ceke.scorer.text_scores import read_text
from ceke.scorer.word_classes import GERUND, NAME, NOUN
from ceke.trees.forest import Forest
from kor.analysis import Analysis
from kor.arrays import Ints, Keys, is_among
from kor.ranker import Ranking, Setup
from kor.tagging.tagger import BUNDLED

METHOD = "boosted"
BOOSTED_PATH = DATA / "boosted.npz"
ABSENT_PATH = DATA / "absent.npz"


@dataclass(frozen=True, eq=False)
class Boosted:
    scorer: Scorer
    lexicon: Lexicon
    contexts: Evidence
    vocabulary: Keys | None = None

    @property
    def trained_on(self) -> Keys:
        return _bundled_papers()

    def with_vocabulary_of(self, setup: Setup) -> "Boosted":
        return replace(self, vocabulary=setup.vocabulary if len(setup.vocabulary) else None)

    def score(self, analysis: Analysis) -> Scoring:
        scoring = Scoring(read_text(analysis, self.scorer, self.lexicon, self.vocabulary))
        if has_contexts(analysis).any():
            scoring.add(self.contexts)
        return scoring

    def rank(self, analysis: Analysis) -> Ranking:
        scoring = self.score(analysis)
        return ranking_of(scoring, scoring.text.scores.word_class)

    def saved(self) -> SavedModel:
        """Return the bundled model, saved with no adaptation."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


def ranking_of(scoring: Scoring, word_class: Ints) -> Ranking:
    """Finish a scoring that has all its evidence. `word_class` is by word."""
    phrases, chance = scoring.phrases, scoring.chance
    return Ranking(
        phrases,
        chance,
        explain=partial(explain, scoring),
        absent=lambda: absent_phrases(absent_from_contexts(scoring)),
        merge_related=True,
        junk=is_junk(phrases, word_class, scoring.text.lexicon, chance),
        is_noun=is_among(word_class, [NOUN, NAME, GERUND]),
    )


def absent_from_contexts(scoring: Scoring) -> list[Judgement]:
    if not has_contexts(scoring.phrases.analysis).any():
        return []
    return [_bundled_absent_evidence().judge(scoring)]


@cache
def bundled_boosted() -> Boosted:
    with np.load(BOOSTED_PATH) as file:
        arrays = {name: file[name] for name in file if name != "trained_on"}
    contexts = Evidence(PresentFromContexts(), [Forest.from_arrays(under("context", arrays))])
    return Boosted(Scorer(under("scorer", arrays)), bundled_lexicon(), contexts)


@cache
def _bundled_absent_evidence() -> Evidence:
    # Imported here, since most runs ask for no absent phrases and would only start more slowly.
    from ceke.evidence.contexts.absent import AbsentFromContexts
    from ceke.evidence.contexts.topics import Topics

    with np.load(ABSENT_PATH) as file:
        arrays = dict(file)
    source = AbsentFromContexts(Topics.from_arrays(under("topics", arrays)))
    return Evidence(source, [Forest.from_arrays(under("forest", arrays))])


@cache
def _bundled_papers() -> Keys:
    with np.load(BOOSTED_PATH) as file:
        papers: Keys = file["trained_on"]
    return papers
