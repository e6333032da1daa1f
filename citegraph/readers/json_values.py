"""Stream the values of a JSON file: one a line, the items of an array, or a single object."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from citegraph.errors import InputError
from citegraph.readers.base import MAX_RECORD_SIZE, Problem, Source

_CHUNK_SIZE = 2**20
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_TOO_LARGE = f"a record is larger than the limit of {MAX_RECORD_SIZE // 2**20} MB"
_TOO_DEEP = "the JSON is nested too deeply"


def json_values(source: Source) -> Iterator[tuple[int, Any] | Problem]:
    """Each value with its line number. A broken line is a `Problem`, and the next is read."""
    is_array = source.head.lstrip().startswith("[") and not _has_object_lines(source.head)
    with source.text() as stream:
        if is_array or _is_one_spread_object(source.head):
            yield from _spread_values(stream, source.name, is_array)
        else:
            yield from _line_values(stream, source.name)


def first_object(source: Source) -> dict[str, Any] | None:
    """The first object among the first few values, for telling JSON formats apart."""
    if not source.head.lstrip().startswith(("{", "[")) and not _has_object_lines(source.head):
        return None
    for _, item in zip(range(5), json_values(source), strict=False):
        if not isinstance(item, Problem) and isinstance(item[1], dict):
            return item[1]
    return None


def _has_object_lines(head: str) -> bool:
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()]
    return lines[:1] != ["["] and any(re.fullmatch(r'\{\s*".*\}\s*', line) for line in lines)


def _is_one_spread_object(head: str) -> bool:
    lines = head.lstrip().split("\n", 2)
    return len(lines) > 1 and lines[0].rstrip().endswith(("{", ",", "[")) and lines[1][:1] != "{"


def _line_values(stream: IO[str], file: str) -> Iterator[tuple[int, Any] | Problem]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_SIZE), ""), 1):
        if len(line) == MAX_RECORD_SIZE:
            yield Problem(file, _TOO_LARGE, number)
            while line and not line.endswith("\n"):
                line = stream.readline(_CHUNK_SIZE)
        elif not line.isspace():
            try:
                # Joined files leave byte order marks behind, and arrays their commas.
                yield number, json.loads(line.lstrip("\ufeff").rstrip(", \t\n"))
            except ValueError as error:
                yield Problem(file, _invalid(error), number)
            except RecursionError:
                yield Problem(file, _TOO_DEEP, number)


def _spread_values(
    stream: IO[str], file: str, is_array: bool
) -> Iterator[tuple[int, Any] | Problem]:
    decoder = json.JSONDecoder()
    text, line, at = stream.read(_CHUNK_SIZE), 1, 0
    if is_array:
        text = text.replace("[", " ", 1)
    for more in chain(iter(lambda: stream.read(max(_CHUNK_SIZE, len(text) - at)), ""), [""]):
        text, at = text[at:] + more, 0
        while gap := _BETWEEN_VALUES.match(text, at):
            line += text.count("\n", at, gap.end())
            at = gap.end()
            if at == len(text):
                break
            if is_array and text[at] == "]":
                if text[at + 1 :].strip():
                    yield Problem(file, "there is more text after the JSON array", line)
                return
            try:
                value, end = decoder.raw_decode(text, at)
            except ValueError as error:
                if more and len(text) - at <= MAX_RECORD_SIZE:
                    break  # the value may go on in the next chunk
                line += text.count("\n", at, getattr(error, "pos", at))
                yield Problem(file, _TOO_LARGE if more else _invalid(error), line)
                return
            except RecursionError:
                yield Problem(file, _TOO_DEEP, line)
                return
            yield line, value
            line, at = line + text.count("\n", at, end), end
    if is_array:
        raise InputError("the JSON array is cut short")


def _invalid(error: ValueError) -> str:
    return f"not valid JSON ({getattr(error, 'msg', error)})"
