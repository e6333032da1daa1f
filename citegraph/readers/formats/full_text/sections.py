"""List the headings and paragraphs of an article in XML, of which its body is made."""

from collections.abc import Callable, Iterator

from citegraph.readers.cleanup.body.assembly import Part
from citegraph.readers.files.xml_text import Element, Markup, citing_text

_LINKS = ("xref", "ref")


def section_parts(
    section: Element, markup: Markup, is_left_out: Callable[[Element], bool], level: int = 0
) -> Iterator[Part]:
    """Yield what is under an element, but for figures, tables, footnotes and side boxes."""
    for child in section:
        if child.tag in markup.skipped or child.tag in markup.asides or is_left_out(child):
            continue
        if child.tag == markup.heading:
            yield Part(citing_text(child, markup, _link), max(level, 1))
        elif child.tag in markup.paragraphs:
            yield Part(citing_text(child, markup, _link))
        else:
            yield from section_parts(child, markup, is_left_out, level + 1)


def _link(element: Element) -> tuple[int, ...] | None:
    """Take every link for a citation, since a footnote's mark must be kept off its word too."""
    return () if element.tag in _LINKS else None
