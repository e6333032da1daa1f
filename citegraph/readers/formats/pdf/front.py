"""Tell apart the blocks that stand before the text of a paper."""

import re
from collections.abc import Sequence
from itertools import pairwise

from citegraph.readers.cleanup.body.headings import INTRODUCTION_NAMES
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.layout import Block, same_size

# Room for a cover page, a page of highlights and a title page.
FRONT_PAGES = 4

INSTITUTION = re.compile(r"\b(?:Universit|Department|Institut|School of|Laborator|Faculty)")
_FIRST_SECTION = re.compile(r"1\.? [A-Z][^,@]{3,60}|I\. [A-Z][^a-z,@]{3,80}.{0,10}")
_INTRODUCTION = re.compile(
    rf"(?:[1I]\W{{0,3}}|■ ?)?(?=[A-Z])(?i:introduction|{INTRODUCTION_NAMES})[:.]?"
)
INLINE_KEYWORDS = re.compile(
    r"(?<=[.)] )(?:Key ?[Ww]ords?|KEY ?WORDS?|Index Terms"
    rf"|{labels.FOREIGN_KEYWORDS.pattern}) ?[:—–]\s*"
)


def opens_text(block: Block) -> bool:
    """Tell whether a block is the heading of a section, and not a numbered affiliation."""
    is_first = _FIRST_SECTION.fullmatch(block.text) and not block.lines[0].starts_raised
    return labels.is_standard_heading(block.text) or bool(
        is_first and not INSTITUTION.search(block.text)
    )


def opens_first_section(block: Block) -> bool:
    """Tell whether a block is a heading before which the paper has no text."""
    is_first = re.match(r"[1I]\.? ", block.text) or block.text.lower() == "background"
    return bool(_INTRODUCTION.fullmatch(block.text) or (is_first and opens_text(block)))


def is_part_heading(block: Block) -> bool:
    """Tell whether a block is only the heading of a structured abstract's part, like "Aims"."""
    return bool(labels.ABSTRACT_PART.fullmatch(block.text))


def is_other_part(block: Block) -> bool:
    """Tell whether a block opens keywords, a publisher's note, a caption or another abstract."""
    patterns = (labels.KEYWORDS, labels.FRONT_NOTE, labels.CAPTION)
    return labels.opens_abstract(block.text) or any(label.match(block.text) for label in patterns)


def is_like(block: Block, model: Block | None) -> bool:
    """Tell whether a block is set in the size and font of `model`."""
    if model is None or not same_size(block.size, model.size):
        return False
    return any(
        model.font in line.fonts or block.font in model.lines[0].fonts for line in block.lines
    )


def first_under(label: Block, rest: Sequence[Block]) -> Block | None:
    """Return the first block of a label's text: under it, or beside a label in the margin.

    Failing both, take the next block. Return None if it opens another part, such as keywords.
    """
    reach_down, reach_right, wide_gap = 6 * label.size, 12 * label.size, 1.5 * label.size
    same_line = 2  # in points
    near = [
        block
        for block in rest
        if block.page == label.page
        and -label.size < block.top - label.top < reach_down
        and (block.overlaps(label) or 0 < block.left - label.right < reach_right)
    ]
    under = [block for block in near if block.overlaps(label)]
    beside = [block for block in near if abs(block.lines[0].baseline - label.bottom) < same_line]
    first = min(under, key=lambda block: block.top, default=None)
    if first is None or (beside and first.top - label.bottom > wide_gap):
        first = next(iter([*beside, *near, *rest]), None)
    return None if first is None or is_other_part(first) else first


def last_front_page(front: Sequence[Block]) -> int:
    """Return the page on which the text starts.

    "Background" and "Methods" do not start it, since they may be within an abstract.
    """
    for above, block in pairwise(front):
        follows_label = labels.opens_abstract(above.text)
        is_introduction = block.text.lower() == "introduction" and not follows_label
        if is_introduction or (opens_text(block) and not is_part_heading(block)):
            return block.page
    return FRONT_PAGES + (front[0].page if front else 0)
