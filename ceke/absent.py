"""Keyphrases that the title and abstract never say, proposed from the citation contexts.

A proposal is a phrase that some author in the lexicon chose, found in a context of this paper.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from ceke.context_features import sighting_features
from ceke.forest import Forest
from ceke.lexicon import Lexicon
from ceke.reasons import boosted_reasons
from ceke.stages import probability
from ceke.text_features import NEVER, Columns
from kor.analysis import Analysis
from kor.arrays import (
    Floats,
    Ints,
    Keys,
    find,
    group_max,
    group_min,
    group_sum,
    ratio,
    row_dots,
    unit_rows,
)
from kor.contexts import EDGE, ContextWords, Passages, Sightings, phrase_in
from kor.keyphrase import Keyphrase
from kor.keys import SpanKeys, mix
from kor.kor import text_vectors, theme_vectors
from kor.listing import best_length
from kor.ranker import Selection
from kor.stems import closed_up
from kor.vectors import bundled_vectors

MAX_WORDS = 4


@dataclass(frozen=True, eq=False)
class Proposals:
    """One row a distinct phrase of a paper, in order of first occurrence."""

    paper: Ints
    key: Keys
    words: Keys
    """Rows by `MAX_WORDS` word keys, with 0 after the last word."""
    sightings: Sightings


def propose(analysis: Analysis, lexicon: Lexicon) -> Proposals:
    passages = Passages.of(analysis.papers)
    said = _said(analysis)
    chunks = passages.chunks() if passages.contexts else [ContextWords.of([])]
    found = [_known_phrases(words, passages.paper, said, lexicon) for words in chunks]
    key, words, context, *rest = map(np.concatenate, zip(*found, strict=True))
    _, first, row = np.unique(
        mix(key, passages.paper[context]), return_index=True, return_inverse=True
    )
    row, first = np.argsort(np.argsort(first))[row], np.sort(first)
    sightings = Sightings(passages, len(first), row, context, *rest)
    return Proposals(passages.paper[context[first]], key[first], words[first], sightings)


def absent_features(proposals: Proposals, analysis: Analysis, lexicon: Lexicon) -> Columns:
    paper, words, papers = proposals.paper, proposals.words, len(analysis.papers)
    known, keyword = lexicon["phrase"](proposals.key), lexicon["keyword"](proposals.key)
    row, place = np.nonzero(words)
    length = np.bincount(row, minlength=len(paper))
    own, counts = np.unique(mix(analysis.key, analysis.paper), return_counts=True)
    word_keys = mix(words[row, place], paper[row])
    said = np.append(counts, 0)[find(own, word_keys)]
    in_title = find(np.sort(mix(analysis.key, analysis.paper)[analysis.in_title]), word_keys) >= 0

    static = bundled_vectors()
    word_vectors = static(analysis)
    vectors = np.zeros((*words.shape, word_vectors.shape[1]), dtype=np.float32)
    vectors[row, place] = static.of(words[row, place])
    vectors = unit_rows(vectors.sum(axis=1))
    idf = np.log((lexicon.papers + 1) / (known.seen + 1))
    columns = sighting_features(proposals.sightings, paper, papers, idf)
    whole, part = _containing(proposals, length)
    holding, unsaid = columns["contexts"], keyword.seen - keyword.hits
    return columns | {
        "length": length,
        "keyphraseness": known.rate(2),
        "keyphraseness.lift": known.lift(0.5),
        "keyphraseness.assigned": keyword.seen,
        "keyphraseness.assigned rate": keyword.seen / (known.seen + 3),
        "keyphraseness.unsaid": unsaid,
        "keyphraseness.unsaid rate": unsaid / (known.seen + 3),
        "contexts.weighted": columns["contexts.smoothed share"]
        * (keyword.seen + 0.2)
        / (known.seen + 3),
        "rarity": known.seen,
        "said words": ratio(group_sum(row, said > 0, len(paper)), length),
        "said words.most": group_max(row, said, len(paper)),
        "said words.least": group_min(row, said, len(paper), NEVER),
        "said words.title": ratio(group_sum(row, in_title, len(paper)), length),
        "known words": group_min(row, lexicon["word"](words[row, place]).lift(), len(paper), NEVER),
        "theme.title": row_dots(vectors, theme_vectors(analysis, word_vectors)[paper]),
        "theme.text": row_dots(
            vectors, text_vectors(analysis, word_vectors, np.arange(len(analysis)))[paper]
        ),
        "rivals.longer": group_max(part, holding[whole], len(paper)) / np.maximum(holding, 1),
        "rivals.shorter": ratio(holding, group_max(whole, holding[part], len(paper))),
        "paper.length": analysis.token_counts[paper],
    }


def absent_keyphrases(
    analysis: Analysis, lexicon: Lexicon, forest: Forest, selection: Selection
) -> list[list[Keyphrase]]:
    proposals = propose(analysis, lexicon)
    columns = absent_features(proposals, analysis, lexicon)
    chance, sightings = probability(forest.predict(columns)), proposals.sightings
    order = np.lexsort((-chance, proposals.paper))
    order = order[selection.allows(proposals.key, chance)[order]]
    bounds = np.searchsorted(proposals.paper[order], np.arange(len(analysis.papers) + 1))
    lists = [order[start:end] for start, end in itertools.pairwise(bounds)]
    lists = [rows[: _length(chance[rows], selection)] for rows in lists]
    listed = np.concatenate([order[:0], *lists])
    supports = dict(zip(listed.tolist(), sightings.supporting(listed), strict=True))

    def keyphrase(row: int) -> Keyphrase:
        words = [int(word) for word in proposals.words[row] if word]
        phrase = min((phrase_in(one.text, words) for one in supports[row]), key=_capitals)
        if not selection.explain:
            return Keyphrase(phrase, round(float(chance[row]), 6), present=False)
        own = {name: column[row : row + 1] for name, column in columns.items()}
        reasons = boosted_reasons(_first(forest.contributions(own)), _first(own))
        return Keyphrase(
            phrase, round(float(chance[row]), 6), False, (), (), reasons, supports[row]
        )

    return [_distinct([keyphrase(row) for row in rows.tolist()]) for rows in lists]


def _length(chances: Floats, selection: Selection) -> int | None:
    return (
        best_length(chances, float(chances.sum()))
        if selection.auto and len(chances)
        else selection.top
    )


def _capitals(phrase: str) -> int:
    return sum(map(str.isupper, phrase))


def _first(columns: Columns) -> dict[str, float]:
    return {name: float(column[0]) for name, column in columns.items()}


def _distinct(found: list[Keyphrase]) -> list[Keyphrase]:
    spellings: dict[str, Keyphrase] = {}
    for keyphrase in found:
        spellings.setdefault(closed_up(keyphrase.phrase), keyphrase)
    return list(spellings.values())


def _said(analysis: Analysis) -> Keys:
    """Every short run of the papers' own words, punctuation or not, sorted."""
    runs = []
    for length in range(1, MAX_WORDS + 1):
        starts = np.arange(max(len(analysis) - length + 1, 0))
        starts = starts[analysis.paper[starts] == analysis.paper[starts + length - 1]]
        runs.append(mix(analysis.span_keys(starts, starts + length), analysis.paper[starts]))
    return np.sort(np.concatenate(runs))


def _known_phrases(
    words: ContextWords, paper: Ints, said: Keys, lexicon: Lexicon
) -> tuple[Any, ...]:
    spans = []
    # A context is cut in the middle of a word, so its first and last token are not words.
    whole = words.is_content & (np.roll(words.key, 1) != EDGE) & (np.roll(words.key, -1) != EDGE)
    starts = np.flatnonzero(whole)
    for length in range(1, MAX_WORDS + 1):
        starts = starts[words.key[starts + length - 1] > EDGE]
        own = starts[whole[starts + length - 1]]
        own = own[lexicon["keyword"](words.span_keys(own, own + length)).seen > 0]
        own = own[
            find(said, mix(words.span_keys(own, own + length), paper[words.context[own]])) < 0
        ]
        if length == 1:
            own = own[
                np.array(
                    [len(words.tokens[at]) > 1 and not words.tokens[at].isdigit() for at in own],
                    dtype=bool,
                )
            ]
        spans.append(own * (MAX_WORDS + 1) + length)
    starts, lengths = np.divmod(np.sort(np.concatenate(spans)), MAX_WORDS + 1)
    ends, places = starts + lengths, np.arange(MAX_WORDS)
    keys = words.key[np.minimum(starts[:, None] + places, len(words.key) - 1)] * (
        places < lengths[:, None]
    )
    return words.span_keys(starts, ends), keys, *words.describe(starts, ends)


def _containing(proposals: Proposals, length: Ints) -> tuple[Ints, Ints]:
    """Pairs of a proposal and the one that is it without its first or last word."""
    span_keys = SpanKeys(proposals.words.ravel())
    keys = mix(proposals.key, proposals.paper)
    order = np.argsort(keys)
    whole = np.tile(np.flatnonzero(length > 1), 2)
    starts = whole * MAX_WORDS + (np.arange(len(whole)) >= len(whole) // 2)
    at = find(
        keys[order], mix(span_keys(starts, starts + length[whole] - 1), proposals.paper[whole])
    )
    return whole[at >= 0], order[at[at >= 0]]
