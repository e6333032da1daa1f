"""Read papers from a pandas or Polars table, and add results to it. Neither is imported here."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from citegraph.errors import InputError
from citegraph.readers.cleanup.fields import find_year, is_placeholder
from citegraph.readers.files.rows import column_key, plain_id
from citegraph.readers.formats.exports.table_columns import Layout, producer_of
from kor.keyphrase import Keyphrase
from kor_cite.origins import origin_cell
from kor_cite.result import Result

_TEXTS = ("id", "title", "abstract", "doi", "venue")
_LISTS = ("authors", "keyphrases", "subjects")


class _Column(NamedTuple):
    kind: type
    value_of: Callable[[Keyphrase], object]


_PHRASE_COLUMNS = {
    "extracted_keyphrases": _Column(str, lambda keyphrase: keyphrase.phrase),
    "keyphrase_scores": _Column(float, lambda keyphrase: keyphrase.score),
    "keyphrase_present": _Column(bool, lambda keyphrase: keyphrase.present),
    "keyphrase_found_in": _Column(str, origin_cell),
}
_CONCEPT_COLUMNS = {
    "concept_labels": _Column(str, lambda keyphrase: keyphrase.term),
    "concept_uris": _Column(str, lambda keyphrase: keyphrase.concept and keyphrase.concept.uri),
}


def table_lines(table: Any, named: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """Return a paper line for each row.

    `named` gives a field's column, where that has none of the usual names.
    """
    if not hasattr(table, "to_dict"):
        raise InputError(f"a {type(table).__name__} is no pandas or Polars DataFrame")
    headers = {column_key(str(name)): name for name in reversed(list(table.columns))}
    listed = ", ".join(map(repr, list(table.columns)[:20]))
    if wrong := [name for name in named.values() if column_key(name) not in headers]:
        raise InputError(f"the table has no column {wrong[0]!r}; its columns are {listed}")
    keys = Layout(list(headers), named, producer_of(headers)).columns
    sources = {field: [headers[key] for key in keys[field]] for field in (*_TEXTS, *_LISTS, "year")}
    if not (sources["title"] or sources["abstract"]):
        raise InputError(
            f"the table has no title or abstract column; its columns are {listed}. Rename one, or "
            'give `extract_table` `columns={"abstract": "HEADER"}`'
        )
    rows = table.to_dicts() if hasattr(table, "to_dicts") else table.to_dict("records")
    return (_line({name: plain(cell) for name, cell in row.items()}, sources) for row in rows)


def plain(cell: Any) -> Any:
    """Return a cell as plain Python: None for any missing value, and a list for an array."""
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    is_missing = type(cell).__name__ in ("NAType", "NaTType") or (
        type(cell) is float and cell != cell
    )
    return None if is_missing else cell


def with_results(table: Any, results: Sequence[Result], *, has_vocabulary: bool) -> Any:
    """Return a copy of the table with further columns, each of which holds a list in every row."""
    added = _PHRASE_COLUMNS | (_CONCEPT_COLUMNS if has_vocabulary else {})
    cells = {
        name: [list(map(column.value_of, result)) for result in results]
        for name, column in added.items()
    }
    if not hasattr(table, "with_columns"):
        series = sys.modules["pandas"].Series
        return table.assign(
            **{name: series(cells[name], table.index, object).array for name in added}
        )
    polars = sys.modules["polars"]
    return table.with_columns(
        polars.Series(name, cells[name], polars.List(column.kind)) for name, column in added.items()
    )


def _line(row: dict[Any, Any], sources: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """Fill each field from its first column that has a value.

    Other columns, such as `cited_contexts`, stay as they are.
    """
    used = {name for names in sources.values() for name in names}
    line = {str(name): cell for name, cell in row.items() if name not in used}
    for field, names in sources.items():
        cell = next((row[name] for name in names if row[name] not in (None, "")), None)
        if cell is None or field in _LISTS:
            line[field] = cell
        elif field == "year":
            line[field] = find_year(str(cell))
        elif field != "abstract" or not is_placeholder(str(cell)):
            line[field] = cell if isinstance(cell, str | list | dict) else plain_id(str(cell))
    return {"abstract": ""} | line
