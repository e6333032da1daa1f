"""Where an abstract starts and ends, and when the reader says that it is in doubt."""

import io

import pytest

from citegraph.readers import read
from citegraph.readers.checks import ONLY_BODY, noting_missing_abstracts
from citegraph.readers.formats.pdf.abstract import UNCLEAR_END, UNLABELLED
from tests.citegraph.readers.formats.pdf.typesetting import (
    ABSTRACT,
    FILLER,
    TEXT,
    TITLE,
    Page,
    pdf,
    reading,
)

AIM = (
    "Moss holds water on slate roofs, and nobody knows how much of it grows on the roofs of a town."
)
HOW = "We flew a small camera over ninety houses, and counted the cushions in each of its images."
FOUND = "The detector found nine cushions in ten, and it did best on the roofs that face north."
SO = "Counts from the air can take the place of those from ladders in all but the driest months."
PARTS = (AIM, HOW, FOUND, SO)
USUAL = ("Background", "Methods", "Results", "Conclusions")
NAMES = [
    USUAL,
    ("Introduction", "Materials and methods", "Results", "Discussion"),
    ("OBJECTIVE", "RESEARCH DESIGN AND METHODS", "RESULTS", "CONCLUSIONS"),
    ("Purpose", "Design/methodology/approach", "Findings", "Originality/value"),
    ("Aim", "Location and taxon", "What we saw", "Main conclusions"),
]
UNCITED = (FILLER * 3).strip()
LEFT, RIGHT = {"x": 60, "width": 235}, {"x": 320, "width": 235}
COLUMNS = pytest.mark.parametrize("column", [{}, LEFT], ids=["one column", "two columns"])
STYLES = pytest.mark.parametrize("style", ["run-in", "own line", "margin"])


def labelled(**place):
    return Page().head().flow("Abstract", 12, "B", **place)


def set_parts(page, style, names, texts, size=10, x=60, width=490):
    """Returns the text that a reader should get."""
    for name, text in zip(names, texts, strict=True):
        if style == "run-in":
            page.flow(f"{name}: {text}", size, x=x, width=width)
        elif style == "own line":
            page.put(x, page.y, name, size, "B")
            page.flow(text, size, x=x, y=page.y + 13, width=width)
        else:
            page.put(x, page.y, name, size, "B").flow(text, size, x=x + 90, width=width - 90)
    mark = ":" if style == "run-in" else ""
    return " ".join(f"{name}{mark} {text}" for name, text in zip(names, texts, strict=True))


def abstract_of(*pages):
    paper, caveats = reading(*pages)
    assert paper.title == TITLE
    return paper.abstract, caveats


@COLUMNS
@pytest.mark.parametrize("style", ["run-in", "own line"])
@pytest.mark.parametrize("names", NAMES, ids=lambda names: names[0])
@pytest.mark.parametrize("start", [labelled, lambda: Page().head()], ids=["label", "no label"])
def test_a_structured_abstract_is_read_whole(start, names, style, column):
    page = start()
    expected = set_parts(page, style, names, PARTS, **column)
    assert abstract_of(page.introduction(**column)) == (expected, [])


def test_the_headings_of_its_parts_may_stand_in_the_margin():
    page = labelled()
    expected = set_parts(page, "margin", USUAL, PARTS)
    assert abstract_of(page.introduction()) == (expected, [])


@pytest.mark.parametrize("style", ["run-in", "own line"])
def test_a_journal_may_coin_all_of_its_headings(style):
    page = labelled()
    expected = set_parts(page, style, ("Scope", "What we did", "What we saw", "Lessons"), PARTS)
    assert abstract_of(page.introduction()) == (expected, [])


@pytest.mark.parametrize("style", ["run-in", "own line"])
def test_its_first_part_may_have_no_heading(style):
    page = labelled().flow(AIM)
    expected = set_parts(page, style, USUAL[1:], PARTS[1:])
    assert abstract_of(page.flow(TEXT)) == (f"{AIM} {expected}", [])


@pytest.mark.parametrize("style", ["run-in", "own line"])
def test_its_two_columns_may_stand_over_the_text(style):
    page = labelled(y=240)
    left = set_parts(page, style, USUAL[:2], PARTS[:2], 9, **LEFT)
    page.introduction(y=420, **LEFT).y = 240
    right = set_parts(page, style, USUAL[2:], PARTS[2:], 9, **RIGHT)
    assert abstract_of(page.flow(FILLER * 4, y=420, **RIGHT)) == (f"{left} {right}", [])


@STYLES
@pytest.mark.parametrize("text", [TEXT, UNCITED], ids=["cited", "uncited"])
@pytest.mark.parametrize(
    ("heading", "size", "font"),
    [
        ("Methods", 10, "B"),
        ("METHODS", 10, "R"),
        ("Materials and Methods", 12, "B"),
        ("Patients and methods", 10, "R"),
        ("Background", 10, "B"),
    ],
)
def test_a_structured_abstract_ends_where_the_text_has_its_headings(
    style, text, heading, size, font
):
    page = labelled()
    expected = set_parts(page, style, USUAL, PARTS)
    page.flow(heading, size, font).flow(text).flow("Results", size, font).flow(text)
    assert abstract_of(page) == (expected, [])


@COLUMNS
@pytest.mark.parametrize(
    "after",
    [
        ["Methods", UNCITED],
        ["Experimental section", UNCITED],
        [f"Methods. {UNCITED}", f"Results. {TEXT}"],
        [TEXT, "Methods", UNCITED],
        [TEXT, UNCITED, "2 Field work", UNCITED],
    ],
    ids=lambda after: after[0][:12],
)
def test_an_abstract_does_not_run_on_into_the_methods(after, column):
    page = labelled().flow(ABSTRACT, **column)
    for paragraph in after:
        page.flow(paragraph, **column)
    assert abstract_of(page) == (ABSTRACT, [])


@pytest.mark.parametrize("heading", ["Methods", "Introduction", "Study sites"])
def test_a_colon_in_the_first_sentence_makes_no_structured_abstract(heading):
    page = labelled().flow(f"Moss is a nuisance: it is wet. {ABSTRACT}").flow(heading, 10, "B")
    assert abstract_of(page.flow(UNCITED)) == (f"Moss is a nuisance: it is wet. {ABSTRACT}", [])


def test_a_paragraph_that_may_be_the_texts_is_left_out_with_a_caveat():
    page = labelled().flow(ABSTRACT).flow(UNCITED).flow("Methods", 12, "B").flow(TEXT)
    assert abstract_of(page) == (ABSTRACT, [UNCLEAR_END])


def test_all_paragraphs_before_the_introduction_are_the_abstracts():
    page = labelled().flow(ABSTRACT).flow(SO).introduction()
    assert abstract_of(page) == (f"{ABSTRACT} {SO}", [])


FEET = {
    "bare": lambda page: page,
    "footnote": lambda page: page.flow(f"^1^ {FILLER}", 8, y=715),
    "footnote as large": lambda page: page.flow(f"* {FILLER}", y=715),
    "address": lambda page: page.flow("Corresponding author: a@example.org", y=700),
    "keywords aside": lambda page: page.flow("Keywords: moss, slate", 8, y=750),
    "continued": lambda page: page.put(60, page.y - 12, "(Continued on next page)"),
    "page number": lambda page: page.put(100, 750, "1"),
}
HEADS = {
    "bare": Page,
    "authors": lambda: Page().put(60, 50, "Author et al."),
    "two lines": lambda: Page().put(60, 40, "Roofing Science 4").put(60, 52, "Author, Moss"),
    "bold title": lambda: Page().put(60, 50, "Counting Moss Cushions", 10, "B").put(540, 50, "2"),
}
BREAKS = pytest.mark.parametrize(
    ("foot", "head"), [*((foot, "authors") for foot in FEET), *(("bare", head) for head in HEADS)]
)


@BREAKS
@COLUMNS
@pytest.mark.parametrize("cut", ["in aerial", "The detector"])
def test_an_abstract_goes_on_over_the_page(cut, foot, head, column):
    before, _, after = ABSTRACT.partition(f" {cut}")
    first = FEET[foot](labelled(y=610).flow(before, **column))
    second = HEADS[head]().flow(cut + after, **column).introduction(**column)
    assert abstract_of(first, second) == (ABSTRACT, [])


@BREAKS
@STYLES
def test_a_structured_abstract_goes_on_over_the_page(style, foot, head):
    first, second = labelled(y=560), HEADS[head]()
    before = set_parts(first, style, USUAL[:2], PARTS[:2])
    after = set_parts(second, style, USUAL[2:], PARTS[2:])
    assert abstract_of(FEET[foot](first), second.flow(TEXT)) == (f"{before} {after}", [])


def test_a_label_may_be_left_at_the_foot_of_the_page():
    first = labelled(y=640).flow("Corresponding author: a@example.org", 8, y=740)
    second = HEADS["authors"]().flow(ABSTRACT).introduction()
    assert abstract_of(first, second) == (ABSTRACT, [])


def test_the_text_on_the_next_page_is_not_the_rest_of_the_abstract():
    second = HEADS["authors"]().flow(TEXT).flow("Methods", 12, "B").flow(UNCITED)
    assert abstract_of(labelled(y=640).flow(ABSTRACT), second) == (ABSTRACT, [])


def test_an_abstract_that_breaks_off_gets_a_caveat():
    start = ABSTRACT.partition(" aerial")[0]
    assert abstract_of(labelled(y=700).flow(start)) == (start, [UNCLEAR_END])


def short_paper():
    page = Page().head()
    set_parts(page, "own line", ("Introduction", *USUAL[1:]), (TEXT, HOW, FOUND, SO))
    return [page]


WITHOUT_ABSTRACT = {
    "then methods": lambda: [Page().head().flow(UNCITED).flow("Methods", 12, "B").flow(TEXT)],
    "then a case": lambda: [Page().head().flow(TEXT).flow("Case report", 12, "B").flow(UNCITED)],
    "then references": lambda: [Page().head().flow(TEXT).flow("References", 12, "B")],
    "letter": lambda: [Page().head().flow("Dear Editor,").flow(UNCITED).flow(TEXT)],
    "two columns": lambda: [Page().head().flow(UNCITED, y=240, **LEFT).flow(TEXT, y=240, **RIGHT)],
    "wider first page": lambda: [
        Page().head().flow(UNCITED).flow(TEXT),
        Page().flow(FILLER * 9, **LEFT).flow(FILLER * 9, y=110, **RIGHT),
    ],
    "closing summary": lambda: [Page().head().flow(TEXT).flow("Summary", 12, "B").flow(ABSTRACT)],
    "cited lead": lambda: [Page().head().flow(TEXT).introduction(UNCITED)],
    "run-in sections": lambda: [
        Page()
        .head()
        .flow(f"Introduction. {UNCITED}")
        .flow(f"Methods. {HOW}")
        .flow(f"Results. {TEXT}")
    ],
    "empty label": lambda: [labelled().introduction()],
    "short paper": short_paper,
}


@pytest.mark.parametrize("layout", WITHOUT_ABSTRACT)
def test_text_is_no_abstract_and_the_lack_is_said_once(layout):
    data = io.BytesIO(pdf(*WITHOUT_ABSTRACT[layout]()))
    record, caveat = noting_missing_abstracts(read([data]))
    assert (record.paper.title, record.paper.abstract, caveat.cause) == (TITLE, "", ONLY_BODY)
    assert len(record.paper.citing_contexts) == 1


def test_a_paragraph_that_only_its_type_sets_apart_is_a_guess():
    assert abstract_of(Page().head().flow(ABSTRACT, 10, "B").flow(TEXT)) == (ABSTRACT, [UNLABELLED])


def test_a_paragraph_set_apart_before_the_introduction_is_no_guess():
    assert abstract_of(Page().head().flow(ABSTRACT, 9).introduction()) == (ABSTRACT, [])
