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
    """A term is a phrase that a query may hold, with all the ways to write it."""

    wordings: tuple[str, ...]
    """They are as the databases read them: lower case, with spaces for hyphens. * is any ending."""
    rate: float
    """The share of papers in all fields that say it, by the bundled lexicon."""
    keyness: float
    """The summed scores of the seeds' keyphrases that hold it."""
    phrase: str


def words_of(text: str) -> list[str]:
    """Split a text into words as the databases do, in lower case and without accents."""
    text = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.lower())


def has_symbol(term: str) -> bool:
    return any(symbol in term for symbol in "+#.")


def searched(paper: Paper) -> str:
    """Return the words of the title and abstract, with a bar that no phrase can run across."""
    fields = (words_of(printed(text[:_MOST_TEXT])) for text in (paper.title, paper.abstract))
    return f" {' | '.join(map(' '.join, fields))} "


def finds(wordings: Iterable[str], texts: Sequence[str]) -> Bools:
    """Tell for each text, as `searched` gives it, whether it has any of the wordings."""
    needles = [
        f" {wording[:-1]}" if wording.endswith("*") else f" {wording} " for wording in wordings
    ]
    return np.array([any(needle in text for needle in needles) for text in texts], dtype=bool)


def finds_phrase(wordings: Iterable[str], phrase: str) -> bool:
    """Tell whether any of the wordings occurs in the phrase."""
    return bool(finds(wordings, [f" {phrase} "])[0])


def rate_of(phrase: str) -> float:
    """Estimate the share of the papers of all fields that say the phrase."""
    lexicon = bundled_lexicon()
    seen = lexicon["phrase"](np.array([ENGLISH.phrase_key(phrase)], dtype=np.uint64)).seen[0]
    # The lexicon holds no function word, and "betweenness" has the stem of one.
    return (
        0.1
        if ENGLISH.bare_stem(phrase) in ENGLISH.function_words
        else (float(seen) + 5) / lexicon.papers
    )


def parts_of(phrase: str) -> Iterable[str]:
    """Yield every run of the phrase's words that could be a term."""
    words = words_of(phrase)
    for start, first in enumerate(words):
        for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            text = " ".join(words[start:end])
            has_loose_end = any(
                word in ENGLISH.function_words or word == "s" for word in (first, words[end - 1])
            )
            is_long_enough = len(text) > 2 or has_symbol(text)
            if not has_loose_end and is_long_enough and not text.replace(" ", "").isdigit():
                yield text


def _form_key(phrase: str) -> tuple[str, bool]:
    """Return a key that the wordings of one term share, and ".net" and "nets" do not."""
    return ENGLISH.idea_key(phrase), has_symbol(phrase)


class Speller:
    """A speller knows the forms in which a collection writes each word and phrase."""

    def __init__(self, texts: Sequence[str], phrases: Iterable[str]) -> None:
        self._forms: dict[tuple[str, bool], set[str]] = defaultdict(set)
        self._words = {word for text in texts for word in text.split()}
        self._sorted = sorted(self._words)
        for phrase in {*self._words, *(part for whole in phrases for part in parts_of(whole))}:
            self._forms[_form_key(phrase)].add(phrase)

    def wordings(self, phrase: str) -> tuple[str, ...]:
        """Return the phrase's spellings, singular and plural.

        For one long word, the first is the trunk of its family, such as "cluster*".
        """
        forms = {phrase, *self._forms.get(_form_key(phrase), ())}
        forms |= {variant for form in forms for variant in self._other_endings(form)}
        trunk = ENGLISH.bare_stem(phrase).removesuffix("i")
        while not phrase.startswith(trunk):
            trunk = trunk[:-1]
        if (
            phrase.isalpha()
            and len(trunk) >= _SHORTEST_TRUNK
            and trunk not in ENGLISH.function_words
        ):
            return (f"{trunk}*", *sorted(form for form in forms if not form.startswith(trunk)))
        return tuple(sorted(forms, key=lambda form: (form != phrase, form)))

    def rate(self, phrase: str) -> float:
        """Estimate the share of the papers of all fields that the phrase's wordings find.

        A trunk also finds other words: "informat*", from "informatics", finds "information".
        """
        wording = self.wordings(phrase)[0]
        if not wording.endswith("*"):
            return rate_of(phrase)
        trunk = wording.removesuffix("*")
        first = bisect_left(self._sorted, trunk)
        last = bisect_left(self._sorted, trunk + "\uffff")
        kin = {ENGLISH.bare_stem(word): word for word in (*self._sorted[first:last], phrase)}
        return sum(map(rate_of, kin.values()))

    def _other_endings(self, phrase: str) -> list[str]:
        """Return the phrase with its last word in each form that the texts have.

        A regular plural also gives its singular.
        """
        head, space, last = phrase.rpartition(" ")
        last_words = self._forms.get(_form_key(last), set()) & self._words
        if (
            len(last) > 4
            and last == f"{ENGLISH.lemma(last)}s"
            and not last.endswith(("ics", "ses", "oes"))
        ):
            last_words.add(last[:-1])
        return [head + space + word for word in last_words]


def candidate_terms(
    phrases: Sequence[Mapping[str, float]], texts: Sequence[str], speller: Speller
) -> tuple[list[Term], Bools]:
    """Make terms of the parts of the seeds' phrases. `phrases` has each seed's, with their scores.

    Also return an array of terms by seeds, which says which term finds which seed.
    """
    keyness: dict[str, float] = defaultdict(float)
    for seed_phrases in phrases:
        best_scores: dict[str, float] = defaultdict(float)
        for phrase, score in seed_phrases.items():
            for part in parts_of(phrase):
                best_scores[part] = max(best_scores[part], score)
        for part, score in best_scores.items():
            keyness[part] += score
    terms: dict[frozenset[str], Term] = {}
    for part in sorted(keyness, key=lambda part: (-keyness[part], part))[:_MOST_CANDIDATES]:
        wordings = speller.wordings(part)
        old = terms.get(frozenset(wordings), Term(wordings, speller.rate(part), 0, part))
        terms[frozenset(wordings)] = old._replace(keyness=old.keyness + keyness[part])
    hits = np.array([finds(term.wordings, texts) for term in terms.values()], dtype=bool)
    return list(terms.values()), hits.reshape(len(terms), len(texts))
