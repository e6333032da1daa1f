"""Random runs of ingest, edit and remove, over papers whose true identity the test knows."""

from hypothesis import given, settings
from hypothesis import strategies as st

import kor_cite

TOPICS = ["moss slate rain", "owls voles dusk", "yeast sugar heat", "tides kelp crabs"]
SUFFIXES = [".csv", ".ris", ".bib", ".csv"]


@st.composite
def rows(draw, work):
    """A record of one work. Row numbers and one DOI are shared between works."""
    words = TOPICS[work].split()
    row = {
        "title": draw(
            st.sampled_from([f"Notes on the {TOPICS[work]}", "Notes on the field season"])
        ),
        "abstract": " ".join(
            f"{word}{ending}" for word in words for ending in ("", "like", "less")
        ),
    }
    optional = {
        "id": st.sampled_from("12"),
        "doi": st.sampled_from([f"10.1234/{work}", "10.1234/supplement"]),
        "year": st.sampled_from([2020, 2024]),
    }
    row |= draw(st.fixed_dictionaries({}, optional=optional))
    if row.get("doi", "").endswith("supplement") or "id" in row:  # then only a title can tell
        row["title"] = f"{TOPICS[work]} notes"
    return row


FILES = st.lists(st.integers(0, 3), min_size=1, unique=True).flatmap(
    lambda works: st.tuples(*map(rows, works))
)
CITATIONS = st.lists(
    st.fixed_dictionaries(
        {
            "citing": st.sampled_from(["1", "2", "10.1234/0", "later"]),
            "cited": st.sampled_from(["1", "2", "10.1234/1", "10.1234/supplement"]),
            "context": st.sampled_from("xy"),
        }
    ),
    min_size=1,
    max_size=4,
)
STEPS = st.one_of(
    st.tuples(st.just("ingest"), st.integers(0, 3), FILES),
    st.tuples(st.just("ingest"), st.just(4), CITATIONS),
    st.tuples(st.sampled_from(["remove", "correct", "split"]), st.integers(0, 9), st.none()),
)


def works(papers):
    return {paper.abstract for paper in papers}


def save(folder, number, rows, written):
    path = folder / f"{number}{(*SUFFIXES, '.csv')[number]}"
    path.write_text(written(path.suffix, rows))
    return path


@settings(max_examples=60)
@given(st.lists(STEPS, min_size=2, max_size=8))
def test_no_paper_vanishes_and_an_export_is_exact(tmp_path_factory, written, steps):
    folder = tmp_path_factory.mktemp("steps")
    with kor_cite.Library(folder / "a.db") as library, kor_cite.Library(folder / "b.db") as copy:
        for action, number, rows in steps:
            before = list(library.papers())
            expected = works(before)
            if action == "ingest":
                library.ingest(save(folder, number, rows, written))
                expected |= {row["abstract"] for row in rows if "abstract" in row}
            elif before:
                chosen = before.pop(number % len(before))
                assert library.get(chosen.id) == chosen
                if action == "remove":
                    library.remove(chosen.id)
                    assert [paper.id for paper in library.papers()] == [
                        paper.id for paper in before
                    ]
                    expected = works(before)
                elif action == "correct":
                    library.correct(chosen.id, year=2020)
                elif sum(bool(origin.title) for origin in library.records(chosen.id)) > 1:
                    assert len(library.split(chosen.id)) > 1
            assert works(library.papers()) == expected
        lines = list(library.export(awaited=True))
        copy.add(kor_cite.paper_from_line(line, require_text=False) for line in lines)
        assert list(copy.export(awaited=True)) == lines
        assert copy.stats()["contexts"] == library.stats()["contexts"]


@given(st.lists(FILES, min_size=2, max_size=4), CITATIONS, st.randoms(use_true_random=False))
def test_the_order_of_files_does_not_matter(tmp_path_factory, written, files, citations, random):
    folder = tmp_path_factory.mktemp("orders")
    paths = [save(folder, *numbered, written) for numbered in (*enumerate(files), (4, citations))]
    with kor_cite.Library(folder / "a.db") as library, kor_cite.Library(folder / "b.db") as other:
        library.ingest(paths)
        for path in random.sample(paths, len(paths)):
            other.ingest(path)
        assert list(other.export(awaited=True)) == list(library.export(awaited=True))
