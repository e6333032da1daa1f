"""What a query is made of."""

from collections.abc import Sequence
from typing import NamedTuple


class Subject(NamedTuple):
    """A subject is a MeSH heading, which only PubMed can search."""

    label: str
    tag: str = "mh"
    """PubMed's field: mh or majr, with ":noexp" if narrower headings are not to be searched."""
    stand_in: str = ""
    """The words that other databases search in its place, if the block needs any."""

    def __str__(self) -> str:
        return f'"{self.label}"[{self.tag}]'


class Block(NamedTuple):
    """A block is one concept. OR joins its terms, and AND joins the blocks."""

    name: str
    terms: Sequence[str]
    subjects: Sequence[Subject] = ()

    @property
    def typed(self) -> str:
        """Return the block as a person would type it among `concepts`."""
        alternatives = [*(f'"{term}"' for term in self.terms), *map(str, self.subjects)]
        return f"{self.name} = {'; '.join(alternatives)}"
