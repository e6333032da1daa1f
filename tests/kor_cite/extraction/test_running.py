import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from types import SimpleNamespace

import pytest

import kor_cite
from kor_cite import Library, Options
from kor_cite.extraction import running, saving
from kor_cite.extraction.extracting import extract_from


@pytest.fixture
def many(examples, monkeypatch):
    monkeypatch.setattr(running, "BATCH_PAPERS", 5)
    monkeypatch.setattr(saving, "BATCH_PAPERS", 5)
    return [replace(examples[number % 12], id=f"p{number:03}") for number in range(120)]


def test_two_jobs_give_the_same_results_in_the_same_order(many):
    assert list(kor_cite.extract_batch(many, jobs=2)) == list(kor_cite.extract_batch(many))


def test_saving_resumes_and_redoes_only_what_changed(db, many):
    def redone(**options):
        saver = library.saved.saver()
        pairs = extract_from(library.source, Options(**options), saver=saver)
        assert [result for _, result in pairs] == list(library.extract_all(**options))
        return saver.redone

    with Library(db) as library:
        library.add(many[:20])
        list(islice(library.extract_all(save=True), 7))
        assert [redone(), redone()] == [15, 0]
        library.add([replace(many[0], abstract="Changed.")])
        library.add(
            [{"id": "new", "title": "New", "citing_contexts": [{"text": "x", "paper_id": "p001"}]}]
        )
        assert redone() == 3
        assert redone(method="hybrid") == 21
        library.train(method="hybrid", cv=0)
        assert redone(method="hybrid") == 21


def test_search_related_and_leading_keyphrases(db, examples):
    with Library(db) as library:
        library.add(examples)
        with pytest.raises(kor_cite.NothingExtractedError, match=r"extract_all\(save=True\)"):
            library.search("graphs")
        results = list(library.extract_all(save=True))
        having = {one.id for one in results if "collaborative filtering" in one.phrases}
        assert having == {"example-5", "example-11"}
        assert {hit.id for hit in library.search("Collaborative-Filters")} == having
        assert [hit.id for hit in library.search("hmm")] == ["example-2"]
        assert library.search("zebra") == []
        best = library.related("example-5")[0]
        assert (best.id, best.cites) == ("example-11", True)
        assert "collaborative filtering" in best.shared_keyphrases
        topics = {topic.phrase: topic for topic in library.keyphrases(limit=30)}
        assert topics["collaborative filtering"].by_year == {2019: 1, 2023: 1}
        assert "collaborative filtering" in [one.phrase for one in library.keyphrases(limit=5)]
        assert all(topic.papers > 1 for topic in library.keyphrases(limit=3))
        library.remove("example-5")
        assert [hit.id for hit in library.search("collaborative filtering")] == ["example-11"]


@pytest.fixture
def cluster(require, tmp_path):
    require(find_spec("distributed"), "the dask extra")
    from distributed import Client

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        return subprocess.Popen(
            [*command, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file], cwd=tmp_path
        )

    file = tmp_path / "scheduler.json"
    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_loses_and_doubles_nothing_when_a_worker_is_killed(cluster, many, tmp_path):
    address, workers = cluster
    with Library(tmp_path / "s.db") as library:
        library.add(many)
        results = library.extract_all(scheduler=address, save=True)
        first_half = list(islice(results, 60))
        workers[0].kill()
        assert (
            [*first_half, *results] == list(library.extract_all()) == list(library.saved_results())
        )


def test_a_new_bundled_model_makes_saved_results_stale(library, monkeypatch):
    def redone():
        list(extract_from(library.source, Options(), saver=(saver := library.saved.saver())))
        return saver.redone

    assert (redone(), redone()) == (12, 0)
    monkeypatch.setattr("kor_cite.extraction.saving.bundled_digest", lambda: "another")
    assert redone() == 12


def test_windows_gets_no_more_workers_than_it_can_wait_on(monkeypatch):
    asked = []
    monkeypatch.setattr(running, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(
        running, "ProcessPoolExecutor", lambda jobs, *_: asked.append(jobs) or ThreadPoolExecutor(1)
    )
    monkeypatch.setattr(running, "_extract_in_worker", lambda papers: [None] * len(papers))
    assert len(list(kor_cite.extract_batch([{"title": "Moss"}] * 401, jobs=100))) == 401
    assert asked == [61]


def test_a_spawning_script_with_no_guard_is_told_so(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import types, sys, kor_cite\n"
        "from kor_cite.extraction import running\n"
        "running.sys = types.SimpleNamespace(platform='darwin', exit=sys.exit)\n"
        "list(kor_cite.extract_batch([{'title': 'Moss'}] * 401, jobs=2, method='textrank'))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert "__name__" in done.stderr.splitlines()[-1]
    assert "bootstrapping" not in done.stderr
