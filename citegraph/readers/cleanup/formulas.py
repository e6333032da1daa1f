"""The apostrophe that keeps a spreadsheet from running a cell of our CSV files as a formula."""

import re

# A cell that already looks guarded gets one more, so that reading it back gives it as it was.
_NEEDS_GUARD = re.compile(r"'*\s*[=+@-]")


def guarded(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula."""
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `guarded` adds. It is never part of the text."""
    return cell[1:].lstrip() if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell
