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
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self, cast

from citegraph.errors import InputError
from citegraph.identifiers import pasted_key
from citegraph.readers.base import Problem, Source

MAX_ARCHIVE_DEPTH = 5
MAX_EXPANSION = 200
EXPANSION_ALLOWANCE = 256 * 2**20
_PROBE_SIZE = 2**15
_BLOCK_SIZE = 2**16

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
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_OTHER_ARCHIVES = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR", b"\x28\xb5\x2f\xfd": "zstd"}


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


@dataclass
class _Compressed:
    """A compressed file. It is opened many times, and pays for each of its bytes once."""

    source: Source
    decompress: Callable[[IO[bytes]], Any]
    budget: _Budget
    paid: int = 0

    def open(self) -> IO[bytes]:
        stream = _Decompressed(self, self.source.open())
        return cast(IO[bytes], io.BufferedReader(stream, _BLOCK_SIZE))

    def pay_up_to(self, position: int) -> None:
        if position > self.paid:
            self.budget.spend(position - self.paid)
            self.paid = position

    def refuse_bomb(self) -> None:
        """Measure a file whose start expands suspiciously, which is far quicker than parsing it."""
        with self.source.open() as stream, suppress(EOFError):
            probe = self.decompress(io.BytesIO(stream.read(_PROBE_SIZE)))
            size = 0
            while size <= MAX_EXPANSION * _PROBE_SIZE:
                if not (block := probe.read1(_BLOCK_SIZE)):
                    return
                size += len(block)
            with self.open() as whole:
                _drain(whole)


class _Decompressed(io.RawIOBase):
    """A decompressing stream that stops at a limit and closes the stream beneath it."""

    def __init__(self, file: _Compressed, outer: IO[bytes]) -> None:
        self._file = file
        self._outer = outer
        self._inner = file.decompress(self._outer)
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 hands over what precedes the damage in a truncated file.
        data = self._inner.read1(len(buffer))
        self._position += len(data)
        self._file.pay_up_to(self._position)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._outer.close()
        super().close()


class _CheckedHeader(tarfile.TarInfo):
    """A tar header that raises when damaged or missing. tarfile takes that for the end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error


def sources(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Source | Problem]:
    """Yield every plain file at or under the path, in a fixed order.

    Each can be opened only until the next is asked for. `above` holds the folders walked so far.
    """
    try:
        if path.is_dir():
            real = path.resolve()
            if any(folder.is_relative_to(real) for folder in above):
                return  # a link back to a folder that holds this one
            for child in sorted(path.iterdir()):
                if not _is_hidden(child.name):
                    yield from sources(child, (*above, real))
        elif path.is_file():
            yield from unpacked(Source(str(path), lambda: path.open("rb")))
        elif above and path.exists():
            raise InputError("not a regular file")  # opening a pipe would wait for ever
        else:
            with path.open("rb") as pipe:
                yield from stream_sources(pipe, str(path))
    except READ_FAILURES as error:
        is_id = isinstance(error, FileNotFoundError) and pasted_key(str(path))
        hint = "; `kor-cite fetch` gets a paper by such an id" if is_id else ""
        yield Problem(str(path), describe(error) + hint)


def stream_sources(stream: IO[bytes], name: str) -> Iterator[Source | Problem]:
    """Yield every plain file in a stream that can be read only once."""
    with tempfile.TemporaryDirectory() as folder:
        yield from unpacked(spool(stream, name, Path(folder, "stream")))


def unpacked(source: Source) -> Iterator[Source | Problem]:
    """Yield every plain file in a file on disk or in memory, or the file if it is no archive."""
    with source.open() as stream:
        size = stream.seek(0, io.SEEK_END)
    yield from _unpack(source, _Budget(EXPANSION_ALLOWANCE + MAX_EXPANSION * size), depth=0)


def spool(stream: IO[bytes], name: str, path: Path) -> Source:
    """Copy a stream to the path, so that it can be opened again and again."""
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return Source(name, lambda: path.open("rb"))


def describe(error: Exception) -> str:
    """Say in a user's words why a file could not be read."""
    if isinstance(error, UnicodeDecodeError):
        if error.reason in ("unexpected end of data", "truncated data"):
            return "cut short in the middle of a character"
        return (
            "its text encoding changes partway through, or is not the one it was read in; "
            "save it as UTF-8, or name its own with `encoding`"
        )
    if isinstance(error, UnicodeError):
        return f"it is not in the `encoding` that was named ({error})"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error) if isinstance(error, InputError) else f"damaged or cut short ({error})"


def _unpack(source: Source, budget: _Budget, depth: int) -> Iterator[Source | Problem]:
    try:
        if depth > MAX_ARCHIVE_DEPTH:
            raise InputError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        for signature, decompress in _DECOMPRESSORS.items():
            if source.magic.startswith(signature):
                file = _Compressed(source, decompress, budget)
                file.refuse_bomb()
                yield from _unpack(Source(source.name, file.open), budget, depth + 1)
                return
        for signature, kind in _OTHER_ARCHIVES.items():
            if source.magic.startswith(signature):
                raise InputError(f"{kind} archives are not read; unpack it first")
        if source.magic[257:262] == b"ustar":
            members = _tar_members(source, budget)
        elif source.is_zip:
            members = _zip_members(source, budget, on_disk=depth == 0)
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


def _drain(stream: IO[bytes]) -> None:
    while stream.read(_BLOCK_SIZE):
        pass


def _tar_members(source: Source, budget: _Budget) -> Iterator[Source]:
    with (
        source.open() as stream,
        tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader) as archive,
        tempfile.TemporaryDirectory() as folder,
    ):
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            content = archive.extractfile(member) if member.isfile() else None
            if content is not None and not _is_hidden(member.name):
                if member.issparse():
                    budget.spend(member.size)
                yield spool(content, f"{source.name}/{member.name}", Path(folder, "member"))
        _drain(stream)  # a compressed archive's checksum comes last


def _zip_members(source: Source, budget: _Budget, *, on_disk: bool) -> Iterator[Source]:
    with source.open() as stream, tempfile.TemporaryDirectory() as folder:
        # A zip file is read by seeking, which a decompressing stream does slowly or not at all.
        whole = source if on_disk else spool(stream, source.name, Path(folder, "zip"))
        with whole.open() as seekable, _open_zip(seekable) as archive:
            budget.spend(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                yield source  # an office document, such as a spreadsheet
                return
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.is_dir() and not _is_hidden(member.filename):
                    yield Source(
                        f"{source.name}/{member.filename}", partial(_open_member, archive, member)
                    )


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile("the zip file's index cannot be read") from error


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
