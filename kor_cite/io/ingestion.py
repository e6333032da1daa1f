"""The `ingest` use case: records into a store, and an account of what became of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from citegraph.paper import Record
from citegraph.readers.base import Caveat, Problem, Withdrawal
from kor_cite.io.reading import OnProblem
from storage.store import Store
from storage.writing.changes import Change

_KEPT_PROBLEMS = 1000


@dataclass(frozen=True)
class Ingested:
    """It counts what became of the records. `fragments` held citations but no paper.

    `problems` say what was skipped, and `warnings` what was read in part: the first 1,000 of each.
    """

    added: int = 0
    updated: int = 0
    merged: int = 0
    unchanged: int = 0
    fragments: int = 0
    skipped: int = 0
    problems: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    withdrawn: int = 0
    changes: tuple[Change, ...] = field(default=(), compare=False)
    """The fields that it changed in papers that were stored already."""
    number: int | None = field(default=None, compare=False)
    """`Library.undo_import` takes this number. It is None if no record was read."""


@dataclass(frozen=True, slots=True)
class Doubt(Caveat):
    """It tells the user something of how a paper was stored."""

    id: str = ""

    @property
    def place(self) -> str:
        return f"{self.id} of {self.file}" if self.file else self.id


class _ProblemLog:
    """It counts problems, keeps the first ones, and passes each on to a listener."""

    def __init__(self, listener: OnProblem | None) -> None:
        self._listener = listener
        self.first: list[Problem] = []
        self.count = 0

    def __call__(self, problem: Problem) -> None:
        self.count += 1
        if self.count <= _KEPT_PROBLEMS:
            self.first.append(problem)
        if self._listener:
            self._listener(problem)


def ingest(
    store: Store,
    items: Iterable[Record | Problem],
    *,
    on_problem: OnProblem | None = None,
    on_warning: OnProblem | None = None,
    on_record: Callable[[Record], object] | None = None,
) -> Ingested:
    """Store the records among the items as one import, and report the problems among them."""
    problems, warnings = _ProblemLog(on_problem), _ProblemLog(on_warning)
    damaged_files: set[str] = set()

    def storable() -> Iterator[Record | Withdrawal]:
        for item in items:
            if isinstance(item, Record | Withdrawal):
                if on_record and isinstance(item, Record):
                    on_record(item)
                yield item
            elif isinstance(item, Caveat):
                warnings(item)
            else:
                damaged_files.add(item.file)
                problems(item)

    run = store.imports.begin(
        "ingest", lambda file, name, cause: warnings(Doubt(file, cause, id=name))
    )
    outcomes: Any = store.add(storable(), run, lambda file: file not in damaged_files)
    return Ingested(
        **outcomes,
        changes=tuple(run.changed),
        number=run.number,
        skipped=problems.count,
        problems=tuple(problems.first),
        warnings=tuple(warnings.first),
    )
