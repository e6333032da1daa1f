import io

import pytest
from matplotlib.figure import Figure

from tests.citegraph.readers.reading import papers_of, records

SKOS = "http://www.w3.org/2004/02/skos/core#"


@pytest.mark.parametrize("format", ["png", "jpeg", "tiff", "webp", "svg"])
@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_a_picture_is_named_as_one(format, encoding):
    Figure(figsize=(1, 1)).savefig(content := io.BytesIO(), format=format)
    [problem] = records(content.getvalue(), encoding=encoding)
    assert problem.cause.startswith("it is a picture")


def test_an_old_office_file_is_named_as_one():
    [problem] = records(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
    assert "save it as .docx" in problem.cause


@pytest.mark.parametrize(
    "text",
    [
        "moss\nslate\nlichen\n",
        "# Our subjects\nCover crops\nNitrate leaching\nSandy soils of valleys\nE. coli\n",
        "Pain, Postoperative\r\nModels, Biological\r\nGraph kernels and hashing\r\nSoil\r\n",
        "<http://example.org/a>\tcover crops\n<http://example.org/b>\tsandy soils\n",
        f'@prefix skos: <{SKOS}> .\n<urn:a> a skos:Concept ; skos:prefLabel "cover crops"@en .\n',
        f'<rdf:RDF xmlns:skos="{SKOS}"><skos:Concept/></rdf:RDF>',
    ],
)
def test_a_vocabulary_is_named_as_one(text):
    [problem] = records(text)
    assert "looks like" in problem.cause
    assert "`vocabulary`" in problem.cause


def test_a_list_of_titles_is_not_one_paper():
    text = "".join(f"Moss cushions on the slate roofs of farm number {n}\n" for n in range(9))
    [problem] = records(text)
    assert "list of titles" in problem.cause
    assert len(papers_of("text", text, input_format="text")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "BMI in old age\n\nWe weighed people.\n",
        "Moss on roofs\nAnn Oak\nAbstract\nMoss soaks up\nrain, and we\nweighed it.\n",
        "Title: Moss on roofs\nAuthors: Ann Oak\nYear: 2020\n",
    ],
)
def test_a_paper_of_short_lines_is_still_read(text):
    assert len(papers_of("text", text)) == 1
