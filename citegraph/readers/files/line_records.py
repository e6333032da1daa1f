"""Cut a text file into its records, each a run of lines, without holding more than one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Problem, Source
from citegraph.readers.cleanup.fields import COLOUR_CODE

CUT_SHORT = "the record is cut short: it has no ER line"


class LineRun(NamedTuple):
    first_line: int
    lines: list[str]


def line_records(
    source: Source, *, start: re.Pattern[str], end: re.Pattern[str] | None = None
) -> Iterator[LineRun | Problem]:
    """Yield the file's lines in runs, each with the number of its first line.

    A run stops before a line that matches `start` and after one that matches `end`, so what lies
    between records is a run too.
    """
    lines: list[str] = []
    first_line = 1
    number = 0
    size = 0  # of the current run
    at_line_start = True  # an overlong line is read in several pieces
    with source.text() as stream:
        while line := stream.readline(MAX_RECORD_SIZE + 1):
            if at_line_start:
                number += 1
            at_line_start = line.endswith("\n")
            # Joined files leave byte order marks behind, and word processors no-break spaces.
            line = line.lstrip("\ufeff").replace("\xa0", " ")
            if "\x1b" in line:  # copied from a terminal
                line = COLOUR_CODE.sub("", line)
            if start.match(line):
                if lines:
                    yield LineRun(first_line, lines)
                lines, size = [], 0
            if size == 0:
                if not line.strip():
                    continue
                first_line = number
            if size <= MAX_RECORD_SIZE < size + len(line):
                lines = []
                yield Problem(source.name, TOO_LARGE, first_line)
            size += len(line)
            if size <= MAX_RECORD_SIZE:
                lines.append(line.rstrip())
            if end and end.match(line):
                if lines:
                    yield LineRun(first_line, lines)
                lines, size = [], 0
    if lines:
        yield LineRun(first_line, lines)


def tagged_fields(lines: Iterable[str], tag_line: re.Pattern[str]) -> list[tuple[str, str]]:
    """Return each tag, in capitals, with its value, in order.

    `tag_line` captures those two. Any other line continues the value before it.
    """
    fields: list[tuple[str, list[str]]] = []
    parts: list[str] = []  # the lines of the latest value
    for line in lines:
        if match := tag_line.fullmatch(line):
            parts = [(match[2] or "").strip()]
            fields.append((match[1].upper(), parts))
        elif fields:
            parts.append(line.strip())
    return [(tag, "\n".join(parts).strip()) for tag, parts in fields]
