"""The `trends` use case: the concepts whose share of each year's papers is rising or fading."""

import os
from dataclasses import replace

import numpy as np
from scipy import sparse, special, stats

from kor.arrays import Bools, Floats, Ints
from kor_cite.options import require_whole
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.trend_data import FALSE_DISCOVERIES, Kind, Trend, TrendData

LEAST_PAPERS = 5
_LEAST_MEAN_WEIGHT = 0.12
_RANK_STEPS = 40
_EXACT_UP_TO = 150
_WELL_ATTESTED = 60
_RECENT_YEARS = 5
_PAPERS_PER_LEAST_PAPER = 2000
_ORDER_OF_KINDS = ("new", "rising", "fading")


class Trends(TrendData):
    """The new, the rising and the fading phrases of a collection."""

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw them as .png, .svg or .pdf."""
        from kor_cite.evaluation.plots import save
        from kor_cite.overview.writing.plots import trends_figure

        save(trends_figure(self), path)


def find_trends(corpus: Corpus, *, min_count: int | None = None) -> Trends:
    """Test each concept of at least `min_count` papers, and list those with a clear trend."""
    is_dated = corpus.has_phrases & (corpus.years > 0)
    years, year_of_paper, totals = np.unique(
        corpus.years[is_dated], return_inverse=True, return_counts=True
    )
    if min_count is None:
        min_count = max(LEAST_PAPERS, int(is_dated.sum()) // _PAPERS_PER_LEAST_PAPER)
    require_whole("min_count", min_count, 2)
    weights = corpus.weights[np.flatnonzero(is_dated)]
    paper_counts = np.diff(weights.indptr)
    is_firm = weights.sum(axis=0) >= _LEAST_MEAN_WEIGHT * paper_counts
    tested = np.flatnonzero((paper_counts >= min_count) & is_firm & (len(years) > 1))
    no_trends = Trends(
        trends=[],
        papers_by_year=dict(zip(years.tolist(), totals.tolist(), strict=True)),
        undated=corpus.undated,
        without_phrases=int((~corpus.has_phrases).sum()),
        tested=len(tested),
        least_papers=min_count,
        middle=None,
    )
    if not len(tested):
        return no_trends

    papers = np.arange(len(year_of_paper))
    years_by_papers = sparse.csr_array((np.ones(len(papers)), (year_of_paper, papers)))
    table = (years_by_papers @ weights[:, tested].sign()).toarray().T.astype(np.intp)
    p, is_rising = _test_for_trends(table, totals)
    # A rare phrase can hardly show a trend, so it gets a smaller part of the allowed error.
    parts = np.minimum(table.sum(axis=1), _WELL_ATTESTED)
    q = stats.false_discovery_control(np.minimum(p * parts.mean() / parts, 1))
    surest_first = np.argsort(p, kind="stable").tolist()
    significant = [row for row in surest_first if q[row] <= FALSE_DISCOVERIES]

    # The early years hold as nearly half of the papers as can be.
    early_years = int(np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))) + 1
    trends = []
    for row, phrase in zip(significant, corpus.names(tested[significant].tolist()), strict=True):
        counts = table[row]
        first_seen = int(np.argmax(counts > 0))
        trends.append(
            Trend(
                phrase=phrase,
                kind=_kind_of_rise(first_seen, years, totals) if is_rising[row] else "fading",
                papers=int(counts.sum()),
                first_year=int(years[first_seen]),
                early_share=_share(counts[:early_years], totals[:early_years]),
                late_share=_share(counts[early_years:], totals[early_years:]),
                p=float(f"{p[row]:.3g}"),
                q=float(f"{q[row]:.3g}"),
                shares=dict(zip(years.tolist(), (counts / totals).round(5).tolist(), strict=True)),
            )
        )
    trends.sort(key=lambda trend: _ORDER_OF_KINDS.index(trend.kind))
    return replace(no_trends, trends=trends, middle=int(years[early_years - 1]))


def _kind_of_rise(first_seen: int, years: Ints, totals: Ints) -> Kind:
    """Tell a new phrase from one that merely rises. `first_seen` is a place in `years`."""
    is_recent = years[first_seen] > years[-1] - _RECENT_YEARS
    # Its absence must be telling: there have to be papers from before it.
    has_papers_before = totals[:first_seen].sum() >= totals.sum() / 4
    return "new" if is_recent and has_papers_before else "rising"


def _share(counts: Ints, totals: Ints) -> float:
    return round(float(counts.sum() / totals.sum()), 5)


def _test_for_trends(table: Ints, totals: Ints) -> tuple[Floats, Bools]:
    """Return each phrase's p-value by the Cochran–Armitage test, and whether it is rising.

    `table` counts papers, as phrases by years, and `totals` counts all the papers of each year.
    A phrase's statistic is the sum, over its papers, of the ranks of their years.
    """
    paper_count = totals.sum()
    year_chances = totals / paper_count
    ranks = np.rint(_RANK_STEPS * (np.cumsum(totals) - totals / 2) / paper_count).astype(np.intp)
    mean_rank = year_chances @ ranks
    rank_variance = year_chances @ (ranks - mean_rank) ** 2

    rank_sums = table @ ranks
    counts = table.sum(axis=1)
    expected_sums = counts * mean_rank
    variance = counts * rank_variance * (paper_count - counts) / (paper_count - 1)
    p = special.erfc(np.abs(rank_sums - expected_sums) / np.sqrt(2 * np.maximum(variance, 1e-9)))

    # The normal curve is too hopeful in the tails of rare phrases, where years differ in size.
    # They get the exact distribution of the sum, which is built up a paper at a time.
    rank_chances = np.bincount(ranks, year_chances)
    sum_chances = np.ones(1)
    for count in range(1, min(max(paper_count // 5, 30), _EXACT_UP_TO, counts.max()) + 1):
        sum_chances = np.convolve(sum_chances, rank_chances)
        lower_tail = np.cumsum(sum_chances)
        upper_tail = np.cumsum(sum_chances[::-1])[::-1]
        has_count = counts == count
        p[has_count] = np.minimum(2 * np.minimum(lower_tail, upper_tail)[rank_sums[has_count]], 1)
    return p, rank_sums > expected_sums
