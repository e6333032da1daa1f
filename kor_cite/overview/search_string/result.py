"""A search string, with an account of how it fares on its seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from citegraph.errors import OptionError
from citegraph.paper import Paper
from kor_cite.overview.search_string.blocks import Block
from kor_cite.overview.search_string.databases import DATABASES, Query
from kor_cite.overview.search_string.matching import Searched
from kor_cite.overview.search_string.suggesting import Suggestion
from storage.store import Listed

_BROAD = 0.03


class Row(NamedTuple):
    """A row of the method's table is a term or a heading, with the number of seeds that have it."""

    block: str
    term: str
    seeds: int


class FurtherBlock(NamedTuple):
    """This block was not used, but would narrow the query."""

    block: Block
    loses: int
    """The number of found seeds that it would lose."""


@dataclass(frozen=True)
class SearchString:
    """It holds a Boolean query, with an account of which seeds that finds."""

    blocks: Sequence[Block]
    """OR joins the terms of a block, and AND the blocks."""
    seeds: int = 0
    missed_by: Mapping[str, Sequence[Listed]] = field(default_factory=dict)
    """It lists the seeds that each database's query misses, by that database's rules."""
    table: Sequence[Row] = ()
    suggestions: Sequence[Suggestion] = ()
    further: FurtherBlock | None = None
    unknown_seeds: Sequence[str] = ()
    """The ids that name no one paper of the collection."""
    outside_years: int = 0
    """The number of named seeds that were left out, as they are not from the years asked for."""
    breadth: float = 0.0
    """Roughly what share it would find of the papers of the field where its terms are commonest."""
    origin: str = ""
    """This says, for a section on methods, how the blocks were made."""
    remarks: Sequence[str] = ()

    @cached_property
    def _attempts(self) -> dict[str, Query | str]:
        attempts: dict[str, Query | str] = {}
        for name, database in DATABASES.items():
            try:
                attempts[name] = database(self.blocks)
            except OptionError as error:
                attempts[name] = str(error)
        return attempts

    @property
    def searches(self) -> dict[str, Query]:
        """Return the query of each database that can run it."""
        return {name: query for name, query in self._attempts.items() if isinstance(query, Query)}

    @property
    def refusals(self) -> dict[str, str]:
        """Return why each of the other databases cannot."""
        return {name: reason for name, reason in self._attempts.items() if isinstance(reason, str)}

    @property
    def queries(self) -> dict[str, str]:
        """Return the query as each database spells it, under pubmed, scopus and wos."""
        return {name: query.text for name, query in self.searches.items()}

    def query(self, database: str) -> Query:
        """Return one database's query, or raise `OptionError` with the reason that it has none."""
        if database not in DATABASES:
            raise OptionError(f"`database` takes {', '.join(DATABASES)}, not {database!r}")
        if database in self.refusals:
            raise OptionError(self.refusals[database])
        return self.searches[database]

    @property
    def groups(self) -> list[list[str]]:
        return [list(block.terms) for block in self.blocks]

    @cached_property
    def missed(self) -> list[Listed]:
        """Return the seeds that the query of any database misses."""
        return sorted({paper for papers in self.missed_by.values() for paper in papers})

    @property
    def found_by(self) -> dict[str, int]:
        return {name: self.seeds - len(papers) for name, papers in self.missed_by.items()}

    @property
    def found(self) -> int:
        return self.seeds - len(self.missed)

    @property
    def warning(self) -> str | None:
        if self.breadth < _BROAD:
            return None
        return (
            f"it is broad, and would find roughly {self.breadth:.0%} of the papers of its field; "
            "name further `concepts` to narrow it"
        )

    def notes(self, database: str | None = None) -> list[str]:
        """Return sentences on whatever was not done just as asked, for one database or for all."""
        notes = list(self.remarks)
        if self.unknown_seeds:
            names = ", ".join(self.unknown_seeds)
            notes.append(f"These seeds name no one paper here, and were left out: {names}.")
        if self.outside_years:
            notes.append(f"Seeds from other years, or with none, left out: {self.outside_years:,}.")
        for name, query in self._attempts.items():
            if database in (None, name):
                notes += [f"{query}."] if isinstance(query, str) else query.notes
        return notes

    @property
    def method(self) -> str:
        """Describe how the query was made and checked, for a paper's section on methods."""
        names = " AND ".join(f"“{block.name}”" for block in self.blocks)
        blocks = "one block" if len(self.blocks) == 1 else f"{len(self.blocks)} blocks"
        counts = ", ".join(
            f"{count:,} for {DATABASES[name].title}" for name, count in self.found_by.items()
        )
        return (
            f"The query has {blocks} of terms joined by OR: {names}. {self.origin} It was tried on "
            f"the titles, abstracts, keywords and headings of {self.seeds:,} seed "
            f"{'paper' if self.seeds == 1 else 'papers'} by each database's documented rules, not "
            f"in the databases themselves. The seeds found were {counts}."
        )

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield a header, and then the method's table."""
        yield Row._fields
        yield from self.table

    def matches(self, paper: Paper, database: str = "scopus") -> bool:
        """Tell whether the query finds the paper, by the rules of that database."""
        return self.query(database).finds(Searched(paper))

    def to_json(self) -> dict[str, Any]:
        further = self.further and {**_as_json(self.further.block), "loses": self.further.loses}
        return {
            "blocks": list(map(_as_json, self.blocks)),
            "groups": self.groups,
            "queries": self.queries,
            "seeds": self.seeds,
            "found": self.found,
            "found_by": self.found_by,
            "breadth": self.breadth,
            "missed": [paper._asdict() for paper in self.missed],
            "unknown_seeds": self.unknown_seeds,
            "table": [row._asdict() for row in self.table],
            "suggestions": [term._asdict() | {"add": term.typed} for term in self.suggestions],
            "further": further,
            "notes": self.notes(),
            "method": self.method,
        }


def _as_json(block: Block) -> dict[str, Any]:
    headings = [subject.label for subject in block.subjects]
    return {"name": block.name, "terms": block.terms, "headings": headings, "typed": block.typed}
