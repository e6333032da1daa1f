"""Run a plan over a stream of papers, here, in worker processes or on a Dask cluster.

Results come in the order of the papers, with a bounded number of batches in flight.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from citegraph.errors import KorCiteError
from citegraph.paper import Paper
from kor_cite.extraction.plan import Plan
from kor_cite.options import require_whole
from kor_cite.result import Result

if TYPE_CHECKING:
    from kor_cite.extraction.extractor import Extractor

MAX_JOBS = 256
BATCH_PAPERS = 200
_BATCH_CHARACTERS = 300_000
_CONTEXT_COST = 25  # in characters of abstract
_KEPT_EXTRACTORS = 8
_MOST_WINDOWS_WORKERS = 61  # Windows waits on no more handles at once
_UNGUARDED = (
    "with `jobs`, each worker starts by importing your script, so put the script's work under "
    '`if __name__ == "__main__":`'
)

_extractors: OrderedDict[str, "Extractor"] = OrderedDict()
_loading = threading.Lock()
Submit = Callable[[list[Paper]], Any]
Known = Callable[[list[Paper]], dict[int, Result]]


def extractor_for(plan: Plan) -> "Extractor":
    """Each process loads a plan once."""
    from kor_cite.extraction.extractor import Extractor

    key = plan.signature
    with _loading:
        if key not in _extractors:
            _extractors[key] = Extractor.of(plan)
            if len(_extractors) > _KEPT_EXTRACTORS:
                _extractors.popitem(last=False)
        _extractors.move_to_end(key)
        return _extractors[key]


def run(
    plan: Plan,
    papers: Iterable[Paper],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    known: Known = lambda batch: {},
) -> Iterator[tuple[Paper, Result]]:
    """`known` gives the results, by place in a batch, that need no work."""
    require_whole("jobs", jobs, 1, MAX_JOBS)
    extractor_for(plan)  # a missing model is reported before any paper is read
    return _run(plan, batches(papers), jobs, scheduler, known)


def batches(papers: Iterable[Paper]) -> Iterator[list[Paper]]:
    batch: list[Paper] = []
    size = 0
    for paper in papers:
        batch.append(paper)
        size += len(paper.title) + len(paper.abstract)
        size += _CONTEXT_COST * (len(paper.cited_contexts) + len(paper.citing_contexts))
        if len(batch) == BATCH_PAPERS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run(
    plan: Plan, work: Iterator[list[Paper]], jobs: int, scheduler: str | None, known: Known
) -> Iterator[tuple[Paper, Result]]:
    opening = list(islice(work, 2 if jobs > 1 else 0))
    if scheduler is not None:
        engine = _cluster(plan, scheduler)
    else:
        engine = _processes(plan, jobs) if len(opening) > 1 else _here(plan)
    with engine as (submit, in_flight):
        pending: deque[tuple[list[Paper], dict[int, Result], Any]] = deque()
        for batch in chain(opening, work, [[]]):
            if batch:
                ready = known(batch)
                rest = [paper for place, paper in enumerate(batch) if place not in ready]
                pending.append((batch, ready, submit(rest) if rest else None))
            while pending and (not batch or len(pending) > in_flight):
                done, ready, future = pending.popleft()
                fresh = iter(future.result() if future else ())
                for place, paper in enumerate(done):
                    yield paper, ready[place] if place in ready else next(fresh)


@contextmanager
def _here(plan: Plan) -> Iterator[tuple[Submit, int]]:
    def submit(batch: list[Paper]) -> Future[list[Result]]:
        future: Future[list[Result]] = Future()
        future.set_result(_extract(plan, batch))
        return future

    yield submit, 0


def _extract(plan: Plan, papers: list[Paper]) -> list[Result]:
    return extractor_for(plan)(papers)


_worker_plan: list[Plan] = []


def _start_worker(plan: Plan) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to report
    _worker_plan.append(plan)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _extract_in_worker(papers: list[Paper]) -> list[Result]:
    return _extract(_worker_plan[0], papers)


def _require_guarded_main() -> None:
    """A spawned worker that gets here is running the user's script again."""
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        sys.exit(f"kor-cite: {_UNGUARDED}")


@contextmanager
def _processes(plan: Plan, jobs: int) -> Iterator[tuple[Submit, int]]:
    # A fork inherits the loaded models. PyTorch does not survive one, nor does macOS.
    forks = sys.platform == "linux" and plan.options.encoder == "static"
    context = multiprocessing.get_context("fork" if forks else "spawn")
    if not forks:
        _require_guarded_main()
    workers = min(jobs, _MOST_WINDOWS_WORKERS) if sys.platform == "win32" else jobs
    pool = ProcessPoolExecutor(workers, context, _start_worker, (plan,))
    try:
        yield lambda batch: pool.submit(_extract_in_worker, batch), 2 * workers
    except BrokenExecutor as error:
        raise KorCiteError(
            "a worker process was killed, perhaps for memory; try fewer `jobs`"
            + ("" if forks else f". Also, {_UNGUARDED}")
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(plan: Plan, address: str) -> Iterator[tuple[Submit, int]]:
    """The scheduler runs a dead worker's batches again. Workers never touch the store."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise KorCiteError(
            '`scheduler` needs the dask extra: in a clone of kor-cite, run `pip install ".[dask]"`'
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KorCiteError(f"no Dask scheduler answers at {address}") from error
    try:
        # As a task, not scattered data, so that it can be made again if its worker dies.
        shared = client.submit(pickle.loads, pickle.dumps(plan), pure=False)
        width = 2 * max(sum(client.nthreads().values()), 1)
        yield (
            lambda batch: client.submit(_extract_pickled, shared, pickle.dumps(batch), pure=False),
            width,
        )
    except (KilledWorker, CancelledError, OSError) as error:
        raise KorCiteError(f"the Dask cluster at {address} failed: {error}") from error
    finally:
        client.close()


def _extract_pickled(plan: Plan, papers: bytes) -> list[Result]:
    """Dask would search every field of a list of papers for futures; bytes it leaves alone."""
    return _extract(plan, pickle.loads(papers))
