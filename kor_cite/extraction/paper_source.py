"""What an extraction needs from wherever its papers are: files, a program or a store."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from citegraph.paper import Paper
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection

Review = Callable[[Paper, Result], Result]
"""Applies people's decisions to a paper's result."""
MAX_NEIGHBOURS = 20_000
"""The most papers among which a method with no index looks for neighbours."""


class Surroundings(Protocol):
    """It gives what a method may use beside the paper. Each is asked for only if it is needed."""

    def model(self, method: str) -> bytes | None:
        """Return the model file that a user has trained for the method, if there is one."""

    def neighbours(self) -> Sequence[Paper]:
        """Return the papers among which a method with no index looks for similar ones."""

    def labelled(self) -> Sequence[Paper]:
        """Return the papers from which a vocabulary's subjects may be learnt."""

    def index(self, *, body: bool = True) -> "Collection":
        """Return the index in which the `network` method finds similar papers.

        With `body`, the opening of a body stands in for a missing abstract.
        """


class PaperSource(Surroundings, Protocol):
    def papers(self) -> Iterable[Paper]:
        """Return the papers to extract, in order. It is called once, after those above."""

    def review(self, options: Options) -> Review | None:
        """Return what applies people's decisions, if the source has any."""
