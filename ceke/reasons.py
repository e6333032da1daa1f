"""Choose the reasons worth telling."""

from collections.abc import Iterable

from kor.keyphrase import Reason

MOST_REASONS = 4
_LEAST_EFFECT = 0.05


def strongest(effects: Iterable[tuple[str, float]]) -> tuple[Reason, ...]:
    ordered = sorted(effects, key=lambda item: -abs(item[1]))[:MOST_REASONS]
    return tuple(
        Reason(text, round(float(effect), 2))
        for text, effect in ordered
        if abs(effect) >= _LEAST_EFFECT
    )
