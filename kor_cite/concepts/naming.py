"""What a phrase names: one concept of the vocabulary, where there is one, or else an idea."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from citegraph.language_codes import language_code
from citegraph.paper import Decision, Paper
from kor.keyphrase import Concept
from kor.languages import is_readable, language_named
from kor.languages.detection import language_of
from kor.languages.english import ENGLISH
from kor.text.language import Language
from kor_cite.result import Result

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary

Identity = Concept | str
"""A concept, or the `idea_key` of a phrase that names none."""


def language_of_keys(paper: Paper, result: Result | None = None) -> Language:
    """Return the language by whose rules the wordings of a paper's phrases are one idea."""
    return _language_or_english(
        (result.language if result is not None else None) or language_of(paper)
    )


def _language_or_english(code: str | None) -> Language:
    return language_named(code) if code and is_readable(code) else ENGLISH


@dataclass(frozen=True)
class Naming:
    vocabulary: "Vocabulary | None" = None
    label_language: str | None = None
    language: Language = ENGLISH
    """That of the phrases, whose rules tell that "réseaux sociaux" is "réseau social"."""

    def key(self, phrase: str) -> str:
        """Return the key that all wordings of the phrase's idea share."""
        return self.language.idea_key(phrase)

    def concept(self, *names: str | None) -> Concept | None:
        """Return the concept of the first of these URIs or labels that the vocabulary knows."""
        if self.vocabulary is not None:
            for name in filter(None, names):
                if (number := self.vocabulary.named(name, self.language)) is not None:
                    tag = self.vocabulary.language(self.label_language)
                    return self.vocabulary.concept(number, tag)
        return None

    def identity(self, phrase: str) -> Identity:
        return self.concept(phrase) or self.key(phrase)

    def sole_name(self, decision: Decision) -> str:
        """Return its phrase, or its URI where another concept has that label too."""
        meant = self.concept(decision.uri)
        if decision.uri and meant and self.concept(decision.phrase) != meant:
            return decision.uri
        return decision.phrase

    def has_lookalike(self, label: str) -> bool:
        """Tell whether it is the label of a concept that `idea_key` would take for another."""
        if self.vocabulary is None:
            return False
        return label.casefold() in _lookalikes(self.vocabulary, self.label_language)

    def language_of_labels(self) -> Language:
        """Return the language of the vocabulary's labels, whatever a paper's may be."""
        if self.vocabulary is None:
            return ENGLISH
        return _language_or_english(language_code(self.vocabulary.language(self.label_language)))


def label_key(label: str) -> str:
    """Return the index's key for a label that has a lookalike, as "Amphetamines" has."""
    return f"{ENGLISH.idea_key(label)}#{' '.join(label.casefold().split())}"


@lru_cache(maxsize=2)
def _lookalikes(vocabulary: "Vocabulary", label_language: str | None) -> frozenset[str]:
    tag = vocabulary.language(label_language)
    language = _language_or_english(language_code(tag))
    labels = (vocabulary.concept(number, tag).label for number in range(len(vocabulary)))
    keys = {label.casefold(): language.idea_key(label) for label in labels}
    uses = Counter(keys.values())
    return frozenset(label for label, key in keys.items() if uses[key] > 1)
