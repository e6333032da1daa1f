"""What a later record may do to a stored paper, and who keeps people's work on it."""

import pytest

TITLE = "Evening light and the sleep of shift workers"
OPENING = (
    "We followed 120 adults who work at night in the hospitals, bakeries and warehouses of one "
    "northern town."
)
ABSTRACT = (
    f"{OPENING} Each wore a light meter for six weeks and kept a diary of sleep. Bright evening "
    "light delayed the onset of sleep by forty minutes, and blue filters halved that delay."
)
FULL = {"title": TITLE, "abstract": ABSTRACT, "year": 2020, "venue": "Sleep Notes"}


@pytest.mark.parametrize("name", ["a.csv", "a.ris", "a.bib", "a.jsonl"])
def test_a_typed_title_and_sentence_never_cut_the_abstract(shelf, ingest, name):
    ingest(name, FULL)
    done = shelf.add([{"title": TITLE, "abstract": OPENING}])
    [paper] = shelf.papers()
    assert (paper.abstract, paper.year) == (ABSTRACT, 2020)
    assert "abstract" not in [change.field for change in done.changes]
    assert "the fuller one stays" in done.warnings[0].cause


def test_a_thinner_version_keeps_what_it_leaves_out_and_says_so(shelf):
    shelf.add([FULL | {"id": "s", "keyphrases": ["sleep"], "cited_contexts": ["Light matters."]}])
    before = shelf.get("s")
    done = shelf.add([{"id": "s", "title": TITLE, "abstract": OPENING}])
    assert shelf.get("s") == before
    assert "no abstract" not in done.warnings[0].cause
    assert all(word in done.warnings[0].cause for word in ("full abstract", "year", "venue"))


def test_a_correction_may_shorten_it(shelf):
    shelf.add([FULL | {"id": "s"}])
    shelf.correct("s", abstract=OPENING)
    assert shelf.get("s").abstract == OPENING


@pytest.mark.parametrize("named", [{}, {"id": "s"}, {"doi": "10.1234/s"}])
def test_a_persons_later_version_wins_though_it_is_shorter(shelf, named):
    for count in ("120", "12", "120"):
        abstract = ABSTRACT.replace("120", count)
        shelf.add([{"title": TITLE, "abstract": abstract} | named])
        assert [paper.abstract for paper in shelf.papers()] == [abstract]


def test_another_abstract_under_a_typed_title_is_another_paper(shelf):
    other = "Evening classes help shift workers, whose families then report calmer weekends."
    shelf.add([{"title": TITLE, "abstract": text} for text in (ABSTRACT, other)])
    assert shelf.count() == 2


def test_an_import_names_the_fields_that_it_changed(shelf):
    shelf.add([FULL | {"id": "s"}])
    done = shelf.add([FULL | {"id": "s", "year": 2021, "doi": "10.1234/s"}, {"title": "New"}])
    assert done.changes == (("doi", 1, ("s",)), ("year", 1, ("s",)))
    assert shelf.imports()[-1].changes == done.changes


def test_a_split_returns_decisions_and_corrections_to_their_owners(shelf):
    shelf.add([{"id": "a", "title": "Moss", "doi": "10.1234/x"}])
    shelf.add([{"id": "b", "title": "Moss", "ids": ["pmid:7"]}])
    shelf.review("a", add="first")
    shelf.correct("a", year=2001)
    shelf.review("b", add="second")
    shelf.correct("b", venue="Roofing")
    shelf.add([{"id": "c", "title": "Moss", "doi": "10.1234/x", "ids": ["pmid:7"]}])
    [joined] = shelf.papers()
    assert (joined.year, joined.venue, len(joined.decisions)) == (2001, "Roofing", 2)
    shelf.split(joined.id)
    held = {
        name: (paper.year, paper.venue, [made.phrase for made in paper.decisions])
        for name, paper in zip("abc", map(shelf.get, "abc"), strict=True)
    }
    assert held == {
        "a": (2001, None, ["first"]),
        "b": (None, "Roofing", ["second"]),
        "c": (None, None, []),
    }
