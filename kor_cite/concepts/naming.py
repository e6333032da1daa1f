"""What a phrase names: one concept of the vocabulary, where there is one, or else an idea."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from citegraph.paper import Decision
from kor.keyphrase import Concept
from kor.languages.english import ENGLISH

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary

Identity = Concept | str
"""A concept, or the `idea_key` of a phrase that names none."""


@dataclass(frozen=True)
class Naming:
    vocabulary: "Vocabulary | None" = None
    language: str | None = None

    def concept(self, *names: str | None) -> Concept | None:
        """Return the concept of the first of these URIs or labels that the vocabulary knows."""
        if self.vocabulary is not None:
            for name in filter(None, names):
                if (number := self.vocabulary.named(name)) is not None:
                    return self.vocabulary.concept(number, self.vocabulary.language(self.language))
        return None

    def identity(self, phrase: str) -> Identity:
        return self.concept(phrase) or ENGLISH.idea_key(phrase)

    def sole_name(self, decision: Decision) -> str:
        """Return its phrase, or its URI where another concept has that label too."""
        meant = self.concept(decision.uri)
        if decision.uri and meant and self.concept(decision.phrase) != meant:
            return decision.uri
        return decision.phrase

    def has_lookalike(self, label: str) -> bool:
        """Tell whether it is the label of a concept that `idea_key` would take for another."""
        return self.vocabulary is not None and label.casefold() in _lookalikes(self)


def label_key(label: str) -> str:
    """Return the index's key for a label that has a lookalike, as "Amphetamines" has."""
    return f"{ENGLISH.idea_key(label)}#{' '.join(label.casefold().split())}"


@lru_cache(maxsize=2)
def _lookalikes(naming: Naming) -> frozenset[str]:
    vocabulary = naming.vocabulary
    assert vocabulary is not None
    language = vocabulary.language(naming.language)
    labels = (vocabulary.concept(number, language).label for number in range(len(vocabulary)))
    keys = {label.casefold(): ENGLISH.idea_key(label) for label in labels}
    uses = Counter(keys.values())
    return frozenset(label for label, key in keys.items() if uses[key] > 1)
