"""A vocabulary's labels in one language, by the keys under which a text is searched for them."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from citegraph.readers.lists.scheme import Heading
from kor.text.language import Language
from kor.text.stems import plain_words
from kor.vocabulary.labels import BREAK, Wording, acronyms_in, keys, wordings

_MOST_WORDS = 16
_LONGEST_MATCHED = 1000
"""This counts characters. No text says a longer label, and its wordings would be slow to make."""
# In capitals, a longer label is no acronym: for judging a whole thesaurus, and for a single phrase.
_LONGEST_ACRONYM, _LONGEST_SPACED_ACRONYM = 6, 9
compact_json = json.JSONEncoder(separators=(",", ":")).encode


class Sense(NamedTuple):
    """What a key may mean."""

    concept: int
    is_preferred: bool
    is_loose: bool
    is_word: bool
    """Whether its label is an ordinary word, which an acronym is not: "Cats", but not "CAT"."""
    acronyms: str
    """The words that the text must have in this very case."""
    qualifier: str
    # Stores keep vocabularies that were compiled without these two.
    wording: str = ""
    """Its label, in the order in which a text says it."""
    is_name: bool = False
    """Whether its label is a proper name, which a text gives a capital."""


class LabelIndex:
    """Finds what a key of its `language` may mean."""

    def __init__(
        self, language: Language, by_key: dict[str, str], longest: int, preferred: Sequence[str]
    ) -> None:
        self.language = language
        self.by_key = by_key
        """Each key's senses stay in JSON, since only the few that a text says are parsed."""
        self.longest = longest
        """No label has more words than this."""
        self._preferred = preferred

    @classmethod
    def of(cls, headings: Sequence[Heading], language: Language) -> tuple["LabelIndex", set[int]]:
        """Index the headings' `labels`. Return the `phrase_key` of each wording too."""
        senses, stems, longest = _senses(headings, language)
        # In order, so that `_sorted_keys` has little to do.
        by_key = {key: compact_json(senses[key]) for key in sorted(senses)}
        preferred = [heading.label for heading in headings]
        return cls(language, by_key, min(longest, _MOST_WORDS), preferred), stems

    @cached_property
    def openings(self) -> set[str]:
        """These are the starts of keys that go on past some punctuation."""
        broken = (key for key in self.by_key if BREAK in key)
        return {key[:offset] for key in broken for offset, mark in enumerate(key) if mark == BREAK}

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self.by_key)

    def goes_on(self, start: str) -> bool:
        """Tell whether some longer key starts with this."""
        following = bisect_right(self._sorted_keys, start)
        return following < len(self._sorted_keys) and self._sorted_keys[following].startswith(start)

    def senses(self, key: str) -> list[Sense]:
        senses = [Sense(*fields) for fields in json.loads(self.by_key.get(key, "[]"))]
        return [
            sense._replace(wording=self._preferred[sense.concept])
            if sense.is_preferred and not sense.wording
            else sense
            for sense in senses
        ]

    def senses_of(self, text: str) -> list[Sense]:
        """Return what a whole phrase may mean, with its words in their order and its signs."""
        signs_in = self.language.signs_in
        return [
            sense
            for key in keys(text, self.language)
            for sense in self.senses(key)
            if not sense.is_loose and signs_in(sense.wording or text) == signs_in(text)
        ]


def fits(sense: Sense, text: str) -> bool:
    """Tell whether the text's letter case allows the sense."""
    if sense.acronyms:
        return all(word in text for word in sense.acronyms.split())
    return not (sense.is_word and acronyms_in(text))


def _senses(
    headings: Sequence[Heading], language: Language
) -> tuple[dict[str, list[Sense]], set[int], int]:
    """Return the senses of each key, the stems of all wordings, and the most words in one."""
    labels = [label for heading in headings for label in heading.labels]
    # Some thesauri are all in capitals, which then say nothing.
    all_shouted = (
        sum(label.isupper() and len(label) > _LONGEST_ACRONYM for label in labels) > len(labels) / 3
    )
    # Others keep capitals for proper names.
    lower_case = sum(heading.label[:1].islower() for heading in headings)
    marks_names = lower_case > len(headings) / 2
    senses: dict[str, list[Sense]] = defaultdict(list)
    stems, longest = set(), 1
    for number, heading in enumerate(headings):
        seen: set[Wording] = set()  # MeSH lists a term in each of its orders
        matched = (label for label in heading.labels if len(label) <= _LONGEST_MATCHED)
        for label in sorted(matched, key=lambda label: label != heading.label):
            is_long_phrase = " " in label and len(label) > _LONGEST_SPACED_ACRONYM
            is_shouted = label.isupper() and (all_shouted or is_long_phrase)
            for wording in wordings(label.lower() if is_shouted else label, language):
                if wording in seen:
                    continue
                seen.add(wording)
                text, qualifier, is_loose = wording
                words, acronyms = plain_words(text), " ".join(acronyms_in(text))
                # A typed list may have "svm" for "SVM".
                is_cased = not is_shouted and (bool(heading.uri) or not text.islower())
                is_word = len(words) == 1 and is_cased and not acronyms
                is_marked = marks_names and bool(heading.uri) and text.istitle()
                sense = Sense(
                    concept=number,
                    is_preferred=label == heading.label,
                    is_loose=is_loose,
                    is_word=is_word,
                    acronyms=acronyms,
                    qualifier=qualifier,
                    wording=text,
                    is_name=is_word and (heading.is_name or is_marked),
                )
                as_acronym = (
                    keys(text.upper(), language) if len(words) == 1 and not is_cased else set()
                )
                for key in sorted(keys(text, language) | as_acronym):
                    senses[key].append(sense)
                stems.add(language.phrase_key(text))
                longest = max(longest, len(words) + 2)  # a text may open a closed compound
    return senses, stems, longest
