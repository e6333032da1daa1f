"""The authors, year, language and type that a PDF states."""

import io

import pytest

from citegraph.paper import Original
from tests.citegraph.readers.formats.pdf.typesetting import ABSTRACT, FILLER, TITLE, Page, pdf
from tests.citegraph.readers.reading import read

BOTH = ("Ann Oak", "Bo van Elm")
ADDRESS = ("Department of Roofs, Example University", 9, "I")


def paper_of(*pages, **details):
    (_, paper), *_ = read([io.BytesIO(pdf(*pages, **details))])
    return paper


def first_page(*under_title, note=""):
    page = Page().flow(TITLE, 18, "B", width=330)
    for line in under_title:
        page.flow(*((line, 12) if isinstance(line, str) else line))
    page.flow("Abstract", 12, "B").flow(ABSTRACT, 9).introduction()
    return page.flow(note, 8, y=700) if note else page


@pytest.mark.parametrize(
    ("under_title", "stated", "authors"),
    [
        (["Ann Oak^1^ and Bo van Elm^2^"], "", BOTH),
        (["Ann Oak^1,2^ Bo van Elm^2^"], "", BOTH),
        (["Ann Oak, PhD; Bo van Elm, MD", ADDRESS], "", BOTH),
        (["Ann Oak & Bo van Elm"], "Ann Oak", BOTH),
        (["Ann Oak", ADDRESS], "An Editor", BOTH[:1]),
        (["Ann Oak", ADDRESS, "Bo van Elm", ADDRESS], "Ann Oak; Bo van Elm", BOTH),
    ],
)
def test_the_authors_under_the_title(under_title, stated, authors):
    assert paper_of(first_page(*under_title), author=stated).authors == authors


@pytest.mark.parametrize(
    ("under_title", "stated"),
    [
        ([], "Ann Oak"),
        (["Urban Heat and Public Health"], ""),
        (["Anonymous Submission", ADDRESS], ""),
        (["Roof Survey Team", ADDRESS], ""),
        (["Ann Oak^1^, Bo van Elm^2^,", ADDRESS], ""),
        (["Ann Oak Bob Elm", ADDRESS], ""),
        (["Ann Oak", "Example University", "Slate Falls"], "Ann Oak"),
    ],
    ids=["not printed", "subtitle", "blind", "team", "cut short", "run together", "a town"],
)
def test_authors_in_doubt_are_left_out(under_title, stated):
    assert paper_of(first_page(*under_title), author=stated).authors == ()


@pytest.mark.parametrize(
    ("note", "year"),
    [
        ("© 2018 The Authors.", 2018),
        ("Received 3 May 2017; accepted 9 June 2017; published online 2 January 2018", 2018),
        ("Proceedings of the Workshop on Roofs 2018, pages 1991-2002", 2018),
        ("Received 3 May 2017", None),
        ("Downloaded on 3 May 2021", None),
        ("© 1998-2018 Roof Press", None),
        ("This work was done in 2016.", None),
    ],
)
def test_the_year_in_the_small_print(note, year):
    assert paper_of(first_page(note=note)).year == year


@pytest.mark.parametrize(
    ("head", "year"),
    [("Journal of Roofs 12 (2019) 1-3", 2019), ("Downloaded from the library in 2021", None)],
)
def test_the_year_in_the_running_head(head, year):
    pages = [first_page(), Page().flow(FILLER * 5), Page().flow(FILLER * 6)]
    assert paper_of(*(page.put(60, 40, head, 8) for page in pages)).year == year


def test_the_catalogue_names_the_language():
    assert paper_of(first_page(), language="pt-BR").language == "pt"


def test_a_thesis_is_known_by_its_title_page():
    cover = Page().flow("Example University", 12).flow(TITLE, 18, "B", width=330)
    for line in ("by", "Ann Oak", "A thesis submitted for the degree of", "Master of Science"):
        cover.flow(line, 12)
    text = Page().flow("Abstract", 12, "B").flow(ABSTRACT, 9).introduction()
    paper = paper_of(cover.flow("May 2019", 12), text)
    assert (paper.title, paper.authors, paper.year) == (TITLE, ("Ann Oak",), 2019)
    assert paper.originals == (Original("ris", (("TY", "THES"), ("M3", "Master's thesis"))),)


def test_an_article_that_grew_out_of_a_thesis_is_no_thesis():
    note = "This paper is based on work submitted in partial fulfilment of the requirements."
    page = Page().head().flow("Abstract", 12, "B").flow(ABSTRACT, 9).flow(note, 8, y=700)
    assert paper_of(page, Page().introduction()).originals == ()


def test_the_abstract_of_a_thesis_may_come_after_pages_of_thanks():
    cover = Page().flow(TITLE, 18, "B", width=330).flow("A thesis submitted by a student", 12)
    thanks = [
        Page().flow(heading, 12, "B").flow(f"{heading} of this kind are brief. {FILLER}", y=300)
        for heading in ("Declaration", "Dedication", "Acknowledgements", "Funding")
    ]
    abstract = Page().flow("Abstract", 12, "B").flow(ABSTRACT).flow("Keywords: moss, slate")
    paper = paper_of(cover, *thanks, abstract, Page().introduction())
    assert (paper.title, paper.abstract, paper.keyphrases) == (TITLE, ABSTRACT, ("moss", "slate"))
    assert paper.body.startswith("1 Introduction")
