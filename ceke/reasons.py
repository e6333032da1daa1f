"""Choose the reasons worth telling."""

from collections.abc import Iterable

from kor.keyphrase import Reason

MOST_REASONS = 4
_LEAST_EFFECT = 0.05


def strongest(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """Return the few reasons that moved a score most, with their effects rounded."""
    ordered = sorted(reasons, key=lambda reason: -abs(reason.effect))[:MOST_REASONS]
    return tuple(
        Reason(reason.text, round(float(reason.effect), 2))
        for reason in ordered
        if abs(reason.effect) >= _LEAST_EFFECT
    )
