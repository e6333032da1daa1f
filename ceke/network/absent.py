"""The neighbours' keyphrases that a paper's title and abstract never say."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ceke.boosted.absent.features import said_word_features
from ceke.boosted.absent.proposals import said_keys
from ceke.boosted.features.text import Columns
from ceke.lexicon.tallies import Lexicon
from ceke.network.collection import strongest_entries
from ceke.network.features import Poll
from kor.arrays import Floats, Ints, Keys, find, group_rank
from kor.candidates import Candidates
from kor.languages.english import ENGLISH
from kor.text.keys import mix
from kor.text.stems import plain_words

_PROPOSALS, _MAX_WORDS = 50, 6


class Proposed(NamedTuple):
    """Each runs over the proposals, paper by paper."""

    paper: Ints
    key: Keys
    spellings: Sequence[str]
    columns: Columns


def proposed(poll: Poll, present: Candidates, chance: Floats, lexicon: Lexicon) -> Proposed:
    """`chance` is the probability of each `present` candidate."""
    ballots, weights = poll.ballots, poll.neighbours.matrix(poll.weights["all"])
    votes = (weights @ ballots.spelt).tocoo()
    keys = mix(ballots.keys[votes.coords[1]], votes.coords[0])
    votes.data[find(said_keys(poll.analysis, _MAX_WORDS), keys) >= 0] = 0
    votes = strongest_entries(votes.tocsr(), _PROPOSALS).tocoo()
    paper, keys = votes.coords[0].astype(np.intp), ballots.keys[votes.coords[1]]
    known = [poll.spellings(own) for own in range(present.paper_count)]
    spellings = [known[own][key] for own, key in zip(paper.tolist(), keys.tolist(), strict=True)]
    words = np.array(list(map(_word_keys, spellings)), dtype=np.uint64).reshape(-1, _MAX_WORDS + 1)
    kept = (words[:, 0] > 0) & (words[:, -1] == 0)
    paper, keys, words = paper[kept], keys[kept], words[kept]
    phrase, keyword = lexicon["phrase"](keys), lexicon["keyword"](keys)
    unsaid = keyword.seen - keyword.hits
    columns = (
        poll.features(paper, keys)
        | said_word_features(paper, words, present, chance, lexicon)
        | {
            "extracted.rank": group_rank(paper, votes.data[kept]),
            "length": np.count_nonzero(words, axis=1),
            "rarity": phrase.seen,  # the training papers that say it
            "keyphraseness": phrase.rate(2),
            "keyphraseness.assigned": keyword.seen,
            "keyphraseness.unsaid": unsaid,
            "keyphraseness.unsaid share": (unsaid + 0.5) / (keyword.seen + 1),
            "keyphraseness.unsaid rate": unsaid / (phrase.seen + 3),
        }
    )
    return Proposed(
        paper, keys, [one for one, own in zip(spellings, kept, strict=True) if own], columns
    )


@lru_cache(maxsize=2**16)
def _word_keys(phrase: str) -> tuple[int, ...]:
    """Padded with zeros, to one more than a proposal may have."""
    return (*filter(None, map(ENGLISH.word_key, plain_words(phrase))), *[0] * (_MAX_WORDS + 1))[
        : _MAX_WORDS + 1
    ]
