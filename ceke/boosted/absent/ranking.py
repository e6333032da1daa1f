"""Keyphrases that the title and abstract never say, proposed from the citation contexts."""

import itertools
from functools import cache

import numpy as np

from ceke.boosted.absent.features import absent_features
from ceke.boosted.absent.proposals import propose
from ceke.boosted.absent.topics import Topics
from ceke.boosted.features.text import Columns
from ceke.boosted.junk import is_absent_junk
from ceke.boosted.reasons import boosted_reasons
from ceke.bundled import DATA
from ceke.lexicon.tallies import Lexicon
from ceke.model_file import under
from ceke.trees.forest import Forest
from kor.arrays import Floats, probability
from kor.candidates import Candidates
from kor.citation_contexts import phrase_in
from kor.keyphrase import Keyphrase
from kor.languages.english import ENGLISH
from kor.ranker import Selection
from kor.selection import best_length

ABSENT_PATH = DATA / "absent.npz"


def absent_keyphrases(
    present: Candidates,
    present_chance: Floats,
    lexicon: Lexicon,
    selection: Selection,
) -> list[list[Keyphrase]]:
    analysis, (topics, forest) = present.analysis, _bundled()
    proposals = propose(analysis, lexicon)
    columns = absent_features(proposals, present, present_chance, lexicon, topics)
    chance, matches = probability(forest.predict(columns)), proposals.matches
    order = np.lexsort((-chance, proposals.paper))
    order = order[selection.allows(proposals.key, chance, is_absent_junk(columns, chance))[order]]
    bounds = np.searchsorted(proposals.paper[order], np.arange(len(analysis.papers) + 1))
    lists = [order[start:end] for start, end in itertools.pairwise(bounds)]
    lists = [rows[: list_length(chance[rows], selection)] for rows in lists]
    listed = np.concatenate([order[:0], *lists])
    supports = dict(zip(listed.tolist(), matches.supporting(listed), strict=True))

    def keyphrase(row: int) -> Keyphrase:
        words = [int(word) for word in proposals.words[row] if word]
        phrase = min(
            (phrase_in(one.text, words, analysis.language) for one in supports[row]), key=_capitals
        )
        if not selection.explain:
            return Keyphrase(phrase, round(float(chance[row]), 6), present=False)
        own = {name: column[row : row + 1] for name, column in columns.items()}
        reasons = boosted_reasons(_first(forest.contributions(own)), _first(own))
        return Keyphrase(
            phrase, round(float(chance[row]), 6), False, (), (), reasons, supports[row]
        )

    return [distinct_spellings([keyphrase(row) for row in rows.tolist()]) for rows in lists]


@cache
def _bundled() -> tuple[Topics, Forest]:
    with np.load(ABSENT_PATH) as file:
        arrays = dict(file)
    return Topics.from_arrays(under("topics", arrays)), Forest.from_arrays(under("forest", arrays))


def list_length(chances: Floats, selection: Selection) -> int | None:
    return (
        best_length(chances, float(chances.sum()))
        if selection.auto and len(chances)
        else selection.top
    )


def _capitals(phrase: str) -> int:
    return sum(map(str.isupper, phrase))


def _first(columns: Columns) -> dict[str, float]:
    return {name: float(column[0]) for name, column in columns.items()}


def distinct_spellings(found: list[Keyphrase]) -> list[Keyphrase]:
    spellings: dict[str, Keyphrase] = {}
    for keyphrase in found:
        spellings.setdefault(ENGLISH.closed_up(keyphrase.phrase), keyphrase)
    return list(spellings.values())
