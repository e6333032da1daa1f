"""The neighbours' votes in words, with some of the voters' names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from textwrap import shorten

from ceke.boosted.reasons import group_of
from ceke.network.features import Poll
from kor.arrays import Ints

_ELECTORATES = {
    "citing": ("that cites it", "that cite it"),
    "cited": ("that it cites", "that it cites"),
    "similar": ("like it", "most like it"),
    "coupled": ("that shares its references", "that share its references"),
    "co-cited": ("that is cited with it", "that are cited with it"),
}
_NAMED, _TITLE_LENGTH = 2, 60


def vote_reasons(
    poll: Poll, paper: int, key: int, effects: Mapping[str, float], values: Mapping[str, float]
) -> Iterator[tuple[str, float]]:
    totals: dict[str, float] = defaultdict(float)
    for feature, effect in effects.items():
        totals[group_of(feature)] += effect
    pairs, ballots = poll.pairs(paper), poll.ballots
    others = poll.neighbours.other[pairs].tolist()
    profiles = [ballots.collection.profiles[other] for other in others]
    chose = {
        at
        for at, other in enumerate(others)
        if ballots.is_labelled[other] and key in profiles[at].keywords.tolist()
    }
    if values["keywords.all"] >= 0:
        yield _count(poll, pairs, "a keyword", chose), totals["keywords"]
    if others:
        lists = {
            at
            for at, other in enumerate(others)
            if key in profiles[at].phrases["key"][:10].tolist()
        }
        yield _count(poll, pairs, "a leading phrase", lists), totals["extracted"]
    if values["paper.references"]:
        held, titles = values["references"], values["paper.references"]
        yield (
            f"it is in {held:.0f} of the {titles:.0f} titles of its references",
            totals["references"],
        )
    if values["collection.chosen"] >= 0:
        yield "how often the collection's other authors chose it", totals["collection"]
    yield "how the collection's other papers use it", totals["spread"]
    yield "how many of its words the paper uses", totals["said words"] + totals["theme"]


def _count(poll: Poll, pairs: Ints, what: str, voters: set[int]) -> str:
    """For the kind of neighbour among which it does best."""
    kinds = {
        words: own
        for kind, words in _ELECTORATES.items()
        if (own := poll.neighbours.strength[kind][pairs].nonzero()[0].tolist())
    }
    words, own = max(
        kinds.items(), key=lambda kind: len(voters.intersection(kind[1])) / (len(kind[1]) + 3)
    )
    agreeing = [
        poll.ballots.collection.profiles[poll.neighbours.other[pairs[at]]]
        for at in own
        if at in voters
    ]
    names = "; ".join(
        f'"{shorten(one.title, _TITLE_LENGTH, placeholder="…")}"' if one.title else one.id
        for one in agreeing[:_NAMED]
    )
    if len(own) == 1:
        sentence = f"{'' if agreeing else 'not '}{what} of the one paper {words[0]}"
    else:
        sentence = f"{what} of {len(agreeing) or 'none'} of the {len(own)} papers {words[1]}"
    return (
        f"{sentence}{', such as ' if len(agreeing) > _NAMED else ': '}{names}"
        if names
        else sentence
    )
