"""Get the text layer of a PDF, with positions and fonts, out of pdfium."""

import ctypes
import math
import re
import threading
import unicodedata
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citegraph.errors import InputError
from citegraph.readers.cleanup.body.limits import MAX_BODY_LENGTH
from citegraph.readers.formats.pdf.text_layer.lines import UNKNOWN_GLYPH, Line, Word, lines_of
from citegraph.readers.formats.pdf.text_layer.streams import DAMAGED, check_streams

MAX_PAGES = 1000
MAX_PAGE_CHARACTERS = 100_000
# Of a PDF that is too long, these pages are read for the title and abstract.
_OPENING_PAGES = 10

# pdfium has global state, so two threads must not be in it even with different documents.
_PDFIUM_LOCK = threading.Lock()
_LOCKED = "the PDF is password-protected; save a copy without the password"
_METADATA_KEYS = ("Title", "Author", "Subject", "doi")
_LINE_END_HYPHEN = 2
# TeX's bitmap fonts have no Unicode map, and keep their ligatures at these codes.
_TEX_LIGATURES = {11: "ff", 12: "fi", 14: "ffi", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}
# Older fonts keep theirs in the private-use area.
_LIGATURES = {**_TEX_LIGATURES, 0xF001: "fi", 0xF002: "fl"}
_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")


@dataclass(frozen=True, slots=True)
class Page:
    """A page has lines, and `sideways` text that does not run across it, such as arXiv's stamp."""

    height: float
    lines: list[Line]
    sideways: str
    has_image: bool


@dataclass(frozen=True, slots=True)
class Document:
    pages: list[Page]
    metadata: dict[str, str]
    language: str
    """The tag that its catalogue gives, such as "pt-BR", or ""."""
    is_whole: bool
    """Whether it is within the limits. If it is not, `pages` are only the first few."""

    def without_first(self, count: int) -> "Document":
        """Return the document without its first `count` pages, and with the rest renumbered."""
        pages = [
            replace(page, lines=[replace(line, page=number) for line in page.lines])
            for number, page in enumerate(self.pages[count:])
        ]
        # arXiv stamps the first page, even if that is a cover.
        stamps = " ".join(page.sideways for page in self.pages[: count + 1])
        return replace(self, pages=[replace(pages[0], sideways=stamps), *pages[1:]])


class _Style(NamedTuple):
    baseline: float
    size: float
    font: str


def load_document(data: bytes) -> Document:
    """Read the text layer of a PDF. Raise `InputError` if it is locked, damaged or too large."""
    with _PDFIUM_LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                check_streams(data)
                is_whole = _is_within_limits(document)
                pages = _pages(document, len(document) if is_whole else _OPENING_PAGES)
                return Document(pages, _metadata(document), _language(document), is_whole)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise InputError(_LOCKED if locked else DAMAGED) from None


def _metadata(document: Any) -> dict[str, str]:
    try:
        return {key: document.get_metadata_value(key) for key in _METADATA_KEYS}
    except UnicodeError:
        return {}  # metadata only confirms what is printed, so the paper can do without


def _language(document: Any) -> str:
    buffer = ctypes.create_string_buffer(128)
    size = raw.FPDFCatalog_GetLanguage(document.raw, ctypes.cast(buffer, raw.FPDF_WIDESTRING), 128)
    return buffer.raw[:size].decode("utf-16-le", "replace").rstrip("\0")


def _is_within_limits(document: Any) -> bool:
    """Count the pages and characters, which is far quicker than reading them."""
    if len(document) > MAX_PAGES:
        return False
    if len(document) * MAX_PAGE_CHARACTERS <= MAX_BODY_LENGTH:
        return True
    characters = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
        if characters > MAX_BODY_LENGTH:
            return False
    return True


def _pages(document: Any, count: int) -> list[Page]:
    pages = []
    for number in range(min(count, len(document))):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            if text.count_chars() > MAX_PAGE_CHARACTERS:
                raise InputError(
                    f"the PDF is over the limit of {MAX_PAGE_CHARACTERS:,} characters a page"
                )
            words, sideways = _words(text, _View(page))
            has_image = any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
            pages.append(Page(page.get_height(), lines_of(words, number), sideways, has_image))
    return pages


class _View:
    """A view turns PDF coordinates into those of the page as shown, from its top left corner."""

    def __init__(self, page: Any) -> None:
        left, bottom, right, top = page.get_bbox()
        self._cos, self._sin, self._x, self._y = {
            0: (1, 0, left, top),
            90: (0, 1, left, bottom),
            180: (-1, 0, right, bottom),
            270: (0, -1, right, top),
        }[page.get_rotation()]

    def across(self, x: float, y: float) -> float:
        return float((x - self._x) * self._cos + (y - self._y) * self._sin)

    def down(self, x: float, y: float) -> float:
        return float((x - self._x) * self._sin - (y - self._y) * self._cos)

    def is_upright(self, matrix: Any) -> bool:
        forward = matrix.a * self._cos + matrix.b * self._sin
        return bool(forward > 0.98 * math.hypot(matrix.a, matrix.b))


def _words(text: Any, view: _View) -> tuple[list[Word], str]:
    """Return a page's upright words, and the text that runs in any other direction."""
    words: list[Word] = []
    sideways: list[str] = []
    handle = text.raw
    box = raw.FS_RECTF()
    # All characters of a text object have one style, so it is looked up once for each.
    drawn_by = style = None
    spaced = True
    for index in range(text.count_chars()):
        character = _character(raw.FPDFText_GetUnicode(handle, index))
        if character == " ":
            spaced = True
            continue
        text_object = bytes(raw.FPDFText_GetTextObject(handle, index))
        if text_object != drawn_by:
            drawn_by = text_object
            style = _style(handle, index, view)
        if style is None:
            sideways.append(f" {character}" if spaced else character)
        elif character:
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            left, right = view.across(box.left, box.top), view.across(box.right, box.bottom)
            if left > right:
                left, right = right, left
            last = words[-1] if words else None
            joined = last and (not spaced or _touches_ligature(last, left))
            if last and joined and _extends(last, left, style):
                last.text += character
                last.right = max(last.right, right)
            else:
                words.append(Word(character, left, right, *style, spaced))
        spaced = False
    for word in words:
        # Characters beyond 16 bits come as two halves.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words, "".join(sideways)


def _touches_ligature(word: Word, left: float) -> bool:
    """Tell whether a character at `left` directly follows a ligature that ends the word.

    Some producers draw a space under a ligature, to stand for its second letter.
    """
    return word.text.endswith(("ff", "fi", "fl")) and left - word.right < 0.05 * word.size


def _extends(word: Word, left: float, style: _Style) -> bool:
    baseline, size, font = style
    return (
        (size, font) == (word.size, word.font)
        and abs(baseline - word.baseline) < 0.3 * size
        and -1.5 * size < left - word.right < 0.5 * size
    )


def _style(handle: Any, index: int, view: _View) -> _Style | None:
    """Return the baseline, size and font of a character, or None unless it is upright."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    if not view.is_upright(matrix):
        return None
    # Many producers set every font at one point and scale it with the matrix.
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / math.hypot(matrix.a, matrix.b)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
    if size < 1:  # a bitmap font, which hides its size in a matrix of its own
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        size = max(1, box.top - box.bottom)
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    font = _SUBSET_PREFIX.sub("", name.value.decode("latin-1"))
    return _Style(view.down(x.value, y.value), round(size, 1), font)


def _character(code: int) -> str:
    """Return the text for a code that pdfium gives. It is empty for an invisible character."""
    if 32 <= code < 127:
        return chr(code)
    if code in (_LINE_END_HYPHEN, 0xAD, 0x2010, 0x2011, 0xFFFE):
        return "-"
    if code in _LIGATURES:
        return _LIGATURES[code]
    character = chr(code) if code <= 0x10FFFF else UNKNOWN_GLYPH
    if character.isspace():
        return " "
    if "ﬀ" <= character <= "ﬆ" or character in "Ĳĳ":
        return unicodedata.normalize("NFKC", character)
    replacements = {"Cf": "", "Cc": UNKNOWN_GLYPH, "Co": UNKNOWN_GLYPH, "Cn": UNKNOWN_GLYPH}
    return replacements.get(unicodedata.category(character), character)
