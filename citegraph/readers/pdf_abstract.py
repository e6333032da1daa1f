"""Find the abstract and the printed keywords among the first blocks of a PDF."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from citegraph.readers import pdf_labels as labels
from citegraph.readers.cleaning import clean_abstract, split_keywords
from citegraph.readers.pdf_body import is_heading, is_prose
from citegraph.readers.pdf_layout import Block, Layout, same_size
from citegraph.readers.pdf_lines import UNKNOWN_GLYPH, plain

# Room for a cover page, a page of highlights and a title page.
FRONT_PAGES = 4
_MAX_ABSTRACT_WORDS = 900
_MIN_UNLABELLED_WORDS = 30
_MAX_KEYWORD_WORDS = 10

_NOT_AN_ABSTRACT = re.compile(
    r"\S@\S|creative ?commons|all rights reserved|terms (?:and|&) conditions|terms of use"
    r"|open.access (?:archive|article)|this version|accepted for (?:publication|inclusion)"
    r"|has been accepted|downloaded from|not-for-profit service|take.?down|archive ouverte",
    re.I,
)
_INSTITUTION = re.compile(r"\b(?:Universit|Department|Institut|School of|Laborator|Faculty)")
_INLINE_KEYWORDS = re.compile(r"(?<=[.)] )(?:Key ?[Ww]ords?|KEY ?WORDS?|Index Terms) ?[:—–]\s*")
# Springer's raised dot often has no Unicode value, or that of "Á".
_DOT = re.compile(rf"\s*[·•∙⋅|]\s*|\s+[Á.{UNKNOWN_GLYPH}–—]\s+")


@dataclass(frozen=True, slots=True)
class Part:
    """The blocks of an abstract or a keyword list, with its label."""

    blocks: Sequence[Block] = ()
    text: str = ""


def labelled_abstract(front: Sequence[Block], layout: Layout) -> Part:
    for index, block in enumerate(front):
        if _opens_text(block) and not block.text.lower().startswith("background"):
            # Past the introduction, only a label on the same page can be the abstract's.
            front = [other for other in front if other.page <= block.page]
        label = labels.ABSTRACT.match(block.text)
        if not label or index >= len(front) or _follows_text(block, front[:index], layout):
            continue
        rest = list(front[index + 1 :])
        if label.end() < len(block.text):
            blocks = [block, *_continuation(block, rest, layout)]
        elif first := _first_under(block, rest):
            blocks = [block, first, *_continuation(first, rest[rest.index(first) + 1 :], layout)]
        else:
            continue
        part = _abstract(blocks, layout)
        if part.text.count(" ") >= 4:
            return part
    return Part()


def unlabelled_abstract(after_title: Sequence[Block], layout: Layout) -> Part:
    """The first paragraph, if it comes before any section and is set apart from the text."""
    for index, block in enumerate(after_title):
        if _opens_text(block):
            break
        if not _may_be_abstract(block):
            continue
        rest = after_title[index + 1 :]
        blocks = [block, *_continuation(block, rest, layout)]
        following = after_title[after_title.index(blocks[-1]) + 1 :][:3]
        closed = any(_opens_text(other) or labels.KEYWORDS.match(other.text) for other in following)
        body = layout.body
        set_apart = (
            not same_size(block.size, body.size)
            or block.font != body.font
            or abs(block.width - body.width) > 0.08 * body.width
        )
        return _abstract(blocks, layout) if closed or set_apart else Part()
    return Part()


def _opens_text(block: Block) -> bool:
    return labels.is_standard_heading(block.text) or bool(
        re.match(r"[1I]\.? [A-Z]", block.text) and block.word_count < 8 and "," not in block.text
    )


def _follows_text(label: Block, before: Sequence[Block], layout: Layout) -> bool:
    """ "Summary" also names a closing section, or a box beside the abstract."""
    if label.text[0] not in "Ss":
        return False
    return sum(block.word_count for block in before if _may_be_abstract(block)) > 150


def _may_be_abstract(block: Block) -> bool:
    structured = labels.ABSTRACT_PART.match(block.text) and block.word_count > 10
    return (
        bool(block.word_count >= _MIN_UNLABELLED_WORDS or structured)
        and is_prose(block)
        and len(_INSTITUTION.findall(block.text)) < 2
        and not re.match(r"[*∗†‡]", block.text)
        and not _NOT_AN_ABSTRACT.search(block.text)
        and not _is_other_part(block)
    )


def _is_other_part(block: Block) -> bool:
    patterns = (labels.KEYWORDS, labels.FRONT_NOTE, labels.CAPTION, labels.ABSTRACT)
    return any(pattern.match(block.text) for pattern in patterns)


def _first_under(label: Block, rest: Sequence[Block]) -> Block | None:
    """The text of a label is under it or, where labels stand in the margin, beside it."""
    near = [
        block
        for block in rest
        if block.page == label.page
        and -label.size < block.top - label.top < 6 * label.size
        and (block.overlaps(label) or 0 < block.left - label.right < 12 * label.size)
    ]
    under = [block for block in near if block.overlaps(label)]
    first = min(under or near, key=lambda block: block.top, default=rest[0] if rest else None)
    return None if first is None or _is_other_part(first) else first


def _continuation(first: Block, rest: Sequence[Block], layout: Layout) -> list[Block]:
    """The blocks that carry on the abstract which `first` opens."""
    taken = [first]
    model = None if _is_part_heading(first) else first
    structured = labels.ABSTRACT_PART.match(_without_label(first.text))
    for index, block in enumerate(rest):
        last = taken[-1]
        if block.page > last.page + 1 or sum(b.word_count for b in taken) > _MAX_ABSTRACT_WORDS:
            break
        unfinished = not last.ends_sentence
        below = block.page == last.page and block.overlaps(last) and block.top > last.top
        if _is_part_heading(block) and structured and not _starts_over(block, taken):
            taken.append(block)
        elif _opens_text(block) or (is_heading(block, layout.body) and not _is_like(block, model)):
            if below or _opens_text(block) or block.size >= last.size:
                break
        elif _is_other_part(block):
            if below and not (unfinished and block.size < 0.95 * last.size):
                break
        elif model is None or _is_like(block, model):
            model = model or block
            is_part = structured and labels.ABSTRACT_PART.match(block.text)
            if not (is_part or _carries_on(block, last, model, rest[index + 1 :])):
                break
            taken.append(block)
        elif below and not unfinished and block.size > 0.9 * last.size:
            break
    while len(taken) > 1 and _is_part_heading(taken[-1]):
        taken.pop()
    return taken[1:]


def _is_part_heading(block: Block) -> bool:
    return bool(labels.ABSTRACT_PART.fullmatch(block.text))


def _starts_over(heading: Block, taken: Sequence[Block]) -> bool:
    """The text after a structured abstract opens with the same headings."""
    return len(taken) > 1 and heading.text.lower().startswith(("introduction", "background"))


def _is_like(block: Block, model: Block | None) -> bool:
    if model is None or not same_size(block.size, model.size):
        return False
    return any(
        model.font in line.fonts or block.font in model.lines[0].fonts for line in block.lines
    )


def _carries_on(block: Block, last: Block, model: Block, after: Sequence[Block]) -> bool:
    if _is_part_heading(last):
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
    return any(_opens_text(other) or labels.KEYWORDS.match(other.text) for other in after[:4])


def _without_label(text: str) -> str:
    label = labels.ABSTRACT.match(text)
    return text[label.end() :] if label else text


def _abstract(blocks: Sequence[Block], layout: Layout) -> Part:
    text = plain(layout.joiner.join([line for block in blocks for line in block.lines]))
    return Part(blocks, clean_abstract(_INLINE_KEYWORDS.split(_without_label(text))[0]))


def find_keywords(front: Sequence[Block], layout: Layout) -> tuple[tuple[str, ...], list[Block]]:
    """The authors' keywords, and the blocks that hold them."""
    for index, block in enumerate(front):
        label = labels.KEYWORDS.match(block.text)
        blocks = [block]
        if label and label.end() == len(block.text):
            first = _first_under(block, front[index + 1 :])
            if first is None or _opens_text(first):
                continue
            blocks.append(first)
        elif not (label or _INLINE_KEYWORDS.search(block.text)):
            continue
        blocks += _rest_of_list(blocks[-1], front[front.index(blocks[-1]) + 1 :])
        keywords = _keywords(blocks, layout)
        if keywords and all(len(keyword.split()) <= _MAX_KEYWORD_WORDS for keyword in keywords):
            return keywords, blocks if label else []
    return (), []


def _rest_of_list(last: Block, rest: Sequence[Block]) -> list[Block]:
    if not last.text.endswith((",", ";", "·", "-")):
        return []
    return [block for block in rest[:6] if _is_like(block, last) and not _is_other_part(block)][:1]


def _keywords(blocks: Sequence[Block], layout: Layout) -> tuple[str, ...]:
    lines = [line for block in blocks for line in block.lines]
    ends = (i for i, line in enumerate(lines) if i and labels.FRONT_NOTE.match(line.text))
    lines = lines[: next(ends, None)]
    text = layout.joiner.join(lines)
    label = labels.KEYWORDS.match(text) or _INLINE_KEYWORDS.search(text)
    text = plain(_DOT.sub("; ", text[label.end() if label else 0 :]))
    separators = len(re.findall("[,;]", text))
    if labels.KEYWORDS.fullmatch(lines[0].text) and separators < (len(lines) - 2) / 2:
        # One keyword a line. Where they are capitalised, a line in lower case carries one on.
        capitalised = lines[1].text[0].isupper()
        groups = [[lines[1]]]
        for above, line in pairwise(lines[1:]):
            wraps = (capitalised and line.text.split()[0].islower()) or above.text.endswith("-")
            if not wraps:
                groups.append([])
            groups[-1].append(line)
        text = "; ".join(plain(layout.joiner.join(group)) for group in groups)
    return split_keywords(text.rstrip(". "))
