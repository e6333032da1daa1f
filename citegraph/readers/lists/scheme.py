"""A controlled vocabulary, as its file gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Heading:
    """One concept, which is not deprecated."""

    label: str
    """Its preferred English or untagged label; else any label."""
    uri: str | None = None
    labels: tuple[str, ...] = ()
    """What an English text may say: its English or untagged labels of every kind."""
    translations: Mapping[str, str] = field(default_factory=dict)
    """Its preferred labels in other languages, by their tags in lower case."""
    broader: tuple[str, ...] = ()
    """This and `related` hold URIs, whichever of the two concepts stated the link."""
    related: tuple[str, ...] = ()
    is_name: bool = False
    """Whether the file says that its labels are proper names, as MeSH does of places."""
    by_tag: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """Its labels of every kind that are not tagged as English. The untagged ones are under ""."""

    @classmethod
    def of_phrase(cls, phrase: str) -> "Heading":
        """Return the concept of a phrase in a plain list, which may be in any language."""
        return cls(phrase, labels=(phrase,), by_tag={"": (phrase,)})


@dataclass(frozen=True, slots=True)
class Scheme:
    headings: Sequence[Heading]
    title: str | None = None
    uri: str | None = None
