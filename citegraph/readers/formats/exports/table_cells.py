"""Read the lists and dates that spreadsheets and scripts put in a table's cells."""

import ast
import re
import warnings
from datetime import date, timedelta

from citegraph.readers.files.rows import whole_number

_LIST_START = re.compile(r"""\[\s*["']""")
_MAX_LIST_LENGTH = 10**6
_DAY_ZERO = date(1899, 12, 30)


def list_items(cell: str) -> list[str]:
    """Return the strings of a cell that holds a list as JSON or Python writes it.

    Any other cell gives no items. "[]" gives an empty string, so that it still counts as a list.
    """
    if cell == "[]":
        return [""]
    if not _LIST_START.match(cell) or len(cell) > _MAX_LIST_LENGTH:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            items = [item for item in ast.literal_eval(cell) if isinstance(item, str)]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return []
    # JSON writes a rare character as two escapes, which Python does not join.
    return [item.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for item in items]


def date_text(cell: str) -> str:
    """Return a date cell as a text in which its year can be found."""
    cell = whole_number(cell)
    if cell.isdecimal() and len(cell) == 5:  # spreadsheets keep a date as a count of days
        return str(_DAY_ZERO + timedelta(days=int(cell)))
    return cell[:4] if cell.isdecimal() and len(cell) == 8 else cell
