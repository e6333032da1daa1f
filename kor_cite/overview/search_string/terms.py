"""A query's terms, and the papers that each finds."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ceke.lexicon.tallies import bundled_lexicon
from citegraph.paper import Paper
from kor.arrays import Bools
from kor.languages.english import ENGLISH
from kor.text.markup import printed
from kor.text.stems import WORD

# Without their symbols, C++ and C# would be the letter C, and .NET a net.
_WORD = re.compile(rf"(?<![^\s(])\.net\b|{WORD}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_MOST_WORDS = 4
_SHORTEST_TRUNK = 6
_MOST_CANDIDATES = 1500
_MOST_TEXT = 20_000


class Term(NamedTuple):
    wordings: tuple[str, ...]
    """In lower case, with spaces for hyphens, as the databases read them. * is any ending."""
    rate: float
    """The share of papers in all fields that say it, by the bundled lexicon."""
    keyness: float
    """The summed scores of the seeds' keyphrases that hold it."""
    phrase: str


def words_of(text: str) -> list[str]:
    text = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.lower())


def has_symbol(term: str) -> bool:
    return any(symbol in term for symbol in "+#.")


def searched(paper: Paper) -> str:
    """Its title and abstract, so that no phrase runs from one into the other."""
    fields = (words_of(printed(one[:_MOST_TEXT])) for one in (paper.title, paper.abstract))
    return f" {' | '.join(map(' '.join, fields))} "


def finds(wordings: Iterable[str], texts: Sequence[str]) -> Bools:
    needles = [f" {one[:-1]}" if one.endswith("*") else f" {one} " for one in wordings]
    return np.array([any(needle in text for needle in needles) for text in texts], dtype=bool)


def rate_of(phrase: str) -> float:
    lexicon = bundled_lexicon()
    seen = lexicon["phrase"](np.array([ENGLISH.phrase_key(phrase)], dtype=np.uint64)).seen[0]
    # The lexicon holds no function word, and "betweenness" has the stem of one.
    return (
        0.1
        if ENGLISH.bare_stem(phrase) in ENGLISH.function_words
        else (float(seen) + 5) / lexicon.papers
    )


def parts_of(phrase: str) -> Iterable[str]:
    """Every run of its words that could be a term."""
    words = words_of(phrase)
    for start, first in enumerate(words):
        for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            text = " ".join(words[start:end])
            is_loose = any(
                one in ENGLISH.function_words or one == "s" for one in (first, words[end - 1])
            )
            is_long_enough = len(text) > 2 or has_symbol(text)
            if not is_loose and is_long_enough and not text.replace(" ", "").isdigit():
                yield text


def _form_key(phrase: str) -> tuple[str, bool]:
    """The wordings of one term share this key, which ".net" and "nets" do not."""
    return ENGLISH.idea_key(phrase), has_symbol(phrase)


class Speller:
    """Knows how a collection words things."""

    def __init__(self, texts: Sequence[str], phrases: Iterable[str]) -> None:
        self._forms: dict[tuple[str, bool], set[str]] = defaultdict(set)
        self._words = {word for text in texts for word in text.split()}
        self._sorted = sorted(self._words)
        for phrase in {*self._words, *(part for one in phrases for part in parts_of(one))}:
            self._forms[_form_key(phrase)].add(phrase)

    def wordings(self, phrase: str) -> tuple[str, ...]:
        """Its spellings in both numbers; or for one long word, the trunk of its family."""
        forms = {phrase, *self._forms.get(_form_key(phrase), ())}
        forms |= {other for one in forms for other in self._other_endings(one)}
        trunk = ENGLISH.bare_stem(phrase).removesuffix("i")
        while not phrase.startswith(trunk):
            trunk = trunk[:-1]
        if (
            phrase.isalpha()
            and len(trunk) >= _SHORTEST_TRUNK
            and trunk not in ENGLISH.function_words
        ):
            return (f"{trunk}*", *sorted(one for one in forms if not one.startswith(trunk)))
        return tuple(sorted(forms, key=lambda one: (one != phrase, one)))

    def rate(self, phrase: str) -> float:
        """A trunk also finds other words: "informat*", from "informatics", finds "information"."""
        if not (trunk := self.wordings(phrase)[0]).endswith("*"):
            return rate_of(phrase)
        first, last = (bisect_left(self._sorted, trunk[:-1] + end) for end in ("", "\uffff"))
        kin = {ENGLISH.bare_stem(word): word for word in (*self._sorted[first:last], phrase)}
        return sum(map(rate_of, kin.values()))

    def _other_endings(self, phrase: str) -> list[str]:
        """The last word as the texts have it elsewhere, and a regular plural's singular."""
        head, space, last = phrase.rpartition(" ")
        others = self._forms.get(_form_key(last), set()) & self._words
        if (
            len(last) > 4
            and last == f"{ENGLISH.lemma(last)}s"
            and not last.endswith(("ics", "ses", "oes"))
        ):
            others.add(last[:-1])
        return [head + space + one for one in others]


def candidate_terms(
    phrases: Sequence[Mapping[str, float]], texts: Sequence[str], speller: Speller
) -> tuple[list[Term], Bools]:
    """From each seed's phrases with their scores. Also gives terms by seeds: which finds which."""
    keyness: dict[str, float] = defaultdict(float)
    for own in phrases:
        best: dict[str, float] = defaultdict(float)
        for phrase, score in own.items():
            for part in parts_of(phrase):
                best[part] = max(best[part], score)
        for part, score in best.items():
            keyness[part] += score
    terms: dict[frozenset[str], Term] = {}
    for part in sorted(keyness, key=lambda one: (-keyness[one], one))[:_MOST_CANDIDATES]:
        wordings = speller.wordings(part)
        old = terms.get(frozenset(wordings), Term(wordings, speller.rate(part), 0, part))
        terms[frozenset(wordings)] = old._replace(keyness=old.keyness + keyness[part])
    hits = np.array([finds(one.wordings, texts) for one in terms.values()], dtype=bool)
    return list(terms.values()), hits.reshape(len(terms), len(texts))
