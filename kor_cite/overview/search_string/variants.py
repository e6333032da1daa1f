"""The other ways to write a term: its plural, its spellings, its acronym, its trunk."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, product

import numpy as np

from ceke.lexicon.tallies import bundled_lexicon
from kor.languages.english import ENGLISH
from kor.text.language import Language
from kor.text.stems import without_accents
from kor_cite.concepts.parts import Concepts
from kor_cite.overview.glossary.words import RAREST, bundled_words
from kor_cite.overview.search_string.matching import (
    has_symbol,
    has_wildcard,
    term_words,
    without_redundant,
    words_of,
)

_SHORTEST_STEM, _SHORTEST_TRUNK = 6, 5
_TRUNK_GROWTH = 2  # a trunk may find this many times the papers that its own family does
_FIELD_FACTOR = 4  # a phrase is about this many times commoner in its field than in all of them
_RARE = 0.002
_ALIKE = 0.5
_MOST_SPELLINGS = 8
_WORD = re.compile(r"([^\W_]+)")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b", re.IGNORECASE)


def rate_of(term: str) -> float:
    """Estimate the share of papers that a term finds, in the field that says it most."""
    known = bundled_words()
    words = term_words(term)
    rarest = min(
        known.rate(known.starting_with(word[:-1]) if word.endswith("*") else [word])
        for word in words
    )
    if len(words) == 1:
        return rarest
    lexicon = bundled_lexicon()
    seen = lexicon["phrase"](np.array([ENGLISH.phrase_key(term)], dtype=np.uint64)).seen[0]
    return min(rarest, max(_FIELD_FACTOR * float(seen) / lexicon.papers, RAREST))


class Speller:
    """A speller knows the forms that abstracts give a word, and those that these papers do."""

    def __init__(self, texts: Sequence[tuple[str, Language]], concepts: Concepts) -> None:
        self._concepts = concepts
        self._text = "".join(text for text, _ in texts)
        # By language, and then by lemma.
        self._forms: dict[Language, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for word, language in {
            (word, language) for text, language in texts for word in text.split()
        }:
            self._forms[language][language.lemma(word)].add(word)

    def variants(self, phrase: str) -> list[str]:
        """Return the phrase in each number and spelling, and with its words closed up."""
        # In Ovid, ? may stand for no letter, so whoever types "tumo?r" means "tumor" too.
        shortest = phrase.replace("?", "")
        if shortest != phrase and all(word in bundled_words() for word in term_words(shortest)):
            return [phrase, shortest]
        if has_wildcard(phrase) or has_symbol(phrase):
            return [phrase]
        wordings = dict.fromkeys([phrase, _POSSESSIVE.sub("", phrase), *self._closed_up(phrase)])
        return [spelling for wording in wordings for spelling in self._spellings(wording)]

    def truncated(self, phrase: str) -> list[str]:
        """Return the `variants`, with a * where that is safe: "hypertens*", "heart failure*"."""
        variants = self.variants(phrase)
        return without_redundant([*filter(None, map(_with_star, variants)), *variants])

    def other_names(self, phrase: str) -> list[str]:
        """Return the phrase's long form, its labels in the thesaurus, and its acronym.

        An acronym that is also a common word is left out.
        """
        if has_wildcard(phrase) or has_symbol(phrase):
            return []
        names = {" ".join(words_of(name)) for name in self._concepts.search.wordings(phrase)}
        return sorted(name for name in names if " " in name or _is_unambiguous(name, phrase))

    def _word_forms(self, word: str) -> list[str]:
        plain = word.lower()
        if word.isupper() or len(word) < 3:  # "AIDS" is not "aid"
            has_plural = len(word) > 2 and f" {plain}s " in self._text
            return [word, f"{word}s"] if has_plural else [word]
        said = {
            form
            for language, by_lemma in self._forms.items()
            for form in by_lemma.get(language.lemma(plain), ())
        }
        # The databases ignore accents, so a form that only lacks them is the word itself.
        forms = [*bundled_words().forms(plain), *sorted(said - {without_accents(plain)})]
        return [word, *(form for form in dict.fromkeys(forms) if form != plain)]

    def _spellings(self, phrase: str) -> list[str]:
        """Vary the last word in every way, and the others only in their spelling."""
        parts = _WORD.split(phrase)  # the words have the odd places
        choices = [[part] for part in parts]
        for place in range(1, len(parts), 2):
            word = parts[place]
            forms = self._word_forms(word)
            is_last = place == len(parts) - 2
            choices[place] = [form for form in forms if is_last or _is_respelling(form, word)]
        return list(map("".join, islice(product(*choices), _MOST_SPELLINGS)))

    def _closed_up(self, phrase: str) -> list[str]:
        """Return "nonsedating" for "non-sedating", and "data set" for "dataset", if papers do."""
        words = words_of(phrase)
        wordings = []
        for place, word in enumerate(words):
            before, after = words[:place], words[place + 1 :]
            closed = word + after[0] if after else ""
            is_said = closed in bundled_words() or f" {closed} " in self._text
            is_prefix = len(word) > 1 or f"{word}-" in phrase.lower()  # not "a typical"
            if is_said and is_prefix and len(closed) > 5 and len(after[0]) > 1:
                wordings.append(" ".join([*before, closed, *after[1:]]))
            opened = (f"{word[:cut]} {word[cut:]}" for cut in range(3, len(word) - 2))
            said = (pair for pair in opened if self._is_said_apart(pair))
            wordings += [" ".join([*before, pair, *after]) for pair in said]
        return wordings

    def _is_said_apart(self, pair: str) -> bool:
        """Tell "data set" from "like lihood", which a line's end has broken."""
        return all(word in bundled_words() for word in pair.split()) and f" {pair} " in self._text


def _is_unambiguous(word: str, phrase: str) -> bool:
    """Tell whether a word mostly means the phrase, as "BMI" does, but not "art" a therapy."""
    vector = bundled_words().vector
    is_alike = vector([word]) @ vector(words_of(phrase)) >= _ALIKE
    return len(word) > 2 and bool(is_alike or rate_of(word) <= max(_RARE, rate_of(phrase)))


def _is_respelling(form: str, word: str) -> bool:
    """Tell "tumour" for "tumor" from a change of number, such as "tumors"."""
    word = word.lower()
    is_same_ending = form.endswith("s") == word.endswith("s") and f"{word}es" != form
    is_irregular = {form, word} & ENGLISH.spelling.for_stems.irregular.keys()
    return form.lower() == word or (is_same_ending and not is_irregular)


def _with_star(phrase: str) -> str | None:
    """Cut a word to the trunk of its family, or let a phrase's last word take any ending.

    The answer is None if that would leave few letters, or find other and commoner words.
    """
    head, space, word = phrase.rpartition(" ")
    known = bundled_words()
    stem = ENGLISH.bare_stem(word).removesuffix("i")
    while not word.startswith(stem):
        stem = stem[:-1]
    trunks = [stem] if not head and len(stem) >= _SHORTEST_STEM else []
    if len(word) >= _SHORTEST_TRUNK and f"{word}s" in known.forms(word):
        trunks.append(word)
    highest_rate = max(_TRUNK_GROWTH * known.rate([word]), 5 * _RARE)
    for trunk in trunks if word.isalpha() else ():
        if known.rate(known.starting_with(trunk)) <= highest_rate:
            # "Software*" is easier to read than "softwar*", and finds the same.
            whole = f"{trunk}e"
            is_same = whole in known and known.starting_with(trunk) == known.starting_with(whole)
            return f"{head}{space}{whole if is_same else trunk}*"
    return None
