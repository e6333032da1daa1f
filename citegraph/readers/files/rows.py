"""The rows of a table by column name, from CSV, TSV or an Excel workbook."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.readers.base import Caveat, Problem, Source
from citegraph.readers.cleanup.formulas import unguarded
from citegraph.readers.files.delimited import RawRow, delimited_rows
from citegraph.readers.files.workbooks import is_workbook, sheet_rows, sheet_samples

NO_ROWS = "it has a header but no rows"
_ENDS_EARLY = "the last row ends early, so the file may be cut short"
_SAMPLE_ROWS = 30
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_DELIMITERS = "\t,;|"
_MAX_HEADER_LENGTH = 100
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[Ee]\+?0*(\d\d?)")
_NOT_IN_KEY = re.compile(r"[\W_]+")
# How R, pandas, MySQL and Excel write an empty cell.
_MISSING = frozenset({"", "NA", "NaN", "nan", "NULL", "\\N", "#N/A", "N/A", "n/a"})

Score = Callable[[Sequence[str]], int]
"""How many of a row's cells, given as `column_key`s, name wanted columns; 0 for no header."""
Mend = Callable[[Sequence[str], list[str]], list[str]]
"""Given the header's keys, fit a row that has too many cells."""
IsHeader = Callable[[Sequence[str]], bool]
"""Whether a row's cells are a further header, however unlike the first."""


@dataclass(frozen=True, slots=True)
class Header:
    """A row that may name a table's columns.

    `layout` is a text file's delimiter or a workbook's sheet. `index` counts the rows above it,
    `keys` are the `column_key`s of its `names`, and `sample` holds the first rows below it.
    """

    layout: str
    index: int
    names: Sequence[str]
    keys: Sequence[str]
    sample: Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table, with its cells under the keys of their columns.

    `cells` has the filled cells only, without a formula's apostrophe, and `keys` has every column.
    `width` counts all cells. `names` and `raw` are the header and the cells as the file spells
    them.
    """

    line: int
    cells: dict[str, str]
    keys: Sequence[str]
    width: int
    has_line_break: bool
    names: Sequence[str] = ()
    raw: Sequence[str] = ()


class _Merit(NamedTuple):
    """How good a header is. The greater is the better."""

    score: int
    named_columns: int


def column_key(name: str) -> str:
    """Return a column's name without regard to letter case, spaces or punctuation."""
    return _NOT_IN_KEY.sub("", name.casefold()) or name.strip()


def is_missing(cell: str) -> bool:
    return cell in _MISSING


def plain_id(cell: str) -> str:
    """Return an id without the ".0" that pandas adds to whole numbers in a column with gaps."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def whole_number(cell: str) -> str:
    """Return the digits of a cell that must be a whole number, however it was formatted."""
    cell = plain_id(unicodedata.normalize("NFKC", cell))
    if _GROUPED_DIGITS.fullmatch(cell):
        return re.sub(r"\D", "", cell)
    if match := _EXPONENT.fullmatch(cell):
        first_digit, decimals, exponent = match[1], match[2], int(match[3])
        # With fewer decimals than that, the number was rounded and names something else.
        if len(decimals.rstrip("0")) <= exponent <= len(decimals):
            return first_digit + decimals[:exponent]
    return cell


def find_header(source: Source, score: Score) -> Header | None:
    """Return the row that scores best among the first rows, split in every usual way."""
    return max(_headers(source, score), key=lambda header: score(header.keys), default=None)


def likely_header(source: Source) -> Header | None:
    """Return the first row of a file that is shaped like a table, whatever its columns' names."""
    shaped = []
    for header in _candidates(source):
        is_regular = header.index < 6 and _heads_rows(header) and not may_be_prose(header)
        if _is_declared(source) or (is_regular and sum(map(bool, header.names)) > 1):
            shaped.append(header)
    return max(shaped, key=lambda header: min(sum(map(bool, header.names)), 3), default=None)


def may_be_prose(header: Header) -> bool:
    """Tell whether a space follows a delimiter, as it follows the commas of prose."""
    return header.layout != "\t" and any(name.startswith(" ") for name in header.names)


def chosen_columns(
    header: Header, known: Mapping[str, Sequence[str]], named: Mapping[str, str]
) -> dict[str, list[str]]:
    """Return the keys of each field's columns: the one that the user named, or the usual ones."""
    columns = {field: [key for key in keys if key in header.keys] for field, keys in known.items()}
    for field in known.keys() & named.keys():
        key = column_key(named[field])
        if key not in header.keys:
            raise InputError(f'it has no column "{named[field]}" for {field}; {listing(header)}')
        # A named column stops being the field that it is usually taken for.
        columns = {
            name: [usual for usual in keys if usual != key] for name, keys in columns.items()
        }
    return columns | {field: [column_key(named[field])] for field in known.keys() & named.keys()}


def listing(header: Header) -> str:
    """Name the table's columns, for a message."""
    names = [f'"{name.strip()[:40]}"' for name in header.names if name.strip()]
    return f"its columns are {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}"


def rows(
    source: Source, score: Score, *, mend: Mend | None = None, is_header: IsHeader | None = None
) -> Iterator[Row | Problem]:
    """Yield the filled rows below the header.

    In a workbook, they are those of every sheet that has such a header.
    """
    best = find_header(source, score)
    if best is None:
        return
    if not is_workbook(source):
        lines = delimited_rows(source, best.layout, len(best.keys))
        yield from _named_rows(lines, best, source, mend, is_header)
        return
    for header in _headers(source, score):
        if score(header.keys) >= min(2, score(best.keys)):
            whole = (RawRow(line, cells, True) for line, cells in sheet_rows(source, header.layout))
            yield from _named_rows(whole, header, source, mend, is_header)


def _named_rows(
    raw_rows: Iterable[RawRow | Problem],
    header: Header,
    source: Source,
    mend: Mend | None,
    is_header: IsHeader | None,
) -> Iterator[Row | Problem]:
    """Put the cells below the header under their keys, and report the rows that do not fit."""
    names, keys = header.names, header.keys
    is_sheet = is_workbook(source)
    usual_width = _usual_width(header)
    is_ragged = False
    for raw_row in islice(raw_rows, header.index + 1, None):
        if isinstance(raw_row, Problem):
            yield raw_row
            continue
        line, raw_cells, has_line_break = raw_row
        cells = [cell.strip() for cell in raw_cells]
        # Empty, a rule, the end of a Markdown fence, or DOS's end mark.
        if not any(cell.strip("-=:`\x1a") for cell in cells):
            continue
        if _is_header_again(cells, keys) or (is_header and is_header(cells)):
            names, keys = raw_cells, _keys(cells)
            continue
        if len(cells) > len(keys) and mend:
            cells = mend(keys, cells)
        is_long = any(cells[len(keys) :]) or len(cells) > max(len(keys), usual_width)
        if not is_sheet and (is_long or (len(cells) == 1 and len(keys) > 2)):
            count = f"{len(cells)} cells" if len(cells) > 1 else f"{len(cells)} cell"
            advice = "put a cell that holds the delimiter or a line break in double quotes"
            yield Problem(source.name, f"{count} where the header has {len(keys)}; {advice}", line)
        else:
            pairs = zip(keys, cells, strict=False)
            filled = {key: unguarded(cell) for key, cell in pairs if cell not in _MISSING}
            yield Row(line, filled, keys, len(cells), has_line_break, names, raw_cells)
            # Some programs leave out empty last cells, and some the last line break.
            if not has_line_break and not is_ragged and len(cells) < max(len(keys), usual_width):
                yield Caveat(source.name, _ENDS_EARLY, line)
            is_ragged = is_ragged or len(cells) < len(keys)


def _is_declared(source: Source) -> bool:
    """Tell whether the file says that it is a table, by its suffix or by being a workbook."""
    return is_workbook(source) or source.name.lower().endswith(_TABLE_SUFFIXES)


def _heads_rows(header: Header) -> bool:
    """Tell whether most of the rows below are as wide as this one, or one cell wider."""
    width, below = len(header.names), [row for row in header.sample if any(row)]
    return sum(width <= len(row) <= width + 1 for row in below) > 0.6 * len(below)


def _usual_width(header: Header) -> int:
    """Return how many cells the rows below the header usually have, or 0 if that is unknown.

    Some producers end every row but the header with a delimiter. In just one row, an empty extra
    cell more likely comes from a comma that was not quoted.
    """
    widths = [len(row) for row in header.sample if any(row) and len(row) >= len(header.keys)]
    if header.layout == "\t":
        return next((width for width, _ in Counter(widths).most_common(1)), 0)
    return min(widths) if len(widths) > 1 else 0


def _is_header_again(cells: Sequence[str], keys: Sequence[str]) -> bool:
    """Tell whether a row repeats the header, perhaps with other columns, as in joined exports."""
    if len(cells[0]) > _MAX_HEADER_LENGTH or column_key(cells[0]) != keys[0]:
        return False
    return len(set(_keys(cells)).intersection(keys)) > len(keys) / 2


def _headers(source: Source, score: Score) -> list[Header]:
    """Return the best header of each layout."""
    best: dict[str, Header] = {}
    merits: dict[str, _Merit] = {}
    for header in _candidates(source):
        # A line further down in a document may name columns without heading any.
        if header.index and not _is_declared(source) and not _heads_rows(header):
            continue
        # A caption such as "Title" loses to a row with more names.
        merit = _Merit(score(header.keys), min(sum(map(bool, header.keys)), 2))
        if merit.score and (header.layout not in best or merit > merits[header.layout]):
            best[header.layout] = header
            merits[header.layout] = merit
    return list(best.values())


@lru_cache(maxsize=1)  # several readers ask about the same file in turn
def _candidates(source: Source) -> list[Header]:
    """Return each of the first rows, in each layout, that could be a header."""
    if is_workbook(source):
        samples = sheet_samples(source, _SAMPLE_ROWS)
    elif source.head.lstrip().startswith(("<", "{", "[{", "[\n")):
        samples = {}
    else:
        samples = {mark: _text_sample(source.head, mark) for mark in _DELIMITERS}
    return [
        Header(layout, index, names, _keys(names), sample[index + 1 :])
        for layout, sample in samples.items()
        for index, names in enumerate(sample)
        if any(names) and max(map(len, names)) <= _MAX_HEADER_LENGTH and _is_split(names, layout)
    ]


def _is_split(names: Sequence[str], layout: str) -> bool:
    """Tell whether this layout splits the row into its cells.

    A row that is still one cell has another delimiter, or is the lone column of a CSV file.
    """
    if len(names) > 1 or layout not in _DELIMITERS:
        return True
    return layout == "," and not any(mark in names[0] for mark in _DELIMITERS)


def _text_sample(head: str, delimiter: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(head), delimiter=delimiter), _SAMPLE_ROWS))


def _keys(names: Sequence[str]) -> list[str]:
    """Return the key of each column. A repeated name is numbered: keyword, keyword2."""
    seen: Counter[str] = Counter()
    keys = []
    for key in map(column_key, names):
        seen[key] += 1
        keys.append(f"{key}{seen[key]}" if key and seen[key] > 1 else key)
    return keys
