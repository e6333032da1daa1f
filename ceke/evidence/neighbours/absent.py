"""The neighbours' votes as evidence for phrases that the title and abstract never say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from ceke.evidence.interface import NO_CANDIDATE, Proposals, Scoring
from ceke.evidence.neighbours.matrices import strongest_entries
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.reasons import VoteReasons
from ceke.evidence.phrase_words import lexicon_features
from ceke.evidence.said_words import said_keys, said_word_features, theme_features
from ceke.evidence.topics import bundled_topics
from citegraph.paper import Context
from kor.arrays import Bools, Floats, Ints, Keys, find, group_rank, group_sum
from kor.candidates import Candidates
from kor.keyphrase import Origin
from kor.languages.english import ENGLISH
from kor.text.keys import mix
from kor.text.stems import plain_words

_MOST_PROPOSALS = 50
_MAX_WORDS = 6
_HOPELESS = 0.01
# A paper is off its neighbours' topic if their leading phrases suit it less than this, and none of
# them is linked to it or as similar as this.
_LEADING, _LEAST_MATCH, _CLOSE = 15, 1.2, 0.2


@dataclass(frozen=True, eq=False)
class AbsentFromNeighbours:
    """Proposes the keywords and leading phrases of a paper's neighbours that it does not say."""

    neighbourhood: Neighbourhood

    def propose(self, scoring: Scoring) -> Proposals:
        present, lexicon = scoring.phrases, scoring.text.lexicon
        paper, key, votes = self._most_voted()
        spelt = [self.neighbourhood.spellings(number) for number in range(present.paper_count)]
        pairs = zip(paper.tolist(), key.tolist(), strict=True)
        phrases = [spelt[number][phrase_key] for number, phrase_key in pairs]
        words = np.array(list(map(_word_keys, phrases)), np.uint64).reshape(-1, _MAX_WORDS + 1)
        fits = (words[:, 0] > 0) & (words[:, -1] == 0)
        paper, key, words = paper[fits], key[fits], words[fits]
        columns = (
            self.neighbourhood.features(paper, key)
            | said_word_features(paper, words, present, scoring.chance)
            | theme_features(paper, words, present.analysis)
            | {"extracted.rank": group_rank(paper, votes[fits])}
            | lexicon_features(key, words, lexicon)
        )
        leads = columns["extracted.rank"] < _LEADING
        is_off_topic = self._is_off_topic(present, paper[leads], key[leads], words[leads])
        return Proposals(
            paper=paper,
            key=key,
            candidate=np.full(len(key), NO_CANDIDATE),
            columns=columns,
            describe=VoteReasons(self.neighbourhood, paper, key),
            unsaid=_VotedPhrases(list(compress(phrases, fits)), is_off_topic[paper]),
        )

    def _is_off_topic(self, present: Candidates, paper: Ints, key: Keys, words: Keys) -> Bools:
        """Tell, by paper, whether it is off its neighbours' topic, given their leading phrases."""
        topics, neighbours, size = (
            bundled_topics(),
            self.neighbourhood.neighbours,
            present.paper_count,
        )
        match = topics.features(topics.of_papers(present), paper, key, words)["topic"]
        suits = group_sum(paper, match - _LEAST_MATCH, size) > 0
        is_tie = (neighbours.similarity >= _CLOSE) | (self.neighbourhood.weights["linked"] > 0)
        is_off_topic: Bools = ~suits & (group_sum(neighbours.paper, is_tie, size) == 0)
        return is_off_topic

    def _most_voted(self) -> tuple[Ints, Keys, Floats]:
        """Return the paper, the key and the votes of each paper's best unsaid phrases."""
        neighbourhood, keys = self.neighbourhood, self.neighbourhood.votes.keys
        weights = neighbourhood.neighbours.matrix(neighbourhood.weights["all"])
        votes = (weights @ neighbourhood.votes.spelt).tocoo()
        said = said_keys(neighbourhood.analysis, _MAX_WORDS)
        is_said = find(said, mix(keys[votes.col], votes.row)) >= 0
        votes.data[is_said] = 0
        votes = strongest_entries(votes.tocsr(), _MOST_PROPOSALS).tocoo()
        return votes.row.astype(np.intp), keys[votes.col], votes.data


@dataclass(frozen=True, eq=False)
class _VotedPhrases:
    """Both fields run over the proposals."""

    phrases: Sequence[str]
    is_off_topic: Bools

    def is_junk(self, chance: Floats) -> Bools:
        return self.is_off_topic | (chance < _HOPELESS)

    def spelling(self, row: int) -> str:
        return self.phrases[row]

    def found_in(self, row: int) -> tuple[Origin, ...]:
        return ("neighbours",)

    def passages(self, rows: Ints) -> list[tuple[Context, ...]]:
        return [()] * len(rows)


@lru_cache(maxsize=2**16)
def _word_keys(phrase: str) -> tuple[int, ...]:
    """Return the keys of its words, cut or padded with zeros to one more than `_MAX_WORDS`."""
    keys = [key for key in map(ENGLISH.word_key, plain_words(phrase)) if key][: _MAX_WORDS + 1]
    padding = [0] * (_MAX_WORDS + 1 - len(keys))
    return tuple(keys + padding)
