"""The text of XML elements, and paragraphs with the offsets of their citations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from citegraph.paper import Context
from citegraph.passages import Mention, cut_contexts
from citegraph.readers.cleanup.keyword_lists import is_keyword_heading, starts_keyword_list
from citegraph.readers.cleanup.mathml import formula_text

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"
Citations: TypeAlias = Callable[[Element], tuple[int, ...] | None]
"""The references that an element cites, or None when it is not a citation."""

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_MAX_HEADING_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Markup:
    """What a vocabulary's tags mean for running text. Any other tag is inline.

    `skipped` elements are no running text, `spaced` ones have a word break on both sides, and
    `asides` (footnotes) are read after the paragraph that they interrupt.
    """

    paragraphs: frozenset[str] = frozenset({"p"})
    heading: str = "title"
    skipped: frozenset[str] = frozenset()
    spaced: frozenset[str] = frozenset()
    asides: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    mentions: list[Mention]
    section: str | None


_PLAIN = Markup()


def text_of(element: Element | None, markup: Markup = _PLAIN) -> str:
    """Return all the text inside an element, on one line."""
    if element is None:
        return ""
    text = _Flattened(element, markup, None).text if len(element) else element.text or ""
    return " ".join(text.split())


def citing_text(element: Element, markup: Markup, citations: Citations) -> str:
    """Return an element's text on one line, where no citation's mark is glued to a word."""
    return " ".join(_Flattened(element, markup, citations).text.split())


def first_text(element: Element, *paths: str, markup: Markup = _PLAIN) -> str:
    """Return the first text that any of the paths leads to."""
    texts = (text_of(match, markup) for path in paths for match in element.iterfind(path))
    return next(filter(None, texts), "")


def all_texts(element: Element, path: str, markup: Markup = _PLAIN) -> list[str]:
    return [text for match in element.iterfind(path) if (text := text_of(match, markup))]


def paragraphs(
    element: Element, markup: Markup, citations: Citations | None = None, section: str | None = None
) -> Iterator[Paragraph]:
    """Yield the paragraphs at or under an element, each with its nearest heading.

    Lists of keywords are left out.
    """
    if element.tag in markup.paragraphs:
        flat = _Flattened(element, markup, citations)
        if not starts_keyword_list(flat.text):
            yield Paragraph(flat.text, flat.mentions, section)
        children = flat.asides
    else:
        heading = text_of(element.find(markup.heading), markup)[:_MAX_HEADING_LENGTH]
        section = heading or section
        children = list(element)
        if is_keyword_heading(heading):
            # Only the first paragraph is the list; a lost heading can leave the body after it.
            listed = next((child for child in children if child.tag in markup.paragraphs), None)
            children = [child for child in children if child is not listed]
            section = None
    for child in children:
        if child.tag not in markup.skipped:
            yield from paragraphs(child, markup, citations, section)


def citing_contexts(
    text: Iterable[Paragraph], *, words: int, reference_count: int
) -> tuple[Context, ...]:
    """Cut a context round each mention, unless it names a reference that the paper lacks."""
    return tuple(
        context
        for paragraph in text
        if paragraph.mentions
        for context in cut_contexts(
            paragraph.text, paragraph.mentions, section=paragraph.section, words=words
        )
        if context.reference is None or context.reference < reference_count
    )


def _lone_formula(holder: Element) -> Element | None:
    if len(holder) != 1:
        return None
    return holder[0] if holder[0].tag == "math" else holder.find("alternatives/math")


def _held_formula(holder: Element, math: Element) -> str:
    """Return the text of the formula's MathML form alone, without the indentation round it."""
    before, after = (
        text.strip() if "\n" in text else text
        for text in (holder.text or "", holder[-1].tail or "")
    )
    return before + formula_text(math) + after


class _Flattened:
    """An element's content as one text, with the offsets of its mentions and with its footnotes."""

    def __init__(self, element: Element, markup: Markup, citations: Citations | None) -> None:
        self._markup = markup
        self._parts = [" "]
        self._length = 1
        self._after_mention = False
        self.mentions: list[Mention] = []
        self.asides: list[Element] = []
        self._add_content(element, citations)
        self.text = "".join(self._parts)

    def _add(self, text: str | None) -> None:
        if text:
            if self._after_mention and text[0].isalpha():
                text = f" {text}"
            self._parts.append(text)
            self._length += len(text)
            self._after_mention = False

    def _add_content(self, element: Element, citations: Citations | None) -> None:
        self._add(element.text)
        for child in element:
            tag = child.tag
            if tag in self._markup.skipped:
                self._add(" ")
            elif tag in self._markup.asides:
                self.asides.append(child)
                self._add(" ")
            elif tag == "math":
                self._add(formula_text(child))
            elif tag == "inline-formula" and (math := _lone_formula(child)) is not None:
                self._add(_held_formula(child, math))
            elif citations and (cited := citations(child)) is not None:
                self._add_mention(child, cited)
            else:
                space = " " if tag in self._markup.spaced else ""
                self._add(space)
                self._add_content(child, citations)
                self._add(space)
            self._add(child.tail)

    def _add_mention(self, element: Element, cited: tuple[int, ...]) -> None:
        # A superscript number would be glued to the word before it.
        if self._parts[-1][-1].isalnum() or self._parts[-1][-1] == ".":
            self._add(" ")
        start = self._length
        self._add_content(element, None)
        if self._length > start or cited:
            self.mentions.append(Mention(start, self._length, cited))
            self._after_mention = True
