import gzip

import pytest

from citegraph.errors import InputError
from citegraph.readers.lists.scheme import Heading, Scheme
from citegraph.readers.lists.vocabularies import read_scheme

SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = f"""# A comment
@prefix skos: <{SKOS}> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <x:> .
"""
GRAPHS = PREFIXES + ':a a skos:Concept; skos:prefLabel "graphs"@en .\n'
ONE = Scheme([Heading("cafés", "x:a", ("cafés",))])


def xml(body, prolog=""):
    names = f'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}"'
    return f"{prolog}<rdf:RDF {names}>\n{body}</rdf:RDF>"


def concept(label, uri="x:a"):
    return f'<s:Concept rdf:about="{uri}"><s:prefLabel>{label}</s:prefLabel></s:Concept>\n'


def test_labels_links_and_title(upload):
    text = """:s a skos:ConceptScheme; skos:prefLabel "Matikka"@fi, "Maths"@en .
    :c a skos:Concept; skos:prefLabel "puut"@fi; skos:broader :a, :elsewhere .
    :b a :Own; xl:prefLabel [xl:literalForm "colouring"@en-GB]; xl:altLabel :l; skos:related :c .
    :l xl:literalForm "coloring"@en-US .
    :a skos:prefLabel "verkot"@FI; skos:altLabel "networks", "graafit"@fi;
       skos:hiddenLabel "grpahs"@en; skos:narrower :b .
    :g a skos:Collection; skos:prefLabel "group"; skos:inScheme :s ."""
    headings = [
        Heading("graphs", "x:a", ("graphs", "grpahs", "networks"), {"fi": "verkot"}),
        Heading("colouring", "x:b", ("coloring", "colouring"), {}, ("x:a",), ("x:c",)),
        Heading("puut", "x:c", (), {"fi": "puut"}, ("x:a",), ("x:b",)),
    ]
    assert read_scheme(upload(GRAPHS + text)) == Scheme(headings, "Maths", "x:s")


@pytest.mark.parametrize(
    ("status", "count"),
    [
        ("owl:deprecated true", 1),
        ("owl:deprecated false", 2),
        ("<http://x.org/ns#status> <http://x.org/concept-status/DEPRECATED>", 1),
        ('<http://x.org/ns#hasStatus> "Deprecated"', 1),
        ('<http://x.org/ns#hasStatus> "Published"', 2),
        ("a <http://x.org/ns#DeprecatedConcept>", 1),
    ],
)
def test_deprecated_concepts_are_skipped(upload, status, count):
    text = f'{GRAPHS}:b a skos:Concept; skos:prefLabel "old"; {status} .'
    assert len(read_scheme(upload(text)).headings) == count


@pytest.mark.parametrize(
    "content",
    [
        f'<x:a> <{SKOS}prefLabel> "cafés" .\n',
        f'<x:a>\t<{SKOS}prefLabel>\t"cafés" .\n'.encode("utf-16"),
        f'\ufeff<x:a> <{SKOS}prefLabel> "cafés" .\n',
        gzip.compress(xml(concept("cafés")).encode(), mtime=0),
        xml(concept("c<!-- no -->a<![CDATA[fés]]>")),
        xml(concept("caf&e;s", "&x;a"), "<!DOCTYPE rdf:RDF [<!ENTITY x 'x:'><!ENTITY e 'é'>]>"),
        xml(concept("cafés"), '<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
    ],
    ids=range(7),
)
def test_serialisations(upload, content):
    assert read_scheme(upload(content)) == ONE


def test_relative_and_invalid_iris_are_kept(upload):
    text = xml(concept("one", "#a") + concept("two", "http://x.org/a b|%"))
    assert [heading.uri for heading in read_scheme(upload(text)).headings] == [
        "#a",
        "http://x.org/a b|%",
    ]


def test_a_long_xml_file_loses_nothing_between_batches(upload):
    labels = [f"{number:04} {'é' * 200}" for number in range(3000)]
    text = xml("".join(concept(label, f"x:{label[:4]}") for label in labels))
    assert [heading.label for heading in read_scheme(upload(text)).headings] == labels


BOMB = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xml(concept("&e;"), '<!DOCTYPE r [<!ENTITY e SYSTEM "absent.txt">]>'), "external entity"),
        (xml(concept("&e10;"), f'<!DOCTYPE r [<!ENTITY e0 "ha">{BOMB}]>'), "entities expand"),
        (xml(concept("a", "&e10;"), f'<!DOCTYPE r [<!ENTITY e0 "ha">{BOMB}]>'), "entities expand"),
        (xml(concept("a")).removesuffix("</rdf:RDF>"), "line 3: .*cut short"),
        (GRAPHS + ':b skos:prefLabel "a', "line 5: .*cut short"),
        (PREFIXES + ":a a owl:Class .", "no SKOS concept"),
        (GRAPHS + ":a owl:deprecated true .", "empty"),
    ],
    ids=range(7),
)
def test_refusals(upload, text, cause):
    with pytest.raises(InputError, match=f"^upload.*{cause}"):
        read_scheme(upload(text))


def test_turtle_and_xml_of_a_real_vocabulary_agree(upload, shared):
    files = [shared / f"formats/vocabularies/yso-archaeology.{end}" for end in ("ttl", "rdf")]
    turtle, rdf = (read_scheme(upload(file.read_bytes())) for file in files)
    assert turtle == rdf
    assert len(turtle.headings) == files[0].read_text("utf-8").count("skos:Concept")


def test_attributes_without_their_prefix_and_ids_that_are_no_addresses(upload):
    """The ACM's classification is written so."""
    body = """<s:ConceptScheme rdf:about="ccs"><s:hasTopConcept rdf:resource="1"/></s:ConceptScheme>
    <s:Concept rdf:about="1"><s:prefLabel lang="en">Networks</s:prefLabel>
      <s:prefLabel lang="fi">Verkot</s:prefLabel><s:narrower resource="1.2"/></s:Concept>
    <s:Concept about="1.2" rank="3"><s:prefLabel lang="en">Routers</s:prefLabel></s:Concept>"""
    assert read_scheme(upload(xml(body))).headings == [
        Heading("Networks", "1", ("Networks",), {"fi": "Verkot"}),
        Heading("Routers", "1.2", ("Routers",), {}, ("1",)),
    ]
