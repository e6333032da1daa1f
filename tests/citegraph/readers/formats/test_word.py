import gzip
import io
import zipfile

import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from citegraph.readers.base import Caveat
from citegraph.readers.formats import word
from tests.citegraph.readers.reading import papers_of, records

TITLE = "Moss cushions on slate roofs"
FIRST, SECOND = "Moss soaks up rain. We weighed it.", "It holds twice its weight."
BODY = "Roofs have been studied for long."


def document(*paragraphs):
    """A paragraph is its text, its text and style, or the XML inside the body."""
    made = Document()
    made.styles.add_style("Abstract", WD_STYLE_TYPE.PARAGRAPH)
    for paragraph in paragraphs:
        if isinstance(paragraph, tuple):
            made.add_paragraph(*paragraph)
        elif paragraph.startswith("<"):
            [element] = parse_xml(f"<w:body {nsdecls('w')}>{paragraph}</w:body>")
            made.element.body.sectPr.addprevious(element)
        else:
            made.add_paragraph(paragraph)
    made.save(content := io.BytesIO())
    return content.getvalue()


def typed(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def in_a_table(text):
    return f"<w:tbl><w:tr><w:tc><w:p>{typed(text)}</w:p></w:tc></w:tr></w:tbl>"


LAYOUTS = {
    "typed": [TITLE, "Ann Oak", "", "Abstract", FIRST, SECOND, "1. Introduction", BODY],
    "no label": [TITLE, FIRST, SECOND],
    "run in": [TITLE, "Ann Oak", f"Abstract: {FIRST}", SECOND],
    "line break": [TITLE, f"ABSTRACT\n{FIRST}", SECOND],
    "headings": [
        "Original article",
        (TITLE.replace(" on", "\non"), "Title"),
        "Ann Oak",
        ("Abstract", "Heading 1"),
        FIRST,
        SECOND,
        ("Why roofs matter", "Heading 1"),
        BODY,
    ],
    "styles": [
        (TITLE, "Title"),
        "Ann Oak",
        (FIRST, "Abstract"),
        (SECOND, "Abstract"),
        ("Background", "Heading 1"),
        BODY,
    ],
    "table and content control": [
        f"<w:sdt><w:sdtContent><w:p>{typed(TITLE)}</w:p></w:sdtContent></w:sdt>",
        *map(in_a_table, ("Abstract", FIRST, SECOND)),
    ],
    "tracked changes": [
        TITLE,
        FIRST,
        f"<w:p>{typed('It holds ')}<w:del><w:r><w:delText>half</w:delText></w:r></w:del>"
        f"<w:ins>{typed('twice')}</w:ins><w:moveFrom>{typed('moved')}</w:moveFrom>"
        f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>{typed(' its weight.')}</w:p>",
    ],
}


@pytest.mark.parametrize("paragraphs", LAYOUTS.values(), ids=LAYOUTS)
def test_the_title_and_abstract(paragraphs):
    [paper] = papers_of("docx", document(*paragraphs))
    assert (paper.title, paper.abstract) == (TITLE, f"{FIRST} {SECOND}")


def test_subheadings_keywords_and_symbols_inside_an_archive():
    beta = '<w:r><w:sym w:font="Symbol" w:char="F062"/><w:noBreakHyphen/></w:r>'
    content = document(
        TITLE,
        ("Abstract", "Heading 1"),
        FIRST,
        ("Results", "Heading 2"),
        f"<w:p>{typed('It has ')}{beta}{typed('carotene.')}</w:p>",
        ("Keywords", "Heading 1"),
        "moss; slate",
        ("Methods", "Heading 1"),
        BODY,
    )
    [paper] = papers_of("docx", gzip.compress(content))
    assert paper.abstract == f"{FIRST} Results It has β-carotene."
    assert paper.keyphrases == ("moss", "slate")


def test_a_second_abstract_gets_a_warning():
    (_, paper), warning = records(document(TITLE, "Abstract", FIRST, "Abstract", SECOND))
    assert (paper.abstract, type(warning)) == (FIRST, Caveat)


def rewritten(content, name, data):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()} | {name: data}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for part, part_data in parts.items():
            archive.writestr(part, part_data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "unit", "count", "cause"),
    [
        ("word/document.xml", b"<w:document", 1, "damaged"),
        ("word/document.xml", b"<a/>", 1, "damaged"),
        ("word/styles.xml", b"<a/>", word.MAX_TAGS, "tags"),
        ("word/document.xml", b" ", 2**26 + 1, "64 MB"),
    ],
)
def test_a_damaged_or_swollen_document_is_refused(name, unit, count, cause):
    [problem] = records(rewritten(document(TITLE, FIRST), name, unit * count))
    assert cause in problem.cause


def test_an_external_entity_is_not_loaded(tmp_path):
    (secret := tmp_path / "other.txt").write_text("private")
    xml = (
        f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]><w:document {nsdecls("w")}>'
        f"<w:body><w:p>{typed(TITLE + '&x;')}</w:p></w:body></w:document>"
    )
    [paper] = papers_of("docx", rewritten(document(), "word/document.xml", xml.encode()))
    assert paper.title == TITLE


@pytest.mark.parametrize(
    ("paragraphs", "cause"), [([], "neither a title"), (["moss", "slate", "rain"], "list of terms")]
)
def test_a_document_that_is_no_paper(paragraphs, cause):
    [problem] = records(document(*paragraphs))
    assert cause in problem.cause


def test_a_pictures_bytes_are_not_counted_as_tags():
    picture = b"BM" + b"<" * (word.MAX_TAGS + 1)
    [(_, paper)] = records(rewritten(document(TITLE, FIRST), "word/media/grey.bmp", picture))
    assert paper.title == TITLE
