import csv
import io

import pytest
from openpyxl import Workbook

from citegraph.paper import Original, Paper
from citegraph.readers.base import NO_TEXT, Caveat
from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.reading import papers_of, records

UUID = "0e3f1c52-7a41-4b6e-9d10-5c2b8e7f4a93"
SUBJECT_CELLS = {
    "dc.subject": "NA",
    "dc.subject[]": " Roofs::sh85115::600 ||Science::Biology::Botany",
    "dc.subject.ddc": "Plants (Botany)",
    "dc.subject.keyword[en]": "moss||slate, Welsh",
    "dc.subject.keyword[fr]": "mousse",
    "dc.subject.keywordPlus": "GROWTH",
    "dc.subject.mesh[en_US]": "Models, Biological/*methods||roofs",
    "dcterms.subject[*]": "",
}
ITEM = {
    "id": UUID,
    "collection": "123456789/2||123456789/7",
    "dc.contributor.author": "Oak, Ann::virtual::12::600||Elm, Bo::0000-0001::-1",
    "dc.date.accessioned": "2024-01-02T03:04:05Z",
    "dc.date.issued[]": "2020-05",
    "dc.description.abstract[fr]": "La mousse pousse sur les toits.",
    "dc.description.abstract[en]": 'Moss grows on "wet" roofs.||It is green;\nslate is not.',
    "dc.identifier.doi": "https://doi.org/10.1000/Moss",
    "dc.identifier.uri": "http://hdl.handle.net/123456789/42",
    **SUBJECT_CELLS,
    "dc.title[fr]": "Mousse",
    "dc.title[]": "Moss::Roof",
    "dc.title[en_US]": "",
}
PAPER = Paper(
    id=UUID,
    title="Moss::Roof",
    abstract='Moss grows on "wet" roofs. It is green; slate is not.',
    doi="10.1000/moss",
    year=2020,
    authors=("Oak, Ann", "Elm, Bo"),
    keyphrases=("moss", "slate, Welsh"),
    ids=("id:hdl:123456789/42",),
    subjects=("Roofs", "Botany", "Models, Biological"),
    originals=(
        Original(
            "dspace", (("id", UUID), ("collection", ITEM["collection"]), *SUBJECT_CELLS.items())
        ),
    ),
)


def export(*items, delimiter=","):
    text = io.StringIO()
    text.write(delimiter.join(items[0]) + "\n")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(item.values() for item in items)
    return text.getvalue()


def paper_of(item, **options):
    (paper,) = papers_of("dspace", export({"id": "7", **item}), **options)
    return paper


@pytest.mark.parametrize(("start", "delimiter"), [("", ","), ("\ufeff", ";"), ("", "\t")])
def test_an_item(start, delimiter):
    assert papers_of("dspace", start + export(ITEM, delimiter=delimiter)) == [PAPER]


def test_a_workbook():
    book, content = Workbook(), io.BytesIO()
    for row in (ITEM, ITEM.values(), [14, *[None] * (len(ITEM) - 3), "Lichen"]):
        book.active.append(list(row))
    book.save(content)
    first, second = papers_of("dspace", content.getvalue())
    assert first == PAPER
    empty = dict.fromkeys(["collection", *SUBJECT_CELLS], "")
    assert second.originals == (Original("dspace", (("id", "14"), *empty.items())),)


def test_new_items_do_not_share_an_id():
    text = "id,dc.title,dc.identifier\n+,Moss,doi:10.1000/a\n+,Slate,\n"
    moss, slate = papers_of("dspace", text)
    assert (moss.id, slate.id) == ("10.1000/a", slate.text_hash())
    assert slate.originals == (Original("dspace", (("id", "+"),)),)


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        ({"dc.title[de]": "Moos", "dc.title[en]": "Moss"}, "Moss"),
        ({"dc.title[de]": "Moos"}, "Moos"),
        ({"dc.title[en]": "La mousse des toits||The moss of roofs"}, "The moss of roofs"),
        ({"dc.title[de]": "Moos", "dc.title.alternative[en]": "Moss"}, "Moss"),
        ({"dc.title": "Moss", "dc.title.alternative[en]": "The story of a roof"}, "Moss"),
        ({"dcterms.title[*]": "Moss"}, "Moss"),
    ],
)
def test_the_english_title(cells, title):
    assert paper_of(cells).title == title


def test_a_description_is_the_abstract_unless_it_is_a_note():
    abstract = " ".join(["Moss grows on the roofs of old houses."] * 5)
    assert paper_of({"dc.title": "Moss", "dc.description": "Includes index"}).abstract == ""
    assert paper_of({"dc.title": "Moss", "dc.description": abstract}).abstract == abstract


def test_a_named_field_stands_for_every_language():
    cells = {"dc.title": "Moss", "dc.subject[]": "a", "dc.subject[en]": "b::http://a.org/b"}
    paper = paper_of(cells, columns={"keyphrases": "dc.subject"})
    assert (paper.keyphrases, paper.subjects) == (("a", "b"), ())
    paper = paper_of(cells, columns={"keyphrases": "dc.subject[]"})
    assert (paper.keyphrases, paper.subjects) == (("a",), ("b",))
    (problem,) = records(export(ITEM), columns={"subjects": "local.topic"})
    assert 'no column "local.topic"' in problem.cause


def test_joined_exports_keep_their_own_columns():
    text = "id,dc.subject,dc.title\n1,a,Moss\nid,dc.title[en],dc.subject[en]\n2,Slate,b\n"
    second = papers_of("dspace", text)[1]
    assert second.title == "Slate"
    assert second.originals[0].fields == (("id", "2"), ("dc.subject[en]", "b"))


def test_what_is_reported():
    text = "id,dc.title,dc.date.issued,dc.subject\n1,,2020,a\n2,Moss,May-20,a\n3,Slate,2020"
    empty, (_, moss), year, cut, *_ = records(text)
    assert (empty.cause, empty.line, moss.year) == (NO_TEXT, 2, None)
    assert isinstance(year, Caveat)
    assert "ends before its subjects" in cut.cause


def test_a_batch_edit_has_no_text():
    (problem,) = records("id,collection,dc.subject[en]\n1,1/2,a\n")
    assert "no dc.title" in problem.cause


def test_a_table_that_borrows_a_name_stays_a_table():
    assert papers_of("table", "id,title,dc.subject\n1,Moss,a\n")


@pytest.mark.parametrize("write", [ris_record, bibtex_record])
def test_writers_pass_over_the_kept_cells(write):
    written = write(PAPER, ["kernels"])
    assert not any(text in written for text in ("dc.", "::600", "123456789/2"))
