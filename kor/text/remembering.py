"""Remember a function's answers, where it is asked about every token of every text."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")


class _Answers(dict[Question, Answer]):
    def __init__(self, function: Callable[[Question], Answer], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, question: Question) -> Answer:
        if len(self) >= self._most:
            self.clear()
        answer = self[question] = self._function(question)
        return answer


def remembering(function: Callable[[Question], Answer], most: int) -> Callable[[Question], Answer]:
    """Do as `lru_cache` does, but faster. It forgets all once it has `most` answers."""
    return _Answers(function, most).__getitem__
