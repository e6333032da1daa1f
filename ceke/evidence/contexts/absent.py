"""The contexts as evidence for phrases that the title and abstract never say."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ceke.columns import Columns
from ceke.evidence.absent import list_length
from ceke.evidence.contexts.absent_features import absent_features
from ceke.evidence.contexts.topics import Topics
from ceke.evidence.contexts.unsaid import UnsaidPhrases, unsaid_phrases
from ceke.evidence.interface import NO_CANDIDATE, Proposals, Scoring, Spelling
from ceke.junk import is_absent_junk
from kor.arrays import Floats, Ints
from kor.citation_contexts import phrase_in
from kor.languages.english import ENGLISH
from kor.ranker import Selection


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
            absent=_ContextPhrases(unsaid, columns, present.paper_count),
        )


@dataclass(frozen=True, eq=False)
class _ContextPhrases:
    unsaid: UnsaidPhrases
    columns: Columns
    paper_count: int

    def shortlist(self, chance: Floats, selection: Selection) -> Ints:
        is_allowed = selection.allows(self.unsaid.key, chance, is_absent_junk(self.columns, chance))
        order = np.lexsort((-chance, self.unsaid.paper))
        order = order[is_allowed[order]]
        bounds = np.searchsorted(self.unsaid.paper[order], np.arange(self.paper_count + 1))
        by_paper = [order[start:end] for start, end in pairwise(bounds)]
        listed = [rows[: list_length(chance[rows], selection)] for rows in by_paper]
        return np.concatenate([order[:0], *listed])

    def spellings(self, rows: Ints) -> list[Spelling]:
        """Spell each phrase as the passage does that gives it the fewest capitals."""
        spellings = []
        for row, passages in zip(rows.tolist(), self.unsaid.matches.supporting(rows), strict=True):
            words = [int(word) for word in self.unsaid.words[row] if word]
            phrases = (phrase_in(passage.text, words, ENGLISH) for passage in passages)
            spellings.append(Spelling(min(phrases, key=_count_capitals), passages))
        return spellings


def _count_capitals(phrase: str) -> int:
    return sum(map(str.isupper, phrase))
