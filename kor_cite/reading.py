"""Read the user's files without a store."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from citegraph.errors import InputError
from citegraph.lines import paper_from_line
from citegraph.paper import Paper, Record
from citegraph.readers import Caveat, Input, Problem, ReadOptions, read
from citegraph.readers.checks import Items, noting_missing_abstracts

PaperLike = Paper | Mapping[str, Any]
OnProblem = Callable[[Problem], object]


def as_paper(paper: PaperLike) -> Paper:
    paper = paper if isinstance(paper, Paper) else paper_from_line(paper)
    if cause := paper.length_problem():
        raise InputError(cause)
    return paper


def typed_paper(text: str, title: str = "") -> Paper:
    """Text as it was typed or pasted, unchanged, so that spans index into it."""
    return paper_from_line({"title": title, "abstract": text}, require_text=False)


def raise_problem(problem: Problem) -> None:
    raise InputError(str(problem))


def read_items(inputs: Input | Iterable[Input], options: ReadOptions) -> Items:
    if isinstance(inputs, str | os.PathLike) or hasattr(inputs, "read"):
        inputs = [inputs]  # type: ignore[list-item]
    return noting_missing_abstracts(read(inputs, options))


def records_of(items: Items, on_problem: OnProblem, on_warning: OnProblem) -> Iterator[Record]:
    for item in items:
        if isinstance(item, Record):
            yield item
        else:
            (on_warning if isinstance(item, Caveat) else on_problem)(item)


def read_papers(
    inputs: Input | Iterable[Input],
    *,
    on_problem: OnProblem = raise_problem,
    on_warning: OnProblem = lambda _: None,
    **options: Any,
) -> Iterator[Paper]:
    """Stream the papers of files, folders and archives, each as its own file has it.

    `on_problem` hears of what is skipped, and `on_warning` of what a paper is read without.
    `options` are `input_format`, `context_words`, `columns` and `about`.
    """
    fragments: dict[str, None] = {}
    for record in records_of(read_items(inputs, ReadOptions(**options)), on_problem, on_warning):
        if record.paper.has_text:
            yield record.paper
        else:
            fragments[record.file] = None
    for file in fragments:
        on_problem(
            Problem(file, "it has citations without their papers; `kor-cite ingest` joins the two")
        )


def read_phrases(path: str | os.PathLike[str]) -> list[str]:
    """A list for `exclude` or `vocabulary`."""
    from citegraph.readers.phrase_list import phrase_list

    return phrase_list(Path(path))
