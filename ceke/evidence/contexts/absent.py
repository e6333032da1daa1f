"""The contexts as evidence for phrases that the title and abstract never say."""

from dataclasses import dataclass

import numpy as np

from ceke.columns import Columns
from ceke.evidence.contexts.absent_features import absent_features
from ceke.evidence.contexts.topics import Topics
from ceke.evidence.contexts.unsaid import UnsaidPhrases, unsaid_phrases
from ceke.evidence.interface import NO_CANDIDATE, Proposals, Scoring
from ceke.junk import is_absent_junk
from citegraph.paper import Context
from kor.arrays import Bools, Floats, Ints
from kor.citation_contexts import phrase_in
from kor.keyphrase import Origin
from kor.languages.english import ENGLISH

_ORIGINS: dict[Origin, bool] = {"cited contexts": True, "citing contexts": False}


@dataclass(frozen=True, eq=False)
class AbsentFromContexts:
    """Proposes the phrases of the contexts that some author in the lexicon chose."""

    topics: Topics

    def propose(self, scoring: Scoring) -> Proposals:
        present, lexicon = scoring.phrases, scoring.text.lexicon
        unsaid = unsaid_phrases(present.analysis, lexicon)
        columns = absent_features(unsaid, present, scoring.chance, lexicon, self.topics)
        return Proposals(
            paper=unsaid.paper,
            key=unsaid.key,
            candidate=np.full(len(unsaid.key), NO_CANDIDATE),
            columns=columns,
            unsaid=_ContextPhrases(unsaid, columns),
        )


@dataclass(frozen=True, eq=False)
class _ContextPhrases:
    unsaid: UnsaidPhrases
    columns: Columns

    def is_junk(self, chance: Floats) -> Bools:
        return is_absent_junk(self.columns, chance)

    def spelling(self, row: int) -> str:
        """Spell the phrase as the passage does that gives it the fewest capitals."""
        words = [int(word) for word in self.unsaid.words[row] if word]
        [passages] = self.passages(np.array([row]))
        phrases = (phrase_in(passage.text, words, ENGLISH) for passage in passages)
        return min(phrases, key=_count_capitals)

    def found_in(self, row: int) -> tuple[Origin, ...]:
        matches = self.unsaid.matches
        is_cited = matches.passages.is_cited[matches.context[matches.row == row]]
        return tuple(origin for origin, kind in _ORIGINS.items() if kind in is_cited)

    def passages(self, rows: Ints) -> list[tuple[Context, ...]]:
        return self.unsaid.matches.supporting(rows)


def _count_capitals(phrase: str) -> int:
    return sum(map(str.isupper, phrase))
