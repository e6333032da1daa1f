"""What databases do to a record hides no duplicate, and a shared title makes none."""

from itertools import permutations

import pytest

from citegraph.paper import Paper
from citegraph.venues import venues_differ
from citegraph.versions import edited_into

TITLE = "Moss cushions hold rain water on the slate roofs of upland farms in C++ models"
ABSTRACT = "Cushions of moss soak up rain. We weighed them on slate roofs through two wet winters."
WHOLE = {
    "title": TITLE,
    "abstract": ABSTRACT,
    "authors": "Oak, Ann",
    "year": 2020,
    "venue": "Journal of Roof Ecology",
}


def scholar(title, **fields):
    cut = {"authors": "A Oak …", "venue": "Journal of Roof …", "abstract": "… We weighed them …"}
    return WHOLE | cut | {"title": title} | fields


@pytest.mark.parametrize("is_cut_first", [True, False])
@pytest.mark.parametrize(
    "cut",
    [
        scholar("Moss cushions hold rain water on the slate …"),
        scholar("Moss Cushions Hold Rain Water on the Sla...", year=2019),
        scholar("… on the slate roofs of upland farms in C++ models"),
        scholar("… hold rain water on the slate roofs…"),
    ],
    ids=lambda row: row["title"],
)
def test_a_cut_title_joins_the_whole_one(fresh_library, ingest, cut, is_cut_first):
    for name, row in [("scholar.ris", cut), ("scopus.csv", WHOLE)][:: 1 if is_cut_first else -1]:
        assert ingest(name, row).warnings == ()
    [paper] = fresh_library.papers()
    assert (paper.title, paper.abstract, paper.venue) == (TITLE, ABSTRACT, WHOLE["venue"])
    assert "cut short" in fresh_library.records(paper.id)[1].joined_by


@pytest.mark.parametrize(
    "other",
    [
        scholar("Moss cushions hold rain water on the slate …", authors="B Elm"),
        scholar("Moss cushions hold rain water on the slate …", year=2012),
        scholar("Moss cushions hold rain water on the tile …"),
        scholar("Moss cushions hold rain water on the slate"),
        scholar("hold rain water on the slate roofs …"),
        scholar("Moss cushions …"),
    ],
)
def test_a_cut_title_that_does_not_fit_stays_apart(fresh_library, ingest, other):
    ingest("scopus.csv", WHOLE)
    ingest("scholar.ris", other)
    assert fresh_library.count() == 2


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_cut_title_that_fits_two_papers_joins_neither(fresh_library, ingest, order):
    parts = [WHOLE | {"title": f"{TITLE}. Part {number}"} for number in (1, 2)]
    rows = [*parts, scholar("Moss cushions hold rain water …")]
    for number in order:
        ingest(f"{number}.ris", rows[number])
    assert fresh_library.count() == 3


def test_two_cut_titles_of_one_author_are_no_cause_for_a_warning(ingest):
    rows = scholar("Moss cushions hold rain water …"), scholar("Barn owls hunt voles at …")
    done = ingest("scholar.ris", *rows)
    assert (done.added, done.warnings) == (2, ())


@pytest.mark.parametrize(
    "title", [TITLE.replace("Moss", "<i>Moss</i>"), f"[{TITLE}]. [German]", f"[PDF] {TITLE}"]
)
def test_tags_and_notes_in_a_line_hide_no_duplicate(fresh_library, ingest, title):
    ingest("a.jsonl", WHOLE | {"title": title})
    ingest("b.ris", WHOLE)
    assert fresh_library.count() == 1


TALK = "Cushions of moss soak up rain. We weighed some on slate roofs, and report early findings."


@pytest.mark.parametrize(
    ("other", "count"),
    [
        ({"year": 2019, "venue": "Abstracts of the Roof Congress", "abstract": TALK}, 2),
        ({"venue": "Roof Congress", "abstract": "Moss on slate: first counts from nine barns."}, 2),
        ({"year": 2019, "venue": "J. Roof Ecol.", "abstract": TALK}, 1),
        ({"year": 2019, "venue": "bioRxiv", "abstract": TALK}, 1),
        ({"year": 2019, "venue": "", "abstract": TALK}, 1),
        ({"year": 2019, "venue": "Roof Letters"}, 1),
        ({"year": 2019, "venue": "Roof Letters", "abstract": ""}, 1),
    ],
)
def test_a_talk_and_its_article_are_two_papers(fresh_library, ingest, other, count):
    ingest("a.ris", WHOLE | other)
    ingest("b.csv", WHOLE)
    ingest("c.bib", WHOLE)
    assert fresh_library.count() == count


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("Proc Natl Acad Sci", "Proceedings of the National Academy of Sciences", False),
        ("BMJ", "British Medical Journal", False),
        ("Lancet (London, England)", "The Lancet", False),
        ("… of Roof Ecology", "Journal of Roof Ecology", False),
        ("Soil Science", "Abstracts of the Soil Science Congress", True),
        ("Gut", "Gut Microbes", True),
        ("Circulation", "Stroke", True),
    ],
)
def test_a_venue_is_known_in_its_short_forms(first, second, differ):
    assert venues_differ(first, second) == venues_differ(second, first) == differ


@pytest.mark.parametrize("stored", ["[Algae on glass]. [French]", "Algae on glass ann@example.org"])
def test_a_title_that_was_stored_untidied_is_replaced_by_its_files_record(stored):
    old, new = (Paper("", title, year=2020) for title in (stored, "Algae on glass"))
    assert list(edited_into([old], [new])) == [(0, 0)]
