"""Check, before a command does its work, that its outputs will destroy nothing."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from citegraph.errors import MissingStoreError, OptionError
from kor_cite.io.protection import Source, is_protected, protecting, require_replaceable

_HEAD_SIZE = 4096


@contextmanager
def guarding(db: str, inputs: Sequence[Source], outputs: Sequence[Path]) -> Iterator[None]:
    """Protect the store and the inputs from the `outputs`, and from any other that is written."""
    with protecting([*_store_files(db), *inputs]):
        if len({output.resolve() for output in outputs}) < len(outputs):
            raise OptionError("two outputs have one name, so one would overwrite the other")
        if is_protected(sys.stdout):
            raise OptionError("the output is being added to the store or to an input; name another")
        for output in outputs:
            require_replaceable(output)
            _require_read(db, output)
        yield


def _store_files(db: str) -> list[Path]:
    """SQLite keeps a store's latest changes in files beside it."""
    path = Path(db).expanduser()
    if "://" in db:
        from storage.database import sqlite_file

        if (found := sqlite_file(db)) is None:
            return []
        path = found
    if path.is_dir():
        return []
    return [Path(f"{path.resolve()}{ending}") for ending in ("", "-wal", "-shm")]


def _require_read(db: str, output: Path) -> None:
    if _may_hold_work(output):
        from kor_cite.library import Library

        with suppress(MissingStoreError), Library(db, create=False) as library:
            library.reviews.require_read(output)


def _may_hold_work(path: Path) -> bool:
    """Rule out at a glance most files that are no sheet or thesaurus: a store is slow to open."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_HEAD_SIZE).replace(b"\0", b"").lower()
    return start.startswith(b"pk\x03\x04") or b"decision" in start or b"replace" in start
