"""A collection's habits of choosing keywords, as evidence for phrases that only a body says."""

from dataclasses import dataclass

import numpy as np

from ceke.columns import Columns, take
from ceke.evidence.interface import Proposals, Scoring
from ceke.lexicon.tallies import Lexicon
from kor.arrays import Keys, probability

# The body's own features that owe nothing to a bundled file, so a forest outlives a rebuilt model.
_OF_THE_TEXT = ("body", "inside", "capitals", "acronym", "said words", "length", "paper.body")
_WEIGHTED = ("body.tfidf", "body.weighted")


@dataclass(frozen=True, eq=False)
class BodyAdaptation:
    """Proposes the phrases that the body proposed and that the base scorer has not read."""

    lexicon: Lexicon | None
    """The collection's. Training leaves it out, and adds its features out of fold."""

    def propose(self, scoring: Scoring) -> Proposals:
        of_body = scoring.judgements[0].proposals  # the body is always the first evidence
        is_new = of_body.candidate >= len(scoring.phrases)
        candidate, key = of_body.candidate[is_new], of_body.key[is_new]
        columns = {
            name: column
            for name, column in take(of_body.columns, is_new).items()
            if name.startswith(_OF_THE_TEXT) and not name.startswith(_WEIGHTED)
        }
        columns["standing"] = probability(scoring.log_odds[candidate])
        if self.lexicon is not None:
            columns |= keyword_features(key, self.lexicon)
        return Proposals(paper=of_body.paper[is_new], key=key, candidate=candidate, columns=columns)


def keyword_features(keys: Keys, lexicon: Lexicon) -> Columns:
    """Tell how often the collection's papers chose each phrase, with or without saying it."""
    known, keyword = lexicon["phrase"](keys), lexicon["keyword"](keys)
    papers = max(lexicon.papers, 1)
    return {
        "collection.rate": known.rate(2),
        "collection.share": known.seen / papers,
        "collection.chosen": keyword.seen / papers,
        "collection.chosen unsaid": np.maximum(keyword.seen - keyword.hits, 0) / papers,
    }
