"""What a stored paper is cited for, through the library and the command line."""

import csv
import json

import pytest

import kor_cite

TOLD = "=-=[1]-=-"
PAPERS = [
    {
        "id": "moss",
        "title": "Green things on slate",
        "cited_contexts": [
            {"text": f"Rain is held by moss cushions {TOLD}.", "title": "Rain", "year": 2019}
        ],
        "cited_by": [{"title": "RAIN."}, {"title": "Gutters", "year": 2001}],
    },
    {
        "id": "roofs",
        "title": "Old roofs",
        "year": 2015,
        "citing_contexts": [
            {"text": f"We scraped off the moss cushions {TOLD}.", "paper_id": "moss"},
            {"text": f"Frost lifts a moss cushion {TOLD}.", "paper_id": "moss"},
        ],
    },
]


@pytest.fixture
def ingested(run):
    run("ingest", "-", stdin="".join(json.dumps(paper) + "\n" for paper in PAPERS))
    return run


def test_the_line_has_the_counts_the_years_and_a_quotation_with_its_source(ingested):
    line = json.loads(ingested("cited-for", "moss", "--format", "jsonl").stdout)
    first = line["keyphrases"][0]
    assert (line["method"], line["passages"], line["citing_papers"]) == ("cited-for", 3, 2)
    assert (first["phrase"], first["passages"], first["citing_papers"]) == ("moss cushions", 3, 2)
    assert (first["present"], first["found_in"]) == (False, ["cited contexts"])
    assert first["years"] == {"2015": 1, "2019": 1}
    assert first["contexts"][0]["title"] == "Rain"
    assert kor_cite.Result.from_line(line).phrases[0] == "moss cushions"
    with kor_cite.Library() as library:
        assert library.cited_for("moss").to_line() == line


def test_people_get_a_table_and_a_spreadsheet(ingested):
    assert ingested("cited-for", "moss", "--top", 1).stdout.splitlines() == [
        "moss  Green things on slate",
        "Cited in 3 passages from 2 papers.",
        "",
        "   1  moss cushions  [not in its title]",
        "      3 passages from 2 papers, 2015–2019",
        '      "Rain is held by moss cushions [1]." (Rain, 2019)',
    ]
    rows = csv.DictReader(ingested("cited-for", "moss", "--format", "csv").stdout.splitlines())
    row = next(rows)
    assert (row["passages"], row["first_year"], row["source_title"]) == ("3", "2015", "Rain")


def test_a_paper_that_nobody_cites_says_how_to_get_passages(ingested):
    done = ingested("cited-for", "roofs", "--format", "jsonl")
    assert json.loads(done.stdout)["keyphrases"] == []
    assert "kor-cite fetch" in done.stderr


def test_mistakes_are_named(ingested):
    assert "no paper has the id" in ingested("cited-for", "lichen", code=1).stderr
    assert "--top must be" in ingested("cited-for", "moss", "--top", 0, code=2).stderr


def test_each_citing_paper_is_listed_once_whether_it_is_stored_or_not(db):
    with kor_cite.Library(db) as library:
        library.add(PAPERS)
        assert library.citing_papers("moss") == [
            ("roofs", "Old roofs", 2015, 2, True),
            ("", "Rain", 2019, 1, False),
            ("", "Gutters", 2001, 0, False),
        ]
        assert len(library.passages("moss", source="roofs")) == 2
        assert len(library.passages("moss", phrase="frost")) == 1
