"""Write files with the shape and the size of MeSH's descriptors, from a list of real headings."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

DESCRIPTORS = 30_000
# MeSH's N-Triples also hold its supplementary concepts, which are read past.
SUPPLEMENTARY_CONCEPTS = 320_000
_TERMS_EACH, _QUALIFIERS_EACH, _CHILDREN_EACH = 4, 25, 9
_MESH = "http://id.nlm.nih.gov/mesh/"
_DATE = "<DateCreated>\n<Year>1999</Year>\n<Month>01</Month>\n<Day>01</Day>\n</DateCreated>\n"
_QUALIFIER = """   <AllowableQualifier>
    <QualifierReferredTo>
     <QualifierUI>Q000008</QualifierUI>
      <QualifierName>
      <String>administration &amp; dosage</String>
      </QualifierName>
    </QualifierReferredTo>
    <Abbreviation>AD</Abbreviation>
   </AllowableQualifier>
"""


class Term(NamedTuple):
    text: str
    permuted: str
    """The text with its last word in front, as MeSH permutes it."""


class Descriptor(NamedTuple):
    id: str
    tree_number: str
    terms: list[Term]
    note: str


def descriptors(words: Sequence[str], count: int) -> Iterator[Descriptor]:
    draw = random.Random(0)
    tree = ["C01"]
    for number in range(count):
        tree.append(f"{tree[number // _CHILDREN_EACH]}.{number % _CHILDREN_EACH:03}")
        term_count = _TERMS_EACH + 1 if number % 5 == 0 else _TERMS_EACH
        phrases = [draw.sample(words, 3) for _ in range(term_count)]
        terms = [
            Term(f"{first} {second} {last}", f"{last}, {first} {second}")
            for first, second, last in phrases
        ]
        yield Descriptor(f"D{number:06}", tree[-1], terms, " ".join(draw.sample(words, 30)))


def write_xml(path: Path, words: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(
            '<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd">\n'
            '<DescriptorRecordSet LanguageCode = "eng">\n'
        )
        file.writelines(map(_record, descriptors(words, DESCRIPTORS)))
        file.write("</DescriptorRecordSet>\n")


def _record(descriptor: Descriptor) -> str:
    terms = "".join(
        f'     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="{is_permuted}" LexicalTag="NON"'
        f' RecordPreferredTermYN="N">\n      <TermUI>T000001</TermUI>\n'
        f"      <String>{escape(text)}</String>\n{_DATE}     </Term>\n"
        for pair in descriptor.terms
        for text, is_permuted in zip(pair, "NY", strict=True)
    )
    name = f"<String>{escape(descriptor.terms[0].text)}</String>"
    return f"""<DescriptorRecord DescriptorClass = "1">
  <DescriptorUI>{descriptor.id}</DescriptorUI>
  <DescriptorName>{name}</DescriptorName>
  {_DATE}<AllowableQualifiersList>{_QUALIFIER * _QUALIFIERS_EACH}</AllowableQualifiersList>
  <TreeNumberList><TreeNumber>{descriptor.tree_number}</TreeNumber></TreeNumberList>
  <ConceptList><Concept PreferredConceptYN="Y">
    <ConceptName>{name}</ConceptName>
    <ScopeNote>{escape(descriptor.note)}</ScopeNote>
    <TermList>{terms}</TermList>
  </Concept></ConceptList>
</DescriptorRecord>
"""


def write_triples(path: Path, words: Sequence[str]) -> None:
    supplementary = (
        record._replace(id=record.id.replace("D", "C"), terms=record.terms[:2])
        for record in descriptors(words, SUPPLEMENTARY_CONCEPTS)
    )
    with path.open("w", encoding="utf-8") as file:
        for record in chain(descriptors(words, DESCRIPTORS), supplementary):
            file.writelines(
                f"<{_MESH}{subject}> <{_iri(name)}> {value} .\n"
                for subject, name, value in _statements(record)
            )


def _iri(name: str) -> str:
    if name == "label":
        return "http://www.w3.org/2000/01/rdf-schema#label"
    return f"{_MESH}vocab#{name}"


def _statements(record: Descriptor) -> Iterator[tuple[str, str, str]]:
    concept = f"M{record.id}"
    is_descriptor = record.id.startswith("D")
    terms = [f"T{record.id}{number}" for number in range(len(record.terms))]
    yield record.id, "preferredConcept", f"<{_MESH}{concept}>"
    if is_descriptor:
        yield record.id, "treeNumber", f"<{_MESH}{record.tree_number}>"
    for term, (text, permuted) in zip(terms, record.terms, strict=True):
        yield concept, "term", f"<{_MESH}{term}>"
        yield term, "prefLabel", f'"{text}"@en'
        if is_descriptor:
            yield term, "altLabel", f'"{permuted}"@en'
    for subject in (record.id, concept, *terms):
        yield subject, "label", f'"{record.terms[0].text}"@en'
        yield subject, "active", '"true"^^<http://www.w3.org/2001/XMLSchema#boolean>'
        for name in ("identifier", "dateCreated", "dateRevised", "lastActiveYear", "source"):
            yield subject, name, '"A value that is read past"'
