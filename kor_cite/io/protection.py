"""Never let an output take the place of a store, or of a file that the same command reads.

Files are compared by identity, so another spelling of a path, or a link, makes no difference.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from citegraph.errors import OptionError

Source = str | os.PathLike[str] | IO[Any]
_SQLITE_MAGIC = b"SQLite format 3\0"
_protected: ContextVar[tuple[Source, ...]] = ContextVar("protected", default=())


@contextmanager
def protecting(sources: Iterable[Source]) -> Iterator[None]:
    """Inside the block, no output may replace these files, open files or folders' files."""
    token = _protected.set((*_protected.get(), *sources))
    try:
        yield
    finally:
        _protected.reset(token)


def require_replaceable(output: Path) -> None:
    """Refuse an output that is a store, or a file that is being protected."""
    if (target := _status(output)) is None or not stat.S_ISREG(target.st_mode):
        return
    with suppress(OSError), output.open("rb") as file:
        if file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC:
            raise OptionError(f"writing {output} would overwrite a store; name another file")
    if is_protected(output):
        raise OptionError(
            f"writing {output} would overwrite the store or an input; name another file, outside "
            "any folder that is read"
        )


def is_protected(output: Source) -> bool:
    """Tell whether it is a file with content that is being protected."""
    target = _status(output)
    if target is None or not stat.S_ISREG(target.st_mode) or not target.st_size:
        return False
    seen_folders: set[tuple[int, int]] = set()
    return any(
        os.path.samestat(file, target)
        for source in _protected.get()
        for file in _files(source, seen_folders)
    )


def _files(source: Source, seen_folders: set[tuple[int, int]]) -> Iterator[os.stat_result]:
    """Yield the status of a file, or of every file under a folder."""
    if (status := _status(source)) is None:
        return
    if not (stat.S_ISDIR(status.st_mode) and isinstance(source, str | os.PathLike)):
        yield status
    elif (status.st_dev, status.st_ino) not in seen_folders:  # links may lead in a circle
        seen_folders.add((status.st_dev, status.st_ino))
        with suppress(OSError):
            for child in Path(source).iterdir():
                if not child.name.startswith("."):  # the readers pass over hidden files
                    yield from _files(child, seen_folders)


def _status(source: Source) -> os.stat_result | None:
    try:
        if isinstance(source, str | os.PathLike):
            return Path(source).stat()
        return os.fstat(source.fileno())
    except (OSError, ValueError):
        return None
