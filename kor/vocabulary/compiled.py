"""A vocabulary in the form in which it is searched, and kept so that it loads quickly."""

import hashlib
import json
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from citegraph.errors import OptionError
from citegraph.readers.lists.scheme import Heading, Scheme
from kor.arrays import Keys
from kor.keyphrase import Concept
from kor.languages.english import ENGLISH
from kor.text.language import Language
from kor.text.stems import plain_words
from kor.vocabulary.labels import BREAK, Wording, acronyms_in, keys, wordings

VERSION = 2
"""This changes with the compiled form, and with the rules behind its keys."""
_MOST_WORDS = 16
_LONGEST_MATCHED = 1000
"""This counts characters. No text says a longer label, and its wordings would be slow to make."""
# In capitals, a longer label is no acronym: for judging a whole thesaurus, and for a single phrase.
_LONGEST_ACRONYM, _LONGEST_SPACED_ACRONYM = 6, 9
_COMPACT_JSON = json.JSONEncoder(separators=(",", ":"))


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


class _Label(NamedTuple):
    concept: int
    text: str
    is_english: bool


class Vocabulary:
    """The concepts that may be listed. `kor_cite.read_vocabulary` reads one from a file."""

    def __init__(self, content: bytes, name: str = "") -> None:
        self.content, self.name = content, name
        self.digest = hashlib.sha256(content).hexdigest()[:32]

    def __repr__(self) -> str:
        return f"Vocabulary({self.digest})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return Vocabulary, (self.content, self.name)

    def __len__(self) -> int:
        return len(self._parts["labels"])

    def __iter__(self) -> Iterator[Concept]:
        return map(self.concept, range(len(self)))

    @classmethod
    def of_phrases(cls, phrases: Iterable[str]) -> "Vocabulary":
        return cls.compile(
            Scheme([Heading(phrase, labels=(phrase,)) for phrase in dict.fromkeys(phrases)])
        )

    @classmethod
    def compile(cls, scheme: Scheme, name: str = "") -> "Vocabulary":
        headings = scheme.headings
        numbers = {heading.uri: number for number, heading in enumerate(headings)}
        senses, stems, longest = _senses(scheme, ENGLISH)
        senses = dict(sorted(senses.items()))  # so that `_sorted_keys` has little to do
        languages = sorted({tag for heading in headings for tag in heading.translations})
        parts = {
            "title": scheme.title,
            "uri": scheme.uri,
            "labels": [heading.label for heading in headings],
            "uris": [heading.uri for heading in headings],
            "languages": {
                tag: [heading.translations.get(tag) for heading in headings] for tag in languages
            },
            **{
                kind: [
                    [numbers[uri] for uri in getattr(heading, kind) if uri in numbers]
                    for heading in headings
                ]
                for kind in ("broader", "related")
            },
            "longest": min(longest, _MOST_WORDS),
            "stems": np.array(sorted(stems), dtype="<u8").tobytes().hex(),
            "keys": list(senses),
        }
        # Each key's senses are a line of their own, since only the few that a text says are parsed.
        lines = map(_COMPACT_JSON.encode, (parts, *senses.values()))
        return cls(zlib.compress("\n".join(lines).encode(), 1), name)

    @cached_property
    def _parts(self) -> dict[str, Any]:
        header, *senses = zlib.decompress(self.content).decode().split("\n")
        # Version 1, which stores still hold, has the senses inside its one line.
        return {"senses": senses, **json.loads(header)}

    @cached_property
    def index(self) -> dict[str, str]:
        """By key: its senses as JSON, which `senses` reads."""
        return dict(zip(self._parts["keys"], self._parts["senses"], strict=True))

    @cached_property
    def openings(self) -> set[str]:
        """These are the starts of keys that go on past some punctuation."""
        broken = (key for key in self._parts["keys"] if BREAK in key)
        return {key[:offset] for key in broken for offset, mark in enumerate(key) if mark == BREAK}

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self._parts["keys"])

    def goes_on(self, start: str) -> bool:
        """Tell whether some longer key starts with this."""
        following = bisect_right(self._sorted_keys, start)
        return following < len(self._sorted_keys) and self._sorted_keys[following].startswith(start)

    def senses(self, key: str) -> list[Sense]:
        senses = [Sense(*fields) for fields in json.loads(self.index.get(key, "[]"))]
        return [
            sense._replace(wording=self._parts["labels"][sense.concept])
            if sense.is_preferred and not sense.wording
            else sense
            for sense in senses
        ]

    @property
    def title(self) -> str:
        return str(self._parts["title"] or self.name.partition(".")[0])

    @property
    def uri(self) -> str | None:
        uri: str | None = self._parts["uri"]
        return uri

    @property
    def languages(self) -> list[str]:
        return sorted({"en", *self._parts["languages"]})

    @property
    def longest(self) -> int:
        """No label has more words than this."""
        return int(self._parts["longest"])

    @cached_property
    def stems(self) -> Keys:
        """These are the sorted keys of phrases to score, however unlikely they look."""
        return np.frombuffer(bytes.fromhex(self._parts["stems"]), dtype="<u8")

    def concept(self, number: int, language: str | None = None) -> Concept:
        """Return a concept with its label in that language, or else with its English one."""
        translated = self._parts["languages"].get(language)
        label = (translated and translated[number]) or self._parts["labels"][number]
        return Concept(label, self._parts["uris"][number])

    def links(self, kind: str) -> list[list[int]]:
        """Return, by concept, those that are "broader" than it, or "related" to it."""
        linked: list[list[int]] = self._parts[kind]
        return linked

    def language(self, asked: str | None) -> str:
        """Return the tag that the vocabulary gives to its labels in the language asked for."""
        tag = (asked or "en").strip().lower().replace("_", "-")
        base = tag.partition("-")[0]
        near = [offered for offered in self.languages if offered.partition("-")[0] == base]
        if not near:
            raise OptionError(
                f"the vocabulary has no labels in {asked!r}; `label_language` takes "
                f"{', '.join(self.languages)}"
            )
        return tag if tag in near else near[0]

    def named(self, name: str) -> int | None:
        """Return the concept that a subject or a keyword names, by URI or by label.

        A label that is exactly the name comes first, then one that differs in case alone, and then
        one in another number or spelling. The answer is None if several concepts fit equally well.
        """
        name = " ".join(name.split())
        for concepts in self._readings(name):
            if concepts:
                return concepts.pop() if len(concepts) == 1 else None
        return None

    def _readings(self, name: str) -> Iterator[set[int]]:
        """Yield the concepts that the name may stand for, by ever looser rules."""
        if (number := self._numbers_by_uri.get(name.strip("<> "))) is not None:
            yield {number}
        text = next(wordings(name, ENGLISH)).text
        senses = [
            sense
            for key in keys(text, ENGLISH)
            for sense in self.senses(key)
            if not sense.is_loose
            and ENGLISH.signs_in(sense.wording or text) == ENGLISH.signs_in(text)
        ]
        plain = [sense for sense in senses if not sense.qualifier]
        labelled = self._preferred_labels.get(name.casefold(), [])
        english = [label for label in labelled if label.is_english]
        yield {label.concept for label in english if label.text == name}
        yield {label.concept for label in labelled if label.text == name}
        yield {sense.concept for sense in plain if sense.wording == text}
        yield {label.concept for label in english}
        yield {label.concept for label in labelled}
        fitting = [sense for sense in senses if fits(sense, text)]
        best = [sense for sense in fitting if not sense.qualifier] or fitting
        yield {sense.concept for sense in best if sense.wording.casefold() == text.casefold()}
        yield {sense.concept for sense in best if sense.is_preferred}
        yield {sense.concept for sense in best}

    @cached_property
    def _numbers_by_uri(self) -> dict[str, int]:
        return {uri: number for number, uri in enumerate(self._parts["uris"]) if uri}

    @cached_property
    def _preferred_labels(self) -> dict[str, list[_Label]]:
        """By text without its case: the preferred labels that have it, in any language."""
        by_text = defaultdict(list)
        for labels in (self._parts["labels"], *self._parts["languages"].values()):
            is_english = labels is self._parts["labels"]
            for number, label in enumerate(labels):
                if label:
                    by_text[label.casefold()].append(_Label(number, label, is_english))
        return by_text


def fits(sense: Sense, text: str) -> bool:
    """Tell whether the text's letter case allows the sense."""
    if sense.acronyms:
        return all(word in text for word in sense.acronyms.split())
    return not (sense.is_word and acronyms_in(text))


def _senses(scheme: Scheme, language: Language) -> tuple[dict[str, list[Sense]], set[int], int]:
    """Return the senses of each key, the stems of all wordings, and the most words in one."""
    labels = [label for heading in scheme.headings for label in heading.labels]
    # Some thesauri are all in capitals, which then say nothing.
    all_shouted = (
        sum(label.isupper() and len(label) > _LONGEST_ACRONYM for label in labels) > len(labels) / 3
    )
    # Others keep capitals for proper names.
    lower_case = sum(heading.label[:1].islower() for heading in scheme.headings)
    marks_names = lower_case > len(scheme.headings) / 2
    senses: dict[str, list[Sense]] = defaultdict(list)
    stems, longest = set(), 1
    for number, heading in enumerate(scheme.headings):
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
