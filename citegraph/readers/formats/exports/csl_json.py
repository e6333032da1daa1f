"""Read CSL-JSON, as Zotero, Pandoc and Manubot write it and as Crossref answers."""

from collections.abc import Iterator, Mapping
from typing import Any

from citegraph.identifiers import identifiers
from citegraph.paper import Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_text, find_year, split_keywords
from citegraph.readers.files.json_values import first_object
from citegraph.readers.formats.exports.json_records import as_list, as_text, read_objects
from citegraph.readers.formats.exports.origins import are_index_terms, is_from_index
from citegraph.readers.formats.exports.other_fields import ORGANISATION, page_fields
from citegraph.readers.formats.exports.records import exported_paper, split_authors

_CSL_KEYS = frozenset({"issued", "container-title", "citation-key", "title-short", "accessed"})
_PAPER_LINE_KEYS = frozenset({"keyphrases", "cited_contexts", "citing_contexts"})
# A paper line may have a "type" too, but CSL has other names for these.
_OTHER_PAPER_LINE_KEYS = frozenset({"authors", "keywords", "year", "venue", "doi", "references"})
_NAME_PARTS = ("non-dropping-particle", "family"), ("given", "dropping-particle"), ("suffix",)
# Crossref's "created" and "deposited" are the dates of its own record.
_DATES = ("issued", "published", "published-print", "published-online", "available-date")
# CSL's types, then Crossref's.
_RIS_TYPES = {
    **dict.fromkeys(("article-journal", "review", "review-book", "journal-article"), "JOUR"),
    **dict.fromkeys(("paper-conference", "proceedings-article"), "CPAPER"),
    **dict.fromkeys(("book", "monograph", "edited-book", "reference-book"), "BOOK"),
    **dict.fromkeys(("chapter", "book-chapter", "book-section"), "CHAP"),
    **dict.fromkeys(("thesis", "dissertation"), "THES"),
    **dict.fromkeys(("manuscript", "posted-content"), "UNPB"),
    **dict.fromkeys(("article", "document"), "GEN"),
    "article-magazine": "MGZN",
    "article-newspaper": "NEWS",
    "bill": "BILL",
    "dataset": "DATA",
    "entry-dictionary": "DICT",
    "entry-encyclopedia": "ENCYC",
    "graphic": "ART",
    "legal_case": "CASE",
    "legislation": "STAT",
    "map": "MAP",
    "motion_picture": "MPCT",
    "patent": "PAT",
    "personal_communication": "PCOMM",
    "post-weblog": "BLOG",
    "report": "RPRT",
    "software": "COMP",
    "speech": "SLIDE",
    "standard": "STAND",
    "webpage": "ELEC",
}
_RIS_TAGS = {
    "volume": "VL",
    "issue": "IS",
    "url": "UR",
    "publisher": "PB",
    "publisher-place": "CY",
    "edition": "ET",
    "issn": "SN",
    "isbn": "SN",
    "language": "LA",
    "collection-title": "T3",
    "container-title-short": "J2",
    "title-short": "ST",
    "genre": "M3",
    "call-number": "CN",
    "note": "N1",
}


def _recognises(source: Source) -> bool:
    item = next(iter(_items(first_object(source))), None)
    if not isinstance(item, dict) or item.keys() & _PAPER_LINE_KEYS:
        return False
    has_split_names = any(
        isinstance(name, dict) and "family" in name for name in as_list(item.get("author"))
    )
    if item.keys() & _CSL_KEYS or has_split_names:
        return True
    has_csl_type = "-" in as_text(item.get("type")) or item.keys() & {"DOI", "URL", "keyword"}
    return "type" in item and bool(has_csl_type) and not item.keys() & _OTHER_PAPER_LINE_KEYS


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_objects(source, _paper, _items)


def _items(value: object) -> list[Any]:
    """Return the items in Crossref's envelope, or else the value as the only item."""
    if isinstance(value, dict) and isinstance(value.get("message"), dict):
        value = value["message"]
    if isinstance(value, dict) and isinstance(value.get("items"), list):
        return as_list(value["items"])
    return [value]


def _paper(item: Mapping[str, Any]) -> Paper:
    title, subtitle = as_text(item.get("title")), as_text(item.get("subtitle"))
    links = "\n".join(as_text(item.get(key)) for key in ("url", "note", "number"))
    written = item.get("keyword") or item.get("keywords")
    keywords = (
        list(map(as_text, written))
        if isinstance(written, list)
        else split_keywords(as_text(written))
    )
    origin = "\n".join(as_text(item.get(key)) for key in ("url", "source", "archive"))
    return exported_paper(
        title=f"{title}: {subtitle}" if title and subtitle else title,
        abstract=as_text(item.get("abstract")),
        doi=as_text(item.get("doi")),
        pmid=as_text(item.get("pmid")),
        pmcid=as_text(item.get("pmcid")),
        links=links,
        date=" ".join(_date(item.get(key)) for key in _DATES),
        venue=as_text(item.get("container-title")) or as_text(item.get("event-title")),
        authors=_authors(item.get("author")),
        keywords=() if is_from_index(origin) or are_index_terms(keywords) else keywords,
        references=[
            _reference(entry) for entry in as_list(item.get("reference")) if isinstance(entry, dict)
        ],
        kept=[*_ris_fields(item), *(("KW", keyword) for keyword in keywords)],
    )


def _ris_fields(item: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    kind = _RIS_TYPES.get(as_text(item.get("type")), "")
    yield "TY", kind
    # Zotero's own ids are addresses, which nobody cites by.
    key = as_text(item.get("citation-key")) or as_text(item.get("id"))
    yield "ID", "" if "://" in key else key
    yield from ((tag, as_text(item[name])) for name, tag in _RIS_TAGS.items() if name in item)
    yield from page_fields(as_text(item.get("page")))
    for name, tag in (("issued", "DA"), ("accessed", "Y2")):
        if isinstance(date := item.get(name), dict):
            parts = as_list(next(iter(as_list(date.get("date-parts"))), None))
            if len(parts) > 1:
                yield tag, "/".join(as_text(part).zfill(2) for part in parts)
    yield from (("A3" if kind == "BOOK" else "A2", name) for name in _authors(item.get("editor")))
    for person in as_list(item.get("author")) + as_list(item.get("editor")):
        if isinstance(person, dict) and not person.get("given"):
            yield ORGANISATION, _name(person)


def _authors(value: object) -> list[str]:
    if isinstance(value, str):
        return split_authors(value)
    return [_name(name) if isinstance(name, dict) else as_text(name) for name in as_list(value)]


def _name(name: Mapping[str, Any]) -> str:
    parts = (" ".join(as_text(name.get(key)) for key in keys).strip() for keys in _NAME_PARTS)
    return ", ".join(filter(None, parts)) or as_text(name.get("literal") or name.get("name"))


def _date(value: object) -> str:
    if isinstance(value, dict):
        value = as_text(value.get("date-parts")) or value.get("raw") or value.get("literal")
    return as_text(value)


def _reference(entry: Mapping[str, Any]) -> Reference:
    return Reference(
        title=clean_text(as_text(entry.get("article-title") or entry.get("volume-title"))),
        authors=tuple(split_authors(as_text(entry.get("author")))),
        year=find_year(entry.get("year")),
        ids=identifiers(doi=entry.get("DOI")),
        raw=clean_text(as_text(entry.get("unstructured"))),
    )


READER = Reader("csl-json", _recognises, _read)
