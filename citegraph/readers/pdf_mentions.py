"""Find where the running text of a PDF cites, with no help from its bibliography."""

import re
from collections.abc import Callable, Iterator, Sequence

from citegraph.passages import Mention
from citegraph.readers.pdf_lines import RAISED_CLOSE, RAISED_OPEN, UNKNOWN_GLYPH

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
_FEWEST_AMBIGUOUS = 3

_Spans = Iterator[tuple[int, int]]


def find_mentions(paragraphs: Sequence[str]) -> list[tuple[str, list[Mention]]]:
    """The plain text and the mentions of each marked paragraph.

    A paper cites in one style, so only its commonest style counts. That keeps out the footnote
    marks, the intervals and the equation numbers of papers in the other styles.
    """
    texts = [_spaced(text) for text in paragraphs]
    bare = [text.replace(RAISED_OPEN, "").replace(RAISED_CLOSE, "") for text in texts]

    def spans(style: Callable[[str], _Spans], sources: list[str]) -> list[list[tuple[int, int]]]:
        return [sorted(style(text)) for text in sources]

    # The last two look like footnote marks and numbered items, so they need a clear lead.
    styles = [
        (spans(_bracketed, bare), 1),
        (spans(_author_year, bare), 1),
        (spans(_superscripts, texts), _FEWEST_AMBIGUOUS - 0.5),
        (spans(_parenthesised, bare), 2 * _FEWEST_AMBIGUOUS - 0.5),
    ]
    found, doubt = max(styles, key=lambda style: sum(map(len, style[0])) / style[1])
    if sum(map(len, found)) < doubt:
        return [(text, []) for text in bare]
    return [
        (text, [Mention(start, end) for start, end in places])
        for text, places in zip(bare, found, strict=True)
    ]


def _spaced(marked: str) -> str:
    return " ".join(marked.replace(UNKNOWN_GLYPH, "").split())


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


def _superscripts(marked: str) -> _Spans:
    """Spans in the text as it is without its marks."""
    for match in _SUPERSCRIPT.finditer(marked):
        before, after = _before(marked, match), marked[match.end() : match.end() + 1]
        is_isotope = before[-1:] in ("", " ", "(", "[") and after.isalpha()
        if not (is_isotope or _BASE.search(before)):
            start = match.start() - 2 * marked.count(RAISED_OPEN, 0, match.start())
            yield start, start + len(match[1])


def _author_year(text: str) -> _Spans:
    matches = list(_NARRATIVE.finditer(text))
    for brackets in _IN_BRACKETS.finditer(text):
        matches += _LISTED.finditer(text, *brackets.span())
    for match in matches:
        if not _DATE_OR_PLACE.match(match.group()):
            yield match.span()
