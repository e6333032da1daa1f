"""Read an entry of a JATS bibliography, and the names that entries and front matter both have."""

from collections.abc import Iterator

from citegraph.identifiers import ID_SCHEMES, identifier
from citegraph.paper import Reference
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.cleanup.printed_references import printed_reference
from citegraph.readers.files.xml_text import Element, Markup, first_text, text_of

_CITATIONS = ("element-citation", "nlm-citation", "mixed-citation", "citation")
_NAMES = ("name", "string-name", "collab")
_NAME = Markup(skipped=frozenset({"contrib-group", "xref", "fn"}))
# Fields often follow one another with nothing between them.
_FIELDS = """surname given-names collab etal article-title chapter-title source year volume issue
    fpage lpage elocation-id edition publisher-name publisher-loc pub-id object-id comment ext-link
    uri conf-name month day"""
_PRINTED = Markup(skipped=frozenset({"label"}), spaced=frozenset(_FIELDS.split()))
_TIGHTER = ((" ,", ","), (" .", "."), (" ;", ";"), (" :", ":"), ("( ", "("), (" )", ")"))


def reference(entry: Element) -> Reference:
    """Return the reference in a `ref` element. What its tags leave out is parsed from its text."""
    citations = list(entry.iter(*_CITATIONS)) or [entry]
    # One entry may be tagged twice in different ways, or list several works in the same way.
    forms = list({citation.tag: citation for citation in reversed(citations)}.values())
    tagged = next((form for form in forms if _title(form)), forms[-1])
    as_printed = next((form for form in forms if form.tag == "mixed-citation"), tagged)
    raw = text_of(as_printed, _PRINTED)
    for loose, tight in _TIGHTER:
        raw = raw.replace(loose, tight)
    title = clean_text(_title(tagged))
    authors = _authors(tagged)
    year = find_year(first_text(tagged, ".//year"))
    ids = [name for form in forms for name in _ids(form) if name]
    if not any(name.startswith("doi:") for name in ids) and (doi := identifier("doi", raw)):
        ids.append(doi)
    printed = Reference() if title and authors and year else printed_reference(raw)
    return Reference(
        title=title or printed.title,
        authors=authors or printed.authors,
        year=year or printed.year,
        ids=tuple(dict.fromkeys(ids)),
        raw=raw,
    )


def person(name: Element) -> str:
    """Return the name in a `name`, `string-name` or `collab` element.

    A person is written "Family, Given", since the comma keeps a surname of several words whole.
    """
    family, given = first_text(name, "surname"), first_text(name, "given-names")
    if family and given:
        return f"{family}, {given}"
    return family or given or text_of(name, _NAME)


def _title(citation: Element) -> str:
    title = first_text(citation, "article-title", "chapter-title", "part-title", "data-title")
    kind = citation.get("publication-type") or citation.get("citation-type") or ""
    in_journal = kind == "journal" or (kind != "book" and citation.find("volume") is not None)
    return title or ("" if in_journal else first_text(citation, "source"))


def _authors(citation: Element) -> tuple[str, ...]:
    groups = [
        group
        for group in citation.iterfind("person-group")
        if group.get("person-group-type", "author") in ("author", "allauthors")
    ]
    names = (name for holder in (citation, *groups) for name in holder if name.tag in _NAMES)
    return tuple(filter(None, map(person, names)))


def _ids(citation: Element) -> Iterator[str | None]:
    for element in citation.iter("pub-id", "object-id", "ext-link", "uri"):
        kind = (element.get("pub-id-type") or element.get("ext-link-type") or "").lower()
        links = [value for name, value in element.items() if name.endswith("href")]
        for text in (text_of(element), *links):
            if kind in ID_SCHEMES:
                yield identifier(ID_SCHEMES[kind], text)
            elif "doi.org/" in text:
                yield identifier("doi", text)
            elif "arxiv.org/" in text:
                yield identifier("arxiv", text)
