"""Write results for scripts, spreadsheets and reference managers."""

import csv
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from citegraph.errors import KorCiteError, OptionError
from citegraph.paper import Paper, visible
from kor_cite.result import Result

CSV_HEADER = ("id", "title", "rank", "phrase", "score", "present")
_FORMULA_STARTS = ("=", "+", "-", "@")
_FORMAT_OF_SUFFIX = {".bib": "bibtex", ".ndjson": "jsonl"} | {
    f".{name}": name
    for name in "jsonl json csv ris tsv xlsx xls ods xml html docx pdf".split()  # noqa: SIM905
}
Formatter = Callable[[Iterable[tuple[Paper, Result]]], Iterable[str]]
"""Gives the text of each paper's result, line ends included."""


def chosen_format(format: str | None, output: Path | None, offered: Sequence[str]) -> str:
    """The one that was asked for, or else that of the output's suffix."""
    suffix = output.suffix.lower() if output else ""
    chosen = format or _FORMAT_OF_SUFFIX.get(suffix, "table")
    if chosen not in offered:
        raise OptionError(f"{suffix} is not written here; `format` takes {', '.join(offered)}")
    return chosen


def formatter(format: str) -> Formatter:
    if format == "jsonl":
        return lambda pairs: (json_line(result.to_line()) for _, result in pairs)
    if format == "csv":
        return lambda pairs: csv_results(result for _, result in pairs)
    from citegraph.writers.bibtex import bibtex_record
    from citegraph.writers.keys import CitationKeys
    from citegraph.writers.ris import ris_record

    record = ris_record if format == "ris" else bibtex_record

    def records(pairs: Iterable[tuple[Paper, Result]]) -> Iterator[str]:
        keys = CitationKeys()
        return (record(paper, result.phrases, keys) for paper, result in pairs)

    return records


def write_file(chunks: Iterable[str], output: Path | None = None, *, bom: bool = False) -> None:
    """As UTF-8; with no `output`, to stdout."""
    chunks = chain("\ufeff" * bom, chunks)
    if output is None:
        sys.stdout.writelines(chunks)
        return
    with (
        replacing(output) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(chunks)


def json_line(value: object) -> str:
    # ASCII, since some readers split lines at U+2028 too.
    return json.dumps(value) + "\n"


def csv_results(results: Iterable[Result]) -> Iterator[str]:
    yield csv_rows([CSV_HEADER])
    for result in results:
        yield csv_rows(
            (result.id, result.title, rank, one.phrase, one.score, str(one.present).lower())
            for rank, one in enumerate(result, 1)
        )


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(_FORMULA_STARTS) + visible(cell)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the path's place only once it is whole."""
    is_stream = path.exists() and not path.is_file()  # such as /dev/stdout
    target = path if is_stream else path.resolve()
    partial = path if is_stream else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield partial
        if not is_stream:
            partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KorCiteError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if not is_stream and partial.exists():
            partial.unlink()
