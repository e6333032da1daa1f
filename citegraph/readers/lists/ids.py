"""The ids of papers to fetch, as typed, listed in a text file, or in a table's columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from citegraph.errors import InputError
from citegraph.identifiers import pasted_key
from citegraph.readers.base import Caveat, Problem, Source
from citegraph.readers.cleanup.formulas import unguarded
from citegraph.readers.files.archives import READ_FAILURES, describe
from citegraph.readers.files.rows import Row, column_key, find_header, rows, whole_number
from citegraph.readers.files.workbooks import is_workbook, sheet_rows, sheet_samples

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
NO_ID = "is not a DOI, a PMID, a PMCID or an arXiv id"
# In order of preference, each with the scheme that a bare number has there.
_COLUMNS = {
    **dict.fromkeys(["doi", "dois", "di", "doilink", "doiurl", "digitalobjectidentifier"], ""),
    **{f"{kind}doi": "" for kind in ("paper", "article", "publication", "work", "item", "study")},
    **dict.fromkeys(["doinumber", "doiname", "doiidentifier"], ""),
    **dict.fromkeys(["pmid", "pmids", "pubmedid", "pubmed", "pm"], "PMID:"),
    **dict.fromkeys(["pmcid", "pmcids", "pmc"], "PMCID:"),
    **dict.fromkeys(["arxiv", "arxivid", "eprint", "url", "link", "id", "ids", "identifier"], ""),
}
# A DOI may hold a comma or a semicolon, so one parts ids only if an id follows it.
_BETWEEN = re.compile(
    r"""(?<!:)\s+|["']*[,;|]["']*(?=10\.\d{4}|https?:|doi:|pmid|pmc|arxiv|\s|$)""", re.I
)
_NUMBERS = re.compile(r"\d{5,9}(?:[,;\s]+\d{5,9})+[,;]?")
_PMIDS = re.compile(r"pmids?[:\s]+\d{1,9}(?:[,;\s]+\d{1,9})*[,;.]?", re.I)
_BULLET = re.compile(r"(?:[-*•]|\[?\d{1,4}[.)\]])\s+")
EXPORT_LINE = re.compile(r"^(?:TY  - |PMID- |@\w+\s*\{|FN (?:Clarivate|Thomson)|%0 )", re.M)


def listed_ids(given: Iterable[str | Path], encoding: str | None = None) -> Iterator[str | Problem]:
    """Yield the key of each id, whether it is given itself or in a file."""
    for item in given:
        path = Path(item)
        if isinstance(item, str) and (keys := _keys_in(item)) and not _is_file(path):
            yield from keys
        elif isinstance(item, Path) or _is_file(path) or path.suffix.lower() in SUFFIXES:
            try:
                yield from _of_file(path, encoding)
            except READ_FAILURES as error:
                yield Problem(str(path), describe(error))
        else:
            yield Problem(item[:200], f"it is no file, and {NO_ID}")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # too long for a name
        return False


def _of_file(path: Path, encoding: str | None) -> Iterator[str | Problem]:
    source = Source(str(path), lambda: path.open("rb"), encoding)
    if EXPORT_LINE.search(source.head) or source.head.lstrip().startswith(("{", "[{", "<?xml")):
        raise InputError("it is an export, not a list of ids; ingest it, then fetch with `all`")
    header = find_header(source, _score)
    is_table = header is not None and (
        len(header.keys) > 1 or _COLUMNS[header.keys[0]] or is_workbook(source)
    )
    items: Iterable[str | Problem]
    if is_table:
        items = (item for row in rows(source, _score) for item in _of_row(source, row))
    else:
        items = _of_lines(source)
    item = None
    for item in items:
        yield item
    if item is None:
        yield Problem(source.name, "it holds no ids")


def _score(keys: Sequence[str]) -> int:
    return sum(key in _COLUMNS for key in keys)


def _of_row(source: Source, row: Row | Problem) -> Iterator[str | Problem]:
    """Yield the ids in the best of the row's columns that has any."""
    if isinstance(row, Problem):
        yield row
        return
    for column, scheme in _COLUMNS.items():
        cell = row.cells.get(column, "")
        number = whole_number(cell)
        # Elsewhere, a number may as well count the rows.
        if keys := _keys_in(scheme + number if number.isdecimal() else cell, numbers=bool(scheme)):
            yield from keys
            return
    cells = [row.cells[column] for column in _COLUMNS if column in row.cells]
    if cells:
        advice = "; head a column of PMIDs with PMID" if cells[0].isdecimal() else ""
        yield Problem(source.name, f"{cells[0][:80]!r} {NO_ID}{advice}", row.line)
    else:
        yield Caveat(source.name, "a row has no id, so it is not fetched", row.line)


def _of_lines(source: Source) -> Iterator[str | Problem]:
    is_first = True
    for number, line in _lines(source):
        line = line.lstrip("\ufeff").strip(' \t\r\n\xa0,;"')
        if line and not line.startswith("#") and column_key(line) not in _COLUMNS:
            may_count = line.isdecimal() and len(line) < 5  # a row's number, or a year
            keys = [] if may_count else _keys_in(line)
            yield from keys
            if not keys:  # the first line may be a title
                cause = f"{line[:80]!r} {NO_ID}"
                if may_count:
                    cause += f"; a PMID is written PMID:{line}"
                is_title = is_first and " " in line and not re.search(r"10\.\d", line)
                kind = Caveat if is_title else Problem
                yield kind(source.name, cause, number)
            is_first = False


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    if is_workbook(source):
        for sheet in sheet_samples(source, 1):
            yield from ((number, "\t".join(cells)) for number, cells in sheet_rows(source, sheet))
    else:
        with source.text() as stream:
            yield from enumerate(stream, 1)


def _keys_in(line: str, *, numbers: bool = True) -> list[str]:
    """Return the keys of the ids in a line.

    A bare number is a PMID only if `numbers` allows it and the line holds nothing but numbers.
    """
    line = unguarded(line.strip())
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if _PMIDS.fullmatch(line) or (_NUMBERS.fullmatch(line) and numbers):
        return [f"pmid:{int(number)}" for number in re.findall(r"\d+", line)]
    if whole_number(line).isdecimal():
        key = pasted_key(whole_number(line)) if numbers else None
        return [key] if key else []
    words = filter(None, _BETWEEN.split(re.sub(r"(?i)\b(pmid|pmcid|arxiv) ", r"\1:", line)))
    keys = (
        pasted_key(_without_other_cells(word))
        for word in words
        if not word.strip(".,;").isdecimal()
    )
    return list(dict.fromkeys(filter(None, keys)))


def _without_other_cells(word: str) -> str:
    """Cut off the cells that follow a DOI in a table with no header."""
    if "<" in word:  # a DOI with angle brackets has a semicolon too
        return word
    return re.sub(r'(?<=/)([^"]*?)(?:"|[,;](?=[A-Z]|(?:19|20)\d\d\b)).*', r"\1", word, count=1)
