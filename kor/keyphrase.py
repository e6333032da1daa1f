"""An extracted keyphrase."""

from dataclasses import dataclass

from citegraph.paper import Context, by_fields


@dataclass(frozen=True, slots=True)
class Span:
    """`paper[field][start:end]` is an occurrence of the phrase, in some inflection."""

    field: str
    start: int
    end: int

    __reduce__ = by_fields


@dataclass(frozen=True, slots=True)
class Reason:
    """Something that raised (`effect` above 0) or lowered a score: in log odds for a classifier."""

    text: str
    effect: float


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """`variants` are the acronym, long form or other spellings that the entry also stands for.

    `reasons` and `contexts` are filled when an explanation is asked for.
    """

    phrase: str
    score: float
    present: bool = True
    spans: tuple[Span, ...] = ()
    variants: tuple[str, ...] = ()
    reasons: tuple[Reason, ...] = ()
    contexts: tuple[Context, ...] = ()

    __reduce__ = by_fields
