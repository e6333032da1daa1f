"""The neighbours' votes as evidence for phrases that the title and abstract never say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from ceke.columns import Columns
from ceke.evidence.interface import NO_CANDIDATE, Proposals, Scoring
from ceke.evidence.neighbours.matrices import strongest_entries
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.reasons import VoteReasons
from ceke.evidence.said_words import said_keys, said_word_features
from ceke.lexicon.tallies import Lexicon
from citegraph.paper import Context
from kor.arrays import Bools, Floats, Ints, Keys, find, group_rank
from kor.keyphrase import Origin
from kor.languages.english import ENGLISH
from kor.text.keys import mix
from kor.text.stems import plain_words

_MOST_PROPOSALS = 50
_MAX_WORDS = 6
_HOPELESS = 0.005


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
            | said_word_features(paper, words, present, scoring.chance, lexicon)
            | {"extracted.rank": group_rank(paper, votes[fits])}
            | {"length": np.count_nonzero(words, axis=1)}
            | _lexicon_features(key, lexicon)
        )
        return Proposals(
            paper=paper,
            key=key,
            candidate=np.full(len(key), NO_CANDIDATE),
            columns=columns,
            describe=VoteReasons(self.neighbourhood, paper, key),
            unsaid=_VotedPhrases(list(compress(phrases, fits))),
        )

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
    phrases: Sequence[str]
    """By proposal."""

    def is_junk(self, chance: Floats) -> Bools:
        return chance < _HOPELESS

    def spelling(self, row: int) -> str:
        return self.phrases[row]

    def found_in(self, row: int) -> tuple[Origin, ...]:
        return ("neighbours",)

    def passages(self, rows: Ints) -> list[tuple[Context, ...]]:
        return [()] * len(rows)


def _lexicon_features(keys: Keys, lexicon: Lexicon) -> Columns:
    phrase, keyword = lexicon["phrase"](keys), lexicon["keyword"](keys)
    unsaid = keyword.seen - keyword.hits
    return {
        "rarity": phrase.seen,  # the training papers that say it
        "keyphraseness": phrase.rate(2),
        "keyphraseness.assigned": keyword.seen,
        "keyphraseness.unsaid": unsaid,
        "keyphraseness.unsaid share": (unsaid + 0.5) / (keyword.seen + 1),
        "keyphraseness.unsaid rate": unsaid / (phrase.seen + 3),
    }


@lru_cache(maxsize=2**16)
def _word_keys(phrase: str) -> tuple[int, ...]:
    """Return the keys of its words, cut or padded with zeros to one more than `_MAX_WORDS`."""
    keys = [key for key in map(ENGLISH.word_key, plain_words(phrase)) if key][: _MAX_WORDS + 1]
    padding = [0] * (_MAX_WORDS + 1 - len(keys))
    return tuple(keys + padding)
