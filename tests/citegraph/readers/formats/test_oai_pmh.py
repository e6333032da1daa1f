import io

import pytest

from citegraph.readers import ReadOptions
from tests.citegraph.readers.reading import read


def records(text, **options):
    return list(read([io.BytesIO(text.encode())], ReadOptions(**options)))


def response(body):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{body}</OAI-PMH>'


def record(name, fields):
    return (
        f"<record><header><identifier>{name}</identifier></header><metadata>"
        f'<dc xmlns:dc="http://purl.org/dc/elements/1.1/">{fields}</dc></metadata></record>'
    )


def test_a_citeseerx_record():
    fields = """<dc:title>Moss</dc:title><dc:creator> A. Author</dc:creator>
    <dc:subject>CONTENTS</dc:subject><dc:description>On moss.</dc:description>
    <dc:date>2009-04-19</dc:date><dc:date>2011</dc:date><dc:relation>10.1.1.2.2</dc:relation>"""
    [(name, paper)] = records(response(record("oai:CiteSeerX.psu:10.1.1.1.1", fields)))
    assert (name, paper.id, paper.year) == ("oai-pmh", "10.1.1.1.1", 2011)
    assert (paper.title, paper.abstract, paper.authors) == ("Moss", "On moss.", ("A. Author",))
    assert paper.keyphrases == paper.references == ()


@pytest.mark.parametrize(
    ("name", "link", "expected"),
    [
        ("oai:arXiv.org:2101.00001", "doi:10.5555/a", "arxiv:2101.00001"),
        ("oai:pubmedcentral.nih.gov:12", "", "PMC12"),
        ("oai:example.org:7", "https://doi.org/10.5555/A", "10.5555/a"),
        ("oai:example.org:7", "https://example.org/10.5555/a/pdf", "oai:example.org:7"),
    ],
)
def test_other_repositories(name, link, expected):
    fields = f"""<dc:title>Moss</dc:title><dc:identifier>{link}</dc:identifier>
    <dc:description>On moss.</dc:description><dc:description>Comment: 12 pages</dc:description>
    <dc:date>2022-01-01</dc:date><dc:date>2021-01-01</dc:date>"""
    deleted = '<record><header status="deleted"><identifier>x</identifier></header></record>'
    [(_, paper)] = records(response(deleted + record(name, fields)))
    assert (paper.id, paper.abstract, paper.year) == (expected, "On moss.", 2021)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<error code="badResumptionToken">Expired</error>', "badResumptionToken"),
        ('<request metadataPrefix="marc21"/><record><metadata/></record>', "marc21, not Dublin"),
    ],
)
def test_a_response_without_dublin_core_says_why(body, cause):
    [problem] = records(response(body))
    assert cause in problem.cause


def test_a_real_page(shared):
    papers = [paper for _, paper in read([shared / "formats/citeseerx/oai-pmh/oaidump-5.xml"])]
    assert len(papers) == 500
    assert (papers[0].id, papers[0].year) == ("10.1.1.1.4279", 2000)


ENGLISH = "We weigh the moss of tidal shores and find that it is heavier in the spring. " * 4
FRENCH = "Nous pesons la mousse des rivages et la trouvons plus lourde au printemps. " * 5
NOTE = "A film that goes with this work can be borrowed from the library on weekdays. " * 2


@pytest.mark.parametrize(
    ("descriptions", "expected"),
    [
        ([FRENCH, ENGLISH], ENGLISH),
        ([f"{FRENCH} ABSTRACT: {ENGLISH}"], ENGLISH),
        ([NOTE * 3, ENGLISH], ENGLISH),
        ([NOTE, FRENCH], FRENCH),
        ([f"This work was funded by the Moss Trust. {NOTE * 5}", FRENCH], FRENCH),
        (["This is the author's accepted manuscript."], ""),
    ],
    ids=range(6),
)
def test_the_abstract_is_the_english_one_and_no_note(descriptions, expected):
    fields = "<dc:title>La mousse des rivages</dc:title><dc:title>Moss of tidal shores</dc:title>"
    fields += "".join(f"<dc:description>{text}</dc:description>" for text in descriptions)
    [(_, paper)] = records(response(record("oai:example.org:7", fields)))
    assert (paper.title, paper.abstract) == ("Moss of tidal shores", expected.strip())


def test_a_subtitle_does_not_replace_an_english_title():
    fields = "<dc:title>Tidal moss</dc:title><dc:title>A study of the shore</dc:title>"
    assert records(response(record("oai:example.org:7", fields)))[0][1].title == "Tidal moss"
