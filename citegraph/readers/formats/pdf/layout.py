"""Arrange the lines of a PDF as blocks in reading order, without running heads and feet."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.text_layer.lines import (
    Line,
    LineJoiner,
    commonest,
    without_superscripts,
)

_MARGIN = 0.14  # of the page's height
_MAX_NESTING = 12
_SMALLEST_TITLE = 12  # points
_SENTENCE_END = re.compile(r"[.?!][\"”’)\]]*$")


@dataclass(frozen=True, eq=False)
class Block:
    """A block is a paragraph or a heading, or the part of one that is in a single column."""

    lines: Sequence[Line]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def marked(self) -> str:
        return " ".join(line.marked for line in self.lines)

    @cached_property
    def font(self) -> str:
        return commonest(Counter(line.font for line in self.lines))

    @cached_property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @cached_property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def size(self) -> float:
        return self.lines[len(self.lines) // 2].size

    @property
    def top(self) -> float:
        return self.lines[0].baseline - 0.7 * self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline

    @property
    def word_count(self) -> int:
        return self.text.count(" ") + 1

    @property
    def ends_sentence(self) -> bool:
        return _ends_sentence(self.lines[-1])

    def overlaps(self, other: "Block") -> bool:
        """Tell whether the two blocks share a column."""
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True, slots=True)
class BodyStyle:
    """The body style is how most of the running text is set."""

    size: float
    font: str
    width: float


@dataclass(frozen=True, slots=True)
class Layout:
    """A layout holds a document's blocks in reading order, and what all its pages share."""

    blocks: list[Block]
    running_heads: list[Line]
    body: BodyStyle
    joiner: LineJoiner


class PageLines(NamedTuple):
    height: float
    lines: list[Line]


def same_size(first: float, second: float) -> bool:
    """Tell whether two font sizes are equal, but for a small tolerance."""
    return abs(first - second) <= 0.035 * max(first, second)


def lay_out(pages: Sequence[PageLines]) -> Layout:
    """Arrange the lines of the pages as blocks. There must be at least one line."""
    running_heads = _running_heads(pages)
    left_out = set(running_heads)
    left_out.update(
        line for page in pages for line in page.lines if labels.CONTINUED.fullmatch(line.text)
    )
    blocks = [
        paragraph
        for page in pages
        for stack in _reading_order(_stacks([line for line in page.lines if line not in left_out]))
        for paragraph in _paragraphs(stack)
    ]
    lines = [line for block in blocks for line in block.lines]
    return Layout(blocks, running_heads, _body_style(lines or running_heads), LineJoiner(lines))


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(without_superscripts(line.marked)))


def _running_heads(pages: Sequence[PageLines]) -> list[Line]:
    """Return the lines near an edge that come again at the same height, page numbers aside."""
    repeats: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for height, lines in pages:
        if not lines:
            continue
        top, bottom = min(line.baseline for line in lines), max(line.baseline for line in lines)
        for line in lines:
            outermost = min(line.baseline - top, bottom - line.baseline) < 2
            if outermost or not _MARGIN < line.baseline / height < 1 - _MARGIN:
                repeats[re.sub(r"[\d\s]+", "", line.text), round(line.size)].append(line)
    running = []
    for (_, size), lines in repeats.items():
        pages_by_baseline: dict[int, set[int]] = defaultdict(set)
        for line in lines:
            for offset in (-1, 0, 1):
                pages_by_baseline[round(line.baseline) + offset].add(line.page)
        # A title may come twice, on the cover and over the text.
        fewest_pages = 3 if size >= _SMALLEST_TITLE else 2
        running += [
            line for line in lines if len(pages_by_baseline[round(line.baseline)]) >= fewest_pages
        ]
    return [line for line in running if not labels.CAPTION.match(line.text)]


def _body_style(lines: list[Line]) -> BodyStyle:
    # In a review the bibliography can be longer than the text.
    bibliography_starts = (
        index
        for index, line in enumerate(lines)
        if index > 50 and labels.BIBLIOGRAPHY.match(line.text)
    )
    lines = lines[: next(bibliography_starts, None)]
    weights: Counter[tuple[float, str]] = Counter()
    for line in lines:
        weights[line.size, line.font] += len(line.text)
    size, font = commonest(weights)
    widths: Counter[int] = Counter()
    for line in lines:
        if line.font == font and same_size(line.size, size):
            widths[round((line.right - line.left) / 10) * 10] += len(line.text)
    return BodyStyle(size, font, commonest(widths))


def _stacks(lines: list[Line]) -> list[Block]:
    """Group the lines of one size that lie under each other at that size's usual spacing."""
    spacings: dict[int, Counter[int]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        step = line.baseline - above.baseline
        if same_size(above.size, line.size) and 0.8 * line.size < step < 2.6 * line.size:
            spacings[round(line.size)][round(step)] += len(above.text)
    stacks: list[list[Line]] = []
    growing: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        steps = spacings[round(line.size)]
        usual_step = commonest(steps) if steps else 0
        reach = max(1.35 * line.size, 1.2 * usual_step)
        growing = [stack for stack in growing if line.baseline - stack[-1].baseline < 100]
        stacks_above = [
            stack
            for stack in growing
            if line.baseline - stack[-1].baseline > 0.6 * line.size
            and stack[-1].left < line.right
            and line.left < max(stack[-1].right, stack[-1].left + 3 * line.size)
        ]
        nearest = max(stacks_above, key=lambda stack: stack[-1].baseline, default=None)
        if (
            nearest
            and line.baseline - nearest[-1].baseline <= reach
            and same_size(nearest[-1].size, line.size)
        ):
            nearest.append(line)
        else:
            stacks.append([line])
            growing.append(stacks[-1])
    return [Block(stack) for stack in stacks]


def _reading_order(blocks: list[Block], depth: int = 0) -> list[Block]:
    """Cut the page along its white space, into columns where that is possible, else into bands."""
    parts = _columns(blocks)
    if len(parts) == 1:
        parts = []
        for band in _split(blocks, lambda block: (block.top, block.bottom)):
            # Paragraphs of two columns may end at the same height; that does not end the columns.
            if parts and _share_columns(parts[-1], band):
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) <= 1 or depth == _MAX_NESTING:
        return sorted(blocks, key=lambda block: (block.top, block.left))
    return [block for part in parts for block in _reading_order(part, depth + 1)]


def _share_columns(upper: list[Block], lower: list[Block]) -> bool:
    return len(_columns(upper)) > 1 and len(_columns(upper + lower)) > 1


def _columns(blocks: list[Block]) -> list[list[Block]]:
    return _split(blocks, lambda block: (block.left, block.right))


def _split(
    blocks: Iterable[Block], extent: Callable[[Block], tuple[float, float]]
) -> list[list[Block]]:
    """Group the blocks along one axis, cutting wherever no block's `extent` bridges a gap."""
    parts: list[list[Block]] = []
    reached = float("-inf")
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        if start > reached or not parts:
            parts.append([])
        parts[-1].append(block)
        reached = max(reached, end)
    return parts


def _paragraphs(stack: Block) -> Iterator[Block]:
    start = 0
    for index, (above, line) in enumerate(pairwise(stack.lines), 1):
        if _starts_paragraph(line, above, stack, is_near_start=index - start <= 3):
            yield Block(stack.lines[start:index])
            start = index
    yield Block(stack.lines[start:])


def _starts_paragraph(line: Line, above: Line, stack: Block, *, is_near_start: bool) -> bool:
    """Tell whether a line starts a new paragraph.

    `is_near_start` says that the paragraph above has so few lines that it may be a heading.
    """
    if labels.opens_abstract(line.text) or labels.KEYWORDS.match(line.text):
        return True
    if line.text[0].islower():
        return False
    if labels.is_standard_heading(line.text) or labels.is_standard_heading(above.text):
        return True
    if labels.LATER_SECTION.fullmatch(line.text) and _ends_sentence(above):
        return True
    if labels.LATER_SECTION.fullmatch(above.text) and not above.text[0].isdigit():
        return True
    room = stack.right - above.right
    first_word_fits = room > (len(line.text.split()[0]) + 2) * 0.6 * line.size
    if above.fonts.isdisjoint(line.fonts) and above.fonts and line.fonts:
        return first_word_fits or is_near_start or _ends_sentence(above)
    indented = line.left - above.left > 0.6 * line.size
    if _ends_sentence(above):
        return indented or first_word_fits or bool(labels.FRONT_NOTE.match(line.text))
    return False
