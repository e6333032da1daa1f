"""Correct a stored paper's fields, and export the papers so that another store gets the same."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from citegraph.errors import OptionError
from citegraph.lines import paper_from_line, paper_to_line
from citegraph.merging import CORRECTABLE, needing_marks
from citegraph.paper import Paper
from storage.store import Store


def correct(store: Store, name: str, fields: Mapping[str, Any], undo: Sequence[str]) -> Paper:
    """Check the values as a paper line's, store them, and return the paper as it then stands."""
    if wrong := {*fields, *undo} - set(CORRECTABLE):
        raise OptionError(f"{min(wrong)!r} cannot be corrected; only {', '.join(CORRECTABLE)}")
    given = paper_from_line(fields, require_text=False)
    if fields.get("doi") and not given.doi:
        raise OptionError(f"{fields['doi']!r} is not a DOI")
    if cause := given.length_problem():
        raise OptionError(cause)
    values = {field: getattr(given, field) for field in fields}
    return store.get(store.correct(name, values, undo))


def export(store: Store, *, awaited: bool) -> Iterator[dict[str, Any]]:
    """Yield a line for each paper. The first also carries the rules of the whole store."""
    kept_apart = needing_marks(store.lookalikes())
    rules = store.reviews.store_decisions()
    for paper in chain(store.papers(), store.papers(awaited=True) if awaited else ()):
        if rules:
            paper = replace(paper, decisions=(*paper.decisions, *rules))
            rules = []
        yield paper_to_line(replace(paper, apart=True) if paper.id in kept_apart else paper)
