"""Read CiteSeerX's document XML, as its repository keeps it and as its extractors write it."""

from collections.abc import Iterator

from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.files.xml_records import has_tag, read_elements, root_name
from citegraph.readers.files.xml_text import Element, all_texts, first_text, text_of
from citegraph.readers.formats.citeseerx.ready_contexts import (
    context_sides,
    context_text,
    unescaped,
)

_TELLING_TAGS = ("clusterid", "fileInfo", "citations", "algorithm", "venType")


def _recognises(source: Source) -> bool:
    root = root_name(source)
    if root not in ("document", "documents"):
        return False
    has_citeseerx_id = 'id="10.1.' in source.head or "id='10.1." in source.head
    return has_citeseerx_id or has_tag(source, *_TELLING_TAGS)


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_elements(source, ("document",), _paper)


def _paper(document: Element) -> Paper:
    # Before ingestion, the fields sit one level down, in the extractors' `algorithm` elements.
    holders = [document, *document.iterfind("algorithm")]

    def field(*names: str) -> str:
        return next(filter(None, (_field(holder, *names) for holder in holders)), "")

    terms = [term for holder in holders for term in all_texts(holder, "keywords/keyword")]
    keywords = author_keywords([unescaped(term) for term in terms])
    citations = [
        *document.iterfind("citations/citation"),
        *document.iterfind("algorithm/citationList/citation"),
    ]
    number = document.get("id", "").strip()
    return Paper(
        id="" if number in ("unset", "null") else number,
        title=clean_text(field("title")),
        abstract=clean_abstract(field("abstract")),
        year=find_year(field("year", "date")),
        venue=clean_text(field("venue")) or None,
        authors=next(filter(None, map(_authors, holders)), ()),
        keyphrases=keywords,
        ids=identifiers(cluster=field("clusterid")),
        references=tuple(map(_reference, citations)),
        citing_contexts=tuple(_contexts(citations, keywords)),
    )


def _contexts(citations: list[Element], keywords: tuple[str, ...]) -> Iterator[Context]:
    for index, citation in enumerate(citations):
        marker = _field(citation, "marker")
        for context in citation.iterfind("contexts/context"):
            if text := context_text(context_sides(context, marker), keywords):
                yield Context(text, reference=index)


def _field(element: Element, *names: str) -> str:
    text = unescaped(first_text(element, *names))
    return "" if text == "null" else text  # Java's spelling of a missing value


def _authors(holder: Element) -> tuple[str, ...]:
    def place(author: Element) -> float:
        order = first_text(author, "order")
        return float(order) if order.isdecimal() else float("inf")

    authors = sorted(holder.iterfind("authors/author"), key=place)
    if authors:
        names = [_field(author, "name") if len(author) else text_of(author) for author in authors]
    else:
        names = _field(holder, "authors").split(",")
    return tuple(filter(None, map(clean_text, names)))


def _reference(citation: Element) -> Reference:
    # A citation's `paperid` is the citing paper, so only its cluster names the cited one.
    return Reference(
        title=clean_text(_field(citation, "title")),
        authors=_authors(citation),
        year=find_year(_field(citation, "year", "date")),
        ids=identifiers(cluster=_field(citation, "clusterid")),
        raw=_field(citation, "raw", "rawString"),
    )


READER = Reader("citeseerx", _recognises, _read)
