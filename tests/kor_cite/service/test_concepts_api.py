import json

import pytest
from fastapi.testclient import TestClient

from kor_cite.service.app import create_app

TERMS = b"<http://example.org/1>\tKernels, Graph\n"
CONCEPT = {"label": "Kernels, Graph", "uri": "http://example.org/1"}


@pytest.fixture
def client(library):
    library.save_pending()
    return TestClient(create_app(library), base_url="http://localhost")


def test_a_vocabulary_is_uploaded_once_or_with_the_paper(client):
    kept = client.post("/v1/vocabularies", files={"file": ("terms.tsv", TERMS)}).json()
    listed = client.get("/v1/papers/example-1/keyphrases", params={"vocabulary_id": kept["id"]})
    form = {
        "data": {"papers": json.dumps({"title": "Graph kernels"})},
        "files": {"vocabulary": TERMS},
    }
    for answer in (listed, client.post("/v1/extract", **form)):
        assert [keyphrase["concept"] for keyphrase in answer.json()["keyphrases"]] == [CONCEPT]


def test_a_path_is_only_ever_a_phrase(client, tmp_path):
    (tmp_path / "terms.tsv").write_bytes(TERMS)
    asked = {"vocabulary": str(tmp_path / "terms.tsv")}
    assert client.get("/v1/papers/example-1/keyphrases", params=asked).json()["keyphrases"] == []


def test_decisions_reach_search_and_downloads(client):
    client.post("/v1/papers/example-1/review", json={"add": ["zymurgy"]}).raise_for_status()
    client.post("/v1/review", json={"reject": ["graph kernel"]}).raise_for_status()
    client.post(
        "/v1/sheet", content="id,phrase,decision\nexample-2,brewing,add\n"
    ).raise_for_status()
    client.post("/v1/thesaurus", content="label\treplace by\nbrewing\tzymurgy\n").raise_for_status()
    hits = client.get("/v1/search?q=zymurgy").json()["papers"]
    assert [(hit["id"], hit["decision"]) for hit in hits] == [
        ("example-1", "add"),
        ("example-2", "add"),
    ]
    assert "zymurgy,1.0,false,add" in client.get("/v1/results?format=csv").text
    assert "graph kernel\t\r\n" in client.get("/v1/thesaurus").text
    assert "zymurgy,add" in client.get("/v1/sheet").text
    assert client.get("/v1/results?format=dspace").status_code == 422
