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


def test_an_avif_picture_is_named_as_one():
    [problem] = records(b"\0\0\0\x1cftypavif" + bytes(600))
    assert problem.cause.startswith("it is a picture")


def test_an_old_office_file_is_named_as_one():
    [problem] = records(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
    assert "save it as .docx" in problem.cause


@pytest.mark.parametrize(
    "text",
    [
        "moss\nslate\nlichen\n",
        "code,prefLabel,broader\n1,moss,plants\n2,slate,rock\n",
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


ABSTRACT = "We weighed moss on slate roofs through two wet winters."


@pytest.mark.parametrize(
    "text",
    [
        f"Scopus\nEXPORT DATE: 2 May 2024\n\nOak A.\nMoss on roofs\nABSTRACT: {ABSTRACT}\n",
        f"1. Roof Notes. 2020;3:1-9.\n\nMoss on roofs.\n\nOak A.\n\n{ABSTRACT}\n\nPMID: 7\n",
        f"<1>\nAccession Number\n  7\nTitle\n  Moss on roofs\nAbstract\n  {ABSTRACT}\n",
        f"{{Reference Type}}: Journal Article\n{{Title}}: Moss\n{{Abstract}}: {ABSTRACT}\n",
        f"TI Moss on\n   roofs\nAU Oak, A.\nPY 2020\nAB {ABSTRACT}\n",
    ],
)
def test_a_plain_text_export_is_not_taken_for_a_papers_prose(text):
    [problem] = records(text)
    assert "plain-text export" in problem.cause


def test_several_records_in_a_text_get_a_warning():
    text = f"Moss on roofs\nAuthor: Ann Oak\nYear: 2020\nSource: Roof Notes\n\n{ABSTRACT}\n\n"
    for copies in (1, 2):
        causes = [getattr(item, "cause", "") for item in records(text * copies)]
        assert any("several records" in cause for cause in causes) == (copies == 2)


def test_index_terms_below_a_texts_keywords_are_no_part_of_them():
    text = f"Moss on roofs\n\n{ABSTRACT}\nKeywords: moss; slate\nIndex keywords: article; rain\n"
    [paper] = papers_of("text", text)
    assert (paper.abstract, paper.keyphrases) == (ABSTRACT, ("moss", "slate"))
