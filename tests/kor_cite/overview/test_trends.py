import csv
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse, stats

import kor_cite
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.mentions import Mentions
from kor_cite.overview.trends import find_trends
from storage.store import Listed

GROWING = [year for at, year in enumerate(range(2016, 2021)) for _ in range(120 + 60 * at)]


def trends_of(years, *holders, length=lambda year: 200):
    """Phrase 0, 1, … is said by the papers that its function picks."""
    marks = np.array([[holds(at, year) for holds in holders] for at, year in enumerate(years)])
    papers = [Listed(str(at), "", year) for at, year in enumerate(years)]
    everyone, said = np.ones(len(years), dtype=bool), sparse.csc_array(marks * 0.5)
    corpus = Corpus(papers, said, everyone, [], list, "ours", sparse.csc_array(said.shape))
    concepts, lengths = np.arange(len(holders)), np.array(list(map(length, years)))
    return find_trends(corpus, Mentions(concepts, said, 0 * concepts, lengths, everyone))


def by_chance(share, seed):
    draw = random.Random(seed)
    return lambda at, year: draw.random() < share


def planted(at, year):
    return at * 37 % 100 < 1 + 2.25 * (year - 2016)


def test_a_rise_from_one_to_ten_per_cent_is_found_among_steady_phrases():
    found = trends_of(GROWING, planted, *(by_chance(0.02, seed) for seed in range(200)))
    assert (found[0].phrase, found[0].kind) == (0, "rising")


def test_a_rise_that_longer_abstracts_explain_is_no_trend():
    assert not trends_of(GROWING, planted, length=lambda year: 40 + 90 * (year - 2016))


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
    years = [2018] * 20 + [2019] * 190 + [2020] * 190
    [found] = trends_of(years, lambda at, year: at < 5)
    assert found.p == pytest.approx(2 * stats.binom.pmf(5, 5, 0.05), rel=0.01)


def test_shuffled_years_seldom_give_anything():
    years, phrases = list(GROWING), [by_chance(0.005 * (1 + seed % 9), seed) for seed in range(100)]
    quiet = 0
    for seed in range(20):
        random.Random(seed).shuffle(years)
        quiet += not trends_of(years, *phrases)
    assert quiet >= 18


@pytest.mark.parametrize(
    ("years", "reason"),
    [(list(range(2000, 2012)), "needs 30 papers"), ([2019, 2020] * 50, "from 3 years")],
)
def test_too_few_papers_or_years_are_not_tested_and_it_says_so(years, reason):
    found = trends_of(years, lambda at, year: year == max(years))
    assert (len(found), found.tested) == (0, 0)
    assert found.test.startswith("No test")
    assert reason in found.test


def described(number):
    """All say "rural areas", but only early ones list it. One early paper says the late phrase."""
    year = 2005 + number // 6
    is_late = year > 2017
    says_services = is_late or number == 1
    return {
        "id": f"p{number}",
        "title": f"Report {number}",
        "abstract": "We went to a rural area and saw "
        + (
            "Digital Services, and who uses TMS."
            if says_services
            else "digital. Services were few."
        ),
        "keyphrases": ["digital services"] if is_late else ["rural areas", "report"],
        "year": year,
    }


@pytest.fixture(scope="module")
def rural(tmp_path_factory):
    with kor_cite.Library(tmp_path_factory.mktemp("rural") / "rural.db") as library:
        library.add(map(described, range(96)))
        yield library


def test_a_phrase_that_leaves_the_lists_but_not_the_texts_is_not_fading(rural):
    assert any("rural" in trend.phrase for trend in rural.trends(keywords="authors"))
    assert not any("rural" in trend.phrase for trend in rural.trends(keywords="both"))


@pytest.mark.parametrize(
    "options", [{"keywords": "both"}, {"keywords": "authors", "years": "2008-"}]
)
def test_a_phrase_that_an_old_paper_says_is_not_new(rural, options):
    kinds = {trend.phrase.lower(): trend.kind for trend in rural.trends(**options)}
    assert kinds["digital services"] == "rising"


def test_a_trend_counts_the_papers_that_say_it_but_not_across_a_full_stop(rural):
    trends = rural.trends(keywords="both")
    [trend] = (trend for trend in trends if trend.phrase.lower() == "digital services")
    ids = {paper.id for paper in trends.papers_with(trend.phrase)}
    assert ids == {"p1", *(f"p{number}" for number in range(78, 96))}
    assert trend.papers == 19


def test_mentions_are_found_in_the_papers_own_language(tmp_path):
    def paper(number):
        subject = "las ciudades" if number >= 30 else "los pueblos"
        abstract = f"En este trabajo se estudia el agua de {subject} y de la región del norte."
        keywords = ["ciudad"] if number >= 55 else []
        return {
            "title": f"Estudio {number}",
            "abstract": abstract,
            "keyphrases": keywords,
            "year": 2000 + number // 6,
        }

    with kor_cite.Library(tmp_path / "es.db") as library:
        library.add(map(paper, range(60)))
        counts = {trend.phrase: trend.papers for trend in library.trends(keywords="both")}
    assert counts.get("ciudad", counts.get("ciudades")) == 30


@pytest.mark.parametrize(
    ("sentence", "said", "other", "keyword"),
    [
        ("В работе исследуется влияние {} на регион.", "нейронных сетей", "рек", "нейронные сети"),
        ("本文研究了{}对区域发展和水质的影响。", "神经网络", "农村", "神经网络"),
        ("इस अध्ययन में क्षेत्र के विकास पर {} के प्रभाव की जांच की गई है।", "किताब", "कातिब", "किताब"),
    ],
    ids=["Russian", "Chinese", "Hindi"],
)
def test_mentions_are_found_in_other_scripts(tmp_path, sentence, said, other, keyword):
    with kor_cite.Library(tmp_path / "script.db") as library:
        library.add(
            {
                "title": str(at),
                "abstract": f"{sentence.format(said if at >= 30 else other)} {at}",
                "keyphrases": [keyword] * (at >= 55),
                "year": 2000 + at // 6,
            }
            for at in range(60)
        )
        assert [trend.papers for trend in library.trends(keywords="both")] == [30]


def test_the_opening_of_a_body_stands_in_for_a_missing_abstract(tmp_path):
    def paper(number):
        subject = "las ciudades" if number >= 30 else "los pueblos"
        opening = f"En el trabajo {number} se estudia el agua de {subject} y de la región. "
        return {
            "title": f"Report {number}",
            "body": opening + "Es lo que se ve en la zona. " * 80 + "No es una ciudad.",
            "keyphrases": ["ciudad"] * (number >= 55),
            "year": 2000 + number // 6,
        }

    with kor_cite.Library(tmp_path / "bodies.db") as library:
        library.add(map(paper, range(60)))
        trends = library.trends(keywords="both")
        proposal = library.search_string(concepts=["pueblo"])
    assert [trend.papers for trend in trends if "ciudad" in trend.phrase] == [30]
    assert "body but no abstract" in trends.test
    assert (proposal.groups, proposal.found) == ([["pueblo", "pueblos"]], 30)


def test_mentions_include_the_wordings_that_the_thesaurus_merges(rural):
    rural.set_rules([("digital services", "online help")])
    counts = {trend.phrase: trend.papers for trend in rural.trends(keywords="both")}
    rural.set_rules([], undo=["digital services"])
    assert counts["online help"] == 19


def test_topics_have_trends_of_their_own(tmp_path):
    with kor_cite.Library(tmp_path / "topics.db") as library:
        library.add(
            {
                "title": f"Paper {at}",
                "year": 2000 + at // 6,
                "keyphrases": ["moult", "flyway"] if at < 30 else ["basalt", "zircon"],
            }
            for at in range(60)
        )
        trends = library.map(keywords="authors").trends
    assert {(trend.kind, "moult" in trend.phrase) for trend in trends} == {
        ("fading", True),
        ("rising", False),
    }


def test_the_command_writes_a_table_csv_and_a_plot(run):
    rows = [
        f"Paper {at},{2010 + at // 10 if at else ''},{'=dawn' if at < 20 else 'dusk'}"
        for at in range(40)
    ]
    Path("papers.csv").write_text("\n".join(["Title,Year,Author Keywords", *rows]))
    run("ingest", "papers.csv")
    done = run("trends", "--keywords", "authors", "--plot", "trends.svg")
    assert "fading  =dawn" in done.stdout
    assert "1 with no year" in done.stderr
    assert ">dusk</text>" in Path("trends.svg").read_text()
    run("trends", "--keywords", "authors", "--output", "trends.csv")
    rows = list(csv.DictReader(Path("trends.csv").read_text().splitlines()))
    assert [(row["phrase"], row["2010"]) for row in rows] == [("dusk", "0.0"), ("'=dawn", "1.0")]
    assert "No test" in run("trends", "--keywords", "authors", "--years", "2013").stdout
