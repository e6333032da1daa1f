"""The network method: the neighbours' votes correct `boosted`, and propose phrases of their own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ceke.boosted.model import Boosted, bundled_boosted
from ceke.boosted.ranking import ranking_of
from ceke.bundled import DATA
from ceke.evidence.interface import Evidence, Scoring
from ceke.evidence.neighbours.absent import AbsentFromNeighbours
from ceke.evidence.neighbours.collection import Collection
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.present import PresentFromNeighbours
from ceke.evidence.neighbours.profiles import Profile, profiles_of
from ceke.evidence.neighbours.votes import Votes
from ceke.model_file import SavedModel, nested, under
from ceke.scorer.text_scores import read_text
from ceke.trees.forest import Forest
from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.arrays import Bools, Keys
from kor.ranker import Ranking
from kor.tagging.tagger import BUNDLED, load_tagger

METHOD = "network"
NETWORK_PATH = DATA / "network.npz"


def profiled(papers: Sequence[Paper]) -> list[Profile]:
    """Return what a collection keeps of each paper."""
    base = bundled_boosted()
    return profiles_of(read_text(analyse(papers, load_tagger()), base.scorer, base.lexicon))


@dataclass(frozen=True, eq=False)
class Network:
    base: Boosted
    collection: Collection
    neighbours: int
    """How many neighbours of each kind a paper gets."""
    shown: Bools
    """By paper of the collection: whether its keywords may be read."""
    adaptation: Forest | None = None
    """The forest that `train` added."""
    adapted_on: Keys = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))
    """The fingerprints of that forest's papers."""

    @property
    def trained_on(self) -> Keys:
        return np.append(self.base.trained_on, self.adapted_on)

    @cached_property
    def votes(self) -> Votes:
        return Votes(self.collection, self.shown)

    def hiding(self, ids: Iterable[str]) -> "Network":
        """Return a copy that is blind to the keywords of these papers."""
        hidden = set(ids)
        is_hidden = [profile.id in hidden for profile in self.collection.profiles]
        return replace(self, shown=self.shown & ~np.array(is_hidden, dtype=bool))

    def neighbourhood_of(self, scoring: Scoring) -> Neighbourhood:
        """Find the neighbours of a scored batch."""
        profiles = profiles_of(scoring.text, votes=False)
        neighbours = self.collection.neighbours(profiles, self.neighbours)
        return Neighbourhood(scoring.phrases.analysis, neighbours, self.votes)

    def evidence(self, neighbourhood: Neighbourhood) -> Evidence:
        forests = [_bundled_forests().present]
        if self.adaptation is not None:
            forests.append(self.adaptation)
        return Evidence(PresentFromNeighbours(neighbourhood), forests)

    def rank(self, analysis: Analysis) -> Ranking:
        scoring = self.base.score(analysis)
        neighbourhood = self.neighbourhood_of(scoring)
        # Absent phrases first: their forest learnt from candidates that no vote had moved yet.
        scoring.add(Evidence(AbsentFromNeighbours(neighbourhood), [_bundled_forests().absent]))
        scoring.add(self.evidence(neighbourhood))
        return ranking_of(scoring, scoring.text.scores.word_class)

    def saved(self) -> SavedModel:
        if self.adaptation is None:
            return SavedModel(METHOD, BUNDLED, None, {}, {})
        arrays = nested("forest", self.adaptation.to_arrays()) | {"trained_on": self.adapted_on}
        return SavedModel(METHOD, BUNDLED, None, {}, arrays)


class _Forests(NamedTuple):
    present: Forest
    absent: Forest


@cache
def _bundled_forests() -> _Forests:
    with np.load(NETWORK_PATH) as file:
        arrays = dict(file)
    return _Forests(
        Forest.from_arrays(under("present", arrays)), Forest.from_arrays(under("absent", arrays))
    )
