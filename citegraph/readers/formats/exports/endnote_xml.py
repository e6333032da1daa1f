"""Read EndNote's XML, which Mendeley, Zotero and Covidence write too."""

from collections.abc import Iterator

from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.files.xml_records import has_tag, read_elements, root_name
from citegraph.readers.files.xml_text import Element
from citegraph.readers.formats.exports.endnote import endnote_paper

_RIS_TAGS = {
    "titles/title": "TI",
    "contributors/authors/author": "AU",
    "contributors/secondary-authors/author": "A2",
    "contributors/tertiary-authors/author": "A3",
    "contributors/subsidiary-authors/author": "A4",
    "contributors/translated-authors/author": "TA",
    "titles/tertiary-title": "T3",
    "titles/short-title": "ST",
    "titles/translated-title": "TT",
    "dates/year": "PY",
    "dates/pub-dates/date": "DA",
    "volume": "VL",
    "num-vols": "NV",
    "pages": "SP",
    "section": "SE",
    "edition": "ET",
    "publisher": "PB",
    "pub-location": "CY",
    "isbn": "SN",
    "orig-pub": "OP",
    "reprint-edition": "RP",
    "reviewed-item": "RI",
    "work-type": "M3",
    "language": "LA",
    "auth-address": "AD",
    "abstract": "AB",
    "keywords/keyword": "KW",
    "notes": "N1",
    "research-notes": "RN",
    "caption": "CA",
    "label": "LB",
    "electronic-resource-num": "DO",
    "accession-num": "AN",
    "call-num": "CN",
    "remote-database-name": "DB",
    "remote-database-provider": "DP",
    "access-date": "Y2",
    "urls/related-urls/url": "UR",
    "urls/web-urls/url": "UR",
    "urls/url": "UR",
    "urls/pdf-urls/url": "L1",
    "urls/text-urls/url": "L2",
    "urls/image-urls/url": "L4",
    **{f"custom{number}": f"C{number}" for number in range(1, 9)},
    "rec-number": "ID",
}
# Places that say the same thing, the best first.
_ALTERNATIVES = {
    "T2": ("titles/secondary-title", "periodical/full-title"),
    "J2": ("titles/alt-title", "periodical/abbr-1", "alt-periodical/full-title"),
    "IS": ("number", "issue"),
}
# For a file that gives a type's number without its name.
_TYPE_NAMES = {
    "5": "Book Section",
    "6": "Book",
    "10": "Conference Proceedings",
    "12": "Web Page",
    "13": "Generic",
    "17": "Journal Article",
    "27": "Report",
    "28": "Edited Book",
    "32": "Thesis",
    "47": "Conference Paper",
}


def _recognises(source: Source) -> bool:
    return (
        root_name(source) in ("xml", "records", "record")
        and has_tag(source, "record")
        and has_tag(source, "ref-type", "rec-number", "titles")
        and not has_tag(source, "metadata")
    )


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_elements(source, ("record",), _paper)


def _paper(record: Element) -> Paper:
    kind = record.find("ref-type")
    type_name = "" if kind is None else kind.get("name") or _TYPE_NAMES.get(_text(kind), "")
    pairs = [("TY", type_name)]
    pairs += [
        (tag, _text(element))
        for path, tag in _RIS_TAGS.items()
        for element in record.iterfind(path)
    ]
    for tag, paths in _ALTERNATIVES.items():
        texts = (_text(element) for path in paths for element in record.iterfind(path))
        pairs.append((tag, next(filter(None, texts), "")))
    # A library's keywords come from indexes and from its owner as much as from authors.
    return endnote_paper([(tag, value) for tag, value in pairs if value], is_passed_on=True)


def _text(element: Element) -> str:
    """Return a field's text, with its lines kept.

    A field is cut into a `style` element for each font, even inside a word.
    """
    pieces = [_unless_indentation(element.text or "")]
    for style in element:
        pieces.append("".join(map(str, style.itertext())))
        pieces.append(_unless_indentation(style.tail or ""))
    text = "".join(pieces).replace("\xa0", " ")
    return "\n".join(line.strip() for line in text.splitlines()).strip()


def _unless_indentation(text: str) -> str:
    """Drop the white space that lies between the styles of an indented file."""
    return "" if text.isspace() and "\n" in text else text


READER = Reader("endnote-xml", _recognises, _read)
