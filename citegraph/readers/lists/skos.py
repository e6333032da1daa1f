"""The concepts of a SKOS vocabulary, from its RDF statements."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.lists.rdf import statements
from citegraph.readers.lists.scheme import Heading, Scheme
from citegraph.readers.lists.tables import one_line

if TYPE_CHECKING:
    from pyoxigraph import Quad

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
_BLANK = "_:"


class Label(NamedTuple):
    tag: str
    """The language tag in lower case, which may be empty."""
    text: str


class Labels(NamedTuple):
    """The labels of one concept."""

    preferred: list[Label]
    others: list[Label]
    """The alternative and the hidden ones."""


def is_english(tag: str) -> bool:
    """Tell whether a language tag in lower case means English. So does an empty one."""
    return tag.partition("-")[0] in ("", "en", "eng")


def heading(uri: str | None, preferred: Iterable[Label], others: Iterable[Label]) -> Heading:
    """Make a concept's heading. Where a language has several preferred labels, the first counts."""
    preferred = sorted(preferred, key=_english_first)
    every = [*preferred, *sorted(others, key=_english_first)]
    by_tag = defaultdict(list)
    for tag, text in every:
        if not (tag and is_english(tag)):
            by_tag[tag].append(text)
    return Heading(
        label=every[0].text,
        uri=uri,
        labels=tuple(sorted({text for tag, text in every if is_english(tag)})),
        translations={tag: text for tag, text in reversed(preferred) if not is_english(tag)},
        by_tag={tag: tuple(texts) for tag, texts in by_tag.items()},
    )


def _english_first(label: Label) -> tuple[bool, bool, str]:
    """Return a sort key for this order: en, en-gb and its like, no tag, other languages."""
    return not is_english(label.tag), not label.tag, label.tag


def read_skos(source: Source) -> Scheme:
    return _Graph(statements(source)).scheme()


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
                self.texts[kind][subject].append(Label(tag, text))

    def scheme(self) -> Scheme:
        schemes = self._typed("ConceptScheme")
        concepts = self._concepts(schemes)
        if not concepts:
            raise InputError("it is RDF, but holds no SKOS concept")
        labels = {
            node: Labels(self._labels(node, "prefLabel"), self._labels(node, *_LABELS[1:]))
            for node in concepts - self.retired
        }
        labels = {
            node: node_labels
            for node, node_labels in labels.items()
            if node_labels.preferred or node_labels.others
        }
        named = {node for node in labels if not node.startswith(_BLANK)}
        broader = self._joined("broader", "narrower", named)
        related = self._joined("related", "related", named)
        headings = [
            replace(
                heading(node if node in named else None, *node_labels),
                broader=tuple(sorted(broader[node])),
                related=tuple(sorted(related[node])),
            )
            for node, node_labels in labels.items()
        ]
        headings.sort(key=lambda concept: (concept.uri or "", concept.label, concept.labels))
        return Scheme(headings, *self._title_and_uri(schemes))

    def _typed(self, name: str) -> set[str]:
        return {node for node, types in self.links["type"].items() if _SKOS + name in types}

    def _concepts(self, schemes: set[str]) -> set[str]:
        """Return the nodes that are concepts. Some files give them another class, or none."""
        links, typed = self.links, self._typed("Concept")
        labelled = {*self.texts["prefLabel"], *links["prefLabel"]}
        placed = {node for kind in _LINKS for node in links[kind]}
        placed.update(*(ends for kind in _LINKS[:3] for ends in links[kind].values()))
        placed.update(*links["hasTopConcept"].values())
        if not typed:
            placed |= labelled - links["type"].keys()
        groups = {node for node, types in links["type"].items() if any(map(_GROUP.search, types))}
        implied = (labelled & placed).difference(
            links["member"], links["hasTopConcept"], *links["inScheme"].values()
        )
        return (typed | implied) - groups - schemes

    def _labels(self, node: str, *kinds: str) -> list[Label]:
        labels: list[Label] = []
        for kind in kinds:
            labels += self.texts[kind].get(node, ())
            for label in self.links[kind].get(node, ()):  # SKOS-XL
                labels += self.texts["literalForm"].get(label, ())
        return sorted(labels)

    def _joined(self, kind: str, inverse: str, among: set[str]) -> dict[str, set[str]]:
        """Return each node's links of this kind to nodes in `among`, whichever end stated them."""
        pairs = [(node, end) for node, ends in self.links[kind].items() for end in ends]
        pairs += [(end, node) for node, ends in self.links[inverse].items() for end in ends]
        joined = defaultdict(set)
        for node, end in pairs:
            if end in among and end != node:
                joined[node].add(end)
        return joined

    def _title_and_uri(self, schemes: set[str]) -> tuple[str | None, str | None]:
        """Name the scheme with the most concepts, since its parts may be schemes too."""
        sizes = Counter(end for ends in self.links["inScheme"].values() for end in ends)
        if not (known := schemes or set(sizes)):
            return None, None
        main = min(known, key=lambda node: (-sizes[node], node))
        titles = (
            label for kind in ("title", "prefLabel", "label") for label in self._labels(main, kind)
        )
        title = min(titles, key=_english_first, default=None)
        uri = main if main and not main.startswith(_BLANK) else None
        return title.text if title else None, uri
