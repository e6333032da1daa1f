"""Follow an abstract from its first block to its last, across columns and pages.

A block that finishes a sentence, or opens the next part of a structured abstract, belongs to it
for certain. Any other paragraph could as well be text without a heading, so what comes after
it decides.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.body import is_heading, is_prose
from citegraph.readers.formats.pdf.front import (
    is_like,
    is_other_part,
    is_part_heading,
    opens_first_section,
    opens_text,
)
from citegraph.readers.formats.pdf.layout import Block, BodyStyle, same_size
from citegraph.readers.formats.pdf.mentions import cites
from citegraph.readers.formats.pdf.parts import (
    AIMS,
    CONCLUSIONS,
    RESULTS,
    has_heading_line,
    is_bare_heading,
    part_labels,
)

_MAX_WORDS = 900
_NOTE_MARK = re.compile(r"[*∗†‡§]")


class Ending(Enum):
    """An ending is what comes after an abstract."""

    KEYWORDS = auto()
    FIRST_SECTION = auto()
    BREAK = auto()  # a publisher's note, or a heading that may be the text's first
    TEXT = auto()

    @property
    def is_firm(self) -> bool:
        """Tell whether all that came before this ending must be front matter."""
        return self in (Ending.KEYWORDS, Ending.FIRST_SECTION)


@dataclass(frozen=True, slots=True)
class Extent:
    """An extent holds the blocks of an abstract, and says how it ends.

    `parts` counts the labels of a structured abstract. `sure` says that its end is known.
    """

    blocks: list[Block]
    ending: Ending
    parts: int
    sure: bool


def follow(first: Block, rest: Sequence[Block], body: BodyStyle, label: Block | None) -> Extent:
    """Return the extent of the abstract that starts with `first`.

    `label` is the word "Abstract", where it is a block of its own.
    """
    walk = _Walk(first, body, label)
    return walk.extent(walk.run(rest))


def is_set_apart(block: Block, style: BodyStyle) -> bool:
    """Tell whether a block differs from a style in its width, font or size."""
    other_width = len(block.lines) > 1 and abs(block.width - style.width) > 0.08 * style.width
    return other_width or block.font != style.font or not same_size(block.size, style.size)


def _set_alike(heading: Block, model_heading: Block) -> bool:
    line, model = heading.lines[0], model_heading.lines[0]
    same_case = line.text.isupper() == model.text.isupper()
    return same_case and line.font == model.font and same_size(line.size, model.size)


def _is_below(block: Block, last: Block) -> bool:
    return block.page == last.page and block.overlaps(last) and block.top > last.top


def _is_near(block: Block, last: Block, ems: float = 2.5) -> bool:
    return _is_below(block, last) and block.top - last.bottom < ems * block.size


def _finishes(block: Block, last: Block) -> bool:
    """Tell whether a block goes on with the sentence that a column's or a page's end broke."""
    fills_line = last.right - last.lines[-1].right < 0.2 * last.width
    return not last.ends_sentence and (fills_line or block.text[0].islower())


def _is_stray(block: Block) -> bool:
    """Tell whether a block is a page number, or a running head or foot that is not repeated."""
    if len(block.lines) > 1:
        return len(block.lines) <= 3 and not block.ends_sentence and not is_prose(block)
    return not (block.ends_sentence and is_prose(block)) or block.text.endswith(" al.")


class _Walk:
    """A walk goes through the blocks after an abstract's first, and takes those that may belong.

    The first `certain_count` of `taken` belong to the abstract, and the rest may. `model` is a
    block that shows how the abstract's text is set, and `first_part` how its parts are headed.
    """

    def __init__(self, first: Block, body: BodyStyle, label: Block | None) -> None:
        self.body = body
        self.label = label
        self.taken = [first]
        self.certain_count = 1
        self.after_note = False
        """Whether a note has stood right below the text that was taken."""
        opening = labels.without_abstract_label(first.text)
        self.part_labels = part_labels(opening)
        self.structured = bool(labels.ABSTRACT_PART.match(opening))
        headed = labels.ABSTRACT_PART.fullmatch(opening) or (label and is_bare_heading(first))
        # A label that we do not know may be the start of a sentence, until another one follows.
        self.opens_with_part = bool(self.structured or headed or labels.ANY_PART.match(opening))
        self.first_part = first if self.opens_with_part else None
        self.model = None if headed else first

    @property
    def stage_reached(self) -> int:
        return max((label.stage for label in self.part_labels if label.stage), default=AIMS)

    @property
    def lacks_parts(self) -> bool:
        return self.structured and self.stage_reached < CONCLUSIONS

    @property
    def wants_more(self) -> bool:
        return self.lacks_parts or not self.taken[-1].ends_sentence

    @property
    def is_all_certain(self) -> bool:
        return self.certain_count == len(self.taken)

    def run(self, rest: Sequence[Block]) -> Ending:
        """Take blocks until the abstract ends, and return how it ends."""
        for index, block in enumerate(rest):
            too_long = sum(taken.word_count for taken in self.taken) > _MAX_WORDS
            if too_long or block.page > self.taken[-1].page + 1:
                break
            if ending := self._step(block):
                beside = self._in_next_column(block, rest[index + 1 :])
                if beside:
                    self.run(beside)
                return ending
        return Ending.TEXT

    def extent(self, ending: Ending) -> Extent:
        """Decide whether the doubtful blocks belong, and whether the end is then sure."""
        while len(self.taken) > 1 and is_part_heading(self.taken[-1]):
            self.taken.pop()
        doubtful = self.taken[self.certain_count :]
        is_closed = ending.is_firm
        blocks = self.taken
        sure = True
        if doubtful and not is_closed and (self.after_note or not self._belong(doubtful, ending)):
            blocks = self.taken[: self.certain_count]
            ending = Ending.TEXT
            section = doubtful if labels.ABSTRACT_PART.match(doubtful[0].text) else doubtful[:1]
            is_text = opens_text(doubtful[0]) or any(cites(block.marked) for block in section)
            sure = is_text or self.after_note
        text = labels.without_abstract_label(" ".join(block.text for block in blocks))
        parts = len(part_labels(text))
        broken_off = not blocks[-1].ends_sentence and self.stage_reached < CONCLUSIONS
        has_single_part = self.structured and len(blocks) <= 2 and parts < 2
        if ending is not Ending.KEYWORDS and (has_single_part or (broken_off and not is_closed)):
            sure = False
        too_long = sum(block.word_count for block in blocks) > _MAX_WORDS
        return Extent(blocks, ending, parts, sure and not too_long)

    def _belong(self, doubtful: list[Block], ending: Ending) -> bool:
        """Tell whether the doubtful blocks belong to the abstract."""
        if any(map(is_part_heading, doubtful)) or any(cites(block.marked) for block in doubtful):
            return False
        apart = is_set_apart(self.model or self.taken[-1], self.body)
        return apart or ending is Ending.BREAK

    def _step(self, block: Block) -> Ending | None:
        """Take a block, pass over it, or say how the abstract ends."""
        last = self.taken[-1]
        if is_other_part(block):
            return self._at_note(block)
        if self._opens_part(block):
            self._take_part(block)
        elif opens_first_section(block):
            return Ending.FIRST_SECTION
        elif opens_text(block) or labels.LATER_SECTION.fullmatch(block.text):
            return Ending.TEXT
        elif self.model is None or self._is_text_of(block, last):
            self.model = self.model or block
            self._take(block, certain=self.is_all_certain)
        elif self._is_furniture(block):
            pass
        elif is_like(block, self.model):
            return self._at_paragraph(block, self.model)
        elif is_heading(block, self.body):
            return Ending.BREAK if _is_below(block, last) or block.size >= last.size else None
        elif _is_near(block, last, 0.6) and block.size > 0.9 * last.size:
            self._take(block, certain=self.is_all_certain)  # mostly formula or code
        elif _is_below(block, last) and not self.wants_more and block.size > 0.9 * last.size:
            return Ending.TEXT
        return None

    def _take(self, block: Block, *, certain: bool) -> None:
        self.taken.append(block)
        self.part_labels += part_labels(block.text)
        if certain:
            self.certain_count = len(self.taken)

    def _take_part(self, part: Block) -> None:
        self.first_part = self.first_part or part
        self._take(part, certain=self.opens_with_part)
        # After an opening with no label, the same headings could be the text's own.
        minor = not has_heading_line(part) or bool(
            self.label and part.size < 0.95 * self.label.size
        )
        uncited = not any(cites(block.marked) for block in self.taken[self.certain_count :])
        if minor and uncited and self.stage_reached == CONCLUSIONS:
            self.certain_count = len(self.taken)

    def _is_text_of(self, block: Block, last: Block) -> bool:
        """Tell whether a block is the text under `last`, the heading of a part."""
        under_heading = self.first_part is not None and is_bare_heading(last)
        stray = _is_stray(block) and block.page > last.page
        return under_heading and is_like(block, self.model) and not stray

    def _is_furniture(self, block: Block) -> bool:
        """Tell whether a block is a footnote or a stray line, which the abstract passes over."""
        last = self.taken[-1]
        if _NOTE_MARK.match(block.text) or block.lines[0].starts_raised:
            return not _is_near(block, last, 1)
        could_head = block.size > 1.1 * last.size and not self.wants_more
        return _is_stray(block) and not could_head and not _is_near(block, last)

    def _at_note(self, note: Block) -> Ending | None:
        """Return how the abstract ends at keywords, a caption or a note, or None if it goes on.

        A note right below does not end it yet. It settles the doubtful blocks and sets
        `after_note`, so that the next new paragraph on that page ends it.
        """
        last = self.taken[-1]
        if labels.opens_abstract(note.text) and not self.wants_more:
            return Ending.BREAK
        if labels.KEYWORDS.match(note.text):
            follows_directly = note.page > last.page or 0 < note.top - last.bottom < 4 * note.size
            is_footnote = self.wants_more or note.size < 0.95 * last.size
            return (
                Ending.KEYWORDS
                if follows_directly or (_is_below(note, last) and not is_footnote)
                else None
            )
        # A note may also come right below because the page is full, so the text may go on.
        if _is_near(note, last) and note.size > 0.95 * last.size and not self.lacks_parts:
            if not self.after_note and self._belong(self.taken[self.certain_count :], Ending.BREAK):
                self.certain_count = len(self.taken)
            self.after_note = True
        return None

    def _at_paragraph(self, block: Block, model: Block) -> Ending | None:
        """Take or pass over a paragraph that is set like `model`, or say how the abstract ends."""
        last = self.taken[-1]
        if self.after_note and block.page == last.page and not block.text[0].islower():
            return Ending.BREAK
        if _is_below(block, last):
            fits = len(model.lines) == 1 or (
                block.width < 1.05 * max(model.width, last.width)
                and (len(block.lines) == 1 or block.width > 0.75 * min(model.width, last.width))
            )
            if not (fits and _is_near(block, last, 4 if self.lacks_parts else 2.5)):
                return None if self.wants_more else Ending.TEXT
        elif block.page == last.page and block.right < last.left:
            return None  # a side bar
        self._take(block, certain=self.is_all_certain and _finishes(block, last))
        return None

    def _opens_part(self, block: Block) -> bool:
        """Tell whether a block is headed as the first part was, and takes the argument further."""
        known_label = labels.ABSTRACT_PART.match(block.text)
        if known_label and self._goes_back(block):
            return False
        last, first = self.taken[-1], self.first_part
        if self.model is None:
            return False
        if known_label and not has_heading_line(block):
            return is_like(block, self.model)
        if first is None:
            return bool(known_label)
        unfinished = self.opens_with_part and self.stage_reached < CONCLUSIONS
        if known_label or (is_bare_heading(block) and unfinished and _is_near(block, last, 4)):
            if has_heading_line(first):
                return _set_alike(block, first)
            return block.text.endswith(":") and same_size(block.size, self.model.size)
        is_labelled = labels.ANY_PART.match(block.text) and is_like(block, self.model)
        follows_directly = _is_near(block, last, 4) or (self.lacks_parts and not _is_stray(block))
        return bool(is_labelled and follows_directly and self.opens_with_part)

    def _goes_back(self, part: Block) -> bool:
        """Tell whether a heading returns to an earlier stage, and so opens the paper's text."""
        name, stage = part_labels(part.text)[0]
        if opens_first_section(part) and (not self.structured or self.stage_reached > AIMS):
            return True
        if stage == AIMS and self.stage_reached > AIMS:
            return name in ("introduction", "background")
        if stage is None or stage >= self.stage_reached:
            return opens_text(part) and (name, stage) in self.part_labels
        # Some journals put the methods last, but none has them twice.
        again = any(stage == label.stage for label in self.part_labels)
        return self.stage_reached >= RESULTS and (again or has_heading_line(part))

    def _in_next_column(self, end: Block, rest: Sequence[Block]) -> list[Block]:
        """Return the blocks of the next column, if the abstract goes on there.

        An abstract in two columns may stand over the text, whose left column is read first.
        """
        last = self.taken[-1]
        if not (self.wants_more and _is_below(end, last)):
            return []
        beside = [
            block
            for block in rest
            if block.page == end.page and block.left > last.right and block.bottom < end.top
        ]
        goes_on = beside and (
            self._opens_part(beside[0])
            or (is_like(beside[0], self.model) and _finishes(beside[0], last))
        )
        return beside if goes_on else []
