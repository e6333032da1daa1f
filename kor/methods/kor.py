"""KOR: Zafeiroudi, Automatic Keyphrase Extraction from Scholarly Documents (2019), chapter 2.

Phrases are the nodes of two graphs. One PageRank favours those that come early and often, the
other those close in meaning to the title. With a bias of 0.6, a phrase with a position score of
0.20 and a theme score of 0.10 gets 0.6 * 0.20 + 0.4 * 0.10 = 0.16.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kor.analysis import Analysis
from kor.arrays import Floats, Ints, group_min, group_rank, row_dots, unit_rows
from kor.candidates import Candidates, kor_candidates
from kor.encoders.loading import Encoder, load_encoder
from kor.keyphrase import Reason
from kor.methods.pagerank import pagerank, undirected, window_pairs
from kor.ranker import Ranking, Setup

WINDOW = 10
BIAS = 0.6
_EDGES_AT_ONCE = 4096


@dataclass(frozen=True)
class Kor:
    encoder: Encoder
    window: int = WINDOW
    bias: float = BIAS
    nested_words: bool = False

    @classmethod
    def build(cls, setup: Setup) -> "Kor":
        return cls(
            load_encoder(setup.encoder), setup.window or WINDOW, setup.bias, setup.nested_words
        )

    def rank(self, analysis: Analysis) -> Ranking:
        candidates = kor_candidates(analysis, nested_words=self.nested_words)
        position, theme = kor_scores(candidates, self.encoder(analysis), self.window)
        position, theme = self.bias * position, (1 - self.bias) * theme

        def explain(rows: Ints) -> list[tuple[Reason, ...]]:
            first_word = analysis.position[candidates.start]
            place_by_theme = group_rank(candidates.paper, theme) + 1
            phrases = np.bincount(candidates.paper)[candidates.paper]
            return [
                (
                    Reason(_where(candidates.counts[row], first_word[row]), float(position[row])),
                    Reason(
                        f"it is number {place_by_theme[row]} of {phrases[row]} by its nearness "
                        "to the title's theme",
                        float(theme[row]),
                    ),
                )
                for row in rows
            ]

        return Ranking(candidates, position + theme, explain)  # equation 2.12


def _where(count: int, first_word: int) -> str:
    if count == 1:
        return f"it occurs at word {first_word}"
    return f"it occurs {count} times, first at word {first_word}"


def kor_scores(
    candidates: Candidates, word_vectors: Floats, window: int = WINDOW
) -> tuple[Floats, Floats]:
    """Return, by candidate, its position-biased and its theme-biased PageRank.

    Here and below, `word_vectors` is a matrix of the batch's words by dimensions.
    """
    analysis, paper = candidates.analysis, candidates.paper
    cooccurrences = position_graph(candidates, window)

    vectors = phrase_vectors(candidates, word_vectors)
    closeness = row_dots(vectors, theme_vectors(analysis, word_vectors)[paper])  # 2.3
    # Section 2.4.2 rescales so that the closest and the farthest phrases stand apart.
    closeness = closeness - group_min(paper, closeness, candidates.paper_count, 1)[paper]
    return (
        pagerank(cooccurrences, position_bias(candidates), paper),  # 2.4
        pagerank(theme_graph(candidates, cooccurrences, vectors), closeness, paper),  # 2.11
    )


def position_bias(candidates: Candidates) -> Floats:
    """Return, by candidate, the sum of the inverses of its positions (equation 2.1)."""
    return candidates.sum_over_occurrences(1 / candidates.analysis.position[candidates.starts])


def position_graph(candidates: Candidates, window: int) -> sparse.csr_array:
    """Count, candidates by candidates, how often two begin within one window."""
    analysis, starts = candidates.analysis, candidates.starts
    left, right = window_pairs(analysis.paper[starts], analysis.position[starts], window)
    owner = candidates.owner
    return undirected(owner[left], owner[right], np.ones(len(left)), len(candidates))


def theme_graph(
    candidates: Candidates, cooccurrences: sparse.csr_array, vectors: Floats
) -> sparse.csr_array:
    """Weigh the same pairs by cosine times PMI over sentences (equations 2.5 to 2.10).

    `vectors` is candidates by dimensions, and the result is candidates by candidates.
    """
    analysis = candidates.analysis
    sentence = analysis.sentence[candidates.starts]
    occurs = sparse.csr_array(
        (np.ones(len(sentence)), (candidates.owner, sentence)),
        shape=(len(candidates), int(sentence.max(initial=0)) + 1),
    ).sign()
    together = sparse.triu((occurs @ occurs.T).multiply(cooccurrences.sign()), format="coo")
    left, right = together.coords
    sentences_holding = np.diff(occurs.indptr).astype(np.float64)
    opens_sentence = np.diff(analysis.sentence, prepend=-1) > 0
    sentence_counts = np.bincount(analysis.paper[opens_sentence], minlength=candidates.paper_count)
    pmi = np.log2(
        together.data
        * sentence_counts[candidates.paper[left]]
        / (sentences_holding[left] * sentences_holding[right])
    )
    cosine = np.empty(len(left))
    for start in range(0, len(left), _EDGES_AT_ONCE):
        part = slice(start, start + _EDGES_AT_ONCE)
        cosine[part] = row_dots(vectors[left[part]], vectors[right[part]])
    kept = (pmi > 0) & (cosine > 0)
    return undirected(left[kept], right[kept], (cosine * pmi)[kept], len(candidates))


def phrase_vectors(candidates: Candidates, word_vectors: Floats) -> Floats:
    """Return a unit vector for each candidate, averaged over its words and occurrences."""
    return unit_rows(candidates.word_matrix() @ word_vectors)


def theme_vectors(analysis: Analysis, word_vectors: Floats) -> Floats:
    """Return a unit vector for each paper: of its title, or else of its first sentence."""
    first = analysis.paper_starts[analysis.paper]
    in_theme = np.where(
        analysis.in_title[first], analysis.in_title, analysis.sentence == analysis.sentence[first]
    )
    return text_vectors(analysis, word_vectors, np.flatnonzero(in_theme))


def text_vectors(analysis: Analysis, word_vectors: Floats, words: Ints) -> Floats:
    """Return a unit vector for each paper, from those of `words` that are in it."""
    members = sparse.csr_array(
        (np.ones(len(words), dtype=np.float32), (analysis.paper[words], words)),
        shape=(len(analysis.papers), len(analysis)),
    )
    return unit_rows(members @ word_vectors)
