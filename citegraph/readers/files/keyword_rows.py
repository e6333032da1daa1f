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
    """Those of a later row, if it says more than the first."""


@dataclass(slots=True)
class Gathering:
    """Rows are counted from 0. `papers` has those with several rows, by their first."""

    papers: dict[int, Gathered] = field(default_factory=dict)
    later_rows: set[int] = field(default_factory=set)
    has_one_keyword_a_row: bool = False


def are_lists(keyword_cells: Iterable[str]) -> bool:
    """Whether most cells hold several keywords, as they do in a table with one row a paper."""
    is_list = [bool(_LIST.search(cell.strip())) for cell in keyword_cells if cell.strip()]
    return 2 * sum(is_list) > len(is_list)


def gather(rows: Iterable[Mapping[str, str]]) -> Gathering:
    """Rows are one paper's when all their fields but `keyphrases` and `subjects` are equal, or
    when they share an id and one only leaves blank some of what the other says."""
    found, count = Gathering(), 0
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
                    paper, latest.hashes, latest.fuller_fields = latest, hashes, fields
            if paper is None:
                paper = Gathered(number, hashes)
            else:
                found.papers[paper.first_row] = paper
                found.later_rows.add(number)
            by_fields[fields["id"], paper.hashes] = paper
            if name:
                by_name[name] = paper
            if fields["keyphrases"]:
                paper.keyword_cells.append(fields["keyphrases"])
                count += 1
            if subjects := fields.get("subjects"):
                paper.subject_cells.append(subjects)
    spread = (set(paper.keyword_cells) for paper in found.papers.values())
    found.has_one_keyword_a_row = 2 * sum(len(cells) for cells in spread if len(cells) > 1) > count
    return found


def _hashes(fields: Mapping[str, str]) -> tuple[int, ...]:
    """0 for a blank. Rows that were typed or pasted can differ in their spaces and capitals."""
    cells = (cell for key, cell in fields.items() if key not in _SPREAD)
    return tuple(hash("".join(cell.lower().split())) if cell else 0 for cell in cells)


def _is_part(part: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    return all(one in (0, other) for one, other in zip(part, whole, strict=True))
