"""Run a server on loopback, for the benchmarks that ask one."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.harness.common import KOR_CITE


@contextmanager
def served(store: Path) -> Iterator[tuple[int, int]]:
    """Serve a store for the length of the block. Yield the server's port and process id."""
    command: list[str | Path] = [KOR_CITE, "serve", "--port", "0", "--db", store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            address, *_ = server.stderr.readline().removeprefix("Serving at ").split()
            yield int(address.rpartition(":")[2]), server.pid
        finally:
            server.terminate()


def request(connection: HTTPConnection, route: str, body: str | None = None) -> tuple[int, bytes]:
    """Send a GET, or a POST if there is a body. Return the answer's status and content."""
    connection.request("GET" if body is None else "POST", route, body)
    response = connection.getresponse()
    return response.status, response.read()
