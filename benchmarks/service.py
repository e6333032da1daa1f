"""Load a loopback server: its latency beside the library's, then 16 clients during an ingest."""

import json
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median

import psutil

import kor_cite
from benchmarks.harness.common import KOR_CITE, corpus, measure, parser
from benchmarks.harness.generated import generated, write_lines
from benchmarks.harness.serving import request, served

CLIENTS = 16
SECONDS = 60
INGESTED_PAPERS = 100_000


def main() -> None:
    real = corpus(parser(__doc__).parse_args().corpora, "acm-dev")
    bodies = [json.dumps({"title": paper.title, "abstract": paper.abstract}) for paper in real]
    with tempfile.TemporaryDirectory() as folder:
        store = f"--db={folder}/s.db"
        measure(
            [
                KOR_CITE,
                "ingest",
                write_lines(Path(folder, "few.jsonl"), generated(real, 500, contexts=30)),
                store,
            ]
        )
        measure([KOR_CITE, "extract", "--all", "--save", store])
        more = (
            line | {"id": f"more-{line['id']}", "year": 1990, "title": f"More {line['title']}"}
            for line in generated(real, INGESTED_PAPERS, contexts=30)
        )
        ingest: list[str | Path] = [
            KOR_CITE,
            "ingest",
            write_lines(Path(folder, "more.jsonl"), more),
            store,
        ]
        with served(Path(folder, "s.db")) as (port, server):
            latency(port, bodies[:200])
            with subprocess.Popen(ingest, stdout=subprocess.DEVNULL) as writer:
                load(port, bodies, psutil.Process(server))
                print(f"The ingest was still running at the end: {writer.poll() is None}")
                writer.kill()


def latency(port: int, bodies: list[str]) -> None:
    """Print the median time of an extraction over HTTP, beside that of a call in this process."""
    connection = HTTPConnection("127.0.0.1", port)
    posted, direct = [], []
    kor_cite.extract("Warm up")
    for body in bodies:
        started = time.perf_counter()
        kor_cite.extract(**json.loads(body))
        between = time.perf_counter()
        status, _ = request(connection, "/v1/extract", body)
        assert status == 200
        posted.append(time.perf_counter() - between)
        direct.append(between - started)
    over_http, in_process = 1000 * median(posted), 1000 * median(direct)
    print(
        f"Median: POST {over_http:.1f} ms, library {in_process:.1f} ms, ratio "
        f"{over_http / in_process:.2f}"
    )


def load(port: int, bodies: list[str], server: psutil.Process) -> None:
    """Send requests from many clients at once, and print the statuses and the server's memory."""
    deadline = time.monotonic() + SECONDS

    def client(number: int) -> Counter[int]:
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        statuses = Counter[int]()
        routes = (
            "/v1/papers?limit=20",
            f"/v1/papers/p{number}/keyphrases",
            "/v1/search?q=interaction",
        )
        for body, route in zip(cycle(bodies[number::CLIENTS]), cycle(routes)):
            if time.monotonic() > deadline:
                break
            answers = request(connection, "/v1/extract", body), request(connection, route)
            statuses.update(status for status, _ in answers)
        return statuses

    with ThreadPoolExecutor(CLIENTS) as pool:
        futures = [pool.submit(client, number) for number in range(CLIENTS)]
        memory = []
        for _ in range(6):
            time.sleep(SECONDS / 6)
            memory.append(round(server.memory_info().rss / 2**20))
        statuses = sum((future.result() for future in futures), Counter[int]())
    print(
        f"{CLIENTS} clients for {SECONDS} s: statuses {dict(statuses)}; server MB every "
        f"10 s: {memory}"
    )


if __name__ == "__main__":
    main()
