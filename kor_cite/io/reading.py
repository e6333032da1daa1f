"""Read the user's files without a store."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from citegraph.errors import InputError
from citegraph.lines import paper_from_line
from citegraph.paper import Context, Paper, Record
from citegraph.readers import Caveat, Input, Problem, ReadOptions, read
from citegraph.readers.checks import Items, noting_missing_abstracts
from kor_cite.keywords import ReadingOptions, checks_keywords

PaperLike = Paper | Mapping[str, Any]
OnProblem = Callable[[Problem], object]


def as_papers(
    papers: Iterable[PaperLike | str],
    *,
    may_be_empty: bool = False,
    columns: Mapping[str, str] = {},
) -> Iterator[Paper]:
    """From `Paper`s, paper lines or a table's rows; if they `may_be_empty`, from texts too."""
    if isinstance(papers, str | os.PathLike):
        raise InputError("papers are expected, not a path; `read_papers` reads a file")
    if isinstance(papers, Mapping) or not (
        isinstance(papers, Iterable) or hasattr(papers, "columns")
    ):
        raise InputError(f"a list of papers is expected, not a {type(papers).__name__}")
    if hasattr(papers, "columns"):
        from kor_cite.io.frames import table_lines

        papers = table_lines(papers, columns)
    return (_as_paper(paper, may_be_empty) for paper in papers)


def _as_paper(paper: Any, may_be_empty: bool) -> Paper:
    if not isinstance(paper, Paper):
        if may_be_empty and not isinstance(paper, Mapping):
            from kor_cite.io.frames import plain

            text = plain(paper)
            paper = {"abstract": text} if isinstance(text, str | None) else paper
        # A line with neither key more likely has other names for them than no text.
        is_row = (
            may_be_empty
            and isinstance(paper, Mapping)
            and any(str(key).lower() in ("title", "abstract") for key in paper)
        )
        paper = paper_from_line(paper, require_text=not is_row)
    elif not _is_well_typed(paper):
        line = {name: getattr(paper, name) for name in Paper.__slots__}
        paper = paper_from_line(line, require_text=False)
    checked: Paper = paper
    if cause := checked.length_problem():
        raise InputError(cause)
    return checked


def _is_well_typed(paper: Paper) -> bool:
    """`Paper` checks nothing itself, and a string of keyphrases would pass for its letters."""
    lists = paper.authors, paper.keyphrases, paper.ids, paper.cited_contexts, paper.citing_contexts
    return (
        all(isinstance(text, str) for text in (paper.id, paper.title, paper.abstract))
        and isinstance(paper.year, int | None)
        and all(isinstance(items, tuple) for items in lists)
        and all(isinstance(one, Context) for one in (*lists[-2], *lists[-1]))
    )


def typed_paper(text: str, title: str = "") -> Paper:
    """Text as it was typed or pasted, unchanged, so that spans index into it."""
    return paper_from_line({"title": title, "abstract": text}, require_text=False)


def raise_problem(problem: Problem) -> None:
    raise InputError(str(problem))


def read_items(inputs: Input | Iterable[Input], options: ReadOptions) -> Items:
    # A string, an open file and a pandas table can all be iterated, but not for inputs.
    is_one = isinstance(inputs, str) or hasattr(inputs, "read") or hasattr(inputs, "columns")
    several: Any = inputs if isinstance(inputs, Iterable) and not is_one else [inputs]
    streams: set[str] = set()
    return _with_sources(
        noting_missing_abstracts(read(_noting(several, streams), options)), streams
    )


def _noting(inputs: Iterable[Any], streams: set[str]) -> Iterator[Input]:
    """Gathers the names of the inputs that are no file on a disk: pipes and uploads."""
    for one in inputs:
        if isinstance(one, str | os.PathLike):
            if not (Path(one).is_file() or Path(one).is_dir()):
                streams.add(str(one))
        elif not (isinstance(one, io.BufferedReader) and Path(str(one.name)).is_file()):
            streams.add(str(getattr(one, "name", "<stream>")))
        yield one


def _with_sources(items: Items, streams: set[str]) -> Items:
    file = source = ""
    for item in items:
        if isinstance(item, Record):
            if item.file != file:
                file = item.file
                is_stream = any(file.startswith(name) for name in streams)
                source = "" if is_stream else str(Path(file).resolve())
            item = Record(item.format, item.paper, file, source)
        yield item


def records_of(items: Items, on_problem: OnProblem, on_warning: OnProblem) -> Iterator[Record]:
    for item in items:
        if isinstance(item, Record):
            yield item
        else:
            (on_warning if isinstance(item, Caveat) else on_problem)(item)


@checks_keywords(ReadingOptions)
def read_papers(
    inputs: Input | Iterable[Input],
    *,
    on_problem: OnProblem = raise_problem,
    on_warning: OnProblem = lambda _: None,
    **options: Unpack[ReadingOptions],
) -> Iterator[Paper]:
    """Stream the papers of files, folders and archives, each as its own file has it.

    `on_problem` hears of what is skipped, and `on_warning` of what a paper is read without.
    `options` are `input_format`, `context_words`, `columns`, `about` and `encoding`.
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
    from citegraph.readers.lists.phrases import phrase_list

    return phrase_list(Path(path))


def read_ids(path: str | os.PathLike[str]) -> list[str]:
    """Papers' ids, one a line, under any heading that says so."""
    names = read_phrases(path)
    names = (
        names[1:] if names and names[0].lower() in ("id", "ids", "doi", "dois", "pmid") else names
    )
    if not names:
        raise InputError(f"{path}: it names no paper")
    return names
