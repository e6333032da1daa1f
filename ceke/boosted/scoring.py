"""The log odds of a batch's candidates, as one judge after another adds to them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ceke.boosted.features.text import Columns
from ceke.boosted.reasons import boosted_reasons
from ceke.trees.forest import Forest
from kor.arrays import Bools, Floats, Ints, find
from kor.candidates import Candidates
from kor.keyphrase import Reason

Account = Callable[[Ints], tuple[Ints, Columns, Columns]]
"""Of some candidates: which it judged, each feature's effects on those, and the features."""


class Scoring:
    def __init__(self, phrases: Candidates, log_odds: Floats, *accounts: Account) -> None:
        self.phrases, self.log_odds, self._accounts = phrases, log_odds, list(accounts)

    def add(self, forest: Forest, columns: Columns, judged: Ints | None = None) -> None:
        """`columns` run over the `judged` candidates, by default all."""
        own = np.arange(len(self.phrases)) if judged is None else judged
        self.log_odds[own] += forest.predict(columns)

        def account(rows: Ints) -> tuple[Ints, Columns, Columns]:
            at = find(own, rows)
            values = {name: column[at[at >= 0]] for name, column in columns.items()}
            return np.flatnonzero(at >= 0), forest.contributions(values), values

        self._accounts.append(account)

    def explain(self, rows: Ints) -> list[tuple[Reason, ...]]:
        effects: list[dict[str, float]] = [defaultdict(float) for _ in rows]
        values: list[dict[str, float]] = [{} for _ in rows]
        for places, moved, columns in (account(rows) for account in self._accounts):
            for name, column in moved.items():
                for place, effect in zip(places.tolist(), column.tolist(), strict=True):
                    effects[place][name] += effect
            for name, column in columns.items():
                for place, value in zip(places.tolist(), column.tolist(), strict=True):
                    values[place][name] = value
        return list(map(boosted_reasons, effects, values))


def take(columns: Columns, rows: Bools) -> Columns:
    at = np.flatnonzero(rows)
    return {name: column[at] for name, column in columns.items()}
