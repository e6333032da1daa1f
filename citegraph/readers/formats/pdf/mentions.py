"""Find where the running text of a PDF cites, with no help from its bibliography."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from citegraph.passages import Mention
from citegraph.readers.formats.pdf.text_layer.lines import RAISED_CLOSE, RAISED_OPEN, plain

_DASH = "[-‐‑‒–—−]"
_NUMBERS = rf"[1-9]\d{{0,2}}(?: ?(?:[,;]|{_DASH}{{1,2}}) ?[1-9]\d{{0,2}})*"
_KEY = r"[A-Z][A-Za-z]{1,5}\+? ?\d\d[a-z]?"
_BRACKETS = rf"\[ ?(?:{_NUMBERS}(?:, (?:pp?\.|[A-Z][a-z]+\.?) ?[\d.–-]+)?|{_KEY}(?:, ?{_KEY})*) ?\]"
_BRACKETED = re.compile(rf"{_BRACKETS}(?: ?{_DASH} ?{_BRACKETS})?")
_PARENTHESISED = re.compile(rf"(?<= )\({_NUMBERS}\)")
_SUPERSCRIPT = re.compile(rf"{RAISED_OPEN}({_NUMBERS})[,)]?{RAISED_CLOSE}")

_NAME = (
    r"(?:(?:[Vv][ao]n|[Dd]e[rnl]?|[Dd][aiu]|[Ll][ae]) ){0,2}"
    r"[A-ZÀ-ÞĀ-Ž][^\W\d_]{0,30}(?:['’-][^\W\d_]{2,30}){0,2}"
)
_AUTHORS = rf"(?<![\w'’-]){_NAME}(?: et\.? al\.?|(?:, {_NAME}){{0,4}},? (?:and|&) {_NAME})?"
_YEAR = r"(?:1[89]|20)\d\d(?:[a-z](?:, ?[a-z]\b)*)?"
_YEARS = rf"{_YEAR}(?:[,;] ?{_YEAR})*"
_PAGES = r"(?:(?:, ?pp?\.|:) ?\d+(?:[-–]\d+)?)?"
_NARRATIVE = re.compile(rf"{_AUTHORS}(?:['’]s)? ?[(\[]{_YEARS}{_PAGES}[)\]]")
_IN_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|\([^()]{0,40}\)){4,800}[)\]]")
_LISTED = re.compile(rf"{_AUTHORS},? {_YEARS}{_PAGES}(?= ?[,;)\]]| and | for )")
_DATE_OR_PLACE = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|Spring|Summer|Autumn|Fall|Winter|In|Since|From|Until|USA|UK|Inc|Ltd),? \(?\d"
)
_NUMBERED_THING = re.compile(
    r"\b(?:eqs?|eqns?|equations?|formulas?|steps?|conditions?|figs?|figures?|tables?|interval"
    r"|range)\.? ?$|[∈=×] ?$",
    re.I,
)
# A number raised after a unit, a variable or another number is an exponent.
_BASE = re.compile(r"(?:(?<![^\W\d])(?:[^\W\d]|[kcmnµμd]m|ft|sin|cos|log)|(?<![^\W\d])\d+)$")
# These look like footnote marks and numbered items, so it takes this many to count as one mention.
_DOUBT_OF_SUPERSCRIPTS = 3
_DOUBT_OF_PARENTHESES = 5

_Spans = Iterator[tuple[int, int]]


class CitingText(NamedTuple):
    """This holds a paragraph's plain text, and the places where it cites."""

    text: str
    mentions: list[Mention]


class _Reading(NamedTuple):
    """A reading takes all paragraphs to cite in one style. `doubt` mentions score one point."""

    paragraphs: list[CitingText]
    doubt: int = 1

    @property
    def score(self) -> float:
        return sum(len(paragraph.mentions) for paragraph in self.paragraphs) / self.doubt


def find_mentions(paragraphs: Sequence[str]) -> list[CitingText]:
    """Return the plain text and the mentions of each marked paragraph.

    A paper cites in one style, so only its commonest style counts. That keeps out the footnote
    marks, the intervals and the equation numbers of papers in the other styles.
    """
    texts = [plain(without_note_marks(marked)) for marked in paragraphs]

    def read_in(style: Callable[[str], _Spans]) -> list[CitingText]:
        return [
            CitingText(text, [Mention(*span) for span in sorted(style(text))]) for text in texts
        ]

    bracketed = _Reading(read_in(_bracketed))
    readings = [
        bracketed,
        _Reading(read_in(_author_year)),
        _Reading([_superscripts(marked) for marked in paragraphs], _DOUBT_OF_SUPERSCRIPTS),
        _Reading(read_in(_parenthesised), _DOUBT_OF_PARENTHESES),
    ]
    best = max(readings, key=lambda reading: reading.score)
    return best.paragraphs if best.score >= 1 else bracketed.paragraphs


def cites(marked: str) -> bool:
    """Tell whether a paragraph cites in any style. Abstracts seldom do; introductions mostly do."""
    text, raised = _superscripts(marked)
    return bool(raised) or any(any(style(text)) for style in (_bracketed, _author_year))


def without_note_marks(marked: str) -> str:
    """Remove the marks of footnotes, each of which would become part of the word before it."""
    return _SUPERSCRIPT.sub(lambda match: "" if _is_mark(match) else match.group(), marked)


def _before(text: str, match: re.Match[str]) -> str:
    return text[max(0, match.start() - 20) : match.start()]


def _bracketed(text: str) -> _Spans:
    for match in _BRACKETED.finditer(text):
        before = _before(text, match)
        is_index = re.search(r"(?<!\w)[^\W\d]$", before)
        if not is_index and not re.search(r"(?:[∈=×]|\binterval) ?$", before):
            yield match.span()


def _parenthesised(text: str) -> _Spans:
    for match in _PARENTHESISED.finditer(text):
        before = _before(text, match)
        opens_item = re.search(r"(?:[:;,.]|\b(?:and|or|in|by|from|of|to|using)) $", before)
        if before.endswith("al. ") or not (opens_item or _NUMBERED_THING.search(before)):
            yield match.span()


def _is_mark(superscript: re.Match[str]) -> bool:
    """Tell whether a raised number marks a note or a citation, and is no isotope or exponent."""
    before = _before(superscript.string, superscript)
    after = superscript.string[superscript.end() : superscript.end() + 1]
    is_isotope = before[-1:] in ("", " ", "(", "[") and after.isalpha()
    return not (is_isotope or _BASE.search(before))


def _superscripts(marked: str) -> CitingText:
    """Read a paragraph as citing by raised numbers. Each mention becomes a word of its own."""
    text = ""
    mentions = []
    copied_up_to = 0
    for match in filter(_is_mark, _SUPERSCRIPT.finditer(marked)):
        numbers = match[1]
        text = f"{plain(text + marked[copied_up_to : match.start()])} ".lstrip()
        mentions.append(Mention(len(text), len(text) + len(numbers)))
        text += numbers
        copied_up_to = match.end()
    return CitingText(plain(text + marked[copied_up_to:]), mentions)


def _author_year(text: str) -> _Spans:
    matches = list(_NARRATIVE.finditer(text))
    for brackets in _IN_BRACKETS.finditer(text):
        matches += _LISTED.finditer(text, *brackets.span())
    for match in matches:
        if not _DATE_OR_PLACE.match(match.group()):
            yield match.span()
