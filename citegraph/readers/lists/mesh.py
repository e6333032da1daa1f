"""MeSH's descriptors, from the XML or the RDF that the US National Library of Medicine publishes.

A descriptor has concepts, and a concept has terms. Indexers assign only descriptors, so each
becomes one heading, and all the terms under it become its labels.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.files.xml_records import root_name
from citegraph.readers.files.xml_text import Element, all_texts, first_text
from citegraph.readers.lists.rdf import statements
from citegraph.readers.lists.scheme import Heading, Scheme
from citegraph.readers.lists.skos import is_english
from citegraph.readers.lists.tables import LineError, one_line
from citegraph.readers.lists.xml_stream import batches

DESCRIPTOR_SET = "DescriptorRecordSet"
MAX_TREE_NUMBER_LENGTH = 200
_MESH = "http://id.nlm.nih.gov/mesh"
_TITLE = "Medical Subject Headings"
_OTHER_SETS = {
    "SupplementalRecordSet": "supplementary concepts",
    "QualifierRecordSet": "qualifiers",
    "PharmacologicalActionSet": "pharmacological actions",
}
_GIVE_DESCRIPTORS = "give its English descriptors, the file whose name starts with desc"
_LANGUAGE = re.compile(rf"""<{DESCRIPTOR_SET}\s+LanguageCode\s*=\s*["'](\w+)""")
_PLACES = "Z"
"""The branch of the tree that holds geographical names."""

_MESH_TERMS = re.compile(r"id\.nlm\.nih\.gov/mesh/vocab#|^<https?://id\.nlm\.nih\.gov/mesh/", re.M)
_SKOS_TERMS = re.compile(r"skos(?:/core#|:)(?:prefLabel|Concept)")
_DESCRIPTOR_URI = re.compile(r"/D\d{6,9}$")
_PROPERTIES = {
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    **{f"{_MESH}/vocab#{name}": "concept" for name in ("concept", "preferredConcept")},
    **{f"{_MESH}/vocab#{name}": "term" for name in ("term", "preferredTerm")},
    **{f"{_MESH}/vocab#{name}": "wording" for name in ("prefLabel", "altLabel")},
    **{
        f"{_MESH}/vocab#{name}": name
        for name in ("treeNumber", "broaderDescriptor", "seeAlso", "active")
    },
}


@dataclass(slots=True)
class _Descriptor:
    uri: str
    label: str = ""
    terms: list[str] = field(default_factory=list)
    tree_numbers: list[str] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    translations: dict[str, str] = field(default_factory=dict)


class _Fact(NamedTuple):
    """An RDF statement that matters. `kind` is our name for its property."""

    kind: str
    subject: str
    value: str
    language: str


def is_mesh_xml(source: Source) -> bool:
    return root_name(source) in (DESCRIPTOR_SET, *_OTHER_SETS)


def is_mesh_rdf(source: Source) -> bool:
    """Tell whether the file is MeSH's own RDF.

    Others have converted MeSH to SKOS, with the same URIs, and those files are read as SKOS.
    """
    return bool(_MESH_TERMS.search(source.head)) and not _SKOS_TERMS.search(source.head)


def read_mesh_xml(source: Source) -> Scheme:
    """Read the file a record at a time. A broken record is an error, since it would be missed."""
    if contents := _OTHER_SETS.get(root_name(source) or ""):
        raise InputError(f"it holds MeSH's {contents}; {_GIVE_DESCRIPTORS}")
    if (language := _LANGUAGE.search(source.head)) and not is_english(language[1].lower()):
        raise InputError(f"it is a translation of MeSH ({language[1][:10]}); {_GIVE_DESCRIPTORS}")
    try:
        return _scheme(
            _from_record(record)
            for _, records in batches(source, is_limited=True)
            for record in records
        )
    except SyntaxError as error:
        cause = re.sub(r",? (?:line|column) \d+", "", error.msg)[:200]
        raise LineError(error.lineno, f"it is not valid XML, or is cut short ({cause})") from error


def _from_record(record: Element) -> _Descriptor:
    number, label = first_text(record, "DescriptorUI"), first_text(record, "DescriptorName/String")
    if not (number and label):
        cause = "this descriptor lacks its <DescriptorUI> or its <DescriptorName>"
        raise LineError(record.sourceline, cause)
    related = all_texts(record, "SeeRelatedList/*/DescriptorReferredTo/DescriptorUI")
    return _Descriptor(
        f"{_MESH}/{number}",
        label,
        terms=all_texts(record, "ConceptList/Concept/TermList/Term/String"),
        tree_numbers=all_texts(record, "TreeNumberList/TreeNumber"),
        related=[f"{_MESH}/{related_number}" for related_number in related],
    )


def read_mesh_rdf(source: Source) -> Scheme:
    """Read the file once, in whatever order its statements come.

    Most of it is about supplementary concepts and qualifiers. Whose a term is may be said only
    later, so all terms are kept until the end, under their short ids to save memory.
    """
    descriptors: dict[str, _Descriptor] = {}
    holders: dict[str, _Descriptor] = {}  # by concept or term, each of which has only one
    terms_of_concepts: list[tuple[str, str]] = []
    wordings_of_terms: list[tuple[str, str]] = []
    inactive: set[str] = set()
    for kind, subject, value, language in _facts(source):
        if kind == "active":
            if value.lower() in ("false", "0"):
                inactive.add(_short_id(subject))
        elif _DESCRIPTOR_URI.search(subject):
            descriptor = descriptors.setdefault(subject, _Descriptor(subject))
            if kind in ("concept", "term"):
                holders[_short_id(value)] = descriptor
            else:
                _add_fact(descriptor, kind, value, language)
        elif kind == "term":
            terms_of_concepts.append((_short_id(subject), _short_id(value)))
        elif kind == "wording" and is_english(language):
            wordings_of_terms.append((_short_id(subject), value))
    for concept, term in terms_of_concepts:
        if concept in holders and concept not in inactive:
            holders[term] = holders[concept]
    for term, wording in wordings_of_terms:
        if term in holders and term not in inactive:
            holders[term].terms.append(one_line(wording))
    active = [
        descriptor
        for uri, descriptor in descriptors.items()
        if descriptor.label and _short_id(uri) not in inactive
    ]
    if not active:
        raise InputError("it is MeSH's RDF, but holds no descriptor that is in use")
    for descriptor in active:
        descriptor.tree_numbers = sorted(set(descriptor.tree_numbers) - inactive)
    return _scheme(active)


def _facts(source: Source) -> Iterator[_Fact]:
    """Yield each statement that matters."""
    for statement in statements(source):
        if kind := _PROPERTIES.get(statement.predicate.value):
            subject, value = statement.subject, statement.object
            language = (getattr(value, "language", None) or "").lower()
            yield _Fact(kind, getattr(subject, "value", ""), getattr(value, "value", ""), language)


def _add_fact(descriptor: _Descriptor, kind: str, value: str, language: str) -> None:
    if kind == "label" and is_english(language):
        descriptor.label = one_line(value)
    elif kind == "label":
        descriptor.translations[language] = one_line(value)
    elif kind == "treeNumber":
        descriptor.tree_numbers.append(_short_id(value))
    elif kind == "broaderDescriptor":
        descriptor.broader.append(value)
    elif kind == "seeAlso":
        descriptor.related.append(value)


def _short_id(uri: str) -> str:
    return uri.rpartition("/")[2]


def _scheme(descriptors: Iterable[_Descriptor]) -> Scheme:
    by_uri = {descriptor.uri: descriptor for descriptor in descriptors}
    tree: dict[str, str] = {}
    related: dict[str, set[str]] = defaultdict(set)
    for uri, descriptor in by_uri.items():
        tree |= dict.fromkeys(descriptor.tree_numbers, uri)
        for related_uri in descriptor.related:
            related[uri].add(related_uri)
            related[related_uri].add(uri)

    def known(uris: Iterable[str], excluded: str) -> tuple[str, ...]:
        return tuple(sorted({uri for uri in uris if uri in by_uri and uri != excluded}))

    headings = [
        Heading(
            label=descriptor.label,
            uri=uri,
            labels=tuple(sorted({descriptor.label, *filter(None, descriptor.terms)})),
            translations=descriptor.translations,
            broader=known([*descriptor.broader, *_parents(descriptor.tree_numbers, tree)], uri),
            related=known(related[uri], uri),
            is_name={number[:1] for number in descriptor.tree_numbers} == {_PLACES},
        )
        for uri, descriptor in sorted(by_uri.items())
    ]
    return Scheme(headings, _TITLE, _MESH)


def _parents(tree_numbers: Sequence[str], tree: Mapping[str, str]) -> Iterator[str]:
    """Yield the URI of the nearest descriptor above each tree number.

    C04.557 is above C04.557.337. A part of MeSH may lack it, and then C04 stands in.
    """
    for number in tree_numbers:
        if len(number) > MAX_TREE_NUMBER_LENGTH:
            raise InputError(f"a tree number has over {MAX_TREE_NUMBER_LENGTH} characters")
        while number := number.rpartition(".")[0]:
            if number in tree:
                yield tree[number]
                break
