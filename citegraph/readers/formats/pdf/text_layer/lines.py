"""Group the words of a PDF page into lines, and turn lines back into running text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import pairwise
from typing import TypeVar

# Private-use characters, so that superscripts keep their place while lines are joined.
RAISED_OPEN, RAISED_CLOSE = "\ue000", "\ue001"
UNKNOWN_GLYPH = "\ufffd"

# Distances are in ems. A gutter can be narrower than a stretched space, so that a gap between
# these two sizes is a gutter only if other lines start at the same place.
_NARROWEST_GUTTER = 0.95
_WIDEST_SPACE = 3.0
_LINES_OF_A_COLUMN = 6
_MAX_LINES_A_PAGE = 1500
_FEWEST_NUMBERED_PAIRS = 10

_RAISED = re.compile(f"{RAISED_OPEN}[^{RAISED_CLOSE}]*{RAISED_CLOSE}")
_MARKS = str.maketrans("", "", RAISED_OPEN + RAISED_CLOSE + UNKNOWN_GLYPH)
_COMBINING = dict(zip("¨´ˆ˜ˇ˘˚¯", "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u0304", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_COMBINING)}])([A-Za-zı])")
_ITEM_LABEL = re.compile(r"[\dA-Z][\d.]{0,6}|[IVX]+\.|\W|\[\d+\]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})-$")
_FIRST_HALVES = frozenset({"self", "well", "low", "one", "two", "three", "broad", "long"})
_SECOND_HALVES = frozenset({"based", "like", "specific", "driven", "related", "dependent", "free"})

_Counted = TypeVar("_Counted")


@dataclass(slots=True)
class Word:
    """A word is a run of characters in one font, with no space between them.

    `baseline` grows down the page, and `spaced` says that a space comes before the word.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    spaced: bool


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A line is a row of words in one column.

    `marked` is its text with the superscripts marked. `font` and `size` are its commonest.
    """

    marked: str
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    font: str
    fonts: frozenset[str]

    @property
    def starts_raised(self) -> bool:
        """Tell whether the line starts with a superscript, as footnotes and affiliations do."""
        return self.marked.startswith(RAISED_OPEN)


def commonest(counts: Counter[_Counted]) -> _Counted:
    """Return the key with the highest count. With a tie, it is the first that was counted."""
    [(key, _)] = counts.most_common(1)
    return key


def plain(marked: str) -> str:
    """Return a marked text without the marks of its superscripts, and without unknown glyphs."""
    return " ".join(marked.translate(_MARKS).split())


def without_superscripts(marked: str) -> str:
    return plain(_RAISED.sub("", marked))


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    """Return the lines of a page, in the order in which they are drawn."""
    pieces: list[list[Word]] = []
    for word in words:
        if pieces and len(pieces[-1]) == 1 and _is_drop_cap(pieces[-1][0], word):
            [letter] = pieces[-1]
            pieces[-1] = [replace(word, text=letter.text + word.text, left=letter.left)]
        elif pieces and _follows(pieces[-1], word, _NARROWEST_GUTTER):
            pieces[-1].append(word)
        else:
            pieces.append([word])
    pieces = _without_line_numbers(pieces)
    starts = Counter(round(piece[0].left) for piece in pieces)
    rows: list[list[Word]] = []
    for piece in pieces:
        if rows and _follows(rows[-1], piece[0], _WIDEST_SPACE):
            is_label = len(rows[-1]) == 1 and _ITEM_LABEL.fullmatch(rows[-1][0].text)
            if is_label or starts[round(piece[0].left)] < _LINES_OF_A_COLUMN:
                rows[-1] += piece
                continue
        rows.append(piece)
    if len(rows) > _MAX_LINES_A_PAGE:  # a plot whose points are characters, or a huge table
        rows = nlargest(
            _MAX_LINES_A_PAGE, rows, key=lambda row: sum(len(word.text) for word in row)
        )
    return [line for row in rows if (line := _line(row, page)).text]


def _follows(row: list[Word], word: Word, widest_gap: float) -> bool:
    """Tell whether a word goes on with a row, after a gap of less than `widest_gap` ems."""
    anchor = max(row[-3:], key=lambda earlier: earlier.size)
    em = max(anchor.size, word.size)
    return (
        abs(word.baseline - anchor.baseline) < 0.6 * em
        and -1.5 * em < word.left - row[-1].right < widest_gap * em
    )


def _is_drop_cap(letter: Word, following: Word) -> bool:
    return (
        len(letter.text) == 1
        and letter.size > 2.2 * following.size
        and (letter.text + following.text[0]).isalpha()
        and abs(following.left - letter.right) < following.size
        and 0 < letter.baseline - following.baseline < letter.size
    )


def _without_line_numbers(pieces: list[list[Word]]) -> list[list[Word]]:
    """Drop the numbers that manuscripts print in the margin of their lines."""
    numbers = [
        piece[0] for piece in pieces if len(piece) == 1 and re.fullmatch(r"\d{1,4}", piece[0].text)
    ]
    consecutive = [
        (above, below)
        for above, below in pairwise(numbers)
        if int(below.text) == int(above.text) + 1 and abs(above.right - below.right) < above.size
    ]
    if len(consecutive) < _FEWEST_NUMBERED_PAIRS:
        return pieces
    dropped = {id(word) for pair in consecutive for word in pair}
    return [piece for piece in pieces if id(piece[0]) not in dropped]


def _line(row: list[Word], page: int) -> Line:
    sizes: Counter[float] = Counter()
    fonts: Counter[str] = Counter()
    for word in row:
        sizes[word.size] += len(word.text)
        fonts[word.font] += len(word.text)
    size = commonest(sizes)
    baseline = next(word.baseline for word in row if word.size == size)
    # Small capitals are often the commonest size of a line whose true size is that of its initials.
    if all(word.text == word.text.upper() for word in row if word.size == size):
        level_sizes = (word.size for word in row if abs(word.baseline - baseline) < 0.5)
        size = max(level_size for level_size in level_sizes if level_size < 1.5 * size)
    marked = ""
    for word in row:
        raised = word.size < 0.9 * size and baseline - word.baseline > 0.15 * size
        text = f"{RAISED_OPEN}{word.text}{RAISED_CLOSE}" if raised else word.text
        marked += f" {text}" if word.spaced and marked else text
    marked = re.sub(f"{RAISED_CLOSE}( ?){RAISED_OPEN}", r"\1", marked)
    marked = unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(_accented, marked))
    letter_fonts = frozenset(word.font for word in row if any(map(str.isalpha, word.text)))
    left = row[0].left
    right = max(word.right for word in row)
    font = commonest(fonts)
    return Line(marked, plain(marked), page, left, right, baseline, size, font, letter_fonts)


def _accented(match: re.Match[str]) -> str:
    """Put an accent on its letter. TeX draws it as a separate character, before the letter."""
    return match[2].replace("ı", "i") + _COMBINING[match[1]]


class LineJoiner:
    """A joiner joins lines. How the paper spells a word elsewhere decides if a hyphen stays."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._spellings: Counter[str] = Counter()
        is_broken = False
        for line in lines:
            # The two halves of a word that a line's end broke say nothing of its spelling.
            words = _WORD.findall(line.text.lower())
            if is_broken:
                words = words[1:]
            is_broken = line.text.endswith("-")
            if is_broken:
                words = words[:-1]
            for word in words:
                parts = word.split("-")
                self._spellings.update([*parts, *map("-".join, pairwise(parts))])

    def join(self, lines: Sequence[Line]) -> str:
        """Return the marked text of the lines, as one line."""
        parts = [line.marked for line in lines[-1:]]
        for line, following in reversed(list(pairwise(lines))):
            parts.append(self._ending(line.marked, following.marked))
        return "".join(reversed(parts))

    def _ending(self, line: str, following: str) -> str:
        """Return a line as it ends before the next: with a space, with its hyphen, or without."""
        broken = _BROKEN_WORD.search(line)
        rest = _WORD.match(following)
        if not (broken and rest):
            return line if re.search(r"\S[-–—/]$", line) else f"{line} "
        first, second = broken[1], rest.group().split("-")[0]
        if rest.group() in ("and", "or") and not self._spellings[(first + second).lower()]:
            return f"{line} "  # "pre- and post-processing"
        in_compound = line[: broken.start()].endswith("-") or "-" in rest.group()
        return line if self._is_compound(first, second, in_compound) else line[:-1]

    def _is_compound(self, first: str, second: str, in_compound: bool) -> bool:
        changes_case = first[-1].isupper() != second[0].isupper()
        first, second = first.lower(), second.lower()
        joined = self._spellings[first + second]
        hyphenated = self._spellings[f"{first}-{second}"]
        if joined or hyphenated:
            return hyphenated > joined
        if changes_case or second in _SECOND_HALVES:
            return True
        if first in _FIRST_HALVES and len(second) > 4:
            return True
        both_are_words = bool(self._spellings[first] and self._spellings[second])
        return both_are_words and (in_compound or min(len(first), len(second)) > 3)
