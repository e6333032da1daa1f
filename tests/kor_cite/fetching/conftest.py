import pytest

import kor_cite
from tests.kor_cite.fetching.stand_in import StandIn

PATHS = {"SEMANTIC_SCHOLAR": "s2", "OPENALEX": "openalex", "EUROPE_PMC": "epmc"}


@pytest.fixture
def server(monkeypatch, _only_loopback):
    with StandIn() as running:
        for service, path in PATHS.items():
            monkeypatch.setenv(f"KOR_CITE_{service}_URL", f"{running.url}/{path}/")
            monkeypatch.setenv(f"KOR_CITE_{service}_RATE", "10000")
        yield running
        running.shutdown()


@pytest.fixture
def store(tmp_path):
    with kor_cite.Library(tmp_path / "fetched.db") as library:
        yield library
