"""The default method: a small network scores every candidate, and trees add what the contexts say.

They add log odds. A phrase at -0.3 from its text, to which the context forest adds 0.3, ends at 0:
a probability of 0.5.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ceke.boosted.features.contexts import context_features, has_contexts
from ceke.boosted.features.text import Columns
from ceke.boosted.junk import is_junk
from ceke.boosted.network.inputs import Inputs, network_inputs
from ceke.boosted.network.scorer import Scorer, Scores
from ceke.boosted.network.word_classes import GERUND, NAME, NOUN
from ceke.boosted.scoring import Scoring
from ceke.bundled import DATA
from ceke.lexicon.keys import is_in_title
from ceke.lexicon.tallies import Lexicon, bundled_lexicon
from ceke.model_file import SavedModel, under
from ceke.ngrams import Ngrams
from ceke.trees.forest import Forest
from kor.analysis import Analysis
from kor.arrays import Floats, Ints, Keys, find, group_rank, is_among, probability
from kor.citation_contexts import find_in_contexts
from kor.keyphrase import Keyphrase
from kor.ranker import Ranking, Selection
from kor.tagging.tagger import BUNDLED

METHOD = "boosted"
BOOSTED_PATH = DATA / "boosted.npz"
SHORTLIST = 30
"""How many of a paper's candidates the contexts may move."""


@dataclass(frozen=True, eq=False)
class TextScores:
    """What the network made of a batch."""

    ngrams: Ngrams
    inputs: Inputs
    scores: Scores
    scorer: Scorer
    papers_known: int

    @cached_property
    def facts(self) -> Columns:
        """By candidate: what reasons quote, and what later forests see of the text."""
        phrases, known = self.inputs.phrases, self.inputs.known
        return {
            "count": phrases.counts,
            "title": is_in_title(phrases),
            "position": phrases.analysis.position[phrases.start],
            "length": phrases.end - phrases.start,
            "rarity": known.seen,  # the papers that say it, so it grows as a phrase gets commoner
            "keyphraseness": known.rate(2),
            "keyphraseness.assigned": self.inputs.chosen,
            "paper.length": phrases.analysis.token_counts[phrases.paper],
        }

    @cached_property
    def idf(self) -> Floats:
        return np.log((self.papers_known + 1) / (self.inputs.known.seen + 1))

    def scoring(self) -> Scoring:
        def account(rows: Ints) -> tuple[Ints, Columns, Columns]:
            facts = {name: column[rows] for name, column in self.facts.items()}
            return np.arange(len(rows)), self.scorer.effects(self.inputs, self.scores, rows), facts

        return Scoring(self.inputs.phrases, self.scores.log_odds.copy(), account)

    def context_columns(self) -> tuple[Ints, Columns]:
        """The shortlisted candidates of the papers that have contexts, and their features."""
        phrases, log_odds = self.inputs.phrases, self.scores.log_odds
        listed = has_contexts(phrases) & (group_rank(phrases.paper, log_odds) < SHORTLIST)
        rows, shortlist = np.flatnonzero(listed), phrases.subset(listed)
        chance = probability(log_odds[rows])
        columns = {name: column[rows] for name, column in self.facts.items()}
        columns["standing"] = chance  # its probability from the text
        return rows, columns | context_features(
            shortlist, find_in_contexts(shortlist), self.idf[rows], chance
        )


def read_text(
    analysis: Analysis, scorer: Scorer, lexicon: Lexicon, vocabulary: Keys | None = None
) -> TextScores:
    ngrams, wanted = Ngrams.plausible(analysis), None
    if vocabulary is not None:
        wide = Ngrams.of(analysis).all
        ngrams = ngrams.with_more(wide.subset(find(vocabulary, wide.key) >= 0))
        wanted = find(vocabulary, ngrams.all.key) >= 0
    inputs = network_inputs(ngrams.all, lexicon, scorer.vocabularies, wanted)
    return TextScores(ngrams, inputs, scorer(inputs), scorer, lexicon.papers)


@dataclass(frozen=True, eq=False)
class Boosted:
    scorer: Scorer
    context: Forest
    lexicon: Lexicon
    vocabulary: Keys | None = None

    @property
    def trained_on(self) -> Keys:
        return _bundled_papers()

    def rank(self, analysis: Analysis) -> Ranking:
        text, scoring = self.score(analysis)
        return self.ranking(scoring, text.scores.word_class)

    def score(self, analysis: Analysis) -> tuple[TextScores, Scoring]:
        text = read_text(analysis, self.scorer, self.lexicon, self.vocabulary)
        scoring = text.scoring()
        if any(paper.cited_contexts or paper.citing_contexts for paper in analysis.papers):
            rows, columns = text.context_columns()
            scoring.add(self.context, columns, rows)
        return text, scoring

    def ranking(self, scoring: Scoring, word_class: Ints) -> Ranking:
        phrases, chance = scoring.phrases, probability(scoring.log_odds)

        def absent(selection: Selection) -> Sequence[Sequence[Keyphrase]]:
            from ceke.boosted.absent.ranking import absent_keyphrases

            return absent_keyphrases(phrases, chance, self.lexicon, selection)

        junk = is_junk(phrases, word_class, self.lexicon, chance)
        is_noun = is_among(word_class, [NOUN, NAME, GERUND])
        return Ranking(
            phrases, chance, scoring.explain, absent, merge_related=True, junk=junk, is_noun=is_noun
        )

    def saved(self) -> SavedModel:
        """An adaptation of nothing."""
        return SavedModel(METHOD, BUNDLED, None, {}, {})


@cache
def bundled_boosted() -> Boosted:
    with np.load(BOOSTED_PATH) as file:
        arrays = {name: file[name] for name in file if name != "trained_on"}
    context = Forest.from_arrays(under("context", arrays))
    return Boosted(Scorer(under("scorer", arrays)), context, bundled_lexicon())


@cache
def _bundled_papers() -> Keys:
    with np.load(BOOSTED_PATH) as file:
        papers: Keys = file["trained_on"]
    return papers
