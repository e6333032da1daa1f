"""Find the rows of each paper in a table that has one row a keyword or a subject."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from citegraph.errors import InputError
from citegraph.readers.files.archives import READ_FAILURES

_LIST = re.compile(r"[;|\n；，、]|, |^\[")
_SPREAD = ("keyphrases", "subjects")
_NAMES = ("id", "doi", "pmid", "pmcid", "arxiv", "accession")


@dataclass(slots=True)
class Gathered:
    """One paper's rows. Their texts are kept as hashes, so that a large table fits in memory."""

    first_row: int
    hashes: tuple[int, ...]
    keyword_cells: list[str] = field(default_factory=list)
    subject_cells: list[str] = field(default_factory=list)
    fuller_fields: Mapping[str, str] | None = None
    """The fields of a later row, if it says more than the first."""


@dataclass(slots=True)
class Gathering:
    """The papers of a table that have several rows.

    Rows are counted from 0. `papers` is keyed by each paper's first row, and `later_rows` holds all
    their other rows.
    """

    papers: dict[int, Gathered] = field(default_factory=dict)
    later_rows: set[int] = field(default_factory=set)
    has_one_keyword_a_row: bool = False


def are_lists(keyword_cells: Iterable[str]) -> bool:
    """Tell whether most cells hold several keywords, as in a table with one row a paper."""
    is_list = [bool(_LIST.search(cell.strip())) for cell in keyword_cells if cell.strip()]
    return 2 * sum(is_list) > len(is_list)


def gather(rows: Iterable[Mapping[str, str]]) -> Gathering:
    """Find the rows that belong to one paper.

    Rows are one paper's when all their fields but `keyphrases` and `subjects` are equal, or when
    they share an id and one only leaves blank some of what the other says.
    """
    gathering = Gathering()
    keyword_rows = 0
    by_name: dict[str, Gathered] = {}
    by_fields: dict[tuple[str, tuple[int, ...]], Gathered] = {}
    # The rows above a fault are still read, and that reading reports it.
    with suppress(InputError, *READ_FAILURES):
        for number, fields in enumerate(rows):
            hashes = _hashes(fields)
            name = next((fields[key] for key in _NAMES if fields[key]), "")
            has_text = bool(fields["title"] or fields["abstract"])
            paper = by_fields.get((fields["id"], hashes)) if has_text else None
            if paper is None and (latest := by_name.get(name)):
                if _is_part(hashes, latest.hashes):
                    paper = latest
                elif _is_part(latest.hashes, hashes):
                    paper = latest
                    paper.hashes = hashes
                    paper.fuller_fields = fields
            if paper is None:
                paper = Gathered(number, hashes)
            else:
                gathering.papers[paper.first_row] = paper
                gathering.later_rows.add(number)
            by_fields[fields["id"], paper.hashes] = paper
            if name:
                by_name[name] = paper
            if fields["keyphrases"]:
                paper.keyword_cells.append(fields["keyphrases"])
                keyword_rows += 1
            if subjects := fields.get("subjects"):
                paper.subject_cells.append(subjects)
    distinct_cells = (set(paper.keyword_cells) for paper in gathering.papers.values())
    spread_keywords = sum(len(cells) for cells in distinct_cells if len(cells) > 1)
    gathering.has_one_keyword_a_row = 2 * spread_keywords > keyword_rows
    return gathering


def _hashes(fields: Mapping[str, str]) -> tuple[int, ...]:
    """Hash each cell but the keywords and subjects, with 0 for a blank.

    Spaces and capitals are ignored, since rows that were typed or pasted can differ in them.
    """
    cells = (cell for key, cell in fields.items() if key not in _SPREAD)
    return tuple(hash("".join(cell.lower().split())) if cell else 0 for cell in cells)


def _is_part(part: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    """Tell whether each cell of the first row is blank, or equal to the second row's."""
    return all(cell in (0, whole_cell) for cell, whole_cell in zip(part, whole, strict=True))
