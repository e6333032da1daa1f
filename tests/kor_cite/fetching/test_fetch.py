import json
import random
import re
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

import kor_cite
from citegraph.services.query import Words
from kor_cite import Context
from tests.kor_cite.fetching.stand_in import ODD_DOI, abstract, doi, title


def test_five_hundred_dois_become_a_store_that_quotes_its_sources(server, run):
    Path("dois.txt").write_text("\n".join(map(doi, range(1, 501))))
    assert run("fetch", "dois.txt").stdout.startswith("500 papers, 500 abstracts, ")
    # One batch, every paper's citations, and the references of those with no open full text.
    assert len(server.asked("s2")) == 1 + 500 + 375
    assert len(server.asked("epmc")) == 500 / 25 + 125
    assert len(server.asked("openalex")) == 2
    explained = " ".join(run("extract", "--paper-id", doi(3), "--explain").stdout.split())
    assert '"Moss cushions cool roofs (3)." (Green roofs 0, 2024, 10.7777/0)' in explained
    assert f'"Slate roofs weather slowly (3)." (this paper, citing {doi(4)})' in explained
    assert f'"Slate roofs weather slowly (2)." ({doi(2)})' in explained
    assert (
        f"from Semantic Scholar, fetched on {datetime.now(UTC).date()}"
        in run("show", doi(3)).stdout
    )
    assert "after 0 requests" in run("fetch", "dois.txt").stdout


def test_each_service_gives_what_it_is_best_at(server, db):
    with kor_cite.Library(db) as store:
        done = store.fetch([doi(4), doi(5), doi(7)])
        assert (done.papers, done.abstracts, store.count()) == (3, 3, 3)
        open_paper, withheld, elided = map(store.get, done.ids)
        assert open_paper.keyphrases == ("Bryophytes",)
        assert [context.printed for context in open_paper.citing_contexts] == [
            "Bryophytes colonise slate 1."
        ]
        assert (withheld.abstract, withheld.keyphrases) == (abstract(5), ())
        assert [reference.title for reference in elided.references] == [title(8), title(9000)]
        assert [reference.title for reference in elided.cited_by] == ["Green roofs 1"]
        assert store.stats()["papers_awaited"] == 0
    assert server.asked("openalex")[0].query["filter"] == f"doi:{doi(5)}|{doi(7)}"


@pytest.mark.parametrize("source", ["semantic-scholar", "openalex", "europe-pmc"])
@pytest.mark.parametrize("name", ["https://doi.org/10.5555/12", "PMID: 1012", "PMC12"])
def test_each_service_finds_each_kind_of_id(server, store, source, name):
    assert store.fetch(name, source=source).ids == [doi(12)]
    assert abstract(12) in store.get(name.replace(" ", "")).abstract
    assert len({request.service for request in server.requests}) == 1


@pytest.mark.parametrize("source", ["semantic-scholar", "openalex"])
def test_a_doi_stays_text(server, store, source):
    assert store.fetch([ODD_DOI, doi(1)], source=source).ids == [ODD_DOI, doi(1)]
    store.fetch(ODD_DOI, source="europe-pmc")
    assert server.asked("epmc")[0].query["query"] == 'DOI:"{}"'.format(ODD_DOI.replace('"', '\\"'))


def test_a_pmc_address_with_only_digits_is_kept(server, store):
    store.fetch(doi(3), source="openalex")
    assert store.get("PMC3").id == doi(3)


@pytest.mark.parametrize(
    "address",
    [
        "https://www.ncbi.nlm.nih.gov/pmc/articles/12",
        "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC12/",
        "https://pmc.ncbi.nlm.nih.gov/articles/12",
        "https://europepmc.org/article/PMC/12",
    ],
)
def test_each_form_of_pmc_address_may_be_fetched(server, store, address):
    assert store.fetch(address, source="europe-pmc").ids == [doi(12)]


def test_two_ids_of_one_paper_cost_one_set_of_citations(server, store):
    assert store.fetch([doi(3), 1003, "arxiv.org/abs/2101.00003v2"]).papers == store.count() == 1
    assert len(server.asked("s2", "citations")) == 1


def test_what_is_not_found_is_named(server, run):
    done = run("fetch", doi(1), "10.5555/none", "banana", code=1)
    assert "Not found: 10.5555/none" in done.stderr
    assert "banana: it is no file, and is not a DOI" in done.stderr
    assert done.stdout.startswith("1 paper, 1 abstract, 2 contexts")


def test_all_completes_stored_papers_and_keeps_what_the_user_wrote(server, store):
    mine = {"id": "mine", "title": title(3), "abstract": "Short.", "doi": doi(3)}
    other = {"id": "other", "title": "Barn owls hunt voles", "doi": doi(6)}
    store.add([mine, other, {"title": "No identifier"}])
    store.correct("mine", year=1999)
    done = store.fetch(all=True)
    paper = store.get(doi(3))
    assert (paper.id, paper.abstract, paper.year) == ("mine", "Short.", 1999)
    assert paper.cited_contexts[0] == Context(
        "Moss cushions cool roofs (3).", "10.7777/0", title="Green roofs 0", year=2024
    )
    assert (store.count(), store.get("other").abstract) == (3, "")
    assert {warning.cause.split()[0] for warning in done.warnings} == {"a", "it"}
    assert sum(store.fetch(all=True).requests.values()) == 0


def test_refresh_asks_again_and_remove_forgets(server, store):
    store.fetch(doi(3))
    server.citations[3] = [["A newer sentence."]]
    assert store.fetch(doi(3), refresh=True).contexts == 2
    assert store.get(doi(3)).cited_contexts[0].text == "A newer sentence."
    store.remove(doi(3))
    assert store.fetch(doi(3)).contexts == 2


def test_refresh_keeps_contexts_that_are_now_withheld(server, store):
    store.fetch(doi(3))
    server.citations[3] = [[], []]
    assert store.fetch(doi(3), refresh=True).contexts == 2


def test_an_export_keeps_the_credits(server, store, tmp_path):
    store.fetch([doi(2), doi(3)])
    with kor_cite.Library(tmp_path / "copy.db") as copy:
        copy.add(json.loads(json.dumps(line)) for line in store.export())
        assert list(copy.papers()) == list(store.papers())


@pytest.mark.parametrize(
    ("source", "limit", "found"),
    [
        (None, 120, 120),
        ("openalex", 120, 120),
        ("europe-pmc", 120, 5),
    ],
)
def test_a_query_gives_up_to_its_limit(server, store, source, limit, found):
    query = "moss & slate"
    assert store.fetch(query=query, limit=limit, source=source).papers == store.count() == found
    assert sum(store.fetch(query=query, limit=limit, source=source).requests.values()) == 0


def test_a_search_with_no_hits_is_no_failure(server, store):
    done = store.fetch(query="zebra")
    assert (done.papers, done.failures) == (0, {})


@pytest.mark.parametrize(("every", "kept", "pages"), [(1, 100, 1), (200, 50, 10)])
def test_a_much_cited_paper_is_capped(server, store, every, kept, pages):
    server.citations[3] = [[f"Sentence {at}."] * (at % every == 0) for at in range(10_000)]
    assert store.fetch(doi(3)).failures == {}
    assert len(store.get(doi(3)).cited_contexts) == kept
    assert len(server.asked("s2", "citations")) == pages


def test_kills_at_random_points_change_nothing(server, command, tmp_path):
    names, draw = [*map(doi, range(1, 9)), "1010", "10.5555/none"], random.Random(0)

    def finished(db):
        with kor_cite.Library(tmp_path / db) as library:
            library.fetch(names)
            return list(library.export(awaited=True))

    clean, requests = finished("clean.db"), len(server.requests)
    for number in range(20):
        server.requests.clear()
        process = subprocess.Popen([*command, "fetch", *names, f"--db={tmp_path}/{number}.db"])
        nth, delay = draw.randrange(1, requests), draw.random() / 100
        while len(server.requests) < nth:
            assert process.poll() is None
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()
        process.wait()
        assert finished(f"{number}.db") == clean
        assert len(server.requests) <= requests + 2  # OpenAlex's look-up takes two


@pytest.mark.parametrize(
    "arguments",
    [
        "ingest 10.1000/xyz",
        "extract https://doi.org/10.1000/xyz",
        "extract --text 10.1000/xyz",
        "ingest dois.txt",
        "extract --paper-id 10.1000/xyz",
    ],
)
def test_other_commands_point_to_fetch(server, run, arguments):
    Path("dois.txt").write_text("10.1000/xyz\nhttps://doi.org/10.1000/abc\n")
    kor_cite.Library().close()
    assert "kor-cite fetch" in run(*arguments.split(), code=1 + ("--text" in arguments)).stderr
    assert server.requests == []


def test_a_paper_that_lacks_only_its_body_gets_it_from_open_full_text(server, store, tmp_path):
    line = {"doi": doi(4), "title": title(4), "abstract": abstract(4), "keyphrases": ["moss"]}
    (tmp_path / "paper.jsonl").write_text(json.dumps(line | {"citing_contexts": ["As in [1]."]}))
    store.ingest(tmp_path / "paper.jsonl")
    store.fetch(doi(4), source="europe-pmc")
    assert "Bryophytes colonise slate" in store.get(doi(4)).body


def test_real_articles_serve_as_full_text(server, store, shared):
    for at, path in enumerate(sorted((shared / "formats" / "jats").glob("PMC*")), 1):
        server.full_texts[4 * at] = path.read_bytes()
        assert store.fetch(doi(4 * at), source="europe-pmc").failures == {}
        [paper] = kor_cite.read_papers(path)
        assert [context.text for context in store.get(doi(4 * at)).citing_contexts] == [
            context.text for context in paper.citing_contexts
        ]


def test_every_recorded_answer_is_understood(server, shared):
    from kor_cite.fetching.steps import SERVICES

    for name, build in SERVICES.items():
        service = build()
        for path in sorted((shared / "apis" / name).glob("*")):
            if path.stem != "openapi":
                content = path.read_bytes()
                status = int(re.sub(r"\D", "", path.stem)) if "error" in path.stem else 200
                if path.stem == "citation-item-with-contexts":
                    content = b'{"data": [%s]}' % content
                server.fault = lambda request, answer=(status, {}, content): answer
                understood(service, path.stem, content, status)
        service.client.close()


def understood(service, name, content, status):
    answer = json.loads(content) if name != "fulltext" else {}
    search = service.translate(Words("moss"), 2000 if "bulk" in name else 10)
    if status == 404:
        with pytest.raises(kor_cite.ServiceError, match="no list"):
            service.part("citations", "a", 9)
    elif status != 200:
        with pytest.raises(kor_cite.ServiceError, match=str(status)):
            service.search(search, None)
    elif name == "fulltext":
        assert service.part("full text", "PMC1", 9).title
    elif name.startswith("batch"):
        found = service.look_up([f"pmid:{at}" for at in range(len(answer))])
        assert [hit.paper.title for hit in found.values()] == [
            work["title"] for work in answer if work
        ]
    elif name.startswith("work"):
        from citegraph.services.openalex import _found

        paper = _found(answer).paper
        assert (paper.title, paper.keyphrases) == (answer["title"] or "", ())
        assert len(paper.references) == len(answer["referenced_works"])
    elif service.title == "Semantic Scholar" and name.startswith(("citation", "reference")):
        paper = service.part("references" if name[0] == "r" else "citations", "a", 9999)
        assert (
            len(paper.references + paper.cited_by + paper.cited_contexts) >= len(answer["data"]) - 1
        )
        assert bool(paper.citing_contexts + paper.cited_contexts) == ("contexts" in name)
    elif answer.keys() & {"citationList", "referenceList"}:  # hits, but no search's results
        with pytest.raises(kor_cite.ServiceError, match="no results"):
            service.search(search, None)
    else:
        listed = (
            answer.get("data")
            or answer.get("results")
            or answer.get("resultList", {}).get("result", [])
        )
        found, _ = service.search(search, None)
        assert [bool(hit.paper.title) for hit in found] == [
            bool(work.get("title")) for work in listed
        ]
