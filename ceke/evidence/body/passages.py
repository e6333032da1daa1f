"""Let the base scorer read a few passages of each body, as if each were the paper's abstract."""

from dataclasses import dataclass

import numpy as np

from ceke.columns import Columns
from ceke.scorer.text_scores import TextScores, read_text
from ceke.scorer.word_classes import NOUN
from kor.analysis import BODY, Analysis
from kor.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    group_max,
    group_rank,
    group_sum,
    probability,
    ranges,
)
from kor.candidates import Candidates
from kor.text.keys import mix

_PASSAGE_WORDS = 250
# The introduction and the discussion say what a paper is about, and the rest how it was done.
_FIRST_PASSAGES, _LAST_PASSAGES = 3, 2
_INNER_PASSAGES = (0.35, 0.6, 0.8)  # shares of the way through the body
_MOST_TITLE_WORDS = 60


@dataclass(frozen=True, eq=False)
class ScoredPassages:
    text: TextScores
    """Each passage is one of its papers, under the title of the real one."""
    paper: Ints
    """By passage: its real paper."""
    is_opening: Bools
    """By passage: whether it is among the first of its body."""
    words: Ints
    """By word of the passages: the same word in the whole text."""

    @classmethod
    def of(cls, whole: Analysis, head: TextScores) -> "ScoredPassages":
        """Choose and score the passages, with the scorer and the lexicon that read `head`."""
        passages, paper, is_opening, words = passages_of(whole)
        return cls(read_text(passages, head.scorer, head.lexicon), paper, is_opening, words)

    def chances(self, phrases: Candidates) -> Floats:
        """Return, for each of these candidates of the whole text, its best chance in a passage."""
        rows, chance, _ = self._matched(phrases)
        return group_max(rows, chance, len(phrases))

    def features(self, phrases: Candidates) -> Columns:
        rows, chance, passage = self._matched(phrases)
        size = len(phrases)
        passages = np.bincount(self.paper, minlength=phrases.paper_count)[phrases.paper]
        total, holding = group_sum(rows, chance, size), np.bincount(rows, minlength=size)
        return {
            "passages.best": group_max(rows, chance, size),
            "passages.opening": group_max(rows, chance * self.is_opening[passage], size),
            "passages.mean": total / np.maximum(passages, 1),
            "passages.rank": group_rank(phrases.paper, total),
            "passages.mean where said": np.where(holding > 0, total / np.maximum(holding, 1), -1),
        }

    def word_classes(self, whole: Analysis) -> Ints:
        """Return, by word of the whole text, the class that its form mostly has in the passages."""
        forms = mix(whole.form, whole.ending, whole.paper)
        _, form = distinct(forms)
        classes = self.text.scores.word_class
        votes = np.zeros((form.max(initial=0) + 1, classes.max(initial=NOUN) + 1), dtype=np.float32)
        votes[:, NOUN] = 0.5  # for a form that no passage has, and for a tie
        np.add.at(votes, (form[self.words], classes), 1)
        word_class: Ints = votes.argmax(axis=1)[form]
        word_class[self.words] = classes
        return word_class

    def _matched(self, phrases: Candidates) -> tuple[Ints, Floats, Ints]:
        """Return the row in `phrases`, the chance and the passage of the passages' candidates."""
        scored = self.text.inputs.phrases
        rows = phrases.find_signed(scored.signed_key, self.paper[scored.paper])
        found = rows >= 0
        return rows[found], probability(self.text.scores.log_odds[found]), scored.paper[found]


def passages_of(whole: Analysis) -> tuple[Analysis, Ints, Bools, Ints]:
    """Return the bodies' passages as papers, and the three arrays that `ScoredPassages` keeps."""
    papers, is_opening, bounds = [], [], []
    for paper in np.unique(whole.paper[whole.field == BODY]).tolist():
        start, end = whole.paper_starts[paper : paper + 2].tolist()
        title_end, body_start = start + np.searchsorted(whole.field[start:end], [1, BODY])
        title_end = min(title_end, start + _MOST_TITLE_WORDS)
        for number, passage in _chosen_passages(whole, body_start, end):
            papers.append(paper)
            is_opening.append(number < _FIRST_PASSAGES)
            bounds += [(start, title_end), passage]
    part, words = ranges(*np.array(bounds, dtype=np.intp).reshape(-1, 2).T)
    passages = whole.excerpts([whole.papers[paper] for paper in papers], part // 2, words)
    return passages, np.array(papers, dtype=np.intp), np.array(is_opening, dtype=bool), words


def _chosen_passages(whole: Analysis, start: int, end: int) -> list[tuple[int, tuple[int, int]]]:
    """Cut the words `start:end` between sentences, and return some parts' numbers and bounds."""
    sentence = whole.sentence[start:end]
    firsts = start + np.unique(np.searchsorted(sentence, sentence[::_PASSAGE_WORDS]))
    bounds, count = [*firsts.tolist(), end], len(firsts)
    numbers = {
        *range(count)[:_FIRST_PASSAGES],
        *range(count)[-_LAST_PASSAGES:],
        *(int(share * count) for share in _INNER_PASSAGES),
    }
    return [(number, (bounds[number], bounds[number + 1])) for number in sorted(numbers)]
