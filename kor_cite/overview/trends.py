"""The `trends` use case: the concepts whose share of each year's papers is rising or fading."""

import os

import numpy as np
from scipy import sparse, special, stats

from kor.arrays import Bools, Floats, Ints
from kor_cite.options import require_whole
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.trend_data import FALSE_DISCOVERIES, Trend, TrendData

LEAST_PAPERS = 5
_LEAST_MEAN_WEIGHT = 0.12
_RANK_STEPS = 40
_EXACT_UP_TO = 150
_WELL_ATTESTED = 60
_RECENT_YEARS = 5


class Trends(TrendData):
    """The new, the rising and the fading phrases of a collection."""

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw them as .png, .svg or .pdf."""
        from kor_cite.evaluation.plots import save
        from kor_cite.overview.writing.plots import trends_figure

        save(trends_figure(self), path)


def find_trends(corpus: Corpus, *, min_count: int | None = None) -> Trends:
    dated = corpus.has_phrases & (corpus.years > 0)
    years, year, totals = np.unique(corpus.years[dated], return_inverse=True, return_counts=True)
    least = max(LEAST_PAPERS, int(dated.sum()) // 2000) if min_count is None else min_count
    require_whole("min_count", least, 2)
    weights = corpus.weights[np.flatnonzero(dated)]
    sizes = np.diff(weights.indptr)
    is_firm = weights.sum(axis=0) >= _LEAST_MEAN_WEIGHT * sizes
    tested = np.flatnonzero((sizes >= least) & is_firm & (len(years) > 1))
    by_year = dict(zip(years.tolist(), totals.tolist(), strict=True))
    counts = corpus.undated, int((~corpus.has_phrases).sum()), len(tested), least
    if not len(tested):
        return Trends([], by_year, *counts, None)
    in_year = sparse.csr_array((np.ones(len(year)), (year, np.arange(len(year)))))
    table = (in_year @ weights[:, tested].sign()).toarray().T.astype(np.intp)
    p, is_rising = _tests(table, totals)
    # A rare phrase can hardly show a trend, so it gets a smaller part of the allowed error.
    parts = np.minimum(table.sum(axis=1), _WELL_ATTESTED)
    q = stats.false_discovery_control(np.minimum(p * parts.mean() / parts, 1))
    found = [at for at in np.argsort(p, kind="stable").tolist() if q[at] <= FALSE_DISCOVERIES]
    split = int(np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))) + 1
    trends = []
    for at, phrase in zip(found, corpus.names(tested[found].tolist()), strict=True):
        own, first = table[at], int(np.argmax(table[at] > 0))
        # Its absence must be telling: there have to be papers from before it.
        is_new = (
            years[first] > years[-1] - _RECENT_YEARS and totals[:first].sum() >= totals.sum() / 4
        )
        early, late = (
            round(float(own[part].sum() / totals[part].sum()), 5)
            for part in (slice(split), slice(split, None))
        )
        trends.append(
            Trend(
                phrase,
                "fading" if not is_rising[at] else "new" if is_new else "rising",
                int(own.sum()),
                int(years[first]),
                early,
                late,
                float(f"{p[at]:.3g}"),
                float(f"{q[at]:.3g}"),
                dict(zip(by_year, (own / totals).round(5).tolist(), strict=True)),
            )
        )
    trends.sort(key=lambda one: ("new", "rising", "fading").index(one.kind))
    return Trends(trends, by_year, *counts, int(years[split - 1]))


def _tests(table: Ints, totals: Ints) -> tuple[Floats, Bools]:
    """`table` is phrases by years. The statistic is the sum of its papers' years' ranks."""
    size, chances = totals.sum(), totals / totals.sum()
    ranks = np.rint(_RANK_STEPS * (np.cumsum(totals) - totals / 2) / size).astype(np.intp)
    sums, counts, mean = table @ ranks, table.sum(axis=1), chances @ ranks
    variance = counts * (chances @ (ranks - mean) ** 2) * (size - counts) / (size - 1)
    p = special.erfc(np.abs(sums - counts * mean) / np.sqrt(2 * np.maximum(variance, 1e-9)))
    # The normal curve is too hopeful in the tails of rare phrases, where years differ in size.
    one, spread = np.bincount(ranks, chances), np.ones(1)
    for count in range(1, min(max(size // 5, 30), _EXACT_UP_TO, counts.max()) + 1):
        spread, own = np.convolve(spread, one), counts == count
        below, above = np.cumsum(spread), np.cumsum(spread[::-1])[::-1]
        p[own] = np.minimum(2 * np.minimum(below, above)[sums[own]], 1)
    return p, sums > counts * mean
