"""A controlled vocabulary, as its file gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Heading:
    """One concept, which is not deprecated."""

    label: str
    """Its preferred English or untagged label; else any label, which is then never matched."""
    uri: str | None = None
    labels: tuple[str, ...] = ()
    """All that is matched: its English or untagged preferred, alternative and hidden labels."""
    translations: Mapping[str, str] = field(default_factory=dict)
    """Its preferred labels in other languages, by their tags in lower case."""
    broader: tuple[str, ...] = ()
    """This and `related` hold URIs, whichever of the two concepts stated the link."""
    related: tuple[str, ...] = ()
    is_name: bool = False
    """Whether the file says that its labels are proper names, as MeSH does of places."""


@dataclass(frozen=True, slots=True)
class Scheme:
    headings: Sequence[Heading]
    title: str | None = None
    uri: str | None = None
