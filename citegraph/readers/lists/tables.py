"""Tables that are read whole or not at all, and in which "NA" is a word like any other."""

import csv
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.readers.base import Problem, Source
from citegraph.readers.cleanup.formulas import unguarded
from citegraph.readers.files.archives import READ_FAILURES, describe
from citegraph.readers.files.delimited import RawRow, delimited_rows
from citegraph.readers.files.workbooks import is_workbook, sheet_rows, sheet_samples

QUOTE_IT = "put a cell that holds the delimiter in double quotes"
_SAMPLE_ROWS = 30

FieldOf = Callable[[str], str | None]
"""The field that a column's name stands for; None for a column that is not read."""


class LineError(InputError):
    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    """The cells by field, for every column that the header has."""
    may_be_cut: bool
    """It lacks its last cells, and no line break follows."""


def _raise(error: LineError) -> None:
    raise error


@contextmanager
def naming_errors(source: Source) -> Iterator[None]:
    """Turn a failure to read the file into an `InputError` that names the file and the line."""
    try:
        yield
    except (*READ_FAILURES, csv.Error) as error:
        line = error.line if isinstance(error, LineError) else None
        raise InputError(str(Problem(source.name, one_line(describe(error)), line))) from error


def one_line(text: str) -> str:
    return " ".join(text.replace("\ufeff", "").replace("\0", "").split())


def samples(source: Source) -> dict[str, list[list[str]]]:
    """Return the first rows in each layout: a workbook's sheet, or a text file's delimiter."""
    if is_workbook(source):
        return sheet_samples(source, _SAMPLE_ROWS)
    source.text().close()  # a file that is not text says so
    readers = {
        mark: csv.reader(io.StringIO(source.head), delimiter=mark, skipinitialspace=True)
        for mark in "\t;,|"
    }
    return {mark: list(islice(reader, _SAMPLE_ROWS)) for mark, reader in readers.items()}


def filled_rows(source: Source, layout: str, width: int) -> Iterator[RawRow]:
    """Yield the rows that are not empty, with their cells tidied."""
    is_sheet = is_workbook(source)
    rows: Iterator[RawRow | Problem]
    if is_sheet:
        rows = (RawRow(line, cells, True) for line, cells in sheet_rows(source, layout))
    else:
        rows = delimited_rows(source, layout, width)
    for row in rows:
        if isinstance(row, Problem):
            raise LineError(row.line, row.cause)
        line, cells, has_line_break = row
        # Two stray marks make one cell of all the rows between them.
        is_suspect = not is_sheet and (layout == "\t" or len(cells) < width)
        if is_suspect and any(layout in cell.partition("\n")[2] for cell in cells):
            raise LineError(line, "a quotation mark is not closed on its line")
        cells = [one_line(cell.strip("\x1a")) for cell in cells]
        if any(cells) and not cells[0].startswith("```"):  # a Markdown fence
            yield RawRow(line, cells, has_line_break)


def records(
    source: Source,
    field_of: FieldOf,
    suffices: Callable[[Collection[str]], bool],
    on_fault: Callable[[LineError], object] = _raise,
) -> Iterator[Record] | None:
    """Return the rows below a header whose fields suffice, or None if there is no such header.

    In a workbook, they are those of every sheet. `on_fault` hears of each faulty row that the rows
    below can be read without.
    """

    def header(names: Sequence[str]) -> list[str | None] | None:
        fields = [field_of(name.strip()) for name in names]
        return fields if suffices([field for field in fields if field]) else None

    def below(layout: str, width: int) -> Iterator[Record]:
        fields, is_sheet = None, is_workbook(source)
        for line, cells, has_line_break in filled_rows(source, layout, width):
            # Files that were joined repeat their header, perhaps in another order.
            if header_fields := header(cells):
                fields = header_fields
                if repeated := [field for field in fields if field and fields.count(field) > 1]:
                    name = cells[fields.index(repeated[0])]
                    raise LineError(line, f"two columns stand for {name!r}; remove one")
            elif fields:
                if not is_sheet and any(cells[len(fields) :]):
                    count = f"{len(cells)} cells where the header has {len(fields)}"
                    on_fault(LineError(line, f"{count}; {QUOTE_IT}"))
                    continue
                lacking = [""] * (len(fields) - len(cells))
                pairs = zip(fields, cells + lacking, strict=False)
                named = {field: unguarded(cell) for field, cell in pairs if field}
                yield Record(line, named, bool(lacking) and not has_line_break)
        if fields is None:
            raise InputError("a quotation mark in the header or above it is not closed")

    tables = [
        (layout, len(names))
        for layout, sample in samples(source).items()
        if (names := next(filter(header, sample), None))
    ]
    if not tables:
        return None
    if not is_workbook(source):
        tables = tables[:1]
    return (row for layout, width in tables for row in below(layout, width))
