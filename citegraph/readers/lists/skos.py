"""A SKOS vocabulary, from Turtle, N-Triples or RDF/XML. Nothing outside the file is opened."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.files.xml_records import root_name
from citegraph.readers.lists.scheme import Heading, Scheme
from citegraph.readers.lists.tables import LineError, one_line

if TYPE_CHECKING:
    from pyoxigraph import Quad

Label = tuple[str, str]
"""A language tag in lower case, which may be empty, and a text."""

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_LINKS = ("broader", "narrower", "related", "inScheme", "topConceptOf")
_PROPERTIES = {
    **{_SKOS + name: name for name in (*_LABELS, *_LINKS, "hasTopConcept", "member")},
    **{_XL + name: name for name in (*_LABELS, "literalForm")},
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://purl.org/dc/terms/title": "title",
    "http://purl.org/dc/elements/1.1/title": "title",
}
# Each publisher has its own namespace for these: ADMS, EuroVoc, VocBench, Getty, MADS and more.
_STATUS = re.compile(r"[#/](?:(?:has|term_)?status|(?:is)?deprecated)$", re.I)
_RETIRED = re.compile(
    r"(?:^|[#/])(?:status)?(?:deprecated|obsolete|retired|superseded|withdrawn)"
    r"(?:concept|class|authority|subject)?/?$",
    re.I,
)
_GROUP = re.compile(r"[#/](?:(?:Ordered)?Collection|ConceptGroup|ThesaurusArray)$")
_TURTLE = re.compile(
    r"(?>(?:[\s\ufeff]+|#.*)*)(?:@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:|base)\s*<"
    r"|(?:<[^<>\n]*>|_:\S+)\s*(?:a\s+)?<\w+:[^<>\s]*>\s*[<\"_;,.]|\S+\s+(?:a\s+)?skos:\w+\s)"
)
_EXTERNAL_ENTITY = re.compile(r"<!ENTITY\s+(?:%\s+)?\S+\s+(?:SYSTEM|PUBLIC)\b")
_CHUNK_SIZE = 2**18
_BLANK = "_:"


def is_turtle(source: Source) -> bool:
    """N-Triples is a subset of it."""
    return bool(_TURTLE.match(source.head))


def is_english(tag: str) -> bool:
    return tag.partition("-")[0] in ("", "en", "eng")


def heading(uri: str | None, preferred: Iterable[Label], others: Iterable[Label]) -> Heading:
    """Of several preferred labels, the first in a language stands for it."""
    preferred = sorted(preferred, key=_english_first)
    every = [*preferred, *sorted(others, key=_english_first)]
    return Heading(
        label=every[0][1],
        uri=uri,
        labels=tuple(sorted({text for tag, text in every if is_english(tag)})),
        translations={tag: text for tag, text in reversed(preferred) if not is_english(tag)},
    )


def _english_first(label: Label) -> tuple[bool, bool, str]:
    """en, then en-gb and its like, then no tag, then the other languages."""
    return not is_english(label[0]), not label[0], label[0]


def read_skos(source: Source) -> Scheme:
    try:
        graph = _Graph(_turtle(source) if is_turtle(source) else _rdf_xml(source))
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)[:200]
        raise LineError(error.lineno, f"it is not valid RDF, or is cut short ({cause})") from error
    except MemoryError as error:  # the parser's word for a token that overruns its buffer
        raise InputError("it is too large, or a quotation mark is not closed") from error
    return graph.scheme()


def _turtle(source: Source) -> Iterator[Quad]:
    from pyoxigraph import RdfFormat, parse

    with source.text() as stream:
        yield from parse(stream, RdfFormat.TURTLE, lenient=True)


def _rdf_xml(source: Source) -> Iterator[Quad]:
    """lxml reads the XML and hands it on in batches. The RDF parser alone takes a file that is
    cut short for whole, and trips over CDATA, comments and some entity declarations."""
    from lxml import etree
    from pyoxigraph import RdfFormat, parse

    if _EXTERNAL_ENTITY.search(source.head):
        raise InputError("it declares an external entity, which is never loaded; remove that")
    if root_name(source) != "RDF":
        raise InputError("it is HTML, or XML that is not RDF; download the vocabulary as SKOS")
    parser = etree.XMLPullParser(
        events=("start",),
        tag="{*}RDF",
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = None
    with source.text() as stream:
        text = stream.read(_CHUNK_SIZE).lstrip()
        while True:
            try:
                parser.feed(text.encode()) if text else parser.close()
            except etree.XMLSyntaxError as error:
                if re.search("amplification|entity.* (?:loop|depth)", error.msg):
                    raise InputError("its entities expand to far more than its size") from error
                raise
            root = next((tag for _, tag in parser.read_events()), None) if root is None else root
            if root is not None:
                batch = etree.Element(root.tag, dict(root.attrib), root.nsmap)
                batch.extend(root[:-1] if text else root[:])  # the last may be unfinished
                yield from parse(etree.tostring(batch), RdfFormat.RDF_XML, lenient=True)
            if not text:
                return
            text = stream.read(_CHUNK_SIZE)


@lru_cache(maxsize=1024)
def _property(iri: str) -> str | None:
    if _STATUS.search(iri):
        return "deprecated" if iri.lower().endswith("deprecated") else "status"
    return _PROPERTIES.get(iri)


class _Graph:
    """The statements that matter, by property and then by subject."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        from pyoxigraph import BlankNode, Literal, NamedNode

        def name(node: object) -> str:
            if isinstance(node, NamedNode):
                return node.value
            return str(node) if isinstance(node, BlankNode) else _BLANK

        self.texts: dict[str, dict[str, list[Label]]] = defaultdict(lambda: defaultdict(list))
        self.links: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.retired: set[str] = set()
        for quad in quads:
            if (kind := _property(quad.predicate.value)) is None:
                continue
            subject, value = name(quad.subject), quad.object
            text = one_line(value.value) if isinstance(value, Literal) else name(value)
            if kind in ("type", "status") and _RETIRED.search(text):
                self.retired.add(subject)
            if kind == "deprecated" and text.lower() in ("true", "1"):
                self.retired.add(subject)
            if not isinstance(value, Literal):
                self.links[kind][subject].add(text)
            elif text:
                tag = (value.language or "").lower().replace("_", "-")
                self.texts[kind][subject].append((tag, text))

    def scheme(self) -> Scheme:
        schemes = self._typed("ConceptScheme")
        concepts = self._concepts(schemes)
        if not concepts:
            raise InputError("it is RDF, but holds no SKOS concept")
        labels = {
            node: (self._labels(node, "prefLabel"), self._labels(node, *_LABELS[1:]))
            for node in concepts - self.retired
        }
        labels = {node: both for node, both in labels.items() if any(both)}
        named = {node for node in labels if not node.startswith(_BLANK)}
        broader = self._joined("broader", "narrower", named)
        related = self._joined("related", "related", named)
        headings = [
            replace(
                heading(node if node in named else None, *both),
                broader=tuple(sorted(broader[node])),
                related=tuple(sorted(related[node])),
            )
            for node, both in labels.items()
        ]
        headings.sort(key=lambda one: (one.uri or "", one.label, one.labels))
        return Scheme(headings, *self._title_and_uri(schemes))

    def _typed(self, name: str) -> set[str]:
        return {node for node, types in self.links["type"].items() if _SKOS + name in types}

    def _concepts(self, schemes: set[str]) -> set[str]:
        """Some files give their concepts a class of their own, or none."""
        links, typed = self.links, self._typed("Concept")
        labelled = {*self.texts["prefLabel"], *links["prefLabel"]}
        placed = {node for kind in _LINKS for node in links[kind]}
        placed.update(*(ends for kind in _LINKS[:3] for ends in links[kind].values()))
        placed.update(*links["hasTopConcept"].values())
        if not typed:
            placed |= labelled - links["type"].keys()
        others = {node for node, types in links["type"].items() if any(map(_GROUP.search, types))}
        implied = (labelled & placed).difference(
            links["member"], links["hasTopConcept"], *links["inScheme"].values()
        )
        return (typed | implied) - others - schemes

    def _labels(self, node: str, *kinds: str) -> list[Label]:
        found: list[Label] = []
        for kind in kinds:
            found += self.texts[kind].get(node, ())
            for label in self.links[kind].get(node, ()):  # SKOS-XL
                found += self.texts["literalForm"].get(label, ())
        return sorted(found)

    def _joined(self, kind: str, inverse: str, among: set[str]) -> dict[str, set[str]]:
        pairs = [(node, end) for node, ends in self.links[kind].items() for end in ends]
        pairs += [(end, node) for node, ends in self.links[inverse].items() for end in ends]
        joined = defaultdict(set)
        for node, end in pairs:
            if end in among and end != node:
                joined[node].add(end)
        return joined

    def _title_and_uri(self, schemes: set[str]) -> tuple[str | None, str | None]:
        """Of the scheme with the most concepts, since its parts may be schemes too."""
        sizes = Counter(end for ends in self.links["inScheme"].values() for end in ends)
        if not (known := schemes or set(sizes)):
            return None, None
        main = min(known, key=lambda node: (-sizes[node], node))
        titles = (
            one for kind in ("title", "prefLabel", "label") for one in self._labels(main, kind)
        )
        _, title = min(titles, key=_english_first, default=(None, None))
        return title, main if main and not main.startswith(_BLANK) else None
