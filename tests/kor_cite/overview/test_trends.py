import csv
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse, stats

from kor_cite.overview.corpus import Corpus
from kor_cite.overview.trends import find_trends
from storage.store import Listed

GROWING = [year for at, year in enumerate(range(2016, 2021)) for _ in range(120 + 60 * at)]


def trends_of(years, *holders):
    """Phrase 0, 1, … is in the papers that its function picks."""
    marks = np.array([[holds(at, year) for holds in holders] for at, year in enumerate(years)])
    papers = [Listed(str(at), "", year) for at, year in enumerate(years)]
    has_phrases, weights = np.ones(len(years), dtype=bool), sparse.csc_array(marks * 0.5)
    return find_trends(Corpus(papers, weights, has_phrases, list, "ours", years.count(None)))


def by_chance(share, seed):
    draw = random.Random(seed)
    return lambda at, year: draw.random() < share


def test_a_rise_from_one_to_ten_per_cent_is_found_among_steady_phrases():
    def planted(at, year):
        return at * 37 % 100 < 1 + 2.25 * (year - 2016)

    found = trends_of(GROWING, planted, *(by_chance(0.02, seed) for seed in range(200)))
    assert (found[0].phrase, found[0].kind) == (0, "rising")


def test_growth_of_the_whole_field_is_no_trend():
    found = trends_of([*GROWING, None], lambda at, year: at % 10 == 0)
    assert (list(found), found.undated, found.tested) == ([], 1, 1)


def test_new_and_fading_phrases_are_told_apart():
    new, fading = trends_of(
        GROWING, lambda at, year: year == 2016, lambda at, year: year == 2020 and at % 6 == 0
    )
    assert (new.kind, new.first_year, new.early_share) == ("new", 2020, 0)
    assert (fading.kind, fading.shares[2016], fading.shares[2017]) == ("fading", 1, 0)


def test_a_small_year_gets_its_exact_chance():
    [found] = trends_of([2019] * 20 + [2020] * 380, lambda at, year: at < 4 or at in (30, 31))
    assert found.p == pytest.approx(2 * stats.binom.sf(3, 6, 0.05), rel=0.01)


def test_shuffled_years_seldom_give_anything():
    years, phrases = list(GROWING), [by_chance(0.005 * (1 + seed % 9), seed) for seed in range(100)]
    quiet = 0
    for seed in range(20):
        random.Random(seed).shuffle(years)
        quiet += not trends_of(years, *phrases)
    assert quiet >= 18


def test_the_command_writes_a_table_csv_and_a_plot(run):
    rows = [
        f"Paper {at},{2010 + at // 10 if at else ''},{'=dawn' if at < 20 else 'dusk'}"
        for at in range(40)
    ]
    Path("papers.csv").write_text("\n".join(["Title,Year,Author Keywords", *rows]))
    run("ingest", "papers.csv")
    done = run("trends", "--keywords", "authors", "--plot", "trends.svg")
    assert "fading  =dawn" in done.stdout
    assert "no year, left out: 1." in done.stderr
    assert "dusk" in Path("trends.svg").read_text()
    run("trends", "--keywords", "authors", "--output", "trends.csv")
    rows = list(csv.DictReader(Path("trends.csv").read_text().splitlines()))
    assert [(row["phrase"], row["2010"]) for row in rows] == [("dusk", "0.0"), ("'=dawn", "1.0")]
