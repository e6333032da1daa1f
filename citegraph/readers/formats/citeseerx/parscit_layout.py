"""Hold SectLabel's view of a paper: its text in order, block by block, each with a label.

ParsCit cuts its contexts from the same text without regard to the labels. Finding a context here
tells its section, and which parts of it are tables, captions or page furniture.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from citegraph.readers.cleanup.body.assembly import Part
from citegraph.readers.files.xml_text import Element
from citegraph.readers.formats.citeseerx.ready_contexts import Sides, unescaped

_NEVER_TEXT = frozenset({"table", "tableCaption", "figureCaption", "keyword", "category"})
# Running text is often given these labels by mistake, so one that holds the mention stays.
_RARELY_TEXT = frozenset({"figure", "page", "note", "copyright", "email", "affiliation", "address"})
_HEADINGS = {"sectionHeader": 1, "subsectionHeader": 2, "subsubsectionHeader": 3}
_RUNNING_TEXT = frozenset({"bodyText", "listItem", "construct"})
_NO_LETTERS = re.compile(r"[^A-Za-z0-9]+")
_HYPHENATED = re.compile(r"(?<!\w)(?=(\w+-\w+))")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)-[ \t]*\n\s*(\w+)")
# To find a context fast, the text is indexed by a run of letters (a key) at every step.
_KEY_LENGTH = 32
_KEY_STEP = 16
_MAX_PLACES = 8


@dataclass(frozen=True, slots=True)
class Block:
    """A block is a run of `lines` to which SectLabel gave one label."""

    label: str
    lines: str
    section: str | None


class Passage(NamedTuple):
    """A passage holds a context's running text, and the section in which it stands."""

    sides: Sides
    section: str | None


class Layout:
    """A layout holds a paper's labelled blocks. A place is an index into all their letters."""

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
        """Return the text of each block that has this label."""
        return [block.lines for block in self.blocks if block.label == label]

    def body_parts(self) -> Iterator[Part]:
        """Yield the headings and the running text, from the first heading on."""
        has_headings = any(block.section for block in self.blocks)
        for block in self.blocks:
            if block.label in _HEADINGS:
                yield Part(block.lines, _HEADINGS[block.label])
            elif block.label in _RUNNING_TEXT and (block.section or not has_headings):
                yield Part(block.lines)

    def unbroken(self, lines: str) -> str:
        """Join lines. A hyphen at a line's end stays where the paper spells the word with one."""

        def word(match: re.Match[str]) -> str:
            compound = f"{match[1]}-{match[2]}"
            keep = compound.lower() in self._compounds or not match[2][0].islower()
            return compound if keep else match[1] + match[2]

        return " ".join(_BROKEN_WORD.sub(word, lines).split())

    def running_text(self, sides: Sides) -> Passage | None:
        """Return a context without the parts that are not running text.

        Return None when the mention itself is in a table or a caption.
        """
        left, mention, right = sides
        start = self._find(letters_of(left + mention + right))
        if start is None:
            return Passage(sides, None)
        mention_start = start + len(letters_of(left))
        mention_block = self._block_at(mention_start)
        if mention_block.label in _NEVER_TEXT:
            return None
        mention_end = mention_start + len(letters_of(mention))
        left = self._filtered(left, start, mention_block)
        right = self._filtered(right, mention_end, mention_block)
        return Passage(Sides(left, mention, right), mention_block.section)

    def _find(self, letters: str) -> int | None:
        """Return the place at which the paper has these letters, if it has them."""
        for offset in range(min(_KEY_STEP, len(letters) - _KEY_LENGTH)):
            for place in self._places.get(letters[offset : offset + _KEY_LENGTH], [])[:_MAX_PLACES]:
                if place >= offset and self._letters.startswith(letters, place - offset):
                    return place - offset
        return None

    def _block_at(self, place: int) -> Block:
        return self.blocks[min(bisect_right(self._ends, place), len(self.blocks) - 1)]

    def _filtered(self, text: str, place: int, mention_block: Block) -> str:
        """Return the text that starts at `place`, less the words of tables and the like."""
        kept = []
        for word in text.split(" "):
            count = len(letters_of(word))
            # Bare punctuation goes with the word before it.
            block = self._block_at(place if count else place - 1)
            place += count
            unwanted = block.label in _NEVER_TEXT or block.label in _RARELY_TEXT
            if block is mention_block or not unwanted or not word:
                kept.append(word)
        return " ".join(kept)


def letters_of(text: str) -> str:
    """Return only the ASCII letters and digits of a text."""
    return _NO_LETTERS.sub("", text)
