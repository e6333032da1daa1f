"""An exported review sheet, after a person has filled it in."""

import re
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.paper import Verdict
from citegraph.readers.base import Source
from citegraph.readers.files.rows import column_key, plain_id
from citegraph.readers.lists.tables import LineError, Record, naming_errors, records

_COLUMNS = ("id", "title", "phrase", "decision", "uri", "score", "recorded")
_REQUIRED = frozenset({"id", "phrase", "decision"})
_WORDS: dict[Verdict, tuple[str, ...]] = {
    "accept": ("accept", "accepted", "yes", "y", "ok", "keep", "true", "1", "✓"),
    "reject": ("reject", "rejected", "no", "n", "false", "0", "remove", "delete"),
    "add": ("add", "added", "new"),
    "undo": ("undo",),
}
_VERDICTS: dict[str, Verdict] = {word: one for one, words in _WORDS.items() for word in words}
_VERDICTS |= {"✔": "accept", "replace": "replace"}
_ALLOWED = "write " + "; or ".join(", ".join(words) for words in _WORDS.values())
# Our CSV files have this apostrophe, so that a spreadsheet does not run the cell as a formula.
_GUARD = re.compile(r"^'\s*(?=[=+@-])")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.I)
_FAILED_FORMULA = re.compile(r"#(?:NAME\?|REF!|VALUE!|ERROR!|N/A)")


class SheetRow(NamedTuple):
    line: int
    id: str
    title: str
    phrase: str
    uri: str | None
    verdict: Verdict


def read_sheet(source: Source) -> list[SheetRow]:
    """The rows whose decision differs from the one that was recorded at export, each once."""
    seen: dict[tuple[str, str], SheetRow] = {}
    changes: dict[tuple[str, str], SheetRow] = {}
    with naming_errors(source):
        rows = records(source, _field, _REQUIRED.issubset)
        if rows is None:
            raise InputError('it needs a header row with the columns "id", "phrase" and "decision"')
        for row, is_change in filter(None, map(_decided, rows)):
            key = row.id, row.phrase.casefold()
            first = seen.setdefault(key, row)
            if first.verdict != row.verdict:
                both = f"{row.verdict} here, but {first.verdict} on line {first.line}"
                raise LineError(row.line, f"{row.phrase[:80]!r} has the decision {both}; keep one")
            if is_change:
                changes.setdefault(key, row)
    return list(changes.values())


def _field(name: str) -> str | None:
    return key if (key := column_key(name)) in _COLUMNS else None


def _decided(record: Record) -> tuple[SheetRow, bool] | None:
    """A row that holds a decision, and whether that is new."""
    line, cells = record.line, record.cells
    paper, title, phrase, decision, uri, score, recorded = (
        _GUARD.sub("", cells.get(name, "")) for name in _COLUMNS
    )
    if not phrase and not decision:
        return None
    if record.may_be_cut:  # or the missing cells would ask for a change
        raise LineError(
            line, "the last row ends early; if the file is whole, end it with a new line"
        )
    before = _verdict(recorded, "recorded", line)
    verdict = _verdict(decision, "decision", line)
    if verdict is None:
        if before is None and (score or "score" not in cells):
            return None
        verdict = "undo" if before else "add"
    row = SheetRow(line, plain_id(paper), title, phrase, uri or None, verdict)
    if verdict != before:
        _check(row)
    return row, verdict != before


def _verdict(cell: str, column: str, line: int) -> Verdict | None:
    word = plain_id(cell).casefold().rstrip("\ufe0f")  # a tick from an emoji keyboard
    if cell and word not in _VERDICTS:
        fault = "could mean yes or no" if word == "x" else "is not understood"
        raise LineError(line, f"{cell[:40]!r} in the column {column} {fault}; {_ALLOWED}")
    return _VERDICTS.get(word)


def _check(row: SheetRow) -> None:
    if row.verdict == "replace":
        cause = f"a sheet cannot say what replaces a phrase; {_ALLOWED}"
    elif not row.phrase:
        cause = "a decision has no phrase"
    elif not row.id:
        cause = f"{row.phrase[:80]!r} belongs to no paper; fill in the id"
    elif _ROUNDED.fullmatch(row.id):
        cause = f"a spreadsheet turned the id into {row.id}; type it again as text, or use .xlsx"
    elif lost := next(filter(_FAILED_FORMULA.fullmatch, (row.id, row.phrase)), None):
        cause = f"a spreadsheet turned a cell into {lost}; type it again after an apostrophe"
    else:
        return
    raise LineError(row.line, cause)
