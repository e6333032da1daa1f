"""Features in words, for the base scorer and for any source that has no words of its own."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ceke.columns import group_of
from kor.keyphrase import Reason

Values = Mapping[str, float]


def feature_reasons(effects: Mapping[str, float], values: Values) -> list[Reason]:
    """Give one reason for related features. Its words state a fact, whichever way it counted."""
    totals: dict[str, float] = defaultdict(float)
    for feature, effect in effects.items():
        if (words := _WORDS.get(group_of(feature))) is not None:
            totals[words if isinstance(words, str) else words(values)] += effect
    return [Reason(text, effect) for text, effect in totals.items()]


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count), f"{count:.0f} times")


def _length(values: Values) -> str:
    words = values["length"]
    return f"it is {words:.0f} words long" if words > 1 else "it is 1 word long"


def _chosen(values: Values) -> str:
    chosen = values["keyphraseness.assigned"]
    if not chosen:
        return "no author that the model knows of has made it a keyword"
    return f"other authors have made it a keyword {_times(chosen)}"


def _in_contexts(values: Values) -> str:
    return f"it is in {values['contexts']:.0f} of {values['paper.contexts']:.0f} citation contexts"


def _whole(values: Values) -> str:
    if values["whole"]:
        return f"it stands as a whole phrase {_times(values['whole'])}"
    return "it only occurs inside longer phrases"


# For each group of features: its words, or a function that words it from the features' values.
_WORDS: dict[str, str | Callable[[Values], str]] = {
    "count": lambda values: f"it occurs {_times(values['count'])}",
    "title": lambda values: "it is in the title" if values["title"] else "it is not in the title",
    "position": lambda values: f"it first occurs at word {values['position']:.0f}",
    "length": _length,
    "keyphraseness": _chosen,
    "contexts": _in_contexts,
    "whole": _whole,
    "capitals": "its capital letters",
    "digits": "its digits",
    "grammar": "its grammar",
    "punctuation": "the punctuation round it",
    "acronym": "whether it has or is an acronym",
    "words": "how often the paper uses its words",
    "rarity": "how rare it is in other papers",
    "known words": "how often its words are in other papers' keyphrases",
    "surroundings": "the words round it",
    "rivals": "the phrases that overlap it",
    "theme": "how close it is to the paper's theme",
    "marker": "how close it stands to the citation marks",
    "alone in contexts": "whether the citation contexts use it as a whole phrase",
    "topic": "whether papers on this topic tend to choose it",
    "chosen with": "whether authors choose it together with this paper's other keyphrases",
    "said words": "how many of its words the paper uses",
    "collection": "how your collection's papers use it",
}
