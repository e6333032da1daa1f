"""The network method: forests correct `boosted`'s best candidates by their neighbours' votes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from ceke.boosted.absent.ranking import distinct_spellings, list_length
from ceke.boosted.features.text import Columns
from ceke.boosted.model import Boosted, TextScores, bundled_boosted, read_text
from ceke.boosted.scoring import Scoring
from ceke.bundled import DATA
from ceke.model_file import SavedModel, nested, under
from ceke.network.absent import proposed
from ceke.network.ballots import Ballots
from ceke.network.collection import Collection
from ceke.network.features import Poll
from ceke.network.profiles import Profile, profiles_of
from ceke.network.reasons import vote_reasons
from ceke.reasons import strongest
from ceke.trees.forest import Forest
from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.arrays import Bools, Floats, Ints, Keys, find, group_rank, probability
from kor.candidates import Candidates
from kor.keyphrase import Keyphrase, Reason
from kor.ranker import Ranking, Selection
from kor.tagging.tagger import BUNDLED, load_tagger

METHOD = "network"
NETWORK_PATH = DATA / "network.npz"
_SHORTLIST = 30
_HOPELESS = 0.005


def profiled(papers: Sequence[Paper]) -> list[Profile]:
    base = bundled_boosted()
    return profiles_of(read_text(analyse(papers, load_tagger()), base.scorer, base.lexicon))


def vote_columns(poll: Poll, text: TextScores, log_odds: Floats) -> tuple[Ints, Columns]:
    """The shortlisted candidates of the papers that have any evidence, and their features."""
    phrases = text.inputs.phrases
    listed = poll.has_evidence[phrases.paper] & (group_rank(phrases.paper, log_odds) < _SHORTLIST)
    rows, shortlist = np.flatnonzero(listed), phrases.subset(listed)
    chance = probability(log_odds[rows])
    columns = {name: column[rows] for name, column in text.facts.items()}
    columns |= {"standing": chance, "standing.rank": group_rank(shortlist.paper, chance)}
    return rows, columns | poll.features(shortlist.paper, shortlist.key)


@dataclass(frozen=True, eq=False)
class Network:
    base: Boosted
    forests: Sequence[Forest]
    """The bundled one, and then any that `train` added."""
    absent: Forest
    collection: Collection
    neighbours: int
    shown: Bools
    """By paper of the collection: whether its keywords may be read."""
    own_papers: Keys = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))

    @property
    def trained_on(self) -> Keys:
        return np.append(self.base.trained_on, self.own_papers)

    @cached_property
    def ballots(self) -> Ballots:
        return Ballots(self.collection, self.shown)

    def hiding(self, ids: Iterable[str]) -> "Network":
        """Blind to the keywords of these papers."""
        hidden = set(ids)
        is_hidden = np.array([one.id in hidden for one in self.collection.profiles], dtype=bool)
        return replace(self, shown=self.shown & ~is_hidden)

    def poll(self, analysis: Analysis) -> tuple[Poll, TextScores, Scoring]:
        text, scoring = self.base.score(analysis)
        neighbours = self.collection.neighbours(profiles_of(text, votes=False), self.neighbours)
        return Poll(analysis, neighbours, self.ballots), text, scoring

    def rank(self, analysis: Analysis) -> Ranking:
        poll, text, scoring = self.poll(analysis)
        phrases = scoring.phrases
        judged, columns = vote_columns(poll, text, scoring.log_odds)
        for forest in self.forests:
            scoring.log_odds[judged] += forest.predict(columns)
        ranking = self.base.ranking(scoring, text.scores.word_class)

        def explain(rows: Ints) -> list[tuple[Reason, ...]]:
            reasons, at = scoring.explain(rows), find(judged, rows)
            own = rows[at >= 0]
            votes = _reasons(
                poll, self.forests, columns, at[at >= 0], phrases.paper[own], phrases.key[own]
            )
            for place, more in zip(np.flatnonzero(at >= 0).tolist(), votes, strict=True):
                reasons[place] = _together(more, reasons[place])
            return reasons

        def absent(selection: Selection) -> list[list[Keyphrase]]:
            has_contexts = any(one.cited_contexts or one.citing_contexts for one in analysis.papers)
            told = (
                ranking.absent(selection)
                if ranking.absent and has_contexts
                else [()] * phrases.paper_count
            )
            voted = self._absent(poll, phrases, ranking.scores, selection)
            lists = (
                distinct_spellings(sorted([*a, *b], key=lambda one: -one.score))
                for a, b in zip(voted, told, strict=True)
            )
            return [
                own[: list_length(np.array([one.score for one in own]), selection)] for own in lists
            ]

        return replace(ranking, explain=explain, absent=absent)

    def _absent(
        self, poll: Poll, present: Candidates, chances: Floats, selection: Selection
    ) -> list[list[Keyphrase]]:
        paper, keys, spellings, columns = proposed(poll, present, chances, self.base.lexicon)
        chance = probability(self.absent.predict(columns))
        rows = np.flatnonzero(selection.allows(keys, chance, chance < _HOPELESS))
        rows = rows[group_rank(paper[rows], chance[rows]) < 2 * (selection.top or len(rows))]
        votes = (
            _reasons(poll, [self.absent], columns, rows, paper[rows], keys[rows])
            if selection.explain
            else [[]] * len(rows)
        )
        lists: list[list[Keyphrase]] = [[] for _ in range(present.paper_count)]
        for row, reasons in zip(rows.tolist(), votes, strict=True):
            score = round(float(chance[row]), 6)
            lists[paper[row]].append(
                Keyphrase(spellings[row], score, False, reasons=strongest(reasons))
            )
        return lists

    def saved(self) -> SavedModel:
        if len(self.forests) == 1:
            return SavedModel(METHOD, BUNDLED, None, {}, {})
        arrays = nested("forest", self.forests[-1].to_arrays()) | {"trained_on": self.own_papers}
        return SavedModel(METHOD, BUNDLED, None, {}, arrays)


def _reasons(
    poll: Poll, forests: Sequence[Forest], columns: Columns, rows: Ints, papers: Ints, keys: Keys
) -> list[list[tuple[str, float]]]:
    values = {name: column[rows] for name, column in columns.items()}
    moved = [forest.contributions(values) for forest in forests]
    effects = {
        name: np.sum([one.get(name, np.zeros(len(rows))) for one in moved], axis=0)
        for name in columns
    }
    return [
        list(
            vote_reasons(
                poll,
                paper,
                key,
                *({name: own[at] for name, own in one.items()} for one in (effects, values)),
            )
        )
        for at, (paper, key) in enumerate(zip(papers.tolist(), keys.tolist(), strict=True))
    ]


def _together(votes: Sequence[tuple[str, float]], own: Sequence[Reason]) -> tuple[Reason, ...]:
    """The neighbours' two strongest reasons are always told: they are what the method adds."""
    return tuple(sorted([*strongest(votes)[:2], *own[:3]], key=lambda one: -abs(one.effect)))


@cache
def bundled_forests() -> tuple[Forest, Forest]:
    """For present phrases, and for absent ones."""
    with np.load(NETWORK_PATH) as file:
        arrays = dict(file)
    return Forest.from_arrays(under("present", arrays)), Forest.from_arrays(under("absent", arrays))
