"""Check, before a command does its work, that its outputs will destroy nothing."""

import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from citegraph.errors import MissingStoreError, OptionError
from kor_cite.io.protection import Source, is_protected, protecting, require_replaceable
from kor_cite.io.typed_work import may_hold_work, require_no_work


@contextmanager
def guarding(
    db: str, inputs: Sequence[Source], outputs: Sequence[Path], *, writes_model: bool = False
) -> Iterator[None]:
    """Protect the store and the inputs from the `outputs`, and from any other that is written."""
    with protecting([*_store_files(db), *inputs]):
        if len({output.resolve() for output in outputs}) < len(outputs):
            raise OptionError("two outputs have one name, so one would overwrite the other")
        if is_protected(sys.stdout):
            raise OptionError("the output is being added to the store or to an input; name another")
        for output in outputs:
            require_replaceable(output)
            if not writes_model and _is_model_file(output):
                raise OptionError(f"writing {output} would overwrite a model; name another file")
            _protect_unread_work(db, output)
        yield


def _store_files(db: str) -> list[Path]:
    """Return the store's file, and those beside it in which SQLite keeps its latest changes."""
    path = Path(db).expanduser()
    if "://" in db:
        from storage.database import sqlite_file

        if (file := sqlite_file(db)) is None:
            return []
        path = file
    if path.is_dir():
        return []
    return [Path(f"{path.resolve()}{ending}") for ending in ("", "-wal", "-shm")]


def _protect_unread_work(db: str, output: Path) -> None:
    if may_hold_work(output):
        from kor_cite.library import Library

        try:
            with Library(db, create=False) as library:
                library.reviews.protect_unread_work(output)
        except MissingStoreError:
            require_no_work(output)


def _is_model_file(path: Path) -> bool:
    """A store may name such a file in its saved options, and read it for any command."""
    if not path.is_file():
        return False
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "header.npy" in archive.namelist()
    return False
