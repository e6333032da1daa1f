"""Stream the values of a JSON file: one a line, the items of an array, or a single object."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import IO, Any, NamedTuple

from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Problem, Source

_CHUNK_SIZE = 2**14
# A value that stops at the end of a chunk fails this near to it: "-Infinity", or a \u pair.
_LONGEST_TOKEN = 12
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# Not JSON, but people leave comments and Markdown fences round it.
_REMARKS = ("//", "#", "```")
_PREAMBLE = re.compile(r"\s*+(?>(?:(?://|#|```).*\s*+)*)")
_OBJECT_LINE = re.compile(r'\{\s*".*\}\s*')
_TOO_DEEP = "the JSON is nested too deeply"


class JsonValue(NamedTuple):
    line: int
    value: Any


def json_values(source: Source) -> Iterator[JsonValue | Problem]:
    """Yield each value with its line. A broken one is a `Problem`, and the next is still read."""
    with source.text() as stream:
        if _is_spread(json_head(source)):
            yield from _SpreadValues(stream, source.name)
        else:
            yield from _line_values(stream, source.name)


def json_head(source: Source) -> str:
    """Return the start of the file, from where its JSON would begin."""
    return _PREAMBLE.sub("", source.head, count=1)


@lru_cache(maxsize=1)  # every JSON format asks about the same file in turn
def first_object(source: Source) -> dict[str, Any] | None:
    """Return the first object among the first few values, for telling JSON formats apart."""
    lines = json_head(source).split("\n", 5)[:5]
    if not lines[0].startswith(("{", "[")) and not any(map(_OBJECT_LINE.fullmatch, lines)):
        return None
    for item in islice(json_values(source), 20):
        if not isinstance(item, Problem) and isinstance(item.value, dict):
            return item.value
    return None


def _is_spread(head: str) -> bool:
    """Tell whether the file starts with an array, or with an object of more than one line."""
    first, _, rest = head.partition("\n")
    if not first.startswith("{"):
        if not first.startswith("["):
            return False
        is_followed_by_lines = first.rstrip().endswith("]") and rest.startswith("{")
        return not is_followed_by_lines
    if rest.startswith("{"):
        return first.rstrip().endswith("[")
    return bool(rest.strip()) and first.count("{") > first.count("}")


def _line_values(stream: IO[str], file: str) -> Iterator[JsonValue | Problem]:
    decode = json.JSONDecoder(strict=False).decode  # a tab typed inside a string is a tab
    for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_SIZE + 1), ""), 1):
        if len(line) > MAX_RECORD_SIZE:
            yield Problem(file, TOO_LARGE, number)
            while line and not line.endswith("\n"):
                line = stream.readline(2**20)
        # Joined files leave byte order marks behind, and arrays their commas.
        elif line := line.strip(", \t\n\ufeff\x1a"):
            try:
                yield JsonValue(number, decode(line))
            except ValueError as error:
                if not line.isspace() and not line.startswith(_REMARKS):
                    yield Problem(file, _invalid(error), number)
            except RecursionError:
                yield Problem(file, _TOO_DEEP, number)


class _SpreadValues:
    """Reads values that may span lines, through a sliding window. Outermost arrays are opened."""

    def __init__(self, stream: IO[str], file: str) -> None:
        self._stream, self._file = stream, file
        self._decoder = json.JSONDecoder()
        self._text = ""  # the window
        self._position = 0  # where its unread part starts
        self._line = 1
        self._indent: str | None = ""  # None once the line has had more than white space

    def __iter__(self) -> Iterator[JsonValue | Problem]:
        in_array = False
        while character := self._next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._advance(self._position + 1)
                continue
            if not in_array and character in "/#`":
                if not self._skip_to("\n"):
                    break
                continue
            line, indent = self._line, self._indent
            try:
                yield JsonValue(line, self._value())
                continue
            except json.JSONDecodeError as error:
                cause = _invalid(error)
                line += self._text.count("\n", self._position, error.pos)
            except ValueError as error:
                cause = _invalid(error)
            except RecursionError:
                cause = _TOO_DEEP
            except OverflowError:
                cause = TOO_LARGE
            goes_on = indent is not None and self._skip_to(f"\n{indent}{{")
            yield Problem(self._file, cause if goes_on else f"{cause}; reading stopped there", line)
            if not goes_on:
                return
        if in_array:
            yield Problem(self._file, "the JSON array is cut short", self._line)

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                at_edge = error.pos + _LONGEST_TOKEN >= len(self._text)
                if not (at_edge or error.msg.startswith("Unterminated")) or not self._extend():
                    raise
            else:
                # More digits may follow a number that reaches the window's edge.
                may_go_on = end >= len(self._text) and isinstance(value, int | float)
                if not may_go_on or not self._extend():
                    self._advance(end)
                    return value

    def _next_character(self) -> str:
        while gap := _BETWEEN_VALUES.match(self._text, self._position):
            self._advance(gap.end())
            if self._position < len(self._text) or not self._extend():
                break
        return self._text[self._position : self._position + 1]

    def _skip_to(self, opening: str) -> bool:
        """Find the next record by its indentation, which is that of the broken one."""
        while (start := self._text.find(opening, self._position)) < 0:
            self._advance(max(self._position, len(self._text) - len(opening)))
            if not self._extend():
                return False
        self._advance(start + len(opening) - 1)
        return True

    def _advance(self, end: int) -> None:
        passed = self._text[self._position : end]
        self._line += passed.count("\n")
        _, newline, last = passed.rpartition("\n")
        before = "" if newline else self._indent
        is_indent = before is not None and len(before) + len(last) < 100 and not last.strip()
        self._indent = f"{before}{last}" if is_indent else None
        self._position = end

    def _extend(self) -> bool:
        """Double the unread text, so that a long value is parsed only a few times over."""
        unread = len(self._text) - self._position
        if unread >= MAX_RECORD_SIZE:
            raise OverflowError
        more = self._stream.read(min(max(_CHUNK_SIZE, unread), MAX_RECORD_SIZE - unread))
        if more:
            self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)


def _invalid(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "not valid JSON (a number has too many digits)"
    if error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip()):
        return "not valid JSON (it is cut short)"
    near = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"not valid JSON ({error.msg.removesuffix(' at')} at {near!r})"
