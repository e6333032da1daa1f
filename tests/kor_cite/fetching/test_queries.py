"""A query means the same to each service, or is refused with the reason."""

import pytest

import kor_cite
from kor_cite import SearchString
from kor_cite.fetching.steps import SERVICES, STEPS
from kor_cite.overview.search_string.blocks import Block
from tests.kor_cite.fetching.stand_in import doi


def numbers(done):
    assert done.failures == {}
    return [int(name.rpartition("/")[2]) for name in done.ids]


@pytest.mark.parametrize("source", SERVICES)
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("slate-roofs valley-4", [4]),
        ("Moss: on slate (valley 4)?", [4]),
        ("“valley 4” OR “valley 6”", [4, 6]),
        ('cushion* AND ("valley 4" OR "valley 6") NOT "site 6"', [4]),
        ('("valley 4" | "valley 6") + slate-roofs -"site 4"', [6]),
        ('"valley 4" or "valley 6"', [4, 6]),
        ('"valley 4" || "valley 6"', [4, 6]),
        ('(zebra or cushions) and "valley 4"', [4]),
        ("(zebra or cushions) and valley-4", [4]),
        ('"valley 4" OR NEAR-infrared', [4]),
        ('zebra AND moss OR "valley 2"', [2]),
        ("valley 4[Title/Abstract] or zebra[tiab]", [4]),
        ('(moss AND "site 8")[tiab]', [8]),
        ('TITLE-ABS-KEY ( {valley 4} OR "valley 6" ) AND NOT TITLE-ABS-KEY ( "site 4" )', [6]),
        ('TS=(moss) AND TS = "valley 2"', [2]),
    ],
)
def test_each_service_finds_the_same_papers(server, store, source, query, found):
    assert numbers(store.fetch(query=query, source=source)) == found


@pytest.mark.parametrize("source", SERVICES)
@pytest.mark.parametrize("database", ["pubmed", "scopus", "wos"])
def test_a_search_string_is_translated(server, store, source, database):
    places = Block("places", ["valley 2", "valley 4", "near", "not", "c++"])
    query = SearchString([places, Block("kinds", ["cushion*", "zebra"])]).queries[database]
    assert numbers(store.fetch(query=query, source=source)) == [2, 4]


def test_a_field_stays_a_field(server, store):
    store.fetch(query="zebra*[tiab] OR gnu[tiab]")
    assert server.asked("openalex")[0].query["filter"] == (
        "title_and_abstract.search.exact:zebra* OR gnu"
    )
    assert server.asked("epmc")[0].query["query"] == "TITLE_ABS:zebra* OR TITLE_ABS:gnu"


def test_text_does_not_become_an_operator(server, store):
    assert numbers(store.fetch(query="zebra (OR) moss", source="openalex")) == []


def test_a_service_that_cannot_run_the_query_is_passed_over(server, store):
    assert numbers(store.fetch(query='TS=("slate roof*" AND "site 4")')) == [4]
    assert server.requests[0].service == "openalex"


@pytest.mark.parametrize(
    ("query", "service"),
    [('AUTH:"Roe T" AND PUB_YEAR:2020', "epmc"), ('"moss cushions"~5~"a zebra"', "openalex")],
)
def test_a_services_own_syntax_goes_to_it_alone_as_typed(server, store, query, service):
    store.fetch(query=query)
    [request] = server.requests
    assert request.service == service
    assert query in request.query.values()


@pytest.mark.parametrize(
    ("query", "source", "reason"),
    [
        ("moss[mh] AND slate[tiab]", None, "field 'mh'"),
        ("TITLE-ABS-KEY(moss) AND AUTH(roe)", None, "field 'AUTH'"),
        ("TS=(moss) AND PY=2020", None, "field 'PY'"),
        ("TITLE-ABS-KEY(moss W/3 slate)", None, "proximity operator .W/3"),
        ("TITLE-ABS-KEY(moss) AND PUBYEAR > 2019", None, "year"),
        ("moss.ti,ab.", None, "Ovid"),
        ("#1 AND #2", None, "earlier search"),
        ("TS=(moss OR lichen AND slate)", None, "add brackets"),
        ("(moss OR slate", None, "bracket that is not closed"),
        ("moss OR slate)", None, "not opened"),
        ('"moss OR slate', None, "quotation mark"),
        ("moss AND", None, "lacks a word"),
        ("NOT moss", None, "nothing to leave"),
        ("(" * 30 + "a OR b" + ")" * 30, None, "20 deep"),
        ("* ?", None, "no word"),
        ("*ology", None, "Semantic Scholar cannot.*OpenAlex cannot.*Europe PMC cannot"),
        ("ai*", "openalex", "three letters"),
        ("ai~1", "openalex", "at most ~2"),
        ("moss~3", "openalex", "at most ~2"),
        ("moss near/3 slate", None, "proximity"),
        ('"slate roof*"', "semantic-scholar", "single word"),
        ("moss[ti]", "semantic-scholar", "title alone"),
        ("moss[ti] AND slate", "openalex", "same fields"),
        ("AUTH:roe", "openalex", "only Europe PMC"),
        (" OR ".join(["slate"] * 500), "openalex", "limit is 4,094"),
    ],
    ids=range(25),
)
def test_what_cannot_be_translated_is_refused_before_any_request(
    server, store, query, source, reason
):
    with pytest.raises(kor_cite.OptionError, match=reason):
        store.fetch(query=query, source=source)
    assert server.requests == []


def test_the_next_service_is_asked_when_one_finds_nothing(server, store):
    server.fault = lambda request: request.path == "/paper/search" and {"total": 0, "offset": 0}
    assert store.fetch(query="valley 4").ids == [doi(4)]
    assert sum(store.fetch(query="valley 4").requests.values()) == 0


def test_a_query_that_finds_nothing_says_who_was_asked(server, run):
    assert "no service found a paper for the query (Semantic Scholar, OpenAlex, Europe PMC)" in (
        " ".join(run("fetch", "--query", "zebra").stderr.split())
    )


@pytest.mark.parametrize(("limit", "path"), [(999, "/paper/search"), (1000, "/paper/search/bulk")])
def test_a_limit_at_the_reach_of_the_ranked_search_is_met(server, store, monkeypatch, limit, path):
    monkeypatch.setattr("kor_cite.fetching.fetcher.STEPS", STEPS[:1])
    server.searchable = 1200
    done = store.fetch(query="moss", limit=limit, source="semantic-scholar")
    assert (done.papers, done.failures, server.requests[0].path) == (limit, {}, path)


def test_a_next_offset_past_the_last_result_is_not_followed(server, store, monkeypatch):
    monkeypatch.setattr("kor_cite.fetching.fetcher.STEPS", STEPS[:1])
    server.searchable = 150
    done = store.fetch(query="moss", limit=500, source="semantic-scholar")
    assert (done.papers, done.failures, len(server.requests)) == (150, {}, 2)


def test_a_total_that_is_too_high_is_no_failure(server, store, monkeypatch):
    monkeypatch.setattr("kor_cite.fetching.fetcher.STEPS", STEPS[:1])
    server.searchable, server.overcount = 150, 300
    done = store.fetch(query="moss", limit=500, source="semantic-scholar")
    assert (done.papers, done.failures) == (150, {})
