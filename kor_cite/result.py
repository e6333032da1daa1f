"""One paper's keyphrases, and the result line that carries them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NotRequired, overload

# pydantic, which describes these lines for the API, takes no other before Python 3.12.
from typing_extensions import TypedDict

from citegraph.paper import Context
from kor.keyphrase import Concept, Keyphrase, Origin, Reason, Span


class SpanLine(TypedDict):
    field: str
    start: int
    end: int


class ReasonLine(TypedDict):
    text: str
    effect: float


class ContextLine(TypedDict):
    text: str
    paper_id: str | None
    section: str | None
    title: NotRequired[str]
    year: NotRequired[int]
    is_own: NotRequired[bool]


class ConceptLine(TypedDict):
    label: str
    uri: NotRequired[str]


class KeyphraseLine(TypedDict):
    phrase: str
    score: float
    present: bool
    found_in: NotRequired[list[Origin]]
    spans: list[SpanLine]
    variants: NotRequired[list[str]]
    reasons: NotRequired[list[ReasonLine]]
    contexts: NotRequired[list[ContextLine]]
    concept: NotRequired[ConceptLine]
    decision: NotRequired[str]


class ResultLine(TypedDict):
    id: str
    title: str
    language: NotRequired[str]
    method: str
    model: NotRequired[str]
    keyphrases: list[KeyphraseLine]
    warnings: NotRequired[list[str]]
    rejected: NotRequired[list[str]]


@dataclass(frozen=True, slots=True)
class Result(Sequence[Keyphrase]):
    """A result lists one paper's keyphrases, best first.

    `model` says where a supervised method's model came from.
    """

    id: str
    method: str
    keyphrases: tuple[Keyphrase, ...]
    title: str = ""
    model: str | None = None
    warnings: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    """The phrases that a person has taken off the list."""
    advice: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """It is about the whole run, so only the last result has any. It is no part of the line."""
    abstract: str = field(default="", compare=False, repr=False)
    """It is kept for a notebook to show, and is no part of the line."""
    language: str | None = None
    """The language in which the paper was read, as an ISO 639-1 code."""

    @overload
    def __getitem__(self, index: int) -> Keyphrase: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Keyphrase]: ...
    def __getitem__(self, index: int | slice) -> Keyphrase | Sequence[Keyphrase]:
        return self.keyphrases[index]

    def __len__(self) -> int:
        return len(self.keyphrases)

    def __iter__(self) -> Iterator[Keyphrase]:
        return iter(self.keyphrases)

    @property
    def phrases(self) -> list[str]:
        return [keyphrase.phrase for keyphrase in self.keyphrases]

    @property
    def terms(self) -> list[str]:
        """Return the phrases, or under a vocabulary the labels of their concepts."""
        return [keyphrase.term for keyphrase in self.keyphrases]

    def _repr_html_(self) -> str:
        from kor_cite.highlighting import notebook_html

        return notebook_html(self.title, self.abstract, self.keyphrases, self.warnings)

    def vouched(self) -> "Result":
        """Return a copy with only the phrases that a person accepted or added."""
        return replace(
            self, keyphrases=tuple(keyphrase for keyphrase in self if keyphrase.decision)
        )

    def without_absent(self) -> "Result":
        """Return a copy without the absent phrases, but for those that a person vouched for."""
        kept = (keyphrase for keyphrase in self if keyphrase.present or keyphrase.decision)
        return replace(self, keyphrases=tuple(kept))

    def to_line(self) -> ResultLine:
        line: ResultLine = {
            "id": self.id,
            "title": self.title,
            "method": self.method,
            "model": self.model or "",
            "keyphrases": [_keyphrase_line(keyphrase) for keyphrase in self.keyphrases],
        }
        if self.model is None:
            del line["model"]
        if self.language:
            line["language"] = self.language
        if self.warnings:
            line["warnings"] = list(self.warnings)
        if self.rejected:
            line["rejected"] = list(self.rejected)
        return line

    @classmethod
    def from_line(cls, line: Mapping[str, Any]) -> "Result":
        return cls(
            id=line["id"],
            method=line["method"],
            keyphrases=tuple(map(_keyphrase_from_line, line["keyphrases"])),
            title=line["title"],
            model=line.get("model"),
            warnings=tuple(line.get("warnings", ())),
            rejected=tuple(line.get("rejected", ())),
            language=line.get("language"),
        )


def _keyphrase_from_line(line: Mapping[str, Any]) -> Keyphrase:
    return Keyphrase(
        line["phrase"],
        line["score"],
        line["present"],
        tuple(Span(**span) for span in line["spans"]),
        tuple(line.get("variants", ())),
        tuple(Reason(**reason) for reason in line.get("reasons", ())),
        tuple(Context(**context) for context in line.get("contexts", ())),
        Concept(**line["concept"]) if "concept" in line else None,
        line.get("decision"),
        tuple(line.get("found_in", ())),
    )


def _keyphrase_line(keyphrase: Keyphrase) -> KeyphraseLine:
    line: KeyphraseLine = {
        "phrase": keyphrase.phrase,
        "score": keyphrase.score,
        "present": keyphrase.present,
        "spans": [
            {"field": span.field, "start": span.start, "end": span.end} for span in keyphrase.spans
        ],
    }
    if keyphrase.found_in:
        line["found_in"] = list(keyphrase.found_in)
    if keyphrase.variants:
        line["variants"] = list(keyphrase.variants)
    if keyphrase.reasons:
        line["reasons"] = [
            {"text": reason.text, "effect": reason.effect} for reason in keyphrase.reasons
        ]
    if keyphrase.contexts:
        line["contexts"] = list(map(_context_line, keyphrase.contexts))
    if concept := keyphrase.concept:
        line["concept"] = {"label": concept.label}
        if concept.uri:
            line["concept"]["uri"] = concept.uri
    if keyphrase.decision:
        line["decision"] = keyphrase.decision
    return line


def _context_line(context: Context) -> ContextLine:
    line = ContextLine(text=context.text, paper_id=context.paper_id, section=context.section)
    if context.title:
        line["title"] = context.title
    if context.year:
        line["year"] = context.year
    if context.is_own:
        line["is_own"] = True
    return line
