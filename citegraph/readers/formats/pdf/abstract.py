"""Find the abstract among the first blocks of a PDF."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citegraph.readers.cleanup.fields import clean_abstract
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.body import is_heading, is_prose
from citegraph.readers.formats.pdf.front import (
    INLINE_KEYWORDS,
    INSTITUTION,
    first_under,
    is_like,
    is_other_part,
    is_part_heading,
    last_front_page,
    opens_text,
)
from citegraph.readers.formats.pdf.keywords import find_keywords
from citegraph.readers.formats.pdf.layout import Block, Layout, same_size
from citegraph.readers.formats.pdf.mentions import without_note_marks
from citegraph.readers.formats.pdf.text_layer.lines import plain

_MAX_ABSTRACT_WORDS = 900
_MIN_LABELLED_WORDS, _MIN_UNLABELLED_WORDS = 5, 20

_NOT_AN_ABSTRACT = re.compile(
    r"\S@\S|creative ?commons|all rights reserved|terms (?:and|&) conditions|terms of use"
    r"|open.access (?:archive|article)|this version|accepted for (?:publication|inclusion)"
    r"|has been accepted|downloaded from|not-for-profit service|take.?down|archive ouverte",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Part:
    """The blocks of an abstract, with its label, and its clean text."""

    blocks: Sequence[Block] = ()
    text: str = ""


def labelled_abstract(front: Sequence[Block], layout: Layout) -> Part:
    last_page = last_front_page(front)
    for pattern in (labels.ABSTRACT, labels.UNPUNCTUATED_ABSTRACT):
        for index, block in enumerate(front):
            label = pattern.match(block.text)
            if not label or block.page > last_page or _follows_text(block, front[:index]):
                continue
            blocks = _labelled_blocks(block, label.end(), front[index + 1 :], layout)
            part = _abstract(blocks, layout, pattern)
            if len(part.text.split()) >= _MIN_LABELLED_WORDS:
                return part
    return Part()


def _labelled_blocks(
    label: Block, label_length: int, rest: Sequence[Block], layout: Layout
) -> list[Block]:
    if label_length < len(label.text):
        if label.size > 1.25 * layout.body.size:  # a title
            return []
        blocks = [label, *_continuation(label, rest, layout)]
    elif first := first_under(label, rest):
        blocks = [label, first, *_continuation(first, rest[rest.index(first) + 1 :], layout)]
    else:
        return []
    # Keywords whose label is in the margin look like one more paragraph.
    _, keyword_blocks = find_keywords(rest, layout)
    return [block for block in blocks if block not in keyword_blocks]


def unlabelled_abstract(after_title: Sequence[Block], layout: Layout) -> Part:
    """The first paragraph, if it comes before any section and is set apart from the text."""
    for index, block in enumerate(after_title):
        if opens_text(block):
            break
        if not _may_be_abstract(block):
            continue
        rest = after_title[index + 1 :]
        blocks = [block, *_continuation(block, rest, layout)]
        following = after_title[after_title.index(blocks[-1]) + 1 :][:3]
        closed = any(opens_text(other) or labels.KEYWORDS.match(other.text) for other in following)
        body = layout.body
        set_apart = (
            not same_size(block.size, body.size)
            or block.font != body.font
            or abs(block.width - body.width) > 0.08 * body.width
        )
        return _abstract(blocks, layout) if closed or set_apart else Part()
    return Part()


def _follows_text(label: Block, before: Sequence[Block]) -> bool:
    """A "Summary" after much text is a closing section, or a box beside the abstract."""
    if label.text[0] not in "Ss":
        return False
    return sum(block.word_count for block in before if _may_be_abstract(block)) > 150


def _may_be_abstract(block: Block) -> bool:
    structured = labels.ABSTRACT_PART.match(block.text) and block.word_count > 10
    fewest_words = _MIN_UNLABELLED_WORDS * (1 if block.ends_sentence else 2)
    return (
        bool(block.word_count >= fewest_words or structured)
        and is_prose(block)
        and len(INSTITUTION.findall(block.text)) < 2
        and not re.match(r"[*∗†‡]", block.text)
        and not _NOT_AN_ABSTRACT.search(block.text)
        and not is_other_part(block)
    )


def _continuation(first: Block, rest: Sequence[Block], layout: Layout) -> list[Block]:
    """The blocks that carry on the abstract which `first` opens."""
    taken = [first]
    model = None if is_part_heading(first) else first
    opening = _without_label(
        _without_label(first.text, labels.ABSTRACT), labels.UNPUNCTUATED_ABSTRACT
    )
    structured = labels.ABSTRACT_PART.match(opening)
    for index, block in enumerate(rest):
        last = taken[-1]
        if block.page > last.page + 1 or sum(b.word_count for b in taken) > _MAX_ABSTRACT_WORDS:
            break
        unfinished = not last.ends_sentence
        below = block.page == last.page and block.overlaps(last) and block.top > last.top
        if is_part_heading(block) and structured and not _starts_over(block, taken):
            taken.append(block)
        elif opens_text(block) or (is_heading(block, layout.body) and not is_like(block, model)):
            if below or opens_text(block) or block.size >= last.size:
                break
        elif is_other_part(block):
            if below and not (unfinished and block.size < 0.95 * last.size):
                break
        elif model is None or is_like(block, model):
            model = model or block
            is_part = structured and labels.ABSTRACT_PART.match(block.text)
            if not (is_part or _carries_on(block, last, model, rest[index + 1 :])):
                break
            taken.append(block)
        elif below and block.top - last.bottom < 0.6 * last.size:
            taken.append(block)  # a line that is mostly formula or code
        elif below and not unfinished and block.size > 0.9 * last.size:
            break
    while len(taken) > 1 and is_part_heading(taken[-1]):
        taken.pop()
    return taken[1:]


def _starts_over(heading: Block, taken: Sequence[Block]) -> bool:
    """The text after a structured abstract opens with the same headings."""
    return len(taken) > 1 and heading.text.lower().startswith(("introduction", "background"))


def _carries_on(block: Block, last: Block, model: Block, after: Sequence[Block]) -> bool:
    if is_part_heading(last):
        return True
    if block.page == last.page and block.overlaps(last) and block.top > last.top:
        fits = len(model.lines) == 1 or (
            block.width < 1.05 * model.width
            and (len(block.lines) == 1 or block.width > 0.75 * model.width)
        )
        return fits and block.top - last.bottom < 2.5 * block.size
    if not last.ends_sentence:
        return last.right - last.lines[-1].right < 0.2 * last.width or block.text[0].islower()
    # In a new column or page, only what comes next tells the abstract from the text.
    return any(opens_text(other) or labels.KEYWORDS.match(other.text) for other in after[:4])


def _without_label(text: str, label: re.Pattern[str]) -> str:
    match = label.match(text)
    return text[match.end() :] if match else text


def _abstract(
    blocks: Sequence[Block], layout: Layout, label: re.Pattern[str] = labels.ABSTRACT
) -> Part:
    lines = [line for block in blocks for line in block.lines if not label.fullmatch(line.text)]
    text = plain(without_note_marks(layout.joiner.join(lines)))
    return Part(blocks, clean_abstract(INLINE_KEYWORDS.split(_without_label(text, label))[0]))
