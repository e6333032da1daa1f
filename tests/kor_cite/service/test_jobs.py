"""Background work, and what a kill, a cancel or a lost client does to it."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import psutil
from fastapi.testclient import TestClient

import kor_cite
from kor_cite.service.app import create_app


def lines(count):
    papers = (
        {"id": f"p{number}", "title": f"Moss cushions at site {number}"} for number in range(count)
    )
    return "".join(json.dumps(paper) + "\n" for paper in papers)


def test_an_import_becomes_searchable_and_says_what_it_skipped(db, finished):
    with (
        kor_cite.Library(db) as library,
        TestClient(create_app(library), base_url="http://localhost") as client,
    ):
        files = [("file", ("a.jsonl", lines(3) + '{"title": 3}\n')), ("file", ("b.bin", b"\0\1"))]
        text = finished(client, client.post("/add", files=files).url)
        for words in (
            "Finished",
            "3 papers added",
            "2 skipped",
            "a.jsonl, line 4",
            "must be text",
            "b.bin",
        ):
            assert words in text
        assert len(library.search("moss cushion")) == 3
        assert list(library.jobs.content(1, 0)) == []


def test_save_answers_once_the_papers_are_searchable(pages):
    assert pages.post("/v1/papers?save=true", content=lines(2)).json()["saved"] == 14
    assert len(pages.get("/v1/search?q=moss+cushion").json()["papers"]) == 2


def test_new_settings_redo_every_paper_and_hold_for_later_ones(pages, library, finished):
    terms = {
        "file": ("terms.tsv", "<http://example.org/1>\tMosses\n<http://example.org/2>\tGraphs\n")
    }
    finished(pages, pages.post("/settings", data={"top": "1"}, files=terms).url)
    pages.post("/v1/papers?save=true", content=lines(1))
    results = {result.id: result.terms for result in library.saved_results()}
    assert (results["example-1"], results["p0"]) == (["Graphs"], ["Mosses"])


def test_typed_ids_are_never_taken_for_a_path(pages, tmp_path, finished):
    (tmp_path / "ids.txt").write_text("10.5555/secret\n")
    text = finished(pages, pages.post("/fetch", data={"ids": str(tmp_path / "ids.txt")}).url)
    assert "secret" not in text
    assert "cannot reach" not in text.lower()


def test_a_fetch_that_reaches_nothing_fails_in_words_and_can_be_tried_again(
    pages, library, finished
):
    library.jobs.end(library.jobs.add({"kind": "extract"}), "failed", "cannot reach OpenAlex")
    assert "It failed. Cannot reach OpenAlex." in pages.get("/jobs").text
    assert "Finished" in finished(pages, pages.post("/jobs/1/retry").url)


def test_cancel_stops_the_work_and_the_next_job_runs(pages, library, finished):
    first, second = (
        pages.post("/add", files={"file": ("a.jsonl", lines(n))}).url for n in (30_000, 1)
    )
    assert "Cancelled" in pages.post(f"{first}/cancel").text
    assert "Finished" in finished(pages, second)
    assert library.count() < 30_000


def test_a_killed_server_resumes_the_import_that_it_acknowledged(serving, tmp_path, finished):
    with serving(tmp_path / "s.db") as server, httpx.Client(base_url=server.address) as client:
        job = client.post("/add", files={"file": ("a.jsonl", lines(3000))}).headers["location"]
        while "Finding keyphrases" not in client.get(job).text:
            time.sleep(0.02)
        [worker] = psutil.Process(server.pid).children()
        server.kill()
    with suppress(psutil.NoSuchProcess):  # it has closed the log, and so is on its way out
        while worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
    with serving(tmp_path / "s.db") as server, httpx.Client(base_url=server.address) as client:
        text = finished(client, job)
    assert "resumed" in text
    assert "3,000 papers added" in text
    with kor_cite.Library(tmp_path / "s.db") as library:
        assert len(list(library.saved_results())) == 3000


def test_a_worker_needs_no_open_stdin_once_it_has_its_job(tmp_path):
    """On Windows, a thread that waits on a piped stdin makes the import of NumPy hang."""
    with kor_cite.Library(tmp_path / "s.db") as library:
        library.add(map(json.loads, lines(2).splitlines()))
        job = json.dumps(
            [library.store.location, library.jobs.add({"kind": "extract", "options": {}})]
        )
        command = [sys.executable, "-m", "kor_cite.service.jobs.worker"]
        done = subprocess.run(command, input=job, capture_output=True, text=True, check=True)
        assert {"failure": None} in map(json.loads, filter(None, done.stdout.splitlines()))
        assert len(list(library.saved_results())) == 2


def test_lost_and_simultaneous_uploads_leave_the_log_quiet_and_memory_bounded(serving, tmp_path):
    body = b'{"title": "Moss"' + b" " * 30_000_000 + b"}"
    with serving(tmp_path / "s.db") as server:
        address, process = urlsplit(server.address), psutil.Process(server.pid)
        for path in ("/", "/add", "/v1/papers", "/v1/extract"):
            with socket.create_connection((address.hostname, address.port)) as lost:
                head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n"
                lost.sendall(head.encode() + b"{")
        peak = before = process.memory_info().rss
        with ThreadPoolExecutor(20) as pool:
            url = f"{server.address}/v1/extract"
            sent = [pool.submit(httpx.post, url, content=body, timeout=120) for _ in range(20)]
            while not all(upload.done() for upload in sent):
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        assert {upload.result().status_code for upload in sent} == {200}
    assert peak - before < 12 * len(body)
