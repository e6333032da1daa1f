import json
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from kor_cite import paper_to_line
from kor_cite.service import limits
from kor_cite.service.app import create_app

DOI = "10.1234/a/b(c)"


def client_of(library, **settings):
    return TestClient(create_app(library, **settings), base_url="http://127.0.0.1:8000")


@pytest.fixture
def client(library):
    return client_of(library)


def test_the_api_gives_what_the_command_line_gives(client, library, run, examples):
    line, flags = (
        paper_to_line(examples[5]),
        ["--top", 3, "--explain", "--absent", "--format", "jsonl", "--db", library.name],
    )
    query = "?top=3&explain=true&absent=true"
    expected = json.loads(run("extract", "-", *flags, stdin=json.dumps(line)).stdout)
    assert client.post(f"/v1/extract{query}", json=line).json() == expected
    assert client.post(f"/v1/extract/batch{query}", json=[line, line]).json() == [expected] * 2
    stored = json.loads(run("extract", "--paper-id", "example-6", *flags).stdout)
    assert client.get(f"/v1/papers/example-6/keyphrases{query}").json() == stored


def test_a_paper_whose_id_has_slashes_is_added_read_and_removed(client):
    assert (
        client.post(
            "/v1/papers", content=json.dumps({"doi": DOI, "title": "Graph kernels"})
        ).json()["added"]
        == 1
    )
    assert client.get(f"/v1/papers/{DOI}").json()["title"] == "Graph kernels"
    assert client.get(f"/v1/papers/{DOI}/keyphrases").json()["id"] == DOI
    page = client.get("/v1/papers?limit=2&offset=0").json()
    assert (page["total"], [paper["id"] for paper in page["papers"]]) == (13, [DOI, "example-1"])
    assert client.delete(f"/v1/papers/{DOI}").json() == {"removed": DOI}
    assert client.get(f"/v1/papers/{DOI}").status_code == 404


def test_an_uploaded_file_is_ingested_and_its_problems_named(client):
    done = client.post(
        "/v1/papers", files={"file": ("../a.jsonl", b'{"title": "A"}\n{"title": 3}\n')}
    ).json()
    assert (done["added"], done["problems"][0]["file"], done["problems"][0]["line"]) == (
        1,
        "a.jsonl",
        2,
    )
    assert client.post("/v1/papers", content=b"\0\1\2").status_code == 422


def test_search_says_what_to_run_and_then_finds(client, library):
    for route in ("/v1/search?q=graphs", "/v1/keyphrases"):
        assert "extract --all --save" in client.get(route).json()["detail"]
    list(library.extract_all(save=True))
    assert client.get("/v1/search?q=Graph+Kernel").json()["papers"][0]["id"] == "example-1"
    assert client.get("/v1/papers/example-4/related").json()["papers"][0]["id"] in (
        "example-7",
        "example-10",
    )
    assert len(client.get("/v1/keyphrases?limit=3").json()["keyphrases"]) == 3


def test_a_newly_trained_model_is_used_without_a_restart(client, library):
    route = "/v1/papers/example-1/keyphrases?method=hybrid"
    assert client.get(route).json()["model"] == "bundled"
    library.train(method="hybrid", cv=0)
    assert client.get(route).json()["model"] == "store"


@pytest.mark.parametrize("name", ["model", "encoder", "spacy_model"])
def test_a_request_cannot_name_something_to_load(client, name):
    answer = client.post(f"/v1/extract?{name}=x", json={"title": "A"})
    assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (422, name)


def test_limits_are_named(client):
    long = {"abstract": "x" * (limits.MAX_TEXT_CHARACTERS + 1)}
    chunks = iter([b" " * 2**20] * 33)
    for answer, cause in (
        (client.post("/v1/extract", json=long), "1,000,000"),
        (client.post("/v1/extract/batch", json=[{"title": "A"}] * 1001), "1,000"),
        (client.post("/v1/papers", content=b" " * (limits.MAX_BODY_BYTES + 1)), "32 MB"),
        (client.post("/v1/papers", content=chunks), "32 MB"),
    ):
        assert answer.status_code == 413
        assert cause in answer.json()["detail"]


def test_a_token_guards_every_route_but_health(library):
    client = client_of(library, token="secret")
    assert client.get("/health").status_code == 200
    for route in ("/", "/v1/papers", "/openapi.json", "/static/style.css"):
        assert client.get(route).status_code == 401
        assert client.get(route, headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert client.get(route, headers={"Authorization": "Bearer secret"}).status_code == 200
        assert client.get(route, auth=("", "secret")).status_code == 200


def test_read_only_refuses_writes_and_still_extracts(library):
    client = client_of(library, read_only=True)
    assert client.post("/v1/papers", json={"title": "A"}).status_code == 403
    assert client.delete("/v1/papers/example-1").status_code == 403
    assert client.post("/v1/extract", json={"title": "Graphs"}).status_code == 200
    assert library.count() == 12


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
    ],
)
def test_a_page_on_another_site_cannot_write(client, library, headers, status):
    assert client.post("/v1/papers", json={"title": "A"}, headers=headers).status_code == status
    assert library.count() == 12 + (status == 200)


def test_a_papers_text_stays_text_in_pages_and_csv(client, library):
    text = '=1+1 <script>alert("graph kernels")</script>'
    library.add(
        [
            {
                "id": text,
                "title": text,
                "abstract": text,
                "keyphrases": [text],
                "citing_contexts": [{"text": text, "paper_id": "example-1"}],
            }
        ]
    )
    list(library.extract_all(save=True))
    for page in (
        client.get(f"/papers/{text}"),
        client.get("/papers/example-1"),
        client.get("/collection", params={"q": text}),
        client.get("/collection"),
        client.post("/", data={"title": text, "abstract": f"</textarea>{text}"}),
    ):
        assert page.status_code == 200
        assert "<script>" not in page.text
        assert "&lt;" in page.text
    assert "\n\"'=1+1" in client.get("/keyphrases.csv").text


def test_schemathesis_finds_no_server_error(server, tmp_path):
    settings = "--checks not_a_server_error --max-examples 25 --seed 1 --generation-database none"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server}/openapi.json",
        *settings.split(),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
