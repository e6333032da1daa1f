"""Walk folders and archives down to plain files, telling archives by their content."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from citegraph.errors import InputError
from citegraph.readers.base import Problem, Source

MAX_ARCHIVE_DEPTH = 5
MAX_EXPANSION = 200
EXPANSION_ALLOWANCE = 256 * 2**20

READ_FAILURES = (
    InputError,
    OSError,
    EOFError,
    UnicodeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh9": bz2.open,
}


@dataclass
class _Budget:
    """The bytes that one file on disk may still expand to."""

    left: int

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"it expands to more than {MAX_EXPANSION} times its size; unpack it yourself"
            )


class _Decompressed(io.RawIOBase):
    """A decompressing stream that stops at a limit and closes the stream beneath it."""

    def __init__(self, outer: Source, decompress: Callable[[IO[bytes]], Any], limit: int) -> None:
        self._outer = outer.open()
        self._inner = decompress(self._outer)
        self._budget = _Budget(limit)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 hands over what precedes the damage in a truncated file.
        data = self._inner.read1(len(buffer))
        self._budget.spend(len(data))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._outer.close()
        super().close()


def sources(path: Path) -> Iterator[Source | Problem]:
    """Every plain file at or under the path, in a fixed order. Each is valid until the next."""
    try:
        if path.is_dir():
            for child in sorted(path.iterdir()):
                if not _is_hidden(child.name) and not (child.is_symlink() and child.is_dir()):
                    yield from sources(child)
        elif path.is_file():
            budget = _Budget(EXPANSION_ALLOWANCE + MAX_EXPANSION * path.stat().st_size)
            yield from _unpack(Source(str(path), partial(path.open, "rb")), budget, depth=0)
        else:
            with path.open("rb") as pipe:
                yield from stream_sources(pipe, str(path))
    except READ_FAILURES as error:
        yield Problem(str(path), describe(error))


def stream_sources(stream: IO[bytes], name: str) -> Iterator[Source | Problem]:
    """The same for a stream that can be read only once."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stream")
        source = spool(stream, name, path)
        budget = _Budget(EXPANSION_ALLOWANCE + MAX_EXPANSION * path.stat().st_size)
        yield from _unpack(source, budget, depth=0)


def spool(stream: IO[bytes], name: str, path: Path) -> Source:
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return Source(name, partial(path.open, "rb"))


def describe(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"it starts as {error.encoding} text but does not stay so; save it as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error) if isinstance(error, InputError) else f"damaged or cut short ({error})"


def _unpack(source: Source, budget: _Budget, depth: int) -> Iterator[Source | Problem]:
    try:
        if depth > MAX_ARCHIVE_DEPTH:
            raise InputError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        for signature, decompress in _DECOMPRESSORS.items():
            if source.magic.startswith(signature):
                opener = partial(_open_decompressed, source, decompress, budget.left)
                yield from _unpack(Source(source.name, opener), budget, depth + 1)
                return
        if source.magic[257:262] == b"ustar":
            members = _tar_members(source, budget)
        elif source.magic.startswith(b"PK\x03\x04"):
            members = _zip_members(source, budget)
        else:
            yield source
            return
        for member in members:
            if member is source:
                yield source
            else:
                yield from _unpack(member, budget, depth + 1)
    except READ_FAILURES as error:
        yield Problem(source.name, describe(error))


def _open_decompressed(
    source: Source, decompress: Callable[[IO[bytes]], Any], limit: int
) -> IO[bytes]:
    return cast(IO[bytes], io.BufferedReader(_Decompressed(source, decompress, limit), 2**16))


def _tar_members(source: Source, budget: _Budget) -> Iterator[Source]:
    with (
        source.open() as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
        tempfile.TemporaryDirectory() as folder,
    ):
        for member in archive:
            content = archive.extractfile(member) if member.isfile() else None
            if content is not None and not _is_hidden(member.name):
                budget.spend(member.size)
                yield spool(content, f"{source.name}/{member.name}", Path(folder, "member"))


def _zip_members(source: Source, budget: _Budget) -> Iterator[Source]:
    with source.open() as stream, tempfile.TemporaryDirectory() as folder:
        # A zip file is read from its end, which a decompressing stream cannot reach.
        whole = source if stream.seekable() else spool(stream, source.name, Path(folder, "zip"))
        with whole.open() as seekable, zipfile.ZipFile(seekable) as archive:
            budget.spend(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                yield source  # an office document, such as a spreadsheet
                return
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.is_dir() and not _is_hidden(member.filename):
                    yield Source(
                        f"{source.name}/{member.filename}", partial(_open_member, archive, member)
                    )


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or an unknown compression method
        raise InputError("it is encrypted or packed in an unusual way; unpack it first") from error


def _is_hidden(name: str) -> bool:
    return any(
        part.startswith((".", "~$", "__MACOSX")) and part != ".."
        for part in PurePosixPath(name).parts
    )
