"""The client against services that are busy, broken or prying."""

import time
from itertools import pairwise
from pathlib import Path

import pytest

from citegraph.services import client
from tests.kor_cite.fetching.stand_in import StandIn, abstract, doi

FAULTS = {
    "busy": (429, {}, {"message": "Too Many Requests", "code": "429"}),
    "broken": (503, {}, "<html>Down</html>"),
    "html": (200, {}, "<html>Sign in to this network</html>"),
    "error as 200": (200, {}, {"errCode": 404, "errMsg": "No such index"}),
    "cut": lambda handler: handler.send(200, {"Content-Length": 999}, '[{"title'),
    "hang": lambda handler: time.sleep(1.5),
}
LASTING = FAULTS | {
    "endless redirect": (302, {"Location": "/s2/again"}, ""),
    "wrong shape": (200, {}, [{"title": ["a list"], "authors": 3}]),
    "too few": (200, {}, []),
    "huge": (200, {}, " " * 200_000),
    "refused": (403, {}, {"message": "Forbidden"}),
}


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setenv("KOR_CITE_FETCH_TIMEOUT", "1")
    monkeypatch.setattr(client, "MAX_ANSWER_SIZE", 100_000)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(server, store, fault):
    server.fault = lambda request: len(server.requests) == 1 and FAULTS[fault]
    done = store.fetch(doi(3))
    assert (done.contexts, done.failures) == (2, {})


@pytest.mark.parametrize("fault", LASTING)
def test_one_service_down_does_not_stop_the_others(server, store, fault):
    server.fault = lambda request: request.service == "s2" and LASTING[fault]
    done = store.fetch(doi(3))
    assert (list(done.failures), done.contexts) == (["Semantic Scholar"], 0)
    assert store.get(doi(3)).abstract == abstract(3)
    assert len(server.asked("s2")) <= 7
    server.fault = lambda request: None
    assert store.fetch(doi(3)).contexts == 2


def test_one_papers_failure_does_not_stop_its_service(server, store):
    server.fault = lambda request: f"{1:040x}/citations" in request.path and FAULTS["broken"]
    store.fetch([doi(1), doi(3)])
    assert [len(paper.cited_contexts) for paper in store.papers()] == [0, 1]


@pytest.mark.parametrize("answer", [(400, {}, {}), (404, {}, {}), (200, {}, {}), (500, {}, {})])
def test_papers_that_fail_block_no_others_and_are_asked_again(server, store, answer):
    failing = [f"/paper/{number:040x}/citations" for number in (1, 2)]
    server.fault = lambda request: request.path in failing and answer
    done = store.fetch([doi(1), doi(2), doi(9)], source="semantic-scholar")
    assert f"for {doi(2)}," in str(done.failures["Semantic Scholar"])
    assert store.get(doi(9)).cited_contexts
    server.fault = lambda request: None
    store.fetch(doi(1))
    assert store.get(doi(1)).cited_contexts


def test_a_repeated_cursor_ends_the_paging(server, store):
    def repeating(request):
        page = server.openalex(request._replace(query=request.query | {"cursor": "*"}))
        return page | {"meta": {"count": 999, "next_cursor": "same"}}

    server.fault = repeating
    assert store.fetch(doi(3), source="openalex").failures == {}
    assert len(server.requests) == 6


def test_the_rate_and_retry_after_are_kept(server, store, monkeypatch):
    monkeypatch.setenv("KOR_CITE_SEMANTIC_SCHOLAR_RATE", "10")
    server.fault = lambda request: len(server.requests) == 1 and (429, {"Retry-After": 1}, "")
    store.fetch(doi(3), source="semantic-scholar")
    gaps = [late.time - early.time for early, late in pairwise(server.requests)]
    assert gaps[0] >= 1
    assert min(gaps) >= 0.1
    assert server.requests[0].headers["user-agent"].startswith("kor-cite/")


def test_a_spent_budget_stops_at_once_and_resumes(server, run):
    server.fault = lambda request: (
        "cites" in request.query["filter"] and (429, {"Retry-After": 7200}, "")
    )
    arguments = "fetch", doi(1), doi(3), "--source", "openalex"
    assert "pause of 120 minutes" in run(*arguments, code=1).stderr
    server.fault = lambda request: None
    assert "after 2 requests" in run(*arguments).stdout


def test_a_key_goes_only_to_its_service_and_is_never_shown(server, run, monkeypatch):
    monkeypatch.setenv("KOR_CITE_SEMANTIC_SCHOLAR_KEY", "hunter2")
    monkeypatch.setenv("KOR_CITE_OPENALEX_KEY", "swordfish")
    with StandIn() as elsewhere:
        server.fault = lambda request: {
            "/paper/batch": (307, {"Location": f"{elsewhere.url}/s2/paper/batch"}, ""),
            "/works": (401, {}, {"error": "swordfish is not a key"}),
        }.get(request.path)
        done = run("fetch", doi(5), code=1)
        elsewhere.shutdown()
    sent = {
        (request.service, key)
        for request in server.requests
        for key in ("hunter2", "swordfish")
        if key in str(request)
    }
    assert sent == {("s2", "hunter2"), ("openalex", "swordfish")}
    assert [request.headers.get("x-api-key") for request in elsewhere.requests] == [None]
    assert "*** is not a key; check KOR_CITE_OPENALEX_KEY" in done.stderr
    assert b"hunter2" not in Path("kor-cite.db").read_bytes()


@pytest.mark.parametrize("answer", [(403, {}, ""), (429, {}, ""), (429, {"Retry-After": 999}, "")])
def test_a_key_is_advised_only_for_a_service_that_takes_one(server, store, answer):
    server.fault = lambda request: answer
    failures = store.fetch(doi(3)).failures
    assert "a key in KOR_CITE_OPENALEX_KEY may help" in failures["OpenAlex"]
    assert "key" not in failures["Europe PMC"].lower()


def test_no_network_is_one_line(run):
    assert run("fetch", doi(1), code=1).stderr.splitlines() == [
        "Error: cannot reach Semantic Scholar, OpenAlex, Europe PMC; check the connection"
    ]
