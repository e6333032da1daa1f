"""SectLabel's view of a paper: its text in order, block by block, each with a label.

ParsCit cuts its contexts from the same text without regard to the labels. Finding a context here
tells its section, and which parts of it are tables, captions or page furniture.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from citegraph.readers.files.xml_text import Element
from citegraph.readers.formats.citeseerx.ready_contexts import Sides, unescaped

_NEVER_TEXT = frozenset({"table", "tableCaption", "figureCaption", "keyword", "category"})
# Running text is often given these labels by mistake, so one that holds the mention stays.
_RARELY_TEXT = frozenset({"figure", "page", "note", "copyright", "email", "affiliation", "address"})
_HEADINGS = frozenset({"sectionHeader", "subsectionHeader", "subsubsectionHeader"})
_NO_LETTERS = re.compile(r"[^A-Za-z0-9]+")
_HYPHENATED = re.compile(r"(?<!\w)(?=(\w+-\w+))")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)-[ \t]*\n\s*(\w+)")
_KEY_LENGTH, _KEY_STEP, _MAX_PLACES = 32, 16, 8


@dataclass(frozen=True, slots=True)
class Block:
    label: str
    lines: str
    section: str | None


class Layout:
    def __init__(self, elements: list[Element]) -> None:
        self.blocks: list[Block] = []
        section = None
        for element in elements:
            lines = unescaped("".join(element.itertext())).strip()
            if element.tag in _HEADINGS:
                section = " ".join(lines.split())[:300]
            self.blocks.append(Block(str(element.tag), lines, section))
        self._compounds = {
            word.lower() for block in self.blocks for word in _HYPHENATED.findall(block.lines)
        }
        # The two copies of the text differ in spaces and hyphens, so only letters are compared.
        letters = [letters_of(block.lines) for block in self.blocks]
        self._letters = "".join(letters)
        self._ends = list(accumulate(map(len, letters)))
        self._places: dict[str, list[int]] = {}
        for place in range(0, len(self._letters), _KEY_STEP):
            self._places.setdefault(self._letters[place : place + _KEY_LENGTH], []).append(place)

    def lines(self, label: str) -> list[str]:
        return [block.lines for block in self.blocks if block.label == label]

    def unbroken(self, lines: str) -> str:
        """One line. A hyphen at a line end stays where the paper spells the word with one."""

        def word(match: re.Match[str]) -> str:
            compound = f"{match[1]}-{match[2]}"
            keep = compound.lower() in self._compounds or not match[2][0].islower()
            return compound if keep else match[1] + match[2]

        return " ".join(_BROKEN_WORD.sub(word, lines).split())

    def running_text(self, sides: Sides) -> tuple[Sides, str | None] | None:
        """A context less what is not running text, and its section. None when the mention itself
        is in a table or a caption."""
        left, mention, right = sides
        start = self._find(letters_of(left + mention + right))
        if start is None:
            return sides, None
        middle = start + len(letters_of(left))
        home = self._block_at(middle)
        if home.label in _NEVER_TEXT:
            return None
        right = self._filtered(right, middle + len(letters_of(mention)), home)
        return (self._filtered(left, start, home), mention, right), home.section

    def _find(self, letters: str) -> int | None:
        for offset in range(min(_KEY_STEP, len(letters) - _KEY_LENGTH)):
            for place in self._places.get(letters[offset : offset + _KEY_LENGTH], [])[:_MAX_PLACES]:
                if place >= offset and self._letters.startswith(letters, place - offset):
                    return place - offset
        return None

    def _block_at(self, place: int) -> Block:
        return self.blocks[min(bisect_right(self._ends, place), len(self.blocks) - 1)]

    def _filtered(self, text: str, place: int, home: Block) -> str:
        kept = []
        for word in text.split(" "):
            count = len(letters_of(word))
            # Bare punctuation goes with the word before it.
            block = self._block_at(place if count else place - 1)
            place += count
            unwanted = block.label in _NEVER_TEXT or block.label in _RARELY_TEXT
            if block is home or not unwanted or not word:
                kept.append(word)
        return " ".join(kept)


def letters_of(text: str) -> str:
    return _NO_LETTERS.sub("", text)
