"""What the baselines share: they score single words, and a phrase is the sum of its words."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kor.analysis import BODY, Analysis
from kor.arrays import Floats, Ints, Keys, distinct_in_order, find, group_sum, ranges
from kor.candidates import Candidates, is_content, kor_spans, token_bounds
from kor.frequencies import Frequencies
from kor.methods.pagerank import pagerank, undirected, window_pairs
from kor.ranker import Ranking
from kor.tagging.tagger import ADJECTIVES, NOUNS
from kor.text.keys import mix

_ONLY_IN_BODY = 0.25


@dataclass(frozen=True, eq=False)
class Words:
    """Holds the nouns and adjectives of some texts, in reading order. A hyphenated word is one."""

    texts: int
    text: Ints
    """By word: its text."""
    position: Ints
    """By word: its token, counted from 1 in its text."""
    key: Keys
    """By word: the key of its stems."""

    @classmethod
    def of(cls, analysis: Analysis) -> "Words":
        starts, ends = _content_tokens(analysis)
        keys = analysis.span_keys(starts, ends)
        return cls(len(analysis.papers), analysis.paper[starts], analysis.position[starts], keys)

    def then(self, later: "Words") -> "Words":
        """Return these texts followed by the later ones."""
        return Words(
            self.texts + later.texts,
            np.append(self.text, later.text + self.texts),
            np.append(self.position, later.position),
            np.append(self.key, later.key),
        )

    def pick(self, texts: Ints) -> "Words":
        """Return the texts with these numbers, in this order, repeats included."""
        text, words = ranges(
            np.searchsorted(self.text, texts), np.searchsorted(self.text, texts + 1)
        )
        return Words(len(texts), text, self.position[words], self.key[words])

    def frequencies(self) -> Frequencies:
        return Frequencies.count(self.key, self.text, self.texts)

    def tfidf_rows(self, vocabulary: Keys, frequencies: Frequencies) -> sparse.csr_array:
        """Return a matrix of texts by the sorted vocabulary, with a unit vector in each row."""
        idf = frequencies.idf(self.key)
        _, first, counts = np.unique(
            mix(self.key, self.text), return_index=True, return_counts=True
        )
        order = np.argsort(first)
        first, counts = first[order], counts[order]
        text = self.text[first]
        weight = counts * idf[first]
        column = find(vocabulary, self.key[first])
        weight = weight / np.maximum(np.sqrt(group_sum(text, weight**2, self.texts)), 1e-12)[text]
        known = column >= 0
        return sparse.csr_array(
            (weight[known], (text[known], column[known])), shape=(self.texts, len(vocabulary))
        )


def word_ranks(
    words: Words,
    window: int,
    *,
    paper: Ints | None = None,
    weights: Floats | None = None,
    bias: Floats | None = None,
    counted: bool = True,
) -> Floats:
    """Return, by word, its PageRank in its paper's graph of co-occurrences.

    `paper` and `weights` run over texts, for a paper with several, and `bias` runs over words.
    """
    owner = words.text if paper is None else paper[words.text]
    first, node = distinct_in_order(mix(words.key, owner))
    left, right = window_pairs(words.text, words.position, window)
    strength = np.ones(len(left)) if weights is None else weights[words.text[left]]
    graph = undirected(node[left], node[right], strength, len(first))
    jumps = np.ones(len(first)) if bias is None else group_sum(node, bias, len(first))
    return pagerank(graph if counted else graph.sign(), jumps, owner[first])[node]


def summed(candidates: Candidates, word_scores: Floats) -> Ranking:
    """Score each candidate by the sum of its words' scores.

    `word_scores` runs over the words of `Words.of(candidates.analysis)`, and may go on past them.
    """
    starts, _ = _content_tokens(candidates.analysis)
    scores = np.zeros(len(candidates.analysis))
    scores[starts] = word_scores[: len(starts)]
    row, word = candidates.words
    sums = group_sum(row, scores[word], len(candidates))
    return Ranking(candidates, sums * _weights_in_whole_texts(candidates))


def _weights_in_whole_texts(candidates: Candidates) -> Floats:
    """Favour the phrases that recur, and the abstract's. A paper with no body gets weights of 1.

    A body has many chance runs of its commonest words, whose sums would beat every real term.
    """
    analysis = candidates.analysis
    has_body = group_sum(analysis.paper, analysis.field == BODY, candidates.paper_count) > 0
    is_only_in_body = analysis.field[candidates.start] == BODY
    weights = np.log1p(candidates.counts) * np.where(is_only_in_body, _ONLY_IN_BODY, 1)
    return np.where(has_body[candidates.paper], weights, 1)


def noun_phrases(analysis: Analysis) -> Candidates:
    return Candidates.from_spans(analysis, *kor_spans(analysis))


def _content_tokens(analysis: Analysis) -> tuple[Ints, Ints]:
    starts, ends = token_bounds(analysis)
    kept = is_content(analysis, NOUNS + ADJECTIVES)[starts]
    return starts[kept], ends[kept]
