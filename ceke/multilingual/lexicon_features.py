"""Describe each candidate by what the lexicons know of it, of its words and of its surroundings."""

from functools import cache

import numpy as np

from ceke.columns import NEVER, Columns
from ceke.lexicon.tallies import Counts, Lexicon, Tally
from ceke.multilingual.lexicon_keys import (
    candidate_keys,
    cognate_candidate_keys,
    joints,
    surrounding_keys,
)
from ceke.multilingual.phrases import Phrases
from ceke.multilingual.text_features import content_words
from kor.arrays import Floats, group_max, group_min, group_sum, ratio

TALLIES = (
    "phrase", "first word", "last word", "first ending", "last ending", "outline", "before",
    "two before", "after", "word", "joint", "opens", "closes", "keyword", "keyword word",
    "word start", "cognate phrase",
)  # fmt: skip
"""A language's own lexicon has these."""
SHARED_TALLIES = ("word start", "cognate phrase")
"""These have the keys of cognates, so other languages can read them too."""


@cache
def empty_lexicon() -> Lexicon:
    """Return the lexicon of a language for which no keywords are known."""
    nothing = Tally(np.zeros(0, dtype=np.uint32), np.zeros((1, 3), dtype=np.float32))
    return Lexicon(0, dict.fromkeys(TALLIES, nothing))


def lexicon_features(phrases: Phrases, lexicon: Lexicon) -> Columns:
    """Return the features that come from the language's own lexicon."""
    candidates, analysis = phrases.candidates, phrases.analysis
    size, papers = len(candidates), max(lexicon.papers, 1)
    counts = {name: lexicon[name](keys) for name, keys in candidate_keys(phrases).items()}
    phrase, keyword = counts.pop("phrase"), lexicon["keyword"](candidates.key)
    alike = counts.pop("cognate phrase")
    columns = {
        "keyphraseness.alike": alike.hits,
        "keyphraseness.alike lift": alike.lift(0.5),
        "paper.lexicon": np.full(size, lexicon.papers),
        "keyphraseness.assigned": keyword.seen,
        "keyphraseness.hits": phrase.hits,
        "keyphraseness.rate": phrase.rate(),
        "keyphraseness.lift": phrase.lift(0.5),
        "keyphraseness.assigned rate": keyword.seen / (phrase.seen + 2),
        "rarity": phrase.seen / papers,
        "rarity.seen": phrase.seen,
    }
    for name, found in counts.items():
        group = "known words" if name.endswith("word") else "grammar"
        columns[f"{group}.{name}"] = found.lift()
    for name, keys in surrounding_keys(phrases).items():
        lift = lexicon[name](keys).lift(3)
        columns[f"surroundings.{name}"] = candidates.sum_over_occurrences(lift) / candidates.counts
        columns[f"surroundings.best {name}"] = group_max(candidates.owner, lift, size, -NEVER)

    words = lexicon["word"](analysis.key)
    in_keywords = lexicon["keyword word"](analysis.key).seen / (words.seen + 2)
    rarity = np.log((papers + 1) / (words.seen + 1))
    columns |= _over_words(phrases, "known words.lift", words.lift())
    starts = lexicon["word start"](phrases.cognates.short)
    columns |= _over_words(phrases, "known words.start", starts.lift())
    columns |= _over_words(phrases, "known words.in keywords", in_keywords)
    columns |= _over_words(phrases, "rarity.words", (words.seen + 0.5) / papers)
    columns["rarity.weight"] = candidates.counts * _mean_over_words(phrases, rarity)
    is_content = ~phrases.is_function_word
    content = group_sum(analysis.paper, is_content, candidates.paper_count)
    known = group_sum(analysis.paper, is_content & (words.hits > 0), candidates.paper_count)
    columns["paper.known words"] = ratio(known, content)[candidates.paper]

    first, last = candidates.start, candidates.end - 1
    for name in ("opens", "closes"):
        rate = _drawn_to_half(lexicon[name](phrases.spellings))
        columns[f"grammar.first {name}"], columns[f"grammar.last {name}"] = rate[first], rate[last]
    return columns | _joints(phrases, lexicon)


def cognate_features(phrases: Phrases, cognates: Lexicon) -> Columns:
    """Return the features that come from the English keywords that a candidate resembles."""
    candidates, keys = phrases.candidates, phrases.cognates.short
    words = cognates["word"](keys)
    columns = _over_words(phrases, "cognates.words lift", words.lift(2))
    columns |= _over_words(phrases, "cognates.words seen", words.seen)
    for name, phrase_keys in cognate_candidate_keys(phrases).items():
        found = cognates[name](phrase_keys)
        columns[f"cognates.{name} hits"], columns[f"cognates.{name} seen"] = found.hits, found.seen
        columns[f"cognates.{name} lift"] = found.lift(0.5)
        columns[f"cognates.{name} rate"] = found.rate(2)
    # English puts a phrase's head last, and other languages may put it first.
    for name in ("modifier", "head"):
        lift = cognates[name](keys).lift(2)
        columns[f"cognates.first as {name}"] = lift[candidates.start]
        columns[f"cognates.last as {name}"] = lift[candidates.end - 1]
    return columns


def relative_features(phrases: Phrases, relatives: Lexicon) -> Columns:
    """Return the features that come from the `SHARED_TALLIES` of the other languages."""
    phrase = relatives["cognate phrase"](cognate_candidate_keys(phrases)["phrase"])
    words = relatives["word start"](phrases.cognates.short)
    return {
        "relatives.hits": phrase.hits,
        "relatives.seen": phrase.seen,
        "relatives.lift": phrase.lift(0.5),
        "relatives.rate": phrase.rate(2),
        **_over_words(phrases, "relatives.words lift", words.lift()),
        **_over_words(phrases, "relatives.words seen", words.seen),
    }


def _joints(phrases: Phrases, lexicon: Lexicon) -> Columns:
    """Say whether authors keep together the words inside a candidate, and those at its edges."""
    candidates = phrases.candidates
    previous, keys = joints(phrases)
    held = np.where(keys == 0, 0, _drawn_to_half(lexicon["joint"](keys)))
    held_to_next = group_max(previous, held, len(held))
    candidate, word = content_words(phrases)
    is_inner = word > candidates.start[candidate]
    total = candidates.sum_over_occurrences
    return {
        "known words.weakest joint": group_min(
            candidate[is_inner], held[word[is_inner]], len(candidates), 1
        ),
        "surroundings.left joint": total(held[candidates.starts]) / candidates.counts,
        "surroundings.right joint": total(held_to_next[candidates.ends - 1]) / candidates.counts,
    }


def _drawn_to_half(counts: Counts) -> Floats:
    share: Floats = (counts.hits + 1) / (counts.seen + 2)
    return share


def _over_words(phrases: Phrases, name: str, values: Floats) -> Columns:
    """Sum up, by candidate, values that run over words."""
    candidates = phrases.candidates
    candidate, word = content_words(phrases)
    return {
        f"{name} first": values[candidates.start],
        f"{name} last": values[candidates.end - 1],
        f"{name} least": group_min(candidate, values[word], len(candidates), np.inf),
        f"{name} most": group_max(candidate, values[word], len(candidates), -np.inf),
        f"{name} mean": _mean_over_words(phrases, values),
    }


def _mean_over_words(phrases: Phrases, values: Floats) -> Floats:
    size = len(phrases.candidates)
    candidate, word = content_words(phrases)
    return group_sum(candidate, values[word], size) / np.bincount(candidate, minlength=size)
