"""Pick the running text of a PDF out of its blocks, paragraph by paragraph."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citegraph.readers.cleanup.body.headings import CHAPTER, Section, section_of
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.layout import Block, BodyStyle, Layout, same_size
from citegraph.readers.formats.pdf.text_layer.lines import Line, plain

_MAX_HEADING_WORDS = 20
_NARROWEST_COLUMN = 19  # ems
_LOWER_CASE_WORD = re.compile(r"\b[a-zß-ÿа-яё]{2,}\b")
_ENTRY_START = re.compile(
    r"(?:\[\d+\] ?|\(?\d+[.)]? ?)(?:[A-Z]\.[ -]?)+ ?[A-Z]"
    r"|(?:\[\d+\] ?|\(?\d+[.)]? )[A-Z][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,3}[,.] )"
)
_NOT_IN_HEADINGS = re.compile(r"[=@\\{}<>]| \+ |[,;]$|\(\d+\)$")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph of running text has its section, and its text with superscripts `marked`.

    `headings` are those that stand directly over it.
    """

    marked: str
    section: str | None
    headings: tuple[str, ...]


class _TextBlock(NamedTuple):
    """This pairs a block of running text with the section in which it stands."""

    block: Block
    section: str | None
    headings: tuple[str, ...]


def is_heading(block: Block, body: BodyStyle) -> bool:
    """Tell whether a block is a section's heading, by its words or by how it is set."""
    text = block.text
    if len(block.lines) > 3 or block.word_count > _MAX_HEADING_WORDS or labels.CAPTION.match(text):
        return False
    if labels.is_standard_heading(text):
        return block.size > 0.75 * body.size
    number = labels.SECTION_NUMBER.match(text)
    name = text[number.end() :] if number else text
    if name[0].islower() or not re.search(r"[^\W\d]{3}", name) or _NOT_IN_HEADINGS.search(name):
        return False
    if block.size > 1.08 * body.size:
        return True
    has_other_font = all(body.font not in line.fonts for line in block.lines)
    is_set_apart = has_other_font or (name.isupper() and (bool(number) or len(name) > 8))
    return (
        is_set_apart and block.size > 0.88 * body.size and bool(number or not block.ends_sentence)
    )


def is_prose(block: Block) -> bool:
    """Tell whether a block has many words in lower case, unlike table rows, formulas and names."""
    return len(_LOWER_CASE_WORD.findall(block.text)) >= 0.3 * block.word_count


def paragraphs(blocks: Sequence[Block], layout: Layout) -> Iterator[Paragraph]:
    """Yield the running text's paragraphs, joined where a column, page or figure broke them."""
    lines: list[Line] = []
    headings: tuple[str, ...] = ()
    last: _TextBlock | None = None
    for current in _running_text(blocks, layout):
        if last and (current.section != last.section or not _continues(last.block, current.block)):
            yield Paragraph(layout.joiner.join(lines), last.section, headings)
            lines = []
        if not lines:
            headings = current.headings
        lines += current.block.lines
        last = current
    if last:
        yield Paragraph(layout.joiner.join(lines), last.section, headings)


def _continues(before: Block, block: Block) -> bool:
    if not before.ends_sentence or block.text[0].islower() or before.text.endswith(" al."):
        return True
    in_next_column = block.page > before.page or block.top < before.top
    fills_line = before.right - before.lines[-1].right < before.size
    return in_next_column and fills_line and block.lines[0].left - block.left < 1


def _running_text(blocks: Sequence[Block], layout: Layout) -> Iterator[_TextBlock]:
    body = layout.body
    section = None
    section_size = body.size
    heading: Block | None = None
    outer_heading: Block | None = None
    last: Block | None = None
    for block in _outside_bibliography(_outside_captions(blocks), body):
        # What closes a paper, such as its authors' contributions, often has a small heading.
        is_closing = block.page > 0 and section_of(block.text) is Section.STATEMENT
        if is_closing or is_heading(block, body):
            outer_heading = heading if heading and _lies_under(block, heading) else None
            heading = block
            continue
        under_heading = heading is not None and _lies_under(block, heading)
        is_wide_prose = _fills_column(block, body) and is_prose(block)
        # Methods and appendices are often set smaller than the rest.
        if (
            under_heading
            and is_wide_prose
            and len(block.lines) > 3
            and block.size > 0.78 * body.size
        ):
            section_size = block.size
        if not (same_size(block.size, body.size) or same_size(block.size, section_size)):
            continue
        if labels.FRONT_NOTE.match(block.text) or labels.KEYWORDS.match(block.text):
            continue
        finishes_sentence = last and not last.ends_sentence and block.ends_sentence
        # A paragraph that cites throughout has too few words in lower case to pass for prose.
        is_set_as_body = block.width > 0.9 * body.width and block.font == body.font
        if is_wide_prose or finishes_sentence or (is_set_as_body and _YEAR.search(block.text)):
            over: list[Block] = []
            if heading and (under_heading or labels.is_standard_heading(heading.text)):
                section = _section_name(heading, layout)
                over = [outer_heading, heading] if outer_heading else [heading]
            heading = None
            last = block
            headings = tuple(plain(layout.joiner.join(name.lines)) for name in over)
            yield _TextBlock(block, section, headings)


def _fills_column(block: Block, body: BodyStyle) -> bool:
    """Tell whether a block is as wide as running text.

    Text narrows beside a side bar or a figure, but seldom as far as a table's cell.
    """
    is_column = len(block.lines) > 1 and block.width > _NARROWEST_COLUMN * block.size
    return is_column or block.width > 0.7 * body.width


def _lies_under(block: Block, heading: Block) -> bool:
    """Tell whether a block is a heading's text. A bold label in a figure or a table has none."""
    if block.page != heading.page or block.top < heading.top:
        return bool(labels.SECTION_NUMBER.match(heading.text))
    return block.overlaps(heading) and block.top - heading.bottom < 3 * heading.size


def _section_name(heading: Block, layout: Layout) -> str:
    name = plain(layout.joiner.join(heading.lines))
    number = labels.SECTION_NUMBER.match(name)
    return name[number.end() if number else 0 :].rstrip(".:")


def _outside_captions(blocks: Sequence[Block]) -> Iterator[Block]:
    caption: Block | None = None
    for block in blocks:
        if labels.CAPTION.match(block.text) or (caption and _extends_caption(block, caption)):
            caption = block
        else:
            caption = None
            yield block


def _extends_caption(block: Block, caption: Block) -> bool:
    return (
        block.page == caption.page
        and block.overlaps(caption)
        and 0 < block.top - caption.bottom < 0.8 * caption.size
    )


def _outside_bibliography(blocks: Iterator[Block], body: BodyStyle) -> Iterator[Block]:
    inside = False
    for block in blocks:
        if labels.BIBLIOGRAPHY.match(block.text):
            inside = True
        elif inside and is_heading(block, body) and _reopens_text(block, body):
            inside = False
        if not inside and not is_bibliography_entry(block):
            yield block


def _reopens_text(heading: Block, body: BodyStyle) -> bool:
    """Tell whether a heading after the bibliography starts more text, such as an appendix."""
    is_initial = heading.size <= body.size and bool(_ENTRY_START.match(f"1 {heading.text}"))
    # A book may list references after each of its chapters.
    is_chapter = CHAPTER.match(heading.text) or heading.size > 1.5 * body.size
    return bool(labels.AFTER_BIBLIOGRAPHY.match(heading.text) or is_chapter) and not is_initial


def is_bibliography_entry(block: Block) -> bool:
    """Tell whether a block looks like a reference, which some journals print with no heading."""
    return bool(_ENTRY_START.match(block.text) and _YEAR.search(block.text))
