"""Choose the reasons worth telling."""

from collections import defaultdict
from collections.abc import Iterable

from kor.keyphrase import Reason

MOST_REASONS = 4
_LEAST_EFFECT = 0.05


def pooled(reasons: Iterable[Reason]) -> list[Reason]:
    """Add up the effects of reasons that have the same words."""
    totals: dict[str, float] = defaultdict(float)
    for reason in reasons:
        totals[reason.text] += reason.effect
    return [Reason(text, effect) for text, effect in totals.items()]


def strongest(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """Return the few reasons that moved a score most, with their effects rounded."""
    ordered = sorted(reasons, key=lambda reason: -abs(reason.effect))[:MOST_REASONS]
    return tuple(
        Reason(reason.text, round(float(reason.effect), 2))
        for reason in ordered
        if abs(reason.effect) >= _LEAST_EFFECT
    )
