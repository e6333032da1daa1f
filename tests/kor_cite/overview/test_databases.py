"""Each database's own rules. The expected values are from their help pages."""

import pytest
from search_query.parser import parse

from kor_cite import OptionError, Paper, SearchString
from kor_cite.overview.glossary.drugs import drug_classes
from kor_cite.overview.search_string.blocks import Block, Subject


def query_of(*terms, subjects=()):
    return SearchString([Block("block", terms, subjects)])


def finders(query, **fields):
    return {name for name in query.queries if query.matches(Paper(**fields), name)}


def test_each_database_gets_its_own_syntax():
    found = SearchString([Block("a", ["near", "heart failure"]), Block("b", ["obes*"])])
    assert found.queries == {
        "pubmed": '("near"[tiab] OR "heart failure"[tiab]) AND (obes*[tiab])',
        "scopus": 'TITLE-ABS-KEY(("near" OR "heart failure") AND (obes*))',
        "wos": 'TS=(("near" OR "heart failure") AND (obes*))',
    }


@pytest.mark.parametrize(
    ("term", "able"),
    [
        ("colo*", {"pubmed", "scopus", "wos"}),
        ("zeo*", {"scopus", "wos"}),
        ("*olol", {"scopus", "wos"}),
        ("ze*", {"scopus"}),
    ],
)
def test_a_database_refuses_a_trunk_that_is_too_short_for_it(term, able):
    query = query_of(term)
    assert set(query.queries) == able
    for database in {"pubmed", "wos"} - able:
        with pytest.raises(OptionError, match="letters"):
            query.query(database)


@pytest.mark.parametrize(
    ("term", "database", "text"),
    [
        ("wom?n", "pubmed", '"woman"[tiab] OR "women"[tiab]'),
        ("randomi?ed", "pubmed", "randomi*ed[tiab]"),
        ("colo$r", "scopus", "TITLE-ABS-KEY(colo*r)"),
        ("colo$r vision", "wos", 'TS=("colo*r vision")'),
    ],
)
def test_a_wildcard_that_a_database_lacks_is_replaced_and_noted(term, database, text):
    query = query_of(term)
    assert query.queries[database] == text
    assert term in query.notes(database)[0]


def test_a_phrase_that_pubmeds_index_may_lack_is_searched_as_adjacent_words():
    query = query_of("kernel pruning")
    assert query.queries["pubmed"] == '"kernel pruning"[tiab:~0]'
    assert finders(query, title="On pruning kernel machines") == {"pubmed"}


@pytest.mark.parametrize(
    ("term", "title"),
    [("tumor", "Tumours"), ("mouse", "Mice"), ("Crohn disease", "Crohn's disease")],
)
def test_only_scopus_adds_plurals_spellings_and_possessives(term, title):
    assert finders(query_of(term), title=title) == {"scopus"}


def test_all_search_the_authors_keywords_but_no_phrase_across_fields():
    assert len(finders(query_of("asthma"), title="Wheeze", keyphrases=("Asthma",))) == 3
    assert not finders(query_of("heart failure"), title="Heart", abstract="Failure is rare.")


def test_pubmed_finds_a_narrower_heading_unless_told_not_to():
    indexed = {"title": "Sneezing", "subjects": ("Rhinitis, Allergic, Seasonal",)}
    assert finders(query_of("x", subjects=[Subject("Rhinitis")]), **indexed) == {"pubmed"}
    assert not finders(query_of("x", subjects=[Subject("Rhinitis", "mh:noexp")]), **indexed)


@pytest.mark.parametrize(("name", "other"), [("C++", "Vitamin C"), ("C#", "C"), (".NET", "A net")])
def test_only_scopus_heeds_the_symbols_of_a_name(name, other):
    query = query_of(name)
    assert query.queries["scopus"] == f"TITLE-ABS-KEY({{{name}}})"
    assert len(finders(query, title=f"Leaks in {name}")) == 3
    assert finders(query, title=other) == {"pubmed", "wos"}
    assert "ignores the symbols" in query.notes("wos")[0]


def test_every_database_can_search_every_class_of_drugs():
    for drug_class in drug_classes():
        assert query_of(*drug_class.names, *drug_class.members).notes() == [], drug_class.name


@pytest.mark.parametrize("database", ["pubmed", "wos"])
def test_the_linters_of_search_query_accept_our_queries(database, capsys):
    drugs = Block("drugs", ["beta block*", "atenolol"], [Subject("Adrenergic beta-Antagonists")])
    people = Block("people", ["wom?n", "randomi?ed", "heart failure", "older runners"])
    query = SearchString([drugs, people]).queries[database]
    parsed = parse(query, platform=database)
    assert len(parsed.children) == 2
    assert capsys.readouterr().out == ""
