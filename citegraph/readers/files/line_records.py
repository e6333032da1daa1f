"""Cut a text file into its records, each a run of lines, without holding more than one."""

import re
from collections.abc import Iterable, Iterator

from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Problem, Source
from citegraph.readers.cleanup.fields import COLOUR_CODE

CUT_SHORT = "the record is cut short: it has no ER line"


def line_records(
    source: Source, *, start: re.Pattern[str], end: re.Pattern[str] | None = None
) -> Iterator[tuple[int, list[str]] | Problem]:
    """Runs of lines with the number of their first. A run stops before a line that matches `start`
    and after one that matches `end`, so what lies between records is a run too."""
    lines: list[str] = []
    first, number, size, at_line_start = 1, 0, 0, True
    with source.text() as stream:
        while line := stream.readline(MAX_RECORD_SIZE + 1):
            number += at_line_start
            at_line_start = line.endswith("\n")
            # Joined files leave byte order marks behind, and word processors no-break spaces.
            line = line.lstrip("\ufeff").replace("\xa0", " ")
            if "\x1b" in line:  # copied from a terminal
                line = COLOUR_CODE.sub("", line)
            if start.match(line):
                if lines:
                    yield first, lines
                lines, size = [], 0
            if size == 0:
                if not line.strip():
                    continue
                first = number
            if size <= MAX_RECORD_SIZE < size + len(line):
                lines = []
                yield Problem(source.name, TOO_LARGE, first)
            size += len(line)
            if size <= MAX_RECORD_SIZE:
                lines.append(line.rstrip())
            if end and end.match(line):
                if lines:
                    yield first, lines
                lines, size = [], 0
    if lines:
        yield first, lines


def tagged_fields(lines: Iterable[str], tag_line: re.Pattern[str]) -> list[tuple[str, str]]:
    """Each tag in capitals and its value, in order. `tag_line` captures those two, and any other
    line goes on with the value before it."""
    fields: list[tuple[str, list[str]]] = []
    for line in lines:
        if match := tag_line.fullmatch(line):
            fields.append((match[1].upper(), [(match[2] or "").strip()]))
        elif fields:
            fields[-1][1].append(line.strip())
    return [(tag, "\n".join(parts).strip()) for tag, parts in fields]
