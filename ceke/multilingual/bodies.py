"""Score the phrases of whole papers, by reading passages of each body as if they were abstracts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ceke.evidence.body.features import body_counts
from ceke.evidence.body.passages import passages_of
from ceke.evidence.wording import FEW_IN_BODY
from ceke.multilingual.evidence import SOURCES
from ceke.multilingual.phrases import Phrases
from ceke.reasons import strongest
from kor.analysis import BODY, Analysis, analyse
from kor.arrays import Bools, Floats, Ints, group_sum, probability
from kor.candidates import Candidates
from kor.keyphrase import Reason
from kor.ranker import Ranking
from kor.tagging.tagger import load_tagger

# These four were set on 30 papers each of krapivin-train and plants-train, read with no lexicon.
_WEIGHT_OF_ABSTRACT, _WEIGHT_OF_OPENING = 0.7, 0.2  # the passages share the rest
_ODDS_PER_CHANCE, _POWER_OF_COUNT = 1.3, 0.1
_LEAST_CHANCE = 1e-4  # that of a phrase which no part that was read says
# The body's effect on a phrase is measured from its score without the body, or else from this.
_UNLIKELY_LOG_ODDS = -4.0


@dataclass(frozen=True, eq=False)
class WholePapers:
    """Holds the rankings of the papers' parts. Its results run over the whole texts' candidates."""

    phrases: Phrases
    parts: tuple[Ranking, Ranking]
    """That of the heads, which are the titles with their abstracts, and that of the passages."""
    rows: Ints
    """By candidate of the heads, and then of the passages: its row in the whole text, or -1."""
    weighted: Floats
    """By the same: its chance, times the weight of its part in its paper."""
    unaided: Floats
    """By candidate of the heads: its log odds before the body had a say."""

    @classmethod
    def of(
        cls, head: Ranking, unaided: Floats, rank: Callable[[Analysis], Ranking]
    ) -> "WholePapers":
        """Read the bodies of the papers that `head` ranks, and `rank` some passages of each."""
        papers, language = head.candidates.analysis.papers, head.candidates.analysis.language
        phrases = Phrases(analyse(papers, load_tagger(), language, whole_body=True))
        excerpts, paper_of_passage, *_ = passages_of(phrases.analysis)
        passages = rank(excerpts)
        passage_counts = np.bincount(paper_of_passage, minlength=len(papers))
        has_abstract = np.array([bool(paper.abstract.strip()) for paper in papers])
        of_head = np.where(has_abstract, _WEIGHT_OF_ABSTRACT, _WEIGHT_OF_OPENING)
        of_head[passage_counts == 0] = 1
        of_passage = (1 - of_head) / np.maximum(passage_counts, 1)
        in_head, in_passage = head.candidates.paper, paper_of_passage[passages.candidates.paper]
        keys = np.append(head.candidates.signed_key, passages.candidates.signed_key)
        rows = phrases.candidates.find_signed(keys, np.append(in_head, in_passage))
        weighted = np.append(
            of_head[in_head] * head.scores, of_passage[in_passage] * passages.scores
        )
        return cls(phrases, (head, passages), rows, weighted, unaided)

    @property
    def candidates(self) -> Candidates:
        return self.phrases.candidates

    def scores(self) -> Floats:
        """Return each candidate's probability. A paper with no body keeps those of its head."""
        analysis = self.phrases.analysis
        has_body = group_sum(analysis.paper, analysis.field == BODY, len(analysis.papers)) > 0
        with_body = probability(self._log_odds())
        return np.where(has_body[self.candidates.paper], with_body, self._total(self.weighted))

    def is_generic(self) -> Bools:
        """Mark the candidates that owe most of their chance to parts where they say little."""
        marks = np.concatenate([np.asarray(part.is_generic) for part in self.parts])
        is_generic: Bools = 2 * self._total(self.weighted * marks) > self._total(self.weighted)
        return is_generic

    def explain(self, rows: Ints) -> list[tuple[Reason, ...]]:
        """Give the reasons of the head, or else of the best passage, beside the body's count."""
        head_size = len(self.unaided)
        is_in_head = np.arange(len(self.rows)) < head_size
        order = np.lexsort((self.weighted, is_in_head))
        # Of several sources for one row, the last stays.
        sources = dict(zip(self.rows[order].tolist(), order.tolist(), strict=True))
        source = np.array([sources.get(row, -1) for row in rows.tolist()], dtype=np.intp)
        from_head = (source >= 0) & (source < head_size)

        reasons: dict[int, tuple[Reason, ...]] = {}
        for part, first, is_from in zip(
            self.parts, (0, head_size), (from_head, source >= head_size), strict=True
        ):
            if part.explain and is_from.any():
                explained = part.explain(source[is_from] - first)
                reasons.update(zip(rows[is_from].tolist(), explained, strict=True))

        before = np.full(len(rows), _UNLIKELY_LOG_ODDS)
        before[from_head] = self.unaided[source[from_head]]
        effects = (self._log_odds()[rows] - before).tolist()
        counts = body_counts(self.candidates)[rows].tolist()
        papers = self.phrases.analysis.papers
        for row, effect, count in zip(rows.tolist(), effects, counts, strict=True):
            if papers[self.candidates.paper[row]].body and (effect > 0) == (count > FEW_IN_BODY):
                of_body = Reason(SOURCES["body"].wording(int(count)), effect)
                reasons[row] = strongest([*reasons.get(row, ()), of_body])
        return [reasons.get(row, ()) for row in rows.tolist()]

    def _log_odds(self) -> Floats:
        odds = _ODDS_PER_CHANCE * (self._total(self.weighted) + _LEAST_CHANCE)
        log_odds: Floats = np.log(odds) + _POWER_OF_COUNT * np.log1p(body_counts(self.candidates))
        return log_odds

    def _total(self, values: Floats) -> Floats:
        """Add up, by candidate of the whole text, values that run over those of the parts."""
        is_found = self.rows >= 0
        return group_sum(self.rows[is_found], values[is_found], len(self.candidates))
