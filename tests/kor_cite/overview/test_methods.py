"""The report's section on methods says what was done, and nothing else."""

import pytest
from lxml import html

import kor_cite


def methods(library, **options):
    page = html.fromstring(library.report(**options))
    return " ".join(page.xpath("//h2[.='Method']/following-sibling::p/text()"))


@pytest.fixture
def library(tmp_path):
    with kor_cite.Library(tmp_path / "methods.db") as library:
        library.add(
            {
                "id": f"p{at}",
                "title": f"Basalt and zircon at site {at}",
                "keyphrases": ["basalt", "zircon", "tuff" if at == 1 else "lava"]
                if at != 9
                else [],
                "year": 2000 + at if at else None,
            }
            for at in range(10)
        )
        yield library


def test_it_gives_the_year_limit_and_the_papers_left_out(library):
    text = methods(library, keywords="authors", years="2004-")
    assert "6 papers published from 2004" in text
    assert "left out 3 papers from other years and 1 paper with no year" in text
    assert "leaves out 1 paper that had none" in text
    assert "left out 3" not in methods(library, keywords="authors")


def test_it_names_only_the_rules_that_matched_these_papers(library):
    library.set_rules([("lava", "basalt"), ("tuff", None), ("moult", "flyway")])
    text = methods(library, keywords="authors", years="2004-")
    assert "1 further rule: “lava” was counted as “basalt”." in text
    assert "2 further rules" in methods(library, keywords="authors")


def test_it_gives_the_settings_that_made_each_result(library):
    list(library.extract_all(save=True, method="textrank", top=4, window=3))
    library.review("p2", reject="basalt")
    text = methods(library, resolution=1.5, seed=7, size=30)
    for words in ("“textrank”", "up to 4", "window 3", "resolution 1.5, seed 7", "at most 30"):
        assert words in text
    assert "1 paper were reviewed" in text
    assert "No test for trends in phrases was run" in text
    assert "contexts" not in text
    assert "reviewed" not in methods(library, years="2005-")


def test_it_has_a_search_string_only_when_one_was_asked_for(library):
    assert "query" not in methods(library)
    assert "2 seed papers" in methods(library, seeds=["p1", "p2"], concepts=["basalt"])
