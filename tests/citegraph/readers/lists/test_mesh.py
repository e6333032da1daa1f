import random

import pytest

from citegraph.errors import InputError
from citegraph.readers.lists import xml_stream
from citegraph.readers.lists.scheme import Heading
from citegraph.readers.lists.vocabularies import read_scheme

MESH = "http://id.nlm.nih.gov/mesh/"
PAIN, AFTER, TURKEY = (f"{MESH}D00000{number}" for number in (1, 2, 3))
HEADINGS = [
    Heading("Pain", PAIN, ("Ache & Pang", "Pain"), {}, (), (TURKEY,)),
    Heading("Pain, Postoperative", AFTER, ("Pain, Postoperative", "Wound Pain"), {}, (PAIN,)),
    Heading("Turkey", TURKEY, ("Turkey", "Türkiye"), {}, (), (PAIN,), is_name=True),
]
PROLOG = '<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd">\n'


def named(number, name):
    return (
        f"<DescriptorUI>D00000{number}</DescriptorUI>"
        f"<DescriptorName>\n <String>{name}</String>\n</DescriptorName>"
    )


def record(number, name, tree_number, term, more=""):
    concepts = "".join(
        f"<Concept><TermList><Term><String>{text}</String></Term></TermList></Concept>"
        for text in (name, term)
    )
    return f"""<DescriptorRecord DescriptorClass = "1">{named(number, name)}{more}
    <AllowableQualifiersList><QualifierName><String>therapy</String></QualifierName>
    </AllowableQualifiersList>
    <TreeNumberList><TreeNumber>{tree_number}</TreeNumber></TreeNumberList>
    <ConceptList>{concepts}</ConceptList></DescriptorRecord>\n"""


def descriptor_set(records, prolog=PROLOG):
    return f'{prolog}<DescriptorRecordSet LanguageCode = "eng">\n{records}</DescriptorRecordSet>\n'


SEE_RELATED = (
    "<SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo>"
    f"{named(3, 'Turkey')}</DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>"
)
XML = descriptor_set(
    record(1, "Pain", "C23.888", "Ache &amp; Pang", SEE_RELATED)
    + record(2, "Pain, Postoperative", "C23.888.592.612", "Wound Pain")
    + record(3, "Turkey", "Z01.252", "Türkiye")
)
STATEMENTS = """D000001 label "Pain"@en
D000001 treeNumber C23.888
D000001 seeAlso D000003
D000001 preferredConcept M1
M1 term T1
T1 prefLabel "Ache & Pang"@en
M1 term T2
T2 prefLabel "Dolour"@en
T2 active "false"
D000002 label "Pain, Postoperative"@en
D000002 broaderDescriptor D000001
D000002 concept M2
M2 preferredTerm T3
T3 altLabel "Wound Pain"@en
D000003 label "Turkey"@en
D000003 treeNumber Z01.252
D000003 active "true"
D000003 preferredTerm T4
T4 prefLabel "Türkiye"@en
D000004 label "[OBSOLETE] Vapours"@en
D000004 active "false"
D000001Q000628 label "Pain/therapy"@en
C000005 label "a supplementary compound"@en
C000005 preferredConcept M5
M5 preferredTerm T5
T5 prefLabel "a supplementary compound"@en
C23.888 label "C23.888"@en""".splitlines()


def triple(statement):
    subject, name, value = statement.split(" ", 2)
    schema = "http://www.w3.org/2000/01/rdf-schema" if name == "label" else f"{MESH}vocab"
    value = value if value.startswith('"') else f"<{MESH}{value}>"
    return f"<{MESH}{subject}> <{schema}#{name}> {value} .\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_xml_gives_entry_terms_uris_and_the_tree(upload, encoding):
    assert read_scheme(upload(XML.encode(encoding))).headings == HEADINGS


def test_records_may_cross_the_pieces_that_are_read(upload, monkeypatch):
    monkeypatch.setattr(xml_stream, "_CHUNK_SIZE", 7)
    assert read_scheme(upload(XML)).headings == HEADINGS


@pytest.mark.parametrize("seed", range(3))
def test_triples_in_any_order_give_the_descriptors_in_use(upload, seed):
    statements = random.Random(seed).sample(STATEMENTS, len(STATEMENTS))
    assert read_scheme(upload("".join(map(triple, statements)))).headings == HEADINGS


def test_mesh_that_was_converted_to_skos_is_read_as_skos(upload):
    text = f'<{PAIN}> <http://www.w3.org/2004/02/skos/core#prefLabel> "Pain"@en .\n'
    assert read_scheme(upload(text)).headings == [Heading("Pain", PAIN, ("Pain",))]


def test_the_dtd_is_not_opened(upload, tmp_path):
    (dtd := tmp_path / "descriptors.dtd").write_text('<!ENTITY word "secret">')
    prolog = f'<!DOCTYPE DescriptorRecordSet SYSTEM "{dtd.as_uri()}">'
    with pytest.raises(InputError, match="Entity 'word' not defined"):
        read_scheme(upload(descriptor_set(record(1, "A &word;", "C01", "B"), prolog)))


ENTITIES = "".join(f"<!ENTITY e{at + 1} '" + f"&e{at};" * 10 + "'>" for at in range(9))
BOMB = f'<!DOCTYPE DescriptorRecordSet [<!ENTITY e0 "pain">{ENTITIES}]>'
REFUSALS = {
    "entities expand": descriptor_set(record(1, "&e9;", "C01", "Ache"), BOMB),
    r"line \d+: it is not valid XML, or is cut short": XML[:-30],
    "line 4: this descriptor lacks": descriptor_set("<DescriptorRecord/>"),
    "empty": descriptor_set(""),
    "translation of MeSH .ger": XML.replace('"eng"', '"ger"'),
    "supplementary concepts; give": "<?xml version='1.0'?><SupplementalRecordSet/>",
    "256 deep": descriptor_set("<a>" * 300 + "</a>" * 300),
    "external entity": descriptor_set("", '<!DOCTYPE a [<!ENTITY b SYSTEM "c.txt">]>'),
    "tree number has over": descriptor_set(record(1, "Pain", "1." * 200, "Ache")),
    "over 1,000 quoted": triple(STATEMENTS[0]) + "<x:1> <x:2> " + "<<( <x:1> <x:2> " * 1001,
    "no descriptor": triple(STATEMENTS[-2]),
    "not valid RDF, or is cut short": "".join(map(triple, STATEMENTS))[:-9],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(upload, cause):
    with pytest.raises(InputError, match=f"^upload.*{cause}"):
        read_scheme(upload(REFUSALS[cause]))


def test_a_record_has_a_size_limit(upload, monkeypatch):
    monkeypatch.setattr(xml_stream, "MAX_RECORD_SIZE", 2**19)
    with pytest.raises(InputError, match="larger than the limit"):
        read_scheme(upload(descriptor_set(record(1, "Pain", "C01", "Ache", "<a/>" * 2**18))))
