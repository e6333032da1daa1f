"""An extracted keyphrase."""

from dataclasses import dataclass
from typing import Literal

from citegraph.paper import Context, Verdict, by_fields

Origin = Literal["cited contexts", "citing contexts", "neighbours"]


@dataclass(frozen=True, slots=True)
class Span:
    """`paper[field][start:end]` is an occurrence of the phrase, in some inflection."""

    field: str
    start: int
    end: int

    __reduce__ = by_fields


@dataclass(frozen=True, slots=True)
class Reason:
    """Says what raised (`effect` above 0) or lowered a score: in log odds, for a classifier."""

    text: str
    effect: float


@dataclass(frozen=True, slots=True)
class Concept:
    """An entry of a controlled vocabulary."""

    label: str
    uri: str | None = None


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A phrase of a paper's list, with its score.

    `variants` are the acronym, long form or other spellings that the entry also stands for.
    `reasons` and `contexts` are filled when an explanation is asked for.
    """

    phrase: str
    score: float
    present: bool = True
    spans: tuple[Span, ...] = ()
    variants: tuple[str, ...] = ()
    reasons: tuple[Reason, ...] = ()
    contexts: tuple[Context, ...] = ()
    concept: Concept | None = None
    decision: Verdict | None = None
    """Where a person has vouched for it: accept or add."""
    found_in: tuple[Origin, ...] = ()
    """Where a phrase that the paper does not say was found."""

    __reduce__ = by_fields

    @property
    def term(self) -> str:
        """This is what a catalogue would hold: its concept's label, or else the phrase."""
        return self.concept.label if self.concept else self.phrase
