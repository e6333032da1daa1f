import json

import pytest

import kor_cite
from kor_cite import SearchString

TEXTS = [
    "Body mass index (BMI) and coffee. Coffee lowers BMI.",
    "Coffee and BMI in nurses. BMI fell.",
    "Coffee and body mass index in twins.",
    "Espresso and body mass index. Espresso is strong.",
    "Tumours and coffee. A tumor grew.",
]


@pytest.fixture(scope="module")
def coffee(tmp_path_factory):
    with kor_cite.Library(tmp_path_factory.mktemp("coffee") / "coffee.db") as library:
        library.add({"id": f"p{at}", "abstract": text} for at, text in enumerate(TEXTS))
        yield library


def test_each_database_gets_its_own_syntax():
    found = SearchString([["near", "body mass"], ["obes*"]], 0, [], None)
    assert found.queries == {
        "pubmed": '("near"[tiab] OR "body mass"[tiab]) AND (obes*[tiab])',
        "scopus": 'TITLE-ABS-KEY(("near" OR "body mass") AND (obes*))',
        "wos": 'TS=(("near" OR "body mass") AND (obes*))',
    }


def test_named_concepts_get_their_other_wordings(coffee):
    first, second = coffee.search_string(concepts=["BMI", "tumour"]).groups
    assert {"bmi", "body mass index"} <= set(first)
    assert second == ["tumour*", "tumor"]


def test_it_names_the_missed_seeds_and_the_term_that_recovers_them(coffee):
    found = coffee.search_string(["p0", "p1", "p2", "p3"], concepts=["coffee*", "body mass index"])
    assert (found.found, [paper.id for paper in found.missed]) == (3, ["p3"])
    assert found.recovery == ("espresso*", 1, 1)


def test_a_users_text_cannot_break_out_of_the_query(coffee):
    found = coffee.search_string(concepts=['x") NOT ("y[mh]; tea'])
    assert found.queries["wos"] == 'TS=("x not y mh" OR "tea")'


def test_seeds_of_one_theme_find_that_theme_alone(themes, run):
    found = themes.search_string(
        [f"rocks-{number}" for number in range(1, 30, 2)], keywords="authors"
    )
    matched = [paper.id[:5] for paper in themes.papers() if found.matches(paper)]
    assert matched == ["rocks"] * 30
    arguments = "search-string", "--db", themes.name, "--concept", "zircon"
    assert run(*arguments, "--database", "scopus").stdout == "TITLE-ABS-KEY(zircon*)\n"
    assert json.loads(run(*arguments, "--format", "json").stdout)["seeds"] == 60


@pytest.mark.parametrize(("name", "seed"), [("C++", "p0"), ("C#", "p1"), (".NET", "p2")])
def test_the_symbols_of_a_name_are_kept(tmp_path, name, seed):
    titles = ["Leaks in C++", "Generics in C#", "Threads in .NET", "Vitamin C in fishing nets"]
    with kor_cite.Library(tmp_path / "symbols.db") as library:
        library.add({"id": f"p{at}", "title": title} for at, title in enumerate(titles))
        found = library.search_string(concepts=[name])
        assert [paper.id for paper in library.papers() if found.matches(paper)] == [seed]
    assert found.queries["scopus"] == f"TITLE-ABS-KEY({{{name.lower()}}})"
    assert found.queries["wos"] == f'TS=("{name.lower()}")'
    assert "ignore the symbols" in found.warning


def test_a_broad_query_says_so(coffee):
    assert coffee.search_string(concepts=["espresso"]).warning is None
    assert "broad" in coffee.search_string(concepts=["patients; data"]).warning
