"""The habits of a collection's authors or indexers, as evidence for every candidate."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ceke.columns import Columns
from ceke.evidence.adaptation.collection_features import collection_features
from ceke.evidence.adaptation.rival_features import rival_features
from ceke.evidence.adaptation.text_features import text_features
from ceke.evidence.contexts.facts import passage_counts
from ceke.evidence.contexts.features import match_features
from ceke.evidence.interface import Proposals, Scoring
from ceke.lexicon.tallies import Lexicon
from ceke.scorer.text_scores import TextScores
from kor.citation_contexts import find_in_contexts


@dataclass(frozen=True, eq=False)
class Adaptation:
    """Proposes every candidate, since a collection may favour any that the base scorer does not."""

    lexicon: Lexicon | None
    """The collection's. Training leaves it out, and adds its features out of fold."""

    def propose(self, scoring: Scoring) -> Proposals:
        text, phrases = scoring.text, scoring.phrases
        matches = find_in_contexts(phrases)
        columns = (
            _bundled_lexicon_features(text)
            | text_features(phrases, text.ngrams)
            | rival_features(phrases, scoring.chance)
            | match_features(matches, phrases.paper, phrases.paper_count, text.idf)
        )
        if self.lexicon is not None:
            columns |= collection_features(phrases, self.lexicon)
        return Proposals(
            paper=phrases.paper,
            key=phrases.key,
            candidate=np.arange(len(phrases)),
            columns=columns,
            facts=partial(passage_counts, matches, phrases.paper),
        )


def _bundled_lexicon_features(text: TextScores) -> Columns:
    """Return counts that new forests leave out, and that users' forests of format 1 ask about."""
    return {
        name: column
        for name, column in {**text.inputs.columns, **text.facts}.items()
        if name.startswith(("keyphraseness", "known words", "rarity"))
    }
