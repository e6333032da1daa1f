"""The cells of an Excel workbook (.xlsx) as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from typing import IO, Any

from citegraph.errors import InputError
from citegraph.readers.base import MAX_RECORD_SIZE, Source


@lru_cache(maxsize=1)
def is_workbook(source: Source) -> bool:
    if not source.is_zip:
        return False
    with seekable(source) as stream, zipfile.ZipFile(stream) as archive:
        return "xl/workbook.xml" in archive.namelist()


def sheet_samples(source: Source, count: int) -> dict[str, list[list[str]]]:
    """Return the first rows of each visible sheet, by the sheet's name."""
    with _workbook(source) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: list(islice(_cells(sheet), count)) for sheet in sheets}


def sheet_rows(source: Source, sheet: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the cells of each row of a sheet."""
    with _workbook(source) as book:
        yield from enumerate(_cells(book[sheet]), 1)


def _cells(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare a smaller range than they fill
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(_text(value)) for value in row]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    from openpyxl import load_workbook

    with seekable(source) as stream:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about styles and extensions, which are not read
                book = load_workbook(stream, read_only=True, data_only=True)
            with closing(book):
                yield book
        except (KeyError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(f"the workbook is damaged ({error})") from error


@contextmanager
def seekable(source: Source) -> Iterator[IO[bytes]]:
    """Open the file so that it can be read in any order, from memory if need be."""
    with source.open() as stream:
        if stream.seekable():
            yield stream
            return
        content = stream.read(MAX_RECORD_SIZE + 1)
    if len(content) > MAX_RECORD_SIZE:
        raise InputError("it is too large to read from inside an archive; unpack it first")
    yield io.BytesIO(content)
