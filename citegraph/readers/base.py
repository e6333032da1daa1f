"""The interface that every reader has."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO

from charset_normalizer import from_bytes

from citegraph.errors import InputError
from citegraph.paper import Paper
from citegraph.passages import DEFAULT_CONTEXT_WORDS

MAX_RECORD_SIZE = 64 * 2**20
HEAD_SIZE = 2**16
_ENCODING_SAMPLE_SIZE = 2**23


@dataclass(frozen=True)
class Source:
    """One file, already out of its archive. `open` starts at its first byte every time."""

    name: str
    open: Callable[[], IO[bytes]]

    @cached_property
    def magic(self) -> bytes:
        with self.open() as stream:
            return stream.read(1024)

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        with self.open() as stream:
            sample = stream.read(_ENCODING_SAMPLE_SIZE) + stream.readline(MAX_RECORD_SIZE)
        if len(sample) > _ENCODING_SAMPLE_SIZE and len(sample) % 2:
            sample += b"\0"  # the line ended halfway through a UTF-16 unit
        best = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        return best.encoding.replace("utf_8", "utf_8_sig") if best is not None else None

    @cached_property
    def head(self) -> str:
        """The start of the text, for telling the format; empty for a file that is not text."""
        if self.encoding is None:
            return ""
        with self.text() as stream:
            return stream.read(HEAD_SIZE)

    def text(self, *, newline: str | None = None) -> IO[str]:
        if self.encoding is None:
            raise InputError("not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
        return io.TextIOWrapper(self.open(), encoding=self.encoding, newline=newline)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`columns` maps a field to a table's header. `about` is the id of the paper that a file is
    about, for formats that do not say."""

    input_format: str | None = None
    context_words: int = DEFAULT_CONTEXT_WORDS
    columns: Mapping[str, str] = field(default_factory=dict)
    about: str | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """A record or a file that was skipped, and why."""

    file: str
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Reader:
    """A format. It yields a `Problem` for a broken record and goes on, and raises `InputError`
    when the rest of a file cannot be read.

    Most formats have `read`, which streams one file. A format whose files must be joined has
    `read_together` instead, and gets all of its files at the end of a run.
    """

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source, ReadOptions], Iterator[Paper | Problem]] | None = None
    read_together: Callable[[Sequence[Source], ReadOptions], Iterator[Paper | Problem]] | None = (
        None
    )
