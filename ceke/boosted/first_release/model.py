"""Three forests that add log odds: a sieve over all phrases, then the text's and the contexts'."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ceke.boosted.features.contexts import context_features, has_contexts
from ceke.boosted.features.rivals import rival_features
from ceke.boosted.features.text import Columns, text_features
from ceke.boosted.first_release.lexicon_features import lexicon_features
from ceke.boosted.first_release.theme_features import theme_features
from ceke.boosted.scoring import Scoring, take
from ceke.bundled import FIRST_RELEASE
from ceke.lexicon.tallies import first_lexicon
from ceke.model_file import under
from ceke.ngrams import Ngrams
from ceke.trees.forest import Forest
from kor.analysis import Analysis
from kor.arrays import Keys, find, group_rank, probability
from kor.citation_contexts import find_in_contexts
from kor.encoders.static import static_vectors

_SHORTLIST = 36
_HOPEFUL, _ALWAYS_HOPEFUL = 0.025, 14


@dataclass(frozen=True, eq=False)
class FirstModel:
    sieve: Forest
    text: Forest
    context: Forest

    def score(self, analysis: Analysis, vocabulary: Keys | None) -> tuple[Scoring, Columns]:
        """Also the features of every candidate."""
        ngrams, lexicon = Ngrams.of(analysis), first_lexicon()
        rows = ngrams.is_noun_phrase | (lexicon["keyword"](ngrams.all.key).seen > 0)
        if vocabulary is not None:
            rows |= find(vocabulary, ngrams.all.key) >= 0
        phrases = ngrams.all.subset(rows)
        features = text_features(phrases, ngrams) | lexicon_features(phrases, lexicon)
        scoring = Scoring(phrases, np.zeros(len(phrases)))
        scoring.add(self.sieve, features)

        listed = group_rank(phrases.paper, scoring.log_odds) < _SHORTLIST
        shortlist, at = phrases.subset(listed), np.flatnonzero(listed)
        chance = probability(scoring.log_odds[at])
        columns = take(features, listed) | rival_features(shortlist, chance)
        columns |= theme_features(shortlist, static_vectors(analysis), chance)
        hopeful = (chance >= _HOPEFUL) | (columns["standing.rank"] < _ALWAYS_HOPEFUL)
        scoring.add(self.text, take(columns, hopeful), at[hopeful])

        if (cited := has_contexts(shortlist)).any():
            chance, idf = probability(scoring.log_odds[at]), columns["tfidf"] / columns["count"]
            columns["standing"] = chance
            columns |= context_features(shortlist, find_in_contexts(shortlist), idf, chance)
            scoring.add(self.context, take(columns, cited), at[cited])
        return scoring, features


@cache
def first_model() -> FirstModel:
    with np.load(FIRST_RELEASE / "forests.npz") as file:
        arrays = dict(file)
    return FirstModel(
        *(Forest.from_arrays(under(name, arrays)) for name in ("sieve", "text", "context"))
    )
