"""Recognise the labelled parts of a structured abstract, such as "Methods" and "Results"."""

import re
from typing import NamedTuple

from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.front import is_part_heading
from citegraph.readers.formats.pdf.layout import Block

_MAX_HEADING_WORDS = 8
_SENTENCE_START = re.compile(r"^|(?<=[.?!)] )")
# These stages of an argument are the indexes of `labels.PART_STAGES`.
AIMS, METHODS, RESULTS, CONCLUSIONS = range(4)


class PartLabel(NamedTuple):
    """A part's label is known by its first word, and by how far into the argument it comes."""

    name: str
    stage: int | None


def part_labels(text: str) -> list[PartLabel]:
    """Return the labels of a structured abstract's parts that open sentences of the text."""
    starts = (start.end() for start in _SENTENCE_START.finditer(text))
    return [
        PartLabel(part.group().split()[0].lower().strip(":.s"), _stage(part.group()))
        for start in starts
        if (part := labels.ABSTRACT_PART.match(text, start))
    ]


def _stage(name: str) -> int | None:
    return next(
        (stage for stage, names in enumerate(labels.PART_STAGES) if names.match(name)), None
    )


def has_heading_line(part: Block) -> bool:
    """Tell whether a part's label has a line to itself, and does not run into the text."""
    is_short = part.word_count <= _MAX_HEADING_WORDS and not part.ends_sentence
    return is_short or bool(labels.ABSTRACT_PART.fullmatch(part.lines[0].text))


def is_bare_heading(block: Block) -> bool:
    """Tell whether a block is a part's heading without its text, even under an unknown label."""
    is_short = block.word_count <= _MAX_HEADING_WORDS and not block.ends_sentence
    return is_part_heading(block) or (is_short and not re.search(r"\d|: ", block.text))
