"""The interface of every method, and what comes out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from citegraph.paper import Context, Paper
from kor.analysis import Analysis
from kor.arrays import Bools, Floats, Ints, Keys, find
from kor.candidates import Candidates
from kor.frequencies import Frequencies
from kor.keyphrase import Origin, Reason
from kor.languages.english import ENGLISH
from kor.tagging.tagger import Tagger
from kor.text.language import Language


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """Says which candidates to list.

    `top` is None for no limit, and `auto` lets the probabilities choose the length. `exclude` and
    `vocabulary` are sorted keys, and those of `exclude` include their signs.
    """

    top: int | None = 10
    auto: bool = False
    stops_early: bool = False
    """Whether a list ends before `top`, where its phrases are no longer worth having."""
    threshold: float | None = None
    exclude: Keys | None = None
    vocabulary: Keys | None = None
    explain: bool = False
    absent: bool = False
    """Whether up to `top` more absent phrases follow the list."""
    present_only: bool = False

    @property
    def must_fill(self) -> bool:
        """Tell whether only its length ends a list."""
        return self.threshold is None and not (self.auto or self.stops_early)

    def allows(self, keys: Keys, scores: Floats, junk: Bools | None) -> Bools:
        """Tell, by candidate, whether it may be listed. All three arrays run over candidates."""
        allowed = scores >= (-np.inf if self.threshold is None else self.threshold)
        if self.exclude is not None:
            allowed &= find(self.exclude, keys) < 0
        if self.vocabulary is not None:
            allowed &= find(self.vocabulary, keys) >= 0
        elif junk is not None:
            allowed &= ~junk
        return allowed

    def excludes(self, phrases: Sequence[str], language: Language) -> bool:
        """Tell whether the user has ruled out any of these wordings."""
        if self.exclude is None:
            return False
        keys = np.array(list(map(language.signed_key, phrases)), dtype=np.uint64)
        return bool((find(self.exclude, keys) >= 0).any())


class Explanation(NamedTuple):
    reasons: tuple[Reason, ...]
    contexts: tuple[Context, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class AbsentPhrases:
    """Holds the scored phrases that their papers do not say. Each array runs over them.

    Few of them are ever listed, so they are spelt and explained on demand, by row.
    """

    paper: Ints
    key: Keys
    scores: Floats
    """These are on the scale of the candidates' scores."""
    junk: Bools
    spelling: Callable[[int], str]
    found_in: Callable[[int], tuple[Origin, ...]]
    explain: Callable[[Ints], Sequence[Explanation]]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Holds a score for each candidate; higher is better."""

    candidates: Candidates
    scores: Floats
    """By candidate: its score."""
    explain: Callable[[Ints], Sequence[tuple[Reason, ...]]] | None = None
    """This gives the reasons behind the scores of the given candidates."""
    absent: AbsentPhrases | None = None
    """The phrases that only a paper's contexts or neighbours say, if there are any."""
    merge_related: bool = False
    """Whether an acronym and its long form, or fragments of one phrase, are listed once."""
    junk: Bools | None = None
    """By candidate: whether to list it only if the user's vocabulary has it."""
    is_noun: Bools | None = None
    """By word: whether it is a noun, if the method can tell with no tagger. It guides spelling."""
    is_generic: Bools | None = None
    """By candidate: whether it says so little that it is worth having only with a high score."""


class Ranker(Protocol):
    def rank(self, analysis: Analysis) -> Ranking: ...


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Holds all that a method may be built from. Each takes what it needs."""

    tagger: Tagger
    encoder: str
    window: int | None
    """None leaves it to the method."""
    bias: float
    nested_words: bool
    neighbours: int
    seed: int
    vocabulary: Keys
    """Phrases that the user's controlled list makes worth considering."""
    frequencies: Callable[[], Frequencies]
    collection: Callable[[], Sequence[Paper]]
    """Papers among which to look for neighbours."""
    index: Any = None
    """For the network method: its `Collection` of those papers."""
    neighbour_keywords: bool = True
    language: Language = ENGLISH
    """The language in which a method analyses the `collection`."""
