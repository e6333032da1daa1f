"""Which topics of a map cite which, and whether more often than their sizes would explain."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import stats

from kor.arrays import Ints
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.map_data import Flow
from kor_cite.overview.trend_data import FALSE_DISCOVERIES

LEAST_CITING = 5  # in papers


def citation_flows(
    corpus: Corpus, paper_topics: Ints, citations: Iterable[tuple[str, str, int]]
) -> list[Flow]:
    """Count the citations from each topic to each, and test them against the topics' sizes."""
    topic_of = {
        paper.id: topic for paper, topic in zip(corpus.papers, paper_topics.tolist(), strict=True)
    }
    size = paper_topics.max() + 1
    counts = np.zeros((size, size))
    citing_papers: dict[tuple[int, int], set[str]] = defaultdict(set)
    for citing, cited, _ in citations:
        cell = topic_of.get(citing, 0), topic_of.get(cited, 0)
        counts[cell] += 1
        citing_papers[cell].add(citing)
    counts[0] = counts[:, 0] = 0  # papers in no topic do not count
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    p = stats.poisson.sf(counts[1:, 1:] - 1, expected[1:, 1:])
    is_notable = stats.false_discovery_control(p, axis=None).reshape(p.shape) <= FALSE_DISCOVERIES
    return [
        Flow(
            citing,
            cited,
            int(counts[citing, cited]),
            round(float(expected[citing, cited]), 1),
            # One review's long list of references says nothing of its whole topic.
            bool(is_notable[citing - 1, cited - 1])
            and len(citing_papers[citing, cited]) >= LEAST_CITING,
        )
        for citing, cited in np.argwhere(counts).tolist()
    ]
