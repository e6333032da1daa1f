"""Put what moved a candidate's score into words. A reason points the way that its effect does."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ceke.columns import Columns, by_row, group_of
from ceke.evidence.wording import feature_reasons
from ceke.reasons import strongest
from ceke.trees.forest import Forest
from kor.arrays import Bools, Floats
from kor.keyphrase import Reason

Values = Mapping[str, float]
# These groups of features mean what they do in English, so they have the same words.
_SHARED_GROUPS = ("count", "title", "position", "length", "whole", "acronym")
# What these say of an abstract or a passage may be untrue of the whole paper.
_LOCAL_GROUPS = ("count", "position", "whole", "rivals")
IS_PART = "is part"
"""This column tells whether the scored text is only a part of its paper."""
_CLEAR_LIFT = 0.1
_SELDOM_CHOSEN, _OFTEN_SAID = 0.1, 10


class Correction(NamedTuple):
    """Holds what the contexts did to each candidate."""

    wording: Callable[[int], str]
    said: Floats
    is_said_often: Bools
    effect: Floats


def with_corrections(
    reasons: tuple[Reason, ...], corrections: Sequence[Correction], row: int
) -> tuple[Reason, ...]:
    """Let the contexts' reasons compete with a candidate's others."""
    further = (
        Reason(wording(int(said[row])), effect[row])
        for wording, said, is_said_often, effect in corrections
        if is_said_often[row] == (effect[row] > 0)
    )
    return strongest([*reasons, *further])


def reasons_of(forest: Forest, columns: Columns) -> list[tuple[Reason, ...]]:
    """Return the strongest reasons of each row."""
    effects_by_row = by_row(forest.contributions(columns))
    return list(map(_reasons, effects_by_row, by_row(columns)))


def _reasons(effects: Values, values: Values) -> tuple[Reason, ...]:
    if values[IS_PART]:
        effects = {name: effects[name] for name in effects if group_of(name) not in _LOCAL_GROUPS}
    shared = {name: effect for name, effect in effects.items() if group_of(name) in _SHARED_GROUPS}
    totals: dict[str, float] = defaultdict(float)
    for name, effect in effects.items():
        totals[group_of(name)] += effect
    worded = (
        Reason(text, totals[group])
        for group, is_for, text in _facts(values)
        if group in totals and is_for == (totals[group] > 0)
    )
    return strongest([*feature_reasons(shared, values), *worded])


def _facts(values: Values) -> Iterator[tuple[str, bool, str]]:
    """Yield each fact with its group of features, and whether it speaks for the phrase."""
    if values["rivals.without longer"] <= 0:
        yield "rivals", False, "it only occurs inside a longer phrase"
    elif values["rivals.over any"] < 0.5:
        yield "rivals", False, "a likelier phrase overlaps it"
    if values["cognates.phrase lift"] > _CLEAR_LIFT:
        yield "cognates", True, "it resembles a keyword that authors often choose in English"
    elif values["cognates.words lift mean"] > _CLEAR_LIFT:
        yield "cognates", True, "its words resemble those of English keywords"
    elif values["cognates.words lift mean"] < -_CLEAR_LIFT:
        yield "cognates", False, "its words resemble English ones that are seldom in keywords"
    if values["paper.lexicon"]:
        yield from _facts_of_lexicon(values)


def _facts_of_lexicon(values: Values) -> Iterator[tuple[str, bool, str]]:
    chosen = round(values["keyphraseness.assigned"])
    if chosen:
        papers = "1 other paper has" if chosen == 1 else f"{chosen:,} other papers have"
        yield "keyphraseness", True, f"{papers} it as a keyword"
    if values["rarity.seen"] >= _OFTEN_SAID and values["keyphraseness.rate"] < _SELDOM_CHOSEN:
        yield "keyphraseness", False, "other papers that say it seldom have it as a keyword"
    elif not chosen:
        yield "keyphraseness", False, "no paper that the model knows of has it as a keyword"
    lift = values["known words.lift mean"]
    if abs(lift) > _CLEAR_LIFT:
        how_often = "often" if lift > 0 else "seldom"
        yield "known words", lift > 0, f"its words are {how_often} in other papers' keywords"
