"""Stream the rows of CSV or TSV text, so that one broken row does not swallow the next ones."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from citegraph.errors import InputError
from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Problem, Source

_BAD_QUOTES = 'a quotation mark is not closed, or is not doubled ("") inside a quoted cell'


def delimited_rows(
    source: Source, delimiter: str, width: int
) -> Iterator[tuple[int, list[str]] | Problem]:
    """Each row, empty ones too, with the number of its first line. `width` is the header's."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_SIZE))
    taken: list[str] = []
    put_back: deque[str] = deque()
    number, size, reread = 1, 0, 0

    with source.text() as stream:

        def lines() -> Iterator[str]:
            nonlocal size
            while line := put_back.popleft() if put_back else stream.readline(MAX_RECORD_SIZE + 1):
                size += len(line)
                if size > MAX_RECORD_SIZE:
                    cause = f"{TOO_LARGE}, or a quotation mark is not closed"
                    raise InputError(f"from line {number} on: {cause}")
                taken.append(line.lstrip("\ufeff"))
                yield taken[-1]

        while True:
            try:
                for cells in csv.reader(
                    lines(), delimiter=delimiter, skipinitialspace=True, strict=True
                ):
                    yield number, cells
                    number, size = number + len(taken), 0
                    taken.clear()
                return
            except csv.Error:
                mended = _loosely_split(taken[0].rstrip("\n"), delimiter, width)
                yield (number, mended) if mended else Problem(source.name, _BAD_QUOTES, number)
            # Going back again and again to the same lines would take quadratic time.
            reread += len(taken) - 1
            if reread > 10 * (number + len(taken)):
                raise InputError(f"from line {number} on: {_BAD_QUOTES}")
            put_back.extendleft(reversed(taken[1:]))
            number, size = number + 1, 0
            taken.clear()


def _loosely_split(line: str, delimiter: str, width: int) -> list[str] | None:
    """A line from a program that escapes quotation marks with a backslash, or does not quote."""
    with suppress(csv.Error):
        escaped = line.rstrip().replace('\\"', '""')
        return next(csv.reader([escaped], delimiter=delimiter, strict=True))
    cells = line.split(delimiter)
    if delimiter != "\t" and any(cell.count('"') % 2 for cell in cells):
        return None
    return cells if len(cells) >= width and not any(cells[width:]) else None
