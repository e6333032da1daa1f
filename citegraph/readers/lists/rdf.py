"""The statements of a Turtle, N-Triples or RDF/XML file. Nothing outside the file is opened."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, cast

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.files.xml_records import root_name
from citegraph.readers.files.xml_text import XML_LANG, Element
from citegraph.readers.lists.tables import LineError
from citegraph.readers.lists.xml_stream import batches

if TYPE_CHECKING:
    from pyoxigraph import Quad

MAX_QUOTED_STATEMENTS = 1000
_TURTLE = re.compile(
    r"(?>(?:[\s\ufeff]+|#.*)*)(?:@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:|base)\s*<"
    r"|(?:<[^<>\n\"]*>|_:\S+)\s*(?:a\s+)?<\w+:[^<>\s]*>\s*[<\"_;,.]|\S+\s+(?:a\s+)?skos:\w+\s)"
)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# Publishers leave the prefix off these: the ACM's classification has `lang` for `xml:lang`.
_FULL_NAMES = {
    "lang": XML_LANG,
    "base": "{http://www.w3.org/XML/1998/namespace}base",
    **{
        name: _RDF + name
        for name in ("about", "ID", "nodeID", "resource", "parseType", "datatype", "type")
    },
}


def is_turtle(source: Source) -> bool:
    """Tell whether the file is Turtle, or N-Triples, which is a subset of it."""
    return bool(_TURTLE.match(source.head))


def statements(source: Source) -> Iterator[Quad]:
    """Stream the file's statements, and raise `InputError` where it stops being RDF."""
    try:
        yield from _turtle(source) if is_turtle(source) else _rdf_xml(source)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)[:200]
        raise LineError(error.lineno, f"it is not valid RDF, or is cut short ({cause})") from error
    except MemoryError as error:  # the parser's word for a token that overruns its buffer
        raise InputError("it is too large, or a quotation mark is not closed") from error


class _FewQuotations:
    """A stream of Turtle that raises `InputError` once it has quoted too many statements.

    The parser's stack overflows, and ends the process, on statements quoted deep in others. Only a
    parser can tell their depth, and vocabularies seldom quote any, so all are counted.
    """

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._last = ""  # a "<<" may be divided between two reads
        self._count = 0

    def read(self, size: int) -> str:
        text = self._stream.read(size)
        self._count += (self._last + text).count("<<")
        self._last = text[-1:]
        if self._count > MAX_QUOTED_STATEMENTS:
            raise InputError(
                f"it has over {MAX_QUOTED_STATEMENTS:,} quoted statements (<<); "
                "export it without RDF-star"
            )
        return text


def _turtle(source: Source) -> Iterator[Quad]:
    from pyoxigraph import RdfFormat, parse

    with source.text() as stream:
        yield from parse(cast(IO[str], _FewQuotations(stream)), RdfFormat.TURTLE, lenient=True)


def _rdf_xml(source: Source) -> Iterator[Quad]:
    """Yield the statements of RDF/XML, which lxml reads and hands on in batches.

    The RDF parser alone takes a file that is cut short for whole, and trips over CDATA, comments
    and some entity declarations.
    """
    from lxml import etree
    from pyoxigraph import RdfFormat, parse

    if root_name(source) != "RDF":
        raise InputError(
            "it is HTML, or XML that is not RDF or MeSH; download the vocabulary as SKOS"
        )
    # One element may hold a whole scheme, so none is too large.
    for root, children in batches(source, is_limited=False):
        batch = etree.Element(root.tag, dict(root.attrib), root.nsmap)
        batch.extend(children)
        _restore_prefixes(batch)
        yield from parse(etree.tostring(batch), RdfFormat.RDF_XML, lenient=True)


def _restore_prefixes(batch: Element) -> None:
    """Give each bare attribute its namespace, or drop it if unknown, since RDF allows none."""
    for element in batch.iter():
        for name in [str(name) for name in element.attrib if name[0] != "{"]:
            value = element.attrib.pop(name)
            if name in _FULL_NAMES and _FULL_NAMES[name] not in element.attrib:
                element.set(_FULL_NAMES[name], value)
