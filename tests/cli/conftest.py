import pytest


@pytest.fixture
def ingested(run, example_file):
    run("ingest", example_file)
    return run
