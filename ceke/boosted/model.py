"""The default method: gradient-boosted trees over text, lexicon, KOR and context features.

Its judgements add log odds. A phrase at -1.0 after the sieve, to which the text forest adds 0.7 and
the context forest 0.3, ends at 0: a probability of 0.5.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ceke.boosted.absent.ranking import absent_keyphrases
from ceke.boosted.absent.topics import Topics
from ceke.boosted.features.contexts import context_features
from ceke.boosted.features.text import Columns
from ceke.boosted.junk import is_junk
from ceke.boosted.reasons import boosted_reasons
from ceke.boosted.shortlist import shortlist_features, sieve_features, take, wide_rows
from ceke.bundled import DATA, digest_of
from ceke.lexicon.tallies import LEXICON_PATH, Lexicon, bundled_lexicon
from ceke.model_file import Arrays, SavedModel, nested, read_models, under
from ceke.ngrams import Ngrams
from ceke.trees.forest import Forest
from kor.analysis import Analysis
from kor.arrays import Bools, Floats, Ints, Keys, find, probability
from kor.candidates import Candidates
from kor.citation_contexts import find_in_contexts
from kor.keyphrase import Reason
from kor.ranker import Ranking
from kor.tagging.tagger import BUNDLED

NAME = "boosted"
BOOSTED_PATH = DATA / "boosted.npz"
# The large forest is the costliest step, and does not lift a phrase from below these into a list.
_HOPEFUL, _ALWAYS_HOPEFUL = 0.025, 14
_FORESTS = ("sieve", "text", "context", "absent")


@dataclass(frozen=True, eq=False)
class Judgement:
    """A forest, the candidates that it judged, and their features."""

    forest: Forest
    rows: Ints
    columns: Columns


class Scoring:
    """The log odds of a batch's candidates, and the judgements that made them."""

    def __init__(self, ngrams: Ngrams, phrases: Candidates) -> None:
        self.ngrams, self.phrases = ngrams, phrases
        self.log_odds: Floats = np.zeros(len(phrases))
        self.judgements: list[Judgement] = []

    def add(self, forest: Forest, columns: Columns, rows: Ints | None = None) -> None:
        rows = np.arange(len(self.phrases)) if rows is None else rows
        self.log_odds[rows] += forest.predict(columns)
        self.judgements.append(Judgement(forest, rows, columns))

    def explain(self, rows: Ints) -> list[tuple[Reason, ...]]:
        effects: list[dict[str, float]] = [defaultdict(float) for _ in rows]
        values: list[dict[str, float]] = [{} for _ in rows]
        for stage in self.judgements:
            at = find(stage.rows, rows)
            columns = {name: column[at[at >= 0]] for name, column in stage.columns.items()}
            for name, moved in stage.forest.contributions(columns).items():
                for place, effect, value in zip(
                    np.flatnonzero(at >= 0), moved, columns[name], strict=True
                ):
                    effects[place][name] += effect
                    values[place][name] = value
        return list(map(boosted_reasons, effects, values))


@dataclass(frozen=True, eq=False)
class Boosted:
    sieve: Forest
    text: Forest
    context: Forest
    absent: Forest
    lexicon: Lexicon
    topics: Topics
    trained_on: Keys
    vocabulary: Keys | None = None

    def rank(self, analysis: Analysis) -> Ranking:
        return self.ranking(self.score(analysis))

    def ranking(self, scoring: Scoring) -> Ranking:
        chance = probability(scoring.log_odds)
        absent = partial(
            absent_keyphrases, scoring.phrases, chance, self.lexicon, self.topics, self.absent
        )
        junk = is_junk(scoring.phrases, scoring.judgements[0].columns, chance)
        return Ranking(
            scoring.phrases, chance, scoring.explain, absent, merge_related=True, junk=junk
        )

    def score(self, analysis: Analysis) -> Scoring:
        ngrams = Ngrams.of(analysis)
        rows = wide_rows(ngrams, self.lexicon)
        if self.vocabulary is not None:
            rows |= find(self.vocabulary, ngrams.all.key) >= 0
        phrases, columns = sieve_features(ngrams, rows, self.lexicon)
        scoring = Scoring(ngrams, phrases)
        scoring.add(self.sieve, columns)
        listed, shortlist, columns = shortlist_features(phrases, columns, scoring.log_odds)
        at = np.flatnonzero(listed)
        hopeful = (columns["standing"] >= _HOPEFUL) | (columns["standing.rank"] < _ALWAYS_HOPEFUL)
        scoring.add(self.text, take(columns, hopeful), at[hopeful])
        cited = has_contexts(shortlist)
        if cited.any():
            columns = context_stage_features(shortlist, columns, scoring.log_odds[at])
            scoring.add(self.context, take(columns, cited), at[cited])
        return scoring

    def saved(self) -> SavedModel:
        arrays: Arrays = {"trained_on": self.trained_on} | nested("topics", self.topics.to_arrays())
        for name in _FORESTS:
            arrays |= nested(name, getattr(self, name).to_arrays())
        return SavedModel(NAME, BUNDLED, None, {}, arrays)


def has_contexts(phrases: Candidates) -> Bools:
    papers = phrases.analysis.papers
    return np.array(
        [bool(one.cited_contexts or one.citing_contexts) for one in papers], dtype=bool
    )[phrases.paper]


def context_stage_features(shortlist: Candidates, columns: Columns, log_odds: Floats) -> Columns:
    chance, idf = probability(log_odds), columns["tfidf"] / columns["count"]
    kept = {name: columns[name] for name in _KEPT_FOR_CONTEXTS}
    return (
        kept
        | {"standing": chance}
        | context_features(shortlist, find_in_contexts(shortlist), idf, chance)
    )


# Few papers have contexts, so their forest sees only the text features that change what they mean.
_KEPT_FOR_CONTEXTS = (
    "count",
    "title",
    "length",
    "rarity",
    "keyphraseness",
    "keyphraseness.assigned",
    "paper.length",
    "capitals.upper",
)


@cache
def bundled_name() -> str:
    """What an adapted model calls the bundled one beneath it."""
    return digest_of([BOOSTED_PATH, LEXICON_PATH])


@cache
def bundled_boosted() -> Boosted:
    arrays = read_models(BOOSTED_PATH.read_bytes(), "the bundled model")[0][NAME].arrays
    sieve, text, context, absent = (Forest.from_arrays(under(name, arrays)) for name in _FORESTS)
    return Boosted(
        sieve,
        text,
        context,
        absent,
        bundled_lexicon(),
        Topics.from_arrays(under("topics", arrays)),
        arrays["trained_on"],
    )
