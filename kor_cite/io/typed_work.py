"""Tell whether a file holds decisions or rules that a person has typed."""

import csv
from contextlib import suppress
from pathlib import Path
from typing import Literal

from citegraph.errors import OptionError
from citegraph.readers.base import Source
from citegraph.readers.files.archives import READ_FAILURES

Kind = Literal["sheet", "thesaurus"]
_HEAD_SIZE = 4096


def may_hold_work(path: Path) -> bool:
    """Rule out at a glance most files that are no sheet or thesaurus, since those load slowly."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_HEAD_SIZE).replace(b"\0", b"").lower()
    return start.startswith(b"pk\x03\x04") or b"decision" in start or b"replace" in start


def kind_of_list(source: Source) -> Kind | None:
    from citegraph.readers.lists.review_sheet import is_sheet
    from citegraph.readers.lists.thesaurus import is_thesaurus

    with suppress(*READ_FAILURES, csv.Error):
        if is_sheet(source):
            return "sheet"
        if is_thesaurus(source):
            return "thesaurus"
    return None


def require_no_work(path: Path) -> None:
    """Refuse to replace a filled-in sheet or a thesaurus, where no store can have read it."""
    if not may_hold_work(path):
        return
    from citegraph.readers.lists.opening import opened
    from citegraph.readers.lists.review_sheet import read_sheet

    with opened(path) as source:
        kind = kind_of_list(source)
        if kind == "sheet":
            rows, faults = read_sheet(source)
            if not faults and all(row.verdict == row.recorded for row in rows):
                return
    if kind:
        raise unread_error(path, kind)


def unread_error(path: Path, kind: Kind) -> OptionError:
    return OptionError(
        f"{path} is a {kind} with changes that the store has not read, and writing it would "
        f"lose them; read it with `read_{kind}()`, delete it, or name another file"
    )
