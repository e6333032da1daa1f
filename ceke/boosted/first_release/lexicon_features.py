"""Features that look a candidate up in a lexicon."""

import numpy as np

from ceke.boosted.features.text import NEVER, Columns
from ceke.boosted.first_release.keys import candidate_keys, occurrence_keys
from ceke.lexicon.keys import word_pairs
from ceke.lexicon.tallies import Lexicon
from kor.arrays import group_max, group_min, group_rank, group_sum
from kor.candidates import Candidates


def lexicon_features(phrases: Candidates, lexicon: Lexicon) -> Columns:
    return (
        _phrase_features(phrases, lexicon)
        | _word_features(phrases, lexicon)
        | _surroundings_features(phrases, lexicon)
    )


def _phrase_features(phrases: Candidates, lexicon: Lexicon) -> Columns:
    known, keyword = lexicon["phrase"](phrases.key), lexicon["keyword"](phrases.key)
    # Per 10,000 papers, so that a lexicon with a fold left out gives the same scale.
    scale = 10_000 / max(lexicon.papers, 1)
    tfidf = phrases.counts * np.log((lexicon.papers + 1) / (known.seen + 1))
    columns: Columns = {
        "keyphraseness": known.rate(2),
        "keyphraseness.lift": known.lift(0.5),
        "keyphraseness.hits": known.hits,
        "keyphraseness.assigned": keyword.seen,
        "keyphraseness.assigned rate": keyword.seen / (known.seen + 3),
        "keyphraseness.unsaid": (keyword.seen - keyword.hits) / (keyword.seen + 2),
        "rarity": known.seen,  # the papers that say it, so it grows as a phrase gets commoner
        "rarity.prominent": known.expected / (known.seen + 1),
        "tfidf": tfidf,
        "tfidf.rank": group_rank(phrases.paper, tfidf),
        "paper.familiar": (
            group_sum(phrases.paper, np.log1p(known.seen * scale), phrases.paper_count)
            / np.maximum(np.bincount(phrases.paper, minlength=phrases.paper_count), 1)
        )[phrases.paper],
    }
    for name, keys in candidate_keys(phrases).items():
        counts = lexicon[name](keys)
        columns[f"known words.{name}"] = counts.lift()
        if name.endswith("word"):
            columns[f"known words.{name} evidence"] = counts.expected
    return columns


def _word_features(phrases: Candidates, lexicon: Lexicon) -> Columns:
    analysis, size = phrases.analysis, len(phrases)
    row, word = phrases.words
    length = phrases.end - phrases.start
    words, in_keywords = lexicon["word"](analysis.key), lexicon["keyword word"](analysis.key)
    columns: Columns = {}
    for name, values in (
        ("known words.in keyphrases", words.lift()),
        ("known words.assigned", (in_keywords.seen + 0.3) / (words.seen + 3)),
        ("rarity.words", np.log1p(words.seen)),
    ):
        columns[f"{name} mean"] = group_sum(row, values[word], size) / length
        columns[f"{name} least"] = group_min(row, values[word], size, NEVER)
        columns[f"{name} first"] = values[phrases.start]
        columns[f"{name} last"] = values[phrases.end - 1]

    pairs = lexicon["word pair"](word_pairs(analysis))
    holds = (pairs.hits + 0.3) / (pairs.seen + 1)
    inner = word > phrases.start[row]
    lift = np.append(words.lift(), -9)
    for side, at, outer in (
        ("left", phrases.starts, phrases.starts - 1),
        ("right", phrases.ends, phrases.ends),
    ):
        joined = word_pairs(analysis)[at] != 0
        columns[f"cohesion.{side}"] = (
            phrases.sum_over_occurrences(holds[at] * joined) / phrases.counts
        )
        columns[f"cohesion.{side} word"] = (
            phrases.sum_over_occurrences(np.where(joined, lift[outer], -3)) / phrases.counts
        )
    columns["cohesion"] = group_min(row[inner], holds[word[inner]], size, 2)
    columns["cohesion.most"] = group_max(row[inner], pairs.hits[word[inner]], size, -1)
    return columns


def _surroundings_features(phrases: Candidates, lexicon: Lexicon) -> Columns:
    columns: Columns = {}
    for name, keys in occurrence_keys(phrases).items():
        lift = lexicon[name](keys).lift(3)
        group = "surroundings" if name.startswith("word") else "pattern"
        columns[f"{group}.{name}"] = phrases.sum_over_occurrences(lift) / phrases.counts
        columns[f"{group}.{name} best"] = group_max(phrases.owner, lift, len(phrases), -9)
    return columns
