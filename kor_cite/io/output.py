"""Write files, lines and tables, so that users' text stays text."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from citegraph.errors import KorCiteError, OptionError
from citegraph.lines import storable
from citegraph.paper import visible
from citegraph.readers.cleanup.formulas import guarded
from kor_cite.io.protection import require_replaceable

_SHEET_ROWS = 2**20
_CELL_LENGTH = 2**15 - 1
_FORMAT_OF_SUFFIX = {".bib": "bibtex", ".ndjson": "jsonl"} | {
    f".{name}": name
    for name in "jsonl json csv ris tsv xlsx xls ods xml html docx pdf".split()  # noqa: SIM905
}
_WIDTHS = {"title": 60, "keyphrases": 60, "phrase": 36, "uri": 36, "concept.label": 60}
_BYTE_ORDER_MARK = "\ufeff"
Chunks = Iterable[str | bytes]


def chosen_format(format: str | None, output: Path | None, offered: Sequence[str]) -> str:
    """Return the format that was asked for, or else that of the output's suffix."""
    suffix = output.suffix.lower() if output else ""
    chosen = format or _FORMAT_OF_SUFFIX.get(suffix, "table")
    if chosen in offered:
        return chosen
    if chosen == "xml" and "jats" in offered:
        cause = ".xml may be either of two formats"
    elif format or suffix in _FORMAT_OF_SUFFIX:
        cause = f"{format or suffix} is not written here"
    else:
        cause = "name a format"
    raise OptionError(f"{cause}; `format` takes {', '.join(offered)}")


def write_file(chunks: Chunks, output: Path | None = None, *, bom: bool = False) -> None:
    """Write the chunks to `output`, or else to stdout. A file gets text as UTF-8."""
    if output is not None:
        with replacing(output) as partial, partial.open("wb") as file:
            file.writelines(encoded(chunks, bom=bom))
        return
    for number, chunk in enumerate(chunks):
        if isinstance(chunk, str):
            sys.stdout.write(_BYTE_ORDER_MARK + chunk if bom and number == 0 else chunk)
        elif sys.stdout.isatty():
            raise OptionError("a terminal cannot show that format; name a file with `output`")
        else:
            sys.stdout.buffer.write(chunk)


def encoded(chunks: Chunks, *, bom: bool = False) -> Iterator[bytes]:
    """Yield the chunks as UTF-8. `bom` adds the mark by which Excel knows a CSV file for that."""
    for number, chunk in enumerate(chunks):
        if isinstance(chunk, str):
            if bom and number == 0:
                chunk = _BYTE_ORDER_MARK + chunk
            chunk = chunk.encode(errors="replace")
        yield chunk


def json_line(value: object) -> str:
    # ASCII, since some readers split lines at U+2028 too.
    return json.dumps(value) + "\n"


def csv_rows(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def table_chunks(rows: Iterable[Iterable[object]], format: str) -> Chunks:
    """Return the rows as a workbook if the format is "xlsx", and as CSV otherwise."""
    return workbook(rows) if format == "xlsx" else (csv_rows([row]) for row in rows)


def workbook(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Keyphrases")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> object:
        if not isinstance(value, str):
            return value
        # Excel would read _x0041_ as the letter A.
        text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", visible(storable(value)))
        text_cell = WriteOnlyCell(sheet, text[:_CELL_LENGTH])
        text_cell.data_type = "s"  # never a formula
        return text_cell

    try:
        for number, row in enumerate(rows):
            if not number:
                for letter, name in zip(ascii_uppercase, row, strict=False):
                    sheet.column_dimensions[letter].width = _WIDTHS.get(str(name), 14)
            if number == _SHEET_ROWS:
                raise OptionError(f"a worksheet holds only {_SHEET_ROWS:,} rows; write CSV instead")
            sheet.append(list(map(cell, row)))
        content = io.BytesIO()
        book.save(content)
    except SerialisationError as error:  # the rows wait in a temporary file
        raise KorCiteError(
            "cannot write the workbook; check that the temporary folder's disk has space"
        ) from error
    finally:
        with suppress(Exception):  # or an unfinished sheet complains when it is collected
            sheet.close()
    yield content.getvalue()


def _inert(cell: object) -> object:
    """Put an apostrophe before text that starts like a formula, which a spreadsheet would run."""
    if not isinstance(cell, str):
        return cell
    return guarded(visible(cell))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the path's place only once it is whole."""
    require_replaceable(path)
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
