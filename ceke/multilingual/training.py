"""Train on a collection in several languages: a lexicon for each, beside the model for English."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ceke.gold import fingerprints
from ceke.model_file import SavedModel
from ceke.multilingual.counting import Observations, observe_language
from ceke.multilingual.phrases import Phrases
from ceke.multilingual.saving import OwnLexicons
from ceke.supervised import Model, Trainer
from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.arrays import Bools, Keys
from kor.languages import is_readable, language_named
from kor.ranker import Ranking
from kor.tagging.tagger import load_tagger

_PAPERS_AT_ONCE = 200


def in_phrases(papers: Sequence[Paper], code: str) -> Iterator[Phrases]:
    """Read papers of one language, a batch at a time."""
    for start in range(0, len(papers), _PAPERS_AT_ONCE):
        batch = papers[start : start + _PAPERS_AT_ONCE]
        yield Phrases(analyse(batch, load_tagger(), language_named(code)))


class LexiconTrainer:
    """Counts the keywords of the papers that are in a readable language besides English."""

    def __init__(self, papers: Sequence[Paper], codes: Sequence[str]) -> None:
        """`codes` has each paper's language."""
        self._fingerprints = fingerprints(papers)
        self._numbers = {
            code: np.flatnonzero(np.array(codes) == code)
            for code in sorted(set(filter(is_readable, codes)) - {"en"})
        }
        self._observations = {
            code: Observations(
                in_phrases([papers[number] for number in numbers.tolist()], code), observe_language
            )
            for code, numbers in self._numbers.items()
        }

    def fit(self, papers: Bools) -> OwnLexicons:
        lexicons, is_counted = {}, np.zeros(len(papers), dtype=bool)
        for code, numbers in self._numbers.items():
            if papers[numbers].any():
                lexicons[code] = self._observations[code].lexicon(papers[numbers])
                is_counted[numbers] = papers[numbers]
        return OwnLexicons(lexicons, self._fingerprints[is_counted])


@dataclass(frozen=True, eq=False)
class MixedModel:
    """It ranks as its English model does, and carries the other languages' lexicons along."""

    english: Model
    lexicons: OwnLexicons

    @property
    def trained_on(self) -> Keys:
        return np.append(self.english.trained_on, self.lexicons.trained_on)

    def rank(self, analysis: Analysis) -> Ranking:
        return self.english.rank(analysis)

    def saved(self) -> SavedModel:
        return self.lexicons.added_to(self.english.saved())


@dataclass(frozen=True, eq=False)
class MixedTrainer:
    english: Trainer
    """It knows only the English papers."""
    is_english: Bools
    """By paper of the whole collection."""
    lexicons: LexiconTrainer | None
    """None for a method that reads only English."""

    def fit(self, papers: Bools) -> MixedModel:
        lexicons = self.lexicons.fit(papers) if self.lexicons else OwnLexicons()
        return MixedModel(self.english.fit(papers[self.is_english]), lexicons)


@dataclass(frozen=True, eq=False)
class Untrained:
    """Stands in for the English trainer where too few papers are English to learn from."""

    model: Model

    def fit(self, papers: Bools) -> Model:
        return self.model
