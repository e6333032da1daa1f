"""Stream the rows of CSV or TSV text, so that one broken row does not swallow the next ones."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Problem, Source

_BAD_QUOTES = 'a quotation mark is not closed, or is not doubled ("") inside a quoted cell'


class RawRow(NamedTuple):
    """A row's cells as the file has them."""

    line: int
    """The number of the row's first line."""
    cells: list[str]
    has_line_break: bool
    """Whether a line break ends the row. Without one, the file may have been cut short there."""


def delimited_rows(source: Source, delimiter: str, width: int) -> Iterator[RawRow | Problem]:
    """Yield each row, empty ones too. `width` is the number of cells in the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_SIZE))
    row_lines: list[str] = []
    put_back: deque[str] = deque()
    number = 1  # of the current row's first line
    size = 0  # of the current row so far
    reread = 0  # how many lines have been put back in all

    with source.text() as stream:

        def lines() -> Iterator[str]:
            nonlocal size
            while line := put_back.popleft() if put_back else stream.readline(MAX_RECORD_SIZE + 1):
                size += len(line)
                if size > MAX_RECORD_SIZE:
                    cause = f"{TOO_LARGE}, or a quotation mark is not closed"
                    raise InputError(f"from line {number} on: {cause}")
                row_lines.append(line.lstrip("\ufeff"))
                yield row_lines[-1]

        while True:
            try:
                for cells in csv.reader(
                    lines(), delimiter=delimiter, skipinitialspace=True, strict=True
                ):
                    yield RawRow(number, cells, row_lines[-1].endswith("\n"))
                    number += len(row_lines)
                    size = 0
                    row_lines.clear()
                return
            except csv.Error:
                mended = _loosely_split(row_lines[0].rstrip("\n"), delimiter, width)
                if mended:
                    yield RawRow(number, mended, row_lines[0].endswith("\n"))
                else:
                    yield Problem(source.name, _BAD_QUOTES, number)
            # Going back again and again to the same lines would take quadratic time.
            reread += len(row_lines) - 1
            if reread > 10 * (number + len(row_lines)):
                raise InputError(f"from line {number} on: {_BAD_QUOTES}")
            put_back.extendleft(reversed(row_lines[1:]))
            number += 1
            size = 0
            row_lines.clear()


def _loosely_split(line: str, delimiter: str, width: int) -> list[str] | None:
    """Split a line from a program that escapes quotation marks with a backslash, or not at all."""
    with suppress(csv.Error):
        escaped = line.rstrip().replace('\\"', '""')
        return next(csv.reader([escaped], delimiter=delimiter, strict=True))
    if cells := _with_bare_quotes(line.rstrip(" "), delimiter, width):
        return cells
    cells = line.split(delimiter)
    if delimiter != "\t" and f'"{delimiter}"' in line:  # quoted cells, which did not fit
        return None
    if delimiter != "\t" and any(cell.count('"') % 2 for cell in cells):
        return None
    return cells if _fits(cells, width) else None


def _with_bare_quotes(line: str, delimiter: str, width: int) -> list[str] | None:
    """Split quoted cells whose inner quotation marks are not doubled, as IEEE Xplore has them."""
    mark = re.escape(delimiter)
    # In '"Small" or "large"', from a program that does not quote, the outer marks are text.
    opens_twice = re.search(rf'(?:^|{mark})"(?:[^"{mark}]*[ (])?"\w', line)
    if not opens_twice and f'"{delimiter}"' not in line:
        return None
    # A mark inside a cell can stand before a comma too, so ask ever more of a closing one.
    for end in (rf"{mark}|$", rf"{mark}(?! )|$", rf'{mark}+"|{mark}*$'):
        cells = _split_at_closing_quotes(line, mark, end)
        if len(cells) == width:
            return cells
    return cells if _fits(cells, width) else None


def _split_at_closing_quotes(line: str, mark: str, end: str) -> list[str]:
    """Split a line in which a quotation mark closes its cell only if the pattern `end` follows."""
    cell = re.compile(
        rf'(?:"(?P<doubled>(?>(?:[^"]+|"")*))"(?={end})|"(?P<bare>.*?)"(?={end})'
        rf'|(?P<plain>(?!")[^{mark}]*))(?P<more>{mark}|$)'
    )
    cells, position = [], 0
    while match := cell.match(line, position):
        cells.append(match["bare"] or match["plain"] or (match["doubled"] or "").replace('""', '"'))
        if not match["more"]:
            return cells
        position = match.end()
    return []


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(cells[width:])
