"""What trends are made of. `trends` finds these, and `writing` draws them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby, islice
from typing import Any, Literal, NamedTuple, Self

FALSE_DISCOVERIES = 0.05
_MOST_PERIODS = 12
TEST = (
    "Each phrase of at least {least} papers was tested for a trend in its share of each year's "
    "papers (Cochran–Armitage on the years' ranks, two-sided, with the exact distribution for rare "
    "phrases), and the false discovery rate was held at {rate:.0%} over the {tested:,} tests "
    "(Benjamini–Hochberg, weighted by the phrases' numbers of papers)."
)
Kind = Literal["rising", "new", "fading"]


class Period(NamedTuple):
    """Small years are pooled for drawing, since one paper of two is a share of a half."""

    first: int
    last: int
    papers: int

    @property
    def label(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


class Trend(NamedTuple):
    phrase: str
    kind: Kind
    """New is rising, and unseen before the last five years."""
    papers: int
    first_year: int
    early_share: float
    """Of the papers of the years up to `TrendData.middle`; and `late_share` of the rest."""
    late_share: float
    p: float
    q: float
    """The false discovery rate at which it would be listed."""
    shares: dict[int, float]
    """Of each year's papers."""


@dataclass(frozen=True)
class TrendData(Sequence[Trend]):
    """The new, the rising and the fading, each with the surest first."""

    trends: list[Trend]
    papers_by_year: dict[int, int]
    """Those that have any phrases: the base of each share."""
    undated: int
    without_phrases: int
    tested: int
    least_papers: int
    middle: int | None

    def __getitem__(self, index: Any) -> Any:
        return self.trends[index]

    def __len__(self) -> int:
        return len(self.trends)

    @property
    def test(self) -> str:
        return TEST.format(least=self.least_papers, rate=FALSE_DISCOVERIES, tested=self.tested)

    @property
    def periods(self) -> list[Period]:
        return periods(self.papers_by_year)

    def pooled(self, trend: Trend) -> list[float]:
        """Its share in each of the `periods`."""
        counts = {year: share * self.papers_by_year[year] for year, share in trend.shares.items()}
        return pooled_shares(counts, self.periods)

    def leading(self, most: int) -> Self:
        """The surest of each kind."""
        kinds = groupby(self.trends, lambda one: one.kind)
        return replace(self, trends=[one for _, own in kinds for one in islice(own, most)])

    def rows(self) -> Iterator[Sequence[object]]:
        """A header, then each trend, with a share under each year."""
        yield *Trend._fields[:-1], *self.papers_by_year
        yield from ((*one[:-1], *one.shares.values()) for one in self.trends)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"trends": [one._asdict() for one in self], "test": self.test}


def periods(papers_by_year: dict[int, int]) -> list[Period]:
    enough = max(10, sum(papers_by_year.values()) / (2 * _MOST_PERIODS))
    span = max(1, -(-len(papers_by_year) // (3 * _MOST_PERIODS)))
    found: list[Period] = []
    for year, count in sorted(papers_by_year.items(), reverse=True):
        if found and (found[-1].papers < enough or found[-1].last - year < span):
            found[-1] = Period(year, found[-1].last, found[-1].papers + count)
        else:
            found.append(Period(year, year, count))
    if len(found) > 1 and found[-1].papers < enough / 2:
        early, late = found.pop(), found.pop()
        found.append(Period(early.first, late.last, early.papers + late.papers))
    return found[::-1]


def pooled_shares(counts: Mapping[int, float], among: Sequence[Period]) -> list[float]:
    return [
        sum(count for year, count in counts.items() if one.first <= year <= one.last) / one.papers
        for one in among
    ]
