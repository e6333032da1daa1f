"""The features of the CeKE paper's Table 1, with KOR's two scores, Hulth's and the lexicon's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ceke.bayes.reasons import FACTS
from ceke.lexicon.keys import edge_keys
from ceke.lexicon.tallies import Lexicon, bundled_lexicon
from citegraph.errors import OptionError
from kor.arrays import Bools, Floats, group_max, group_sum, ranges, ratio
from kor.candidates import Candidates
from kor.citation_contexts import ContextMatches, find_in_contexts
from kor.encoders.loading import load_encoder
from kor.frequencies import Frequencies
from kor.methods.kor import kor_scores, position_bias, position_graph
from kor.methods.pagerank import pagerank, undirected
from kor.tagging.tagger import TAGS

BETA = 20
_FEW_CONTEXTS, _CONTEXT_GRAPH_WEIGHT = 5, 100
CATEGORICAL = {"pos"}

CORE = ("kor_position", "kor_theme", "tfidf", "citation_tfidf", "in_cited", "in_citing")


def feature_names(asked: Sequence[str]) -> tuple[str, ...]:
    """Resolve names in any spelling, such as the paper's "inCited"; "core" stands for six."""
    known = {name.replace("_", ""): (name,) for name in FACTS} | {"core": CORE}
    names: list[str] = []
    for name in asked:
        found = known.get(re.sub("[^a-z]", "", name.lower()))
        if found is None:
            raise OptionError(
                f"`features` has no {name!r}; it takes core, or any of {', '.join(FACTS)}"
            )
        names += found
    return tuple(dict.fromkeys(names))


class _KorScores(NamedTuple):
    position: Floats
    theme: Floats


@dataclass(frozen=True, eq=False)
class Features:
    """Computes each feature when it is asked for. NaN means that the paper lacks those contexts."""

    candidates: Candidates
    frequencies: Frequencies
    theta: float | None
    """None for the mean tf-idf of these candidates, as in training."""
    encoder: str
    window: int
    lexicon: Callable[[], Lexicon] = bundled_lexicon

    def table(self, names: Sequence[str]) -> Floats:
        """Return candidates by the named features."""
        return np.array([getattr(self, name) for name in names], dtype=np.float64).T

    @cached_property
    def tfidf(self) -> Floats:
        return self._tfidf(self.candidates.counts.astype(np.float64))

    @property
    def mean_tfidf(self) -> float:
        return float(self.tfidf.sum() / max(len(self.tfidf), 1))

    @property
    def tfidf_over(self) -> Bools:
        return self.tfidf > (self.mean_tfidf if self.theta is None else self.theta)

    @property
    def first_position(self) -> Floats:
        return self.candidates.analysis.position[self.candidates.start] - 1.0

    @property
    def relative_pos(self) -> Floats:
        return self.first_position / self.candidates.analysis.token_counts[self.candidates.paper]

    @property
    def first_pos_under(self) -> Bools:
        return self.first_position < BETA

    @property
    def pos(self) -> Floats:
        """A number for each sequence of tags, from the last occurrence: titles are tagged worst."""
        candidates, analysis = self.candidates, self.candidates.analysis
        last = group_max(
            candidates.owner, np.arange(len(candidates.owner)), len(candidates)
        ).astype(int)
        row, word = ranges(candidates.starts[last], candidates.ends[last])
        place = analysis.token[word] - analysis.token[candidates.starts[last]][row]
        digits = (
            (analysis.tag[word] + 1.0) * analysis.starts_token[word] * (len(TAGS) + 1.0) ** place
        )
        return group_sum(row, digits, len(candidates))

    @property
    def in_cited(self) -> Floats:
        return self._occurs_in(self._matches.passages.is_cited)

    @property
    def in_citing(self) -> Floats:
        return self._occurs_in(~self._matches.passages.is_cited)

    @property
    def citation_tfidf(self) -> Floats:
        has_any = self._matches.per_paper(self.candidates.paper_count)[self.candidates.paper] > 0
        return np.where(has_any, self._tfidf(self._matches.count().astype(np.float64)), np.nan)

    @property
    def citation_echo(self) -> Floats:
        """What the contexts add to the text. With `citation_tfidf`, Naive Bayes counts a phrase's
        frequency twice, and a word once more for every phrase that it is part of."""
        matches, candidates = self._matches, self.candidates
        contexts = matches.per_paper(candidates.paper_count)[candidates.paper]
        share = matches.count(matches.stands_alone) / (contexts + _FEW_CONTEXTS)
        echo = share * self.frequencies.idf(candidates.key) / candidates.counts
        return np.where(contexts > 0, echo, np.nan)

    @property
    def citation_nesting(self) -> Floats:
        """The share of its uses in the contexts that one longer candidate accounts for."""
        matches, candidates = self._matches, self.candidates
        counts = matches.count()
        occurrence, other, inside = candidates.overlaps
        part, whole = candidates.owner[occurrence[inside]], candidates.owner[other[inside]]
        share = (group_max(part, counts[whole], len(candidates)) + 0.5) / (counts + 1)
        return np.where(
            matches.per_paper(candidates.paper_count)[candidates.paper] > 0, share, np.nan
        )

    @property
    def kor_citation(self) -> Floats:
        """The position PageRank with the contexts' co-occurrences, over that without them."""
        matches, candidates = self._matches, self.candidates
        contexts = matches.per_paper(candidates.paper_count)[candidates.paper]
        whole = matches.stands_alone
        holds = sparse.csr_array(
            (np.ones(whole.sum()), (matches.row[whole], matches.context[whole])),
            shape=(len(candidates), len(matches.passages.paper)),
        ).sign()
        together = sparse.triu(holds @ holds.T, 1, format="coo")
        left, right = together.coords
        weights = together.data * _CONTEXT_GRAPH_WEIGHT / (contexts[left] + _FEW_CONTEXTS)
        graph = position_graph(candidates, self.window) + undirected(
            left, right, weights, len(candidates)
        )
        ranks = pagerank(graph, position_bias(candidates), candidates.paper)
        return np.where(contexts > 0, ratio(ranks, self.kor_position), np.nan)

    @property
    def kor_position(self) -> Floats:
        return self._kor.position

    @property
    def kor_theme(self) -> Floats:
        return self._kor.theme

    @property
    def keyphraseness(self) -> Floats:
        """Where the lexicon has seen little of a phrase, its first and last word speak for it."""
        lexicon, candidates = self.lexicon(), self.candidates
        phrase, keys = lexicon["phrase"](candidates.key), edge_keys(candidates)
        words = sum(lexicon[name](keys[name]).lift() for name in ("first word", "last word"))
        prior = np.exp(words / np.where(candidates.end - candidates.start > 1, 1, 2))
        chosen = lexicon["keyword"](candidates.key).seen + phrase.hits  # twice where it was said
        rate: Floats = np.log((chosen + 0.3 * prior) / (phrase.seen + 3))
        return rate

    @property
    def tf(self) -> Floats:
        return self.candidates.counts.astype(np.float64)

    @property
    def cf(self) -> Floats:
        return self.frequencies(self.candidates.key)

    @cached_property
    def _kor(self) -> _KorScores:
        vectors = load_encoder(self.encoder)(self.candidates.analysis)
        return _KorScores(*kor_scores(self.candidates, vectors, self.window))

    @cached_property
    def _matches(self) -> ContextMatches:
        return find_in_contexts(self.candidates)

    def _tfidf(self, counts: Floats) -> Floats:
        """Return tf-idf, with each count divided by its paper's largest (section 3.1.1)."""
        paper = self.candidates.paper
        most = group_max(paper, counts, self.candidates.paper_count)[paper]
        return ratio(counts, most) * self.frequencies.idf(self.candidates.key)

    def _occurs_in(self, kind: Bools) -> Floats:
        """Return, by candidate, whether any of the marked contexts says it."""
        matches, candidates = self._matches, self.candidates
        has_any = matches.per_paper(candidates.paper_count, kind)[candidates.paper] > 0
        return np.where(has_any, matches.count(kind[matches.context]) > 0, np.nan)
