"""The `map` use case: which concepts go together, and the topics that they form."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from citegraph.errors import NothingExtractedError, OptionError
from citegraph.tags import displayed
from kor.arrays import Bools, Floats, Ints
from kor.languages.english import ENGLISH
from kor_cite.options import require_whole
from kor_cite.overview import layout
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.map_data import Cluster, Flow, Link, MapData, Node
from kor_cite.overview.writing.formats import write_map
from kor_cite.overview.writing.networks import as_graph
from storage.store import Listed

MAX_SIZE = 1000
_NAMING_PHRASES, _TYPICAL_PAPERS = 3, 5


class TopicMap(MapData):
    """A map of a collection's phrases and topics."""

    def graph(self) -> Any:
        """Return it as a `networkx.Graph`, whose nodes are numbered from 1."""
        return as_graph(self)

    def write(self, output: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it as VOSviewer's .json, or as .html, .graphml or .gexf."""
        write_map(self, output, format)


def make_map(
    corpus: Corpus,
    citations: Iterable[tuple[str, str, int]] = (),
    *,
    size: int | None = None,
    min_count: int | None = None,
    resolution: float = 1.0,
    seed: int = 0,
) -> TopicMap:
    size = size if size is not None else min(max(round(4 * math.sqrt(len(corpus.papers))), 40), 200)
    min_count = min_count if min_count is not None else 2 + (len(corpus.papers) >= 500)
    require_whole("size", size, 2, MAX_SIZE)
    require_whole("min_count", min_count, 1)
    require_whole("seed", seed, 0, 2**32 - 1)
    if not (isinstance(resolution, int | float) and 0.01 <= resolution <= 100):
        raise OptionError(f"`resolution` must be a number from 0.01 to 100, not {resolution!r}")
    concepts, together = _network(corpus, size, min_count)
    firm, weights = layout.firm_strengths(together), corpus.weights[:, concepts]
    cluster, topic = _topics(weights, layout.clusters(firm, resolution, seed))
    labels, counts = corpus.names(concepts.tolist()), corpus.counts[concepts].tolist()
    # Favouring links of many papers draws the common phrases to the middle.
    points = layout.positions(
        firm * np.sqrt(together), cluster, layout.label_boxes(labels, counts)
    ).tolist()
    holders = [corpus.holders(concept) for concept in concepts]
    strengths = layout.association_strengths(together)
    return TopicMap(
        [
            Node(labels[at], counts[at], _mean_year(corpus, own), int(cluster[at]), *points[at])
            for at, own in enumerate(holders)
        ],
        [
            Link(one, other, int(together[one, other]), round(float(strengths[one, other]), 4))
            for one, other in np.argwhere(np.triu(together)).tolist()
        ],
        [
            _described(corpus, weights, labels, number, cluster == number, topic == number)
            for number in range(1, cluster.max() + 1)
        ],
        _flows(corpus, topic, citations),
        list(map(_shown, corpus.papers)),
        topic.tolist(),
        [own.tolist() for own in holders],
        {
            "keywords": corpus.keywords,
            "min_count": min_count,
            "resolution": resolution,
            "seed": seed,
        },
    )


def _network(corpus: Corpus, size: int, min_count: int) -> tuple[Ints, Floats]:
    """The most prominent concepts that share a paper with another, and their shared counts."""
    frequent = np.flatnonzero(corpus.counts >= min_count)
    if len(frequent):
        frequent = frequent[np.argsort(-corpus.prominence[frequent], kind="stable")[:size]]
    marks = corpus.weights[:, frequent].sign()
    together = (marks.T @ marks).toarray()
    np.fill_diagonal(together, 0)
    linked = np.flatnonzero(together.any(axis=0))
    if not len(linked):
        advice = "a smaller `min_count`" if min_count > 2 else "more papers"
        raise NothingExtractedError(
            f"the papers share too few phrases for a map; it needs {advice}"
        )
    linked = linked[np.argsort(-corpus.counts[frequent[linked]], kind="stable")]
    return frequent[linked], together[np.ix_(linked, linked)]


def _topics(weights: sparse.csc_array, cluster: Ints) -> tuple[Ints, Ints]:
    """By node, its cluster renumbered; and by paper, the one whose phrases weigh most in it."""
    numbers, cluster = np.unique(cluster, return_inverse=True)
    rarity = np.log(1 + weights.shape[0] / np.diff(weights.indptr))
    votes = weights @ (np.eye(len(numbers))[cluster] * rarity[:, None])
    topic = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
    order = np.argsort(-np.bincount(topic[topic >= 0], minlength=len(numbers)), kind="stable")
    rank = np.append(np.argsort(order) + 1, 0)
    return rank[cluster], rank[topic]


def _described(
    corpus: Corpus,
    weights: sparse.csc_array,
    labels: Sequence[str],
    number: int,
    nodes: Bools,
    papers: Bools,
) -> Cluster:
    members = np.flatnonzero(papers)
    own = sparse.csr_array(weights)[members]
    inside = own.sum(axis=0)
    # How much of the topic a phrase covers, times how much of the phrase the topic does.
    distinctive = own.power(1.5).sum(axis=0) * inside / weights.sum(axis=0)
    order = [at for at in np.argsort(-distinctive, kind="stable").tolist() if nodes[at]]
    likeness = own.sqrt() @ (np.sqrt(distinctive) * nodes)
    typical = members[np.argsort(-likeness, kind="stable")[:_TYPICAL_PAPERS]]
    return Cluster(
        number,
        _name([labels[at] for at in order]),
        [labels[at] for at in order],
        len(members),
        _mean_year(corpus, members),
        [_shown(corpus.papers[at]) for at in typical],
    )


def _shown(paper: Listed) -> Listed:
    return paper._replace(title=displayed(paper.title))


def _name(phrases: Sequence[str]) -> str:
    """Leaves out "games" after "video games", which would say nothing more."""
    chosen: dict[str, set[str]] = {}
    for phrase in phrases:
        words = {word[:6] for word in ENGLISH.stemmed(phrase).split()}
        if len(chosen) < _NAMING_PHRASES and not any(
            words <= other or other <= words for other in chosen.values()
        ):
            chosen[phrase] = words
    return ", ".join(chosen)


def _mean_year(corpus: Corpus, papers: Ints) -> float | None:
    years = corpus.years[papers]
    return round(float(years[years > 0].mean()), 1) if years.any() else None


def _flows(corpus: Corpus, topic: Ints, citations: Iterable[tuple[str, str, int]]) -> list[Flow]:
    topics = {paper.id: own for paper, own in zip(corpus.papers, topic.tolist(), strict=True)}
    counts = np.zeros((topic.max() + 1,) * 2)
    for citing, cited, _ in citations:
        counts[topics.get(citing, 0), topics.get(cited, 0)] += 1
    counts[0] = counts[:, 0] = 0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    return [
        Flow(citing, cited, int(counts[citing, cited]), round(float(expected[citing, cited]), 1))
        for citing, cited in np.argwhere(counts).tolist()
    ]
