"""Remember slow answers about a store until its index of concepts changes."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from storage.index.lookup import Lookup

Value = TypeVar("Value")
_KEPT_ANSWERS = 24
# While a run is saving, an answer is kept for this many times as long as it took to work out.
_PATIENCE = 20


@dataclass
class _Answer:
    lock: Any = field(default_factory=threading.RLock)
    index_state: int = -1
    fresh_until: float = 0
    value: Any = None


class AnswerCache:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._answers: dict[Hashable, _Answer] = {}
        self._lock = threading.Lock()
        self._saving_runs = 0

    @property
    def is_saving(self) -> bool:
        """Whether a run is saving results, so that the index changes all the time."""
        return self._saving_runs > 0

    @contextmanager
    def while_saving(self) -> Iterator[None]:
        """Mark a block in which results are saved, by this process or by its worker."""
        self._saving_runs += 1
        try:
            yield
        finally:
            self._saving_runs -= 1

    def get(self, question: Hashable, work_out: Callable[[], Value]) -> Value:
        """Return the answer to the question, and call `work_out` only if it may have changed."""
        with self._lock:
            answer = self._answers[question] = self._answers.pop(question, _Answer())
            if len(self._answers) > _KEPT_ANSWERS:
                del self._answers[next(iter(self._answers))]
        with answer.lock:
            state, start = self._lookup.state(), time.monotonic()
            may_lag = self.is_saving and start < answer.fresh_until
            if answer.index_state != state and not may_lag:
                answer.value, answer.index_state = work_out(), state
                answer.fresh_until = start + _PATIENCE * (time.monotonic() - start)
            value: Value = answer.value
            return value
