"""Stream the records of an XML file, safely.

The file is cut at its records' tags and each record is parsed alone. So a broken record costs only
itself, files joined end to end can be read, and the parser never sees a DOCTYPE: it has no DTD or
external entity to load and no entity to expand.

lxml's incremental parser cannot do the cutting. A strict one stops for good at the first broken
record. One with `recover` goes on, but drops text from that record without raising, and puts every
record after an unclosed one inside it. The tests of this module show both.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from html.entities import html5
from typing import TYPE_CHECKING, Literal, NamedTuple

from citegraph.errors import InputError
from citegraph.paper import Paper
from citegraph.readers.base import MAX_RECORD_SIZE, NO_TEXT, TOO_LARGE, Problem, Source

if TYPE_CHECKING:
    from citegraph.readers.files.xml_text import Element

MAX_TAGS = 2_000_000
_CHUNK_SIZE = 2**20

_ROOT = re.compile(
    r"(?>(?:[\s\ufeff]+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*)"
    r"<(?:[\w.-]+:)?([\w.-]+)(?=[\s/>])",
    re.S,
)
_PLAIN_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])((?:[^<&%"']|&#\w+;){0,200})\2\s*>""")
_ENTITY = re.compile(r"&(?:([A-Za-z][\w.-]{0,40})|#(\d{1,7})|#x([0-9A-Fa-f]{1,6}));")
_XML_ENTITIES = frozenset({"amp", "lt", "gt", "quot", "apos"})
# Text taken from PDFs is full of these, and XML forbids them.
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PREFIX = re.compile(r"\bxmlns:([A-Za-z][\w.-]*)\s*=")
# The DTDs declare these prefixes, so files may use them undeclared.
_IMPLIED_PREFIXES = frozenset({"xlink", "mml", "xsi", "ali", "oasis"})
_CLOSERS = {"<!--": "-->", "<![CDATA[": "]]>"}


class _RecordError(InputError):
    def __init__(self, cause: str, lines_in: int = 0) -> None:
        super().__init__(cause)
        self.lines_in = lines_in


class _RecordText(NamedTuple):
    first_line: int
    text: str


class _Piece(NamedTuple):
    """A record's opening or closing tag, or the text between two such tags."""

    kind: Literal["open", "close", "text"]
    text: str


def root_name(source: Source) -> str | None:
    """Return the root element's name without its prefix, or None for a file that is not XML."""
    match = _ROOT.match(source.head)
    return match[1] if match else None


def has_tag(source: Source, *names: str) -> bool:
    """Tell whether an element with one of these names opens near the start of the file."""
    return bool(re.search(rf"<(?:[\w.-]+:)?(?:{'|'.join(names)})[\s/>]", source.head))


def read_elements(
    source: Source, names: tuple[str, ...], build: Callable[[Element], Paper | list[Problem] | None]
) -> Iterator[Paper | Problem]:
    """Call `build` on each element that has one of these names, and yield what it makes.

    `build` gets the element with namespaces removed. It raises `InputError` for a record that is no
    paper, and returns None for one to pass over. For an element that holds notices and no paper, it
    returns those.
    """
    if root_name(source) is None:
        raise InputError("it is not XML")
    entities = {name: text for name, _, text in _PLAIN_ENTITY.findall(source.head)}
    prefixes = _IMPLIED_PREFIXES.union(_PREFIX.findall(source.head)[:50]) - {"xml", "xmlns"}
    wrapper = "<_" + "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes) + ">"
    for record in _split(source, names):
        if isinstance(record, Problem):
            yield record
            continue
        line, text = record
        try:
            paper = build(_parse(f"{wrapper}{_with_characters(text, entities)}</_>"))
            if isinstance(paper, Paper) and not paper.has_text:
                raise InputError(NO_TEXT)
        except InputError as error:
            lines_in = error.lines_in if isinstance(error, _RecordError) else 0
            yield Problem(source.name, str(error), line + lines_in)
        else:
            if isinstance(paper, list):
                yield from paper
            elif paper is not None:
                yield paper


def _split(source: Source, names: tuple[str, ...]) -> Iterator[_RecordText | Problem]:
    """Yield the text of each record. Records do not nest."""
    root, name = root_name(source), names[0]
    parts: list[str] = []
    line = first_line = 1
    size = 0
    has_records = False
    is_root_closed = root in names  # a root that is the record is checked as a record
    root_end = re.compile(rf"</(?:[\w.-]+:)?{re.escape(root or '')}\s*>")
    unclosed = f"this <{name}> is cut short: it has no closing tag"
    for kind, text in _pieces(source, names):
        if kind == "open":
            if parts:
                yield Problem(source.name, unclosed, first_line)
            parts = [text]
            first_line = line
            size = 0
            has_records = True
            is_root_closed = root in names
        elif parts:
            parts.append(text)
            size += len(text)
            if size > MAX_RECORD_SIZE:
                yield Problem(source.name, f"{TOO_LARGE}; the rest was not read", first_line)
                return
        elif kind == "close":
            yield Problem(source.name, f"this </{name}> has no opening tag", line)
        else:
            is_root_closed = is_root_closed or bool(root_end.search(text))
        is_empty_element = kind == "open" and text.endswith("/>")
        if parts and (kind == "close" or is_empty_element):
            yield _RecordText(first_line, "".join(parts))
            parts = []
        line += text.count("\n")
    if parts:
        yield Problem(source.name, unclosed, first_line)
    elif not has_records:
        yield Problem(source.name, f"it holds no <{name}> record")
    elif not is_root_closed:
        yield Problem(source.name, f"it is cut short: <{root}> has no closing tag", line)


def _pieces(source: Source, names: tuple[str, ...]) -> Iterator[_Piece]:
    """Yield the whole text, cut at the records' tags. Tags in comments and CDATA do not count."""
    token = re.compile(
        rf"<(?:!--|!\[CDATA\[|(/?)(?:[\w.-]{{1,40}}:)?(?:{'|'.join(names)})(?:\s[^<>]*|/)?>)"
    )
    closer = ""  # what ends the comment or CDATA section that is open, if one is
    for chunk in _chunks(source):
        done = position = 0
        while True:
            if closer:
                position = chunk.find(closer, position)
                if position < 0:
                    break
            match = token.search(chunk, position)
            closer = _CLOSERS.get(match[0], "") if match else ""
            if match is None:
                break
            position = match.end()
            if not closer:
                yield _Piece("text", chunk[done : match.start()])
                yield _Piece("close" if match[1] else "open", match[0])
                done = position
        yield _Piece("text", chunk[done:])


def _chunks(source: Source) -> Iterator[str]:
    """Yield the text in chunks that end with ">", so that no tag is divided."""
    held: list[str] = []
    with source.text() as stream:
        while chunk := stream.read(_CHUNK_SIZE):
            whole, bracket, rest = chunk.rpartition(">")
            if bracket:
                yield "".join([*held, whole, bracket])
                held.clear()
            held.append(rest)
            if len(held) * _CHUNK_SIZE > MAX_RECORD_SIZE:
                raise InputError(TOO_LARGE)
    yield "".join(held)


def _with_characters(text: str, declared: Mapping[str, str]) -> str:
    """Replace the entities that a DTD would define by characters, and blank what XML forbids."""
    size = len(text)

    def character(match: re.Match[str]) -> str:
        nonlocal size
        name = match[1]
        if name is None:
            code = int(match[2]) if match[2] else int(match[3], 16)
            return " " if code > 0x10FFFF or _FORBIDDEN.match(chr(code)) else match[0]
        if name in declared:
            size += len(declared[name])
            if size > MAX_RECORD_SIZE:
                raise InputError(f"{TOO_LARGE} with its entities expanded")
            return declared[name]
        if name in _XML_ENTITIES or f"{name};" not in html5:
            return match[0]
        return escape(html5[f"{name};"]).replace("\n", " ")

    return _FORBIDDEN.sub(" ", _ENTITY.sub(character, text))


def _parse(wrapped: str) -> Element:
    from lxml import etree

    if wrapped.count("<") > MAX_TAGS:
        raise InputError(f"a record has more than {MAX_TAGS:,} tags")
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        record = etree.fromstring(wrapped.encode(), parser)[0]
    except etree.XMLSyntaxError as error:
        raise _RecordError(_cause(error.msg), max((error.lineno or 1) - 1, 0)) from error
    for element in record.iter():
        tag = str(element.tag)
        if tag[0] == "{":
            element.tag = tag.rpartition("}")[2]
    return record


def _cause(message: str) -> str:
    if entity := re.match(r"Entity '(.+?)' not defined", message):
        return (
            f"the entity &{entity[1]}; is not a known character; "
            "DTDs, external entities and nested entities are never loaded"
        )
    if "Excessive depth" in message:
        return "elements are nested more than 256 deep"
    if "EntityRef" in message:
        return "not well-formed XML: an & must be written &amp;"
    if "XML_PARSE_HUGE" in message:
        return "one text is larger than 10 MB"
    # The parser counts lines from the record's start, not the file's.
    return "not well-formed XML: " + re.sub(r",? (?:line|column) \d+", "", message).strip()
