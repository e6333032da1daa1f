"""Features in words. A reason states a fact that points the way its effect does, or is left out.

Each function here gets a phrase's values, and whether its group of features counted for the phrase.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from ceke.columns import group_of
from kor.keyphrase import Reason

Values = Mapping[str, Any]
"""A phrase's features, and any further facts that its sources give for reasons to quote."""
Wording = Callable[[Values, bool], str | None]

_EARLY_WORDS, _MOST_USUAL_LENGTH = 50, 3
_RARE_PAPERS, _COMMON_PAPERS = 100, 1000
_SELDOM_CHOSEN, _CLEAR_LIFT = 0.15, 0.2
_MOSTLY = 0.5
FEW_IN_BODY = 3
"""A body must say a phrase more often than this for the count to speak for it."""
_USUAL_TOPIC_MATCH = 2


def feature_reasons(effects: Mapping[str, float], values: Values) -> list[Reason]:
    """Give one reason for each group of related features that has a fact to tell."""
    totals: dict[Wording, float] = defaultdict(float)
    for feature, effect in effects.items():
        if (wording := _WORDINGS.get(group_of(feature))) is not None:
            totals[wording] += effect
    worded = ((wording(values, effect > 0), effect) for wording, effect in totals.items())
    return [Reason(text, effect) for text, effect in worded if text]


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{count:,.0f} times")


def _count(values: Values, is_for: bool) -> str | None:
    count = values["count"]
    where = "the title and abstract say it" if "body" in values else "it occurs"
    if is_for:
        return f"{where} {times(count)}" if count > 1 else None
    return f"{where} only {times(count)}" if 1 <= count <= 2 else None


def _title(values: Values, is_for: bool) -> str | None:
    if is_for != (values["title"] > 0):
        return None
    return "it is in the title" if is_for else "it is not in the title"


def _position(values: Values, is_for: bool) -> str | None:
    position = values["position"]
    if position < 1 or is_for != (position <= _EARLY_WORDS):
        return None
    return f"it comes {'early, at' if is_for else 'late, first at'} word {position:.0f}"


def _length(values: Values, is_for: bool) -> str | None:
    words = values["length"]
    if 1 < words <= _MOST_USUAL_LENGTH:
        return f"it has {words:.0f} words, as many keywords do" if is_for else None
    if is_for:
        return None
    return (
        "it is a single word" if words == 1 else f"at {words:.0f} words, it is long for a keyword"
    )


def _chosen(values: Values, is_for: bool) -> str | None:
    chosen, saying = values["keyphraseness.assigned"], values["rarity"]
    if is_for:
        return f"other authors have made it a keyword {times(chosen)}" if chosen >= 1 else None
    if not chosen:
        return "no author that the model knows of has made it a keyword"
    # That rate is smoothed as if two more papers had said the phrase without choosing it.
    saying_and_choosing = values["keyphraseness"] * (saying + 2)
    share = saying_and_choosing / max(saying, 1)
    if saying < 2 or share > _SELDOM_CHOSEN:
        return None
    how_many = "none" if not share else "under 1%" if share < 0.01 else f"only {share:.0%}"
    return f"of other papers that say it, {how_many} made it a keyword"


def _rarity(values: Values, is_for: bool) -> str | None:
    saying = values["rarity"]
    if is_for:
        return "few other papers say it" if saying < _RARE_PAPERS else None
    if not saying:
        return "hardly any other paper says it, so it may not be an established term"
    return "it is common in papers of all kinds" if saying >= _COMMON_PAPERS else None


def _ends(values: Values, is_for: bool) -> str | None:
    if "first word" not in values or values["length"] == 1:
        return None
    sign = 1 if is_for else -1
    lift, place, word = max(
        (sign * values["known words.first"], "begin with", values["first word"]),
        (sign * values["known words.last"], "end in", values["last word"]),
    )
    if lift < _CLEAR_LIFT:
        return None
    return f'authors\' keywords {"often" if is_for else "seldom"} {place} "{word}"'


def _nested(values: Values, is_for: bool) -> str | None:
    if longer := values.get("mostly inside"):
        return None if is_for else f'it mostly occurs inside "{longer}"'
    alone = values.get("inside.alone count", values.get("whole", 0))
    return f"it stands as a whole phrase {times(alone)}" if is_for and alone else None


def _acronym(values: Values, is_for: bool) -> str | None:
    if is_for and (values.get("acronym.short") or values.get("acronym.is short")):
        return "it is an acronym that the paper defines"
    if is_for and (values.get("acronym.long") or values.get("acronym.is long")):
        return "the paper gives it an acronym"
    return None


def _grammar(values: Values, is_for: bool) -> str | None:
    if values.get("grammar.noun phrase") != is_for:
        return None
    return "it is a noun phrase" if is_for else "it is not a noun phrase"


def _in_contexts(values: Values, is_for: bool) -> str | None:
    holding = values["cited passages"] + values["citing passages"]
    if is_for and not holding:
        return None
    if not is_for and holding > _MOSTLY * (values["all cited"] + values["all citing"]):
        return None
    parts = []
    for kind, what in (
        ("cited", "where others cite the paper"),
        ("citing", "where it cites others"),
    ):
        count, total = values[f"{kind} passages"], values[f"all {kind}"]
        if total == 1 and (count or not is_for):
            parts.append(f"{'' if count else 'not '}in the one passage {what}")
        elif total and (count or not is_for):
            how_many = "none" if not count else f"{count:,}" if is_for else f"only {count:,}"
            parts.append(f"in {how_many} of the {total:,} passages {what}")
        if kind == "cited" and 0 < (papers := values["citing papers"]) < count:
            parts[-1] += f" (from {papers:,} {'paper' if papers == 1 else 'papers'})"
    if len(parts) == 1:
        parts[0] = parts[0].replace("where it cites", "where the paper cites")
    return f"it is {', and '.join(parts)}" if parts else None


def _near_marks(values: Values, is_for: bool) -> str | None:
    count = values["marker.next to"]
    return f"it stands just before a citation {times(count)}" if is_for and count else None


def _topic(values: Values, is_for: bool) -> str | None:
    if is_for != (values["topic"] > _USUAL_TOPIC_MATCH):
        return None
    return f"papers on this topic {'tend to' if is_for else 'seldom'} make it a keyword"


def said_words(values: Values, is_for: bool) -> str | None:
    share = values.get("said words")
    if share is None or values.get("count", 0) > 0 or values["length"] == 1:
        return None
    if is_for:
        return "the paper uses each of its words" if share == 1 else None
    return "the paper uses none of its words" if share == 0 else None


def _in_collection(values: Values, is_for: bool) -> str | None:
    rate = values["collection.rate"]
    if is_for:
        return (
            "your collection's papers often have it as a keyword" if rate > _SELDOM_CHOSEN else None
        )
    if values["collection.share"] and rate < _SELDOM_CHOSEN:
        return "your collection's papers that say it seldom have it as a keyword"
    return None


def _in_body(values: Values, is_for: bool) -> str | None:
    count, headings = values["body"], values["body.headings"]
    if not is_for:
        if count > FEW_IN_BODY:
            return None
        return f"the body says it only {times(count)}" if count else "the body never says it"
    if count <= FEW_IN_BODY and not headings:
        return None
    text = f"the body says it {times(count)}"
    if not headings:
        return text
    return f"{text}, and {'a heading has' if headings == 1 else f'{headings:.0f} headings have'} it"


def _through_body(values: Values, is_for: bool) -> str | None:
    parts = values["body parts"]
    if is_for:
        return f"it runs through {parts:.0f} tenths of the body" if parts >= 5 else None
    return "it keeps to a small part of the body" if 1 <= parts <= 2 else None


def _body_start(values: Values, is_for: bool) -> str | None:
    count = values["body start"]
    if is_for != (count > 0):
        return None
    return (
        f"the body's beginning says it {times(count)}" if count else "the body's beginning lacks it"
    )


def _body_end(values: Values, is_for: bool) -> str | None:
    count = values["body end"]
    if is_for != (count > 0):
        return None
    return f"the body's end says it {times(count)}" if count else "the body's end lacks it"


# A group that is not named here, such as the words round a phrase, has no plain fact to tell.
_WORDINGS: dict[str, Wording] = {
    "count": _count,
    "title": _title,
    "position": _position,
    "length": _length,
    "keyphraseness": _chosen,
    "rarity": _rarity,
    "known words": _ends,
    "rivals": _nested,
    "whole": _nested,
    "inside": _nested,
    "acronym": _acronym,
    "grammar": _grammar,
    "contexts": _in_contexts,
    "alone in contexts": _in_contexts,
    "marker": _near_marks,
    "topic": _topic,
    "said words": said_words,
    "collection": _in_collection,
    "body": _in_body,
    "passages": _in_body,
    "body parts": _through_body,
    "body start": _body_start,
    "body end": _body_end,
}
