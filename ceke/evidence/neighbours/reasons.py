"""The neighbours' votes in words, with some of the voters' names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

from ceke.columns import group_of
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.profiles import Profile
from ceke.evidence.wording import said_words
from kor.arrays import Ints, Keys
from kor.keyphrase import Reason


class _Words(NamedTuple):
    singular: str
    plural: str


_KINDS_IN_WORDS = {
    "citing": _Words("that cites it", "that cite it"),
    "cited": _Words("that it cites", "that it cites"),
    "similar": _Words("like it", "most like it"),
    "coupled": _Words("that shares its references", "that share its references"),
    "co-cited": _Words("that is cited with it", "that are cited with it"),
}
_NAMED_VOTERS = 2
_TITLE_LENGTH = 60
_LEADING_PHRASES = 10


@dataclass(frozen=True, eq=False)
class VoteReasons:
    """Describes the proposals whose papers and keys these are."""

    neighbourhood: Neighbourhood
    paper: Ints
    key: Keys

    def __call__(
        self, row: int, effects: Mapping[str, float], values: Mapping[str, float]
    ) -> Iterator[Reason]:
        totals: dict[str, float] = defaultdict(float)
        for feature, effect in effects.items():
            totals[group_of(feature)] += effect
        pairs, key = self.neighbourhood.pairs(int(self.paper[row])), int(self.key[row])
        votes, neighbours = (
            self.neighbourhood.votes,
            self.neighbourhood.neighbours.other[pairs].tolist(),
        )
        profiles = [votes.collection.profiles[neighbour] for neighbour in neighbours]
        if values["keywords.all"] >= 0:
            voters = {
                place
                for place, neighbour in enumerate(neighbours)
                if votes.is_labelled[neighbour] and key in profiles[place].keywords.tolist()
            }
            yield from self._votes("a keyword", pairs, profiles, voters, totals["keywords"])
        if neighbours:
            voters = {
                place
                for place, profile in enumerate(profiles)
                if key in profile.phrases["key"][:_LEADING_PHRASES].tolist()
            }
            yield from self._votes("a leading phrase", pairs, profiles, voters, totals["extracted"])
        titles, holding = values["paper.references"], values["references"]
        if titles and (holding > 0) == (totals["references"] > 0):
            count = f"{holding:.0f}" if holding else "none"
            sentence = f"it is in {count} of the {titles:.0f} titles of its references"
            yield Reason(sentence, totals["references"])
        if values["collection.chosen"] >= 0 and values["collection.expected"] >= 1:
            is_for = totals["collection"] > 0
            if is_for == (values["collection.surplus"] > 0):
                how = "more" if is_for else "less"
                sentence = f"the collection's authors choose it {how} often than usual"
                yield Reason(sentence, totals["collection"])
        if about_words := said_words(values, totals["said words"] > 0):
            yield Reason(about_words, totals["said words"])

    def _votes(
        self, role: str, pairs: Ints, profiles: list[Profile], voters: set[int], effect: float
    ) -> Iterator[Reason]:
        """Tell the votes, if they point the way of their effect.

        `pairs` and `profiles` run over the paper's neighbours, and `voters` are places in them.
        """
        kind, members = self._most_favourable(pairs, voters)
        agreeing = [profiles[place] for place in members if place in voters]
        is_for = effect > 0
        if (is_for and agreeing) or (not is_for and 2 * len(agreeing) <= len(members)):
            yield Reason(
                _sentence(role, _KINDS_IN_WORDS[kind], agreeing, len(members), is_for), effect
            )

    def _most_favourable(self, pairs: Ints, voters: set[int]) -> tuple[str, list[int]]:
        """Return the kind of neighbour that favours the phrase most, and its members' places."""
        members_by_kind = {
            kind: members
            for kind in _KINDS_IN_WORDS
            if (
                members := self.neighbourhood.neighbours.strength[kind][pairs].nonzero()[0].tolist()
            )
        }

        def support(kind: str) -> float:
            members = members_by_kind[kind]
            return len(voters.intersection(members)) / (len(members) + 3)

        kind = max(members_by_kind, key=support)
        return kind, members_by_kind[kind]


def _sentence(role: str, words: _Words, agreeing: list[Profile], members: int, is_for: bool) -> str:
    if members == 1:
        sentence = f"{'' if agreeing else 'not '}{role} of the one paper {words.singular}"
    else:
        count = f"{'' if is_for else 'only '}{len(agreeing)}" if agreeing else "none"
        sentence = f"{role} of {count} of the {members} papers {words.plural}"
    names = "; ".join(map(_name, agreeing[:_NAMED_VOTERS]))
    if not names:
        return sentence
    return f"{sentence}{', such as ' if len(agreeing) > _NAMED_VOTERS else ': '}{names}"


def _name(profile: Profile) -> str:
    if not profile.title:
        return profile.id
    return f'"{shorten(profile.title, _TITLE_LENGTH, placeholder="…")}"'
