"""The `trends` use case: the phrases and topics whose share of each year's papers is changing."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse, special, stats

from kor.arrays import Bools, Floats, Ints
from kor_cite.options import require_whole
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.mentions import Mentions
from kor_cite.overview.trend_data import FALSE_DISCOVERIES, Basis, Kind, Trend, TrendData

LEAST_PAPERS = 5
LEAST_DATED, LEAST_YEARS = 30, 3
_LEAST_MEAN_WEIGHT = 0.12
# A word such as "data" is a keyphrase now and then, but most papers that say it are not about it.
_LEAST_KEY_SHARE = 0.1
_RANK_STEPS = 40
_EXACT_UP_TO = 150
_WELL_ATTESTED = 60
_RECENT_YEARS = 5
_PAPERS_PER_LEAST_PAPER = 2000
_ORDER_OF_KINDS = ("new", "rising", "fading")


class Trends(TrendData):
    """The new, the rising and the fading phrases of a collection, or its topics."""

    def plot(self, path: str | os.PathLike[str], *, width: float | None = None) -> None:
        """Draw them as .png, .svg or .pdf, so many millimetres wide."""
        from kor_cite.evaluation.plots import plot_format
        from kor_cite.io.output import write_file
        from kor_cite.overview.writing.plots import trends_picture

        write_file([trends_picture(self, plot_format(path), width)], Path(path))


class _Counts(NamedTuple):
    """It holds what is tested. The papers are the corpus's."""

    holders: sparse.csc_array
    """Papers by phrases or topics. It is above 0 where the paper counts for one."""
    is_base: Bools
    """By paper: whether it is among those that shares are of."""
    names: Callable[[Sequence[int]], list[str]]
    first_said: Ints
    """By phrase or topic: the first year in which any text of the collection says it, or 0."""
    lengths: Ints | None = None
    """By paper: its number of words, where a longer paper is likelier to count."""


def testable_concepts(corpus: Corpus) -> Ints:
    """Return the concepts that are keyphrases surely enough to be looked for in the texts."""
    is_firm = corpus.weights.sum(axis=0) >= _LEAST_MEAN_WEIGHT * corpus.counts
    least = _least_papers(len(corpus.papers)) * _LEAST_KEY_SHARE
    return np.flatnonzero(is_firm & (corpus.counts >= least))


def find_trends(corpus: Corpus, mentions: Mentions, *, min_count: int | None = None) -> Trends:
    """Test each concept of at least `min_count` papers, and list those with a clear trend.

    `mentions` are those of the `testable_concepts`.
    """
    if min_count is not None:
        require_whole("min_count", min_count, 2)
    is_dated = corpus.years > 0
    by_authors = corpus.by_authors[:, mentions.concepts]
    basis: Basis
    if corpus.keywords == "authors":
        basis, holders, is_base, lengths = "keywords", by_authors, corpus.has_phrases, None
    else:
        basis = "text" if corpus.keywords == "ours" else "both"
        holders, lengths = mentions.said + by_authors, mentions.lengths
        is_base = mentions.has_abstract | (mentions.has_abstract.mean() < 0.5)
    is_telling = corpus.counts[mentions.concepts] >= _LEAST_KEY_SHARE * np.diff(holders.indptr)
    concepts = mentions.concepts[is_telling]
    counts = _Counts(
        holders[:, np.flatnonzero(is_telling)],
        is_base & is_dated,
        lambda columns: corpus.names(concepts[list(columns)].tolist()),
        mentions.first_year[is_telling],
        lengths,
    )
    trends = _tested(corpus, counts, basis, min_count or _least_papers(int(counts.is_base.sum())))
    unusable = int((is_dated & ~is_base).sum())
    if basis == "keywords":
        return replace(trends, without_phrases=unusable)
    return replace(trends, without_abstract=unusable, has_stand_ins=mentions.has_stand_ins)


def topic_trends(corpus: Corpus, paper_topics: Ints, names: Sequence[str]) -> Trends:
    """Test each topic's share of the papers. `paper_topics` has 0 for a paper in none."""
    members = np.flatnonzero(paper_topics)
    holders = sparse.csc_array(
        (np.ones(len(members)), (members, paper_topics[members] - 1)),
        shape=(len(paper_topics), len(names)),
    )
    is_dated = corpus.years > 0
    # A topic is our own grouping, so nothing shows that it is new.
    long_ago = np.ones(len(names), dtype=np.intp)
    counts = _Counts(
        holders, is_dated & (paper_topics > 0), lambda topics: [names[n] for n in topics], long_ago
    )
    trends = _tested(corpus, counts, "topics", LEAST_PAPERS)
    return replace(trends, without_phrases=int((is_dated & (paper_topics == 0)).sum()))


def _least_papers(paper_count: int) -> int:
    return max(LEAST_PAPERS, paper_count // _PAPERS_PER_LEAST_PAPER)


def _tested(corpus: Corpus, counts: _Counts, basis: Basis, min_count: int) -> Trends:
    base = np.flatnonzero(counts.is_base)
    years, year_of_paper, totals = np.unique(
        corpus.years[base], return_inverse=True, return_counts=True
    )
    holders = counts.holders[base].sign()
    tested = np.flatnonzero(np.diff(holders.indptr) >= min_count)
    untested = _why_untested(totals, len(tested), min_count)
    no_trends = Trends(
        trends=[],
        papers_by_year=dict(zip(years.tolist(), totals.tolist(), strict=True)),
        undated=corpus.left_out.undated + int((corpus.years == 0).sum()),
        without_phrases=0,
        tested=0 if untested else len(tested),
        least_papers=min_count,
        middle=None,
        basis=basis,
        untested=untested,
    )
    if untested:
        return no_trends

    years_by_papers = sparse.csr_array((np.ones(len(base)), (year_of_paper, np.arange(len(base)))))
    table = (years_by_papers @ holders[:, tested]).toarray().T.astype(np.intp)
    p, is_rising = _test_for_trends(table, totals, totals)
    if counts.lengths is not None:
        # Abstracts have grown over the years, which by itself makes every phrase commoner.
        by_length, rises_too = _test_for_trends(
            table, totals, years_by_papers @ counts.lengths[base]
        )
        p = np.where(is_rising == rises_too, np.maximum(p, by_length), 1)
    # A rare phrase can hardly show a trend, so it gets a smaller part of the allowed error.
    parts = np.minimum(table.sum(axis=1), _WELL_ATTESTED)
    q = stats.false_discovery_control(np.minimum(p * parts.mean() / parts, 1))
    surest_first = np.argsort(p, kind="stable").tolist()
    significant = [row for row in surest_first if q[row] <= FALSE_DISCOVERIES]

    # The early years hold as nearly half of the papers as can be.
    early_years = int(np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))) + 1
    trends, counted = [], {}
    for row, phrase in zip(significant, counts.names(tested[significant].tolist()), strict=True):
        by_year = table[row]
        early = _share(by_year[:early_years], totals[:early_years])
        late = _share(by_year[early_years:], totals[early_years:])
        if (late > early) != is_rising[row]:  # the two shares that are shown would belie it
            continue
        first_year = int(years[np.argmax(by_year > 0)])
        first_seen = min(first_year, int(counts.first_said[tested[row]]) or first_year)
        trends.append(
            Trend(
                phrase=phrase,
                kind=_kind_of_rise(first_seen, years, totals) if is_rising[row] else "fading",
                papers=int(by_year.sum()),
                first_year=first_year,
                early_share=early,
                late_share=late,
                p=float(f"{p[row]:.3g}"),
                q=float(f"{q[row]:.3g}"),
                shares=dict(zip(years.tolist(), (by_year / totals).round(5).tolist(), strict=True)),
            )
        )
        places = base[np.sort(holders[:, [tested[row]]].indices)]
        counted[phrase] = [corpus.papers[place] for place in places]
    trends.sort(key=lambda trend: _ORDER_OF_KINDS.index(trend.kind))
    return replace(no_trends, trends=trends, middle=int(years[early_years - 1]), counted=counted)


def _why_untested(totals: Ints, testable: int, min_count: int) -> str | None:
    """Say why the papers allow no test. `totals` counts them by year."""
    if totals.sum() < LEAST_DATED:
        return f"it needs {LEAST_DATED} papers with a year, and there are {totals.sum()}"
    if len(totals) < LEAST_YEARS:
        return f"it needs papers from {LEAST_YEARS} years, and these are from {len(totals)}"
    return None if testable else f"none has the {min_count} papers that it needs"


def _kind_of_rise(first_seen: int, years: Ints, totals: Ints) -> Kind:
    """Tell a new phrase from one that merely rises, by the year in which it was first seen."""
    is_recent = first_seen > years[-1] - _RECENT_YEARS
    # Its absence must be telling: there have to be papers from before it.
    has_papers_before = totals[years < first_seen].sum() >= totals.sum() / 4
    return "new" if is_recent and has_papers_before else "rising"


def _share(counts: Ints, totals: Ints) -> float:
    return round(float(counts.sum() / totals.sum()), 5)


def _test_for_trends(table: Ints, totals: Ints, exposures: Ints) -> tuple[Floats, Bools]:
    """Return each phrase's p-value by the Cochran–Armitage test, and whether it is rising.

    `table` counts papers, as phrases by years, and `totals` counts all the papers of each year.
    A phrase's statistic is the sum, over its papers, of the ranks of their years. With no trend,
    a year's chance of having such a paper is in proportion to its `exposures`.
    """
    paper_count = totals.sum()
    year_chances = exposures / exposures.sum()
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
