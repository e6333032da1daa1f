"""Do one job. The store's location and the job's number come on stdin; reports go to stdout."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from citegraph.errors import KorCiteError, ServiceError
from citegraph.paper import Record
from citegraph.readers import Problem
from kor_cite.extraction.extracting import extract_from
from kor_cite.keywords import OnProgress
from kor_cite.library import Library
from kor_cite.service.named_files import named_stream
from storage.workspace.jobs import Job

_MOST_NOTES = 200
_SECONDS_BETWEEN_REPORTS = 0.2
_sending = threading.Lock()
Summary = dict[str, Any]


def work(library: Library, job: Job, on_progress: OnProgress) -> None:
    """Do a job: read or fetch its papers if it has any, and then find their keyphrases.

    Every step may be done twice, so a job that was cut off simply starts again.
    """
    task, summary = job.task, job.summary
    library.store.imports.job = job.number  # so that a resumed job makes only one import
    if task["kind"] != "extract" and (not summary.get("is_read") or summary.get("undone")):
        bring_papers = _import if task["kind"] == "import" else _fetch
        summary = bring_papers(library, job, on_progress) | {"is_read": True}
        library.jobs.note(job.number, summary)
    if "options" in task or summary.get("has_contexts"):  # other papers' results may change too
        saved = library.saved.options
        options = saved.from_json(task["options"]) if "options" in task else saved.get()
        total = library.count()
        empty = 0
        on_progress("Getting ready", 0, 0)
        pairs = extract_from(library.source, options, saver=library.saved.saver())
        for done, (_, result) in enumerate(pairs, 1):
            on_progress("Finding keyphrases", done, total)
            if not result:
                empty += 1
        library.jobs.note(job.number, summary | {"empty": empty, "total": total})
    else:
        library.save_pending(on_progress=on_progress)
    if summary.get("undone"):
        raise ServiceError(
            f"some services did not answer properly ({summary['undone']}). Trying "
            f"again goes on from here"
        )


def _import(library: Library, job: Job, on_progress: OnProgress) -> Summary:
    records_read = count(1)
    has_contexts = False

    def note(record: Record) -> None:
        nonlocal has_contexts
        if record.paper.citing_contexts or record.paper.cited_contexts:
            has_contexts = True
        on_progress("Reading papers", next(records_read), 0)

    def files() -> Iterator[IO[bytes]]:
        for place, name in enumerate(job.task["files"]):
            yield named_stream(b"".join(library.jobs.content(job.number, place)), name)

    done = library.ingest(files(), on_record=note, **job.task["reading"])
    return asdict(done) | _notes(done.problems, done.warnings) | {"has_contexts": has_contexts}


def _fetch(library: Library, job: Job, on_progress: OnProgress) -> Summary:
    task = job.task
    with TemporaryDirectory() as folder:
        # What was typed goes through a file too, so that it is never taken for a path.
        paths = [
            Path(folder, f"{place}{Path(name).suffix[:6]}")
            for place, name in enumerate(task["files"])
        ]
        for place, path in enumerate(paths):
            path.write_bytes(b"".join(library.jobs.content(job.number, place)))
        done = library.fetch(paths, **task["asked"], on_progress=on_progress)
    names = {str(path): name for path, name in zip(paths, task["files"], strict=True)}

    def under_given_name(problem: Problem) -> Problem:
        file = names.get(problem.file, problem.file) or problem.place
        return Problem(file, problem.cause, problem.line)

    problems = list(map(under_given_name, done.problems))
    warnings = list(map(under_given_name, done.warnings))
    problems += [Problem(name, "no service knows it") for name in done.missing]
    problems += [Problem(name, "not found yet") for name in done.unfinished]
    undone = ", ".join(f"{name}: {cause}" for name, cause in done.failures.items())
    counts: Summary = {"number": done.number, "changes": done.changes}
    counts |= {"fetched": done.papers, "contexts": done.contexts, "skipped": len(problems)}
    return (
        counts | _notes(problems, warnings) | {"has_contexts": done.contexts > 0, "undone": undone}
    )


def _notes(problems: Sequence[Problem], warnings: Sequence[Problem]) -> Summary:
    return {
        "problems": [(problem.place, problem.cause) for problem in problems[:_MOST_NOTES]],
        "warnings": [(warning.place, warning.cause) for warning in warnings[:_MOST_NOTES]],
    }


def _exit_with_parent() -> None:
    """Write blank lines until nobody reads them.

    To wait on stdin would be simpler, but on Windows a thread that is blocked on a piped stdin
    makes the first import of NumPy, SciPy or any other native library hang.
    """
    while True:
        time.sleep(_SECONDS_BETWEEN_REPORTS)
        _send("")


def _send(line: str) -> None:
    """Write a line to the server.

    It bypasses Python's buffer, whose lock a daemon thread must not hold at exit.
    """
    content = f"{line}\n".encode()
    try:
        with _sending:
            while content:
                content = content[os.write(sys.stdout.fileno(), content) :]
    except OSError:  # the server has gone
        os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to act on
    order = sys.stdin.readline()
    if not order:
        sys.exit(1)
    location, number = json.loads(order)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    last = 0.0

    def report(step: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() > last + _SECONDS_BETWEEN_REPORTS or done in (0, total):
            last = time.monotonic()
            _send(json.dumps({"progress": [step, done, total]}))

    failure = None
    try:
        with Library(location, create=False) as library:
            if (job := library.jobs.get(number)) and job.state == "waiting":
                work(library, job, report)
    except KorCiteError as error:
        failure = str(error)
    except OSError as error:
        failure = f"a temporary file could not be written: {error.strerror}"
    _send(json.dumps({"failure": failure}))


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    main()
