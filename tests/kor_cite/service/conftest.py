import os
import subprocess

import pytest


@pytest.fixture(scope="module")
def server(tmp_path_factory, command, example_file):
    """The address of a real `kor-cite serve` over the example corpus."""
    environment = os.environ | {
        "KOR_CITE_DB": str(tmp_path_factory.mktemp("served") / "s.db"),
        "KOR_CITE_TOKEN": "",
    }
    for arguments in (["ingest", example_file], ["extract", "--all", "--save"]):
        subprocess.run([*command, *arguments], env=environment, check=True, capture_output=True)
    with subprocess.Popen(
        [*command, "serve", "--port", "0"], env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stderr.readline().split()[2]
        finally:
            process.terminate()
            assert "Traceback" not in process.stderr.read()
