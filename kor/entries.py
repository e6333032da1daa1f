"""Turn a candidate into the entries of a list: choose its spelling, and part words of one stem."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kor.analysis import FIELDS
from kor.keyphrase import Span
from kor.ranker import Ranking
from kor.tagging.tagger import NOUNS
from kor.text.words import Gap, mend

# "e-governance" beside "e-government" gets this part of its share of their stem's score.
_OTHER_WORD = 0.3
# The best spelling is a noun, away from the capitals of a title or a sentence's start. These are
# the bits of an occurrence's doubt, from the lightest to the heaviest.
_OPENS_SENTENCE, _IN_TITLE, _NO_NOUN = 1, 2, 4


@dataclass(slots=True)
class Entry:
    """A phrase that may be listed."""

    row: int
    """Its candidate, or its row among the absent phrases."""
    score: float
    phrase: str
    spans: tuple[Span, ...]
    places: list[range]
    """By occurrence: its words in the batch."""
    variants: list[str] = field(default_factory=list)

    @property
    def is_present(self) -> bool:
        return bool(self.places)


class _Occurrence(NamedTuple):
    first_word: int
    end_word: int
    field: int
    start: int
    """This and `end` count the field's characters."""
    end: int
    doubt: int
    form: int


class _Spelling(NamedTuple):
    doubt: int
    text: str


class EntryMaker:
    """Makes the entries of a ranking's candidates on demand, since few of them are listed."""

    def __init__(self, ranking: Ranking) -> None:
        candidates, analysis = ranking.candidates, ranking.candidates.analysis
        self._ranking = ranking
        self._analysis = analysis
        order = np.argsort(candidates.owner, kind="stable")
        starts, ends = candidates.starts[order], candidates.ends[order]
        is_noun = np.isin(analysis.tag, NOUNS) if ranking.is_noun is None else ranking.is_noun
        doubt = (
            np.where(is_noun[ends - 1], 0, _NO_NOUN)
            | np.where(analysis.in_title[starts], _IN_TITLE, 0)
            | np.where(analysis.gap[starts] >= Gap.SENTENCE, _OPENS_SENTENCE, 0)
        )
        forms = analysis.form_keys(starts, ends).view(np.int64)
        places = analysis.field[starts], analysis.start[starts], analysis.end[ends - 1]
        # Occurrences by the fields of `_Occurrence`. `_bounds` has each candidate's first row.
        self._occurrences = np.stack([starts, ends, *places, doubt, forms], axis=1)
        self._bounds = np.append(0, np.cumsum(candidates.counts)).tolist()

    def main_entry(self, paper: int, row: int) -> Entry:
        return self.entries(paper, row)[0]

    def entries(self, paper: int, row: int) -> list[Entry]:
        """Return an entry for each word that the stem stands for, the most used noun first."""
        table = self._occurrences[self._bounds[row] : self._bounds[row + 1]]
        occurrences = list(map(_Occurrence._make, table.tolist()))
        score = float(self._ranking.scores[row])
        if len({occurrence.form for occurrence in occurrences}) == 1:
            return [self._entry(paper, row, score, occurrences, occurrences)]
        by_form = defaultdict(list)
        for occurrence in occurrences:
            by_form[occurrence.form].append(occurrence)
        nouns = [uses for uses in by_form.values() if any(not use.doubt & _NO_NOUN for use in uses)]
        main, *others = sorted(nouns or by_form.values(), key=len, reverse=True)
        token = self._analysis.token
        is_one_token = token[main[0].first_word] == token[main[0].end_word - 1]
        # Its other words keep a phrase to one meaning: "mixture model" and "mixture modeling".
        if not (self._ranking.merge_related and is_one_token):
            return [self._entry(paper, row, score, occurrences, main)]
        entries = [self._entry(paper, row, score, main, main)]
        if nouns:
            share = score * _OTHER_WORD / len(occurrences)
            entries += [self._entry(paper, row, share * len(uses), uses, uses) for uses in others]
        return entries

    def _entry(
        self,
        paper: int,
        row: int,
        score: float,
        occurrences: list[_Occurrence],
        spelt_as: list[_Occurrence],
    ) -> Entry:
        source = self._analysis.papers[paper]
        spans = tuple([Span(FIELDS[use.field], use.start, use.end) for use in occurrences])
        places = [range(use.first_word, use.end_word) for use in occurrences]
        spellings = [
            _Spelling(use.doubt, getattr(source, FIELDS[use.field])[use.start : use.end])
            for use in spelt_as
        ]
        phrase = mend(_best_spelling(spellings), self._analysis.language)
        return Entry(row, score, phrase, spans, places)


def _best_spelling(spellings: list[_Spelling]) -> str:
    """Return the commonest of the spellings with the least doubt."""
    if len(spellings) == 1:
        return spellings[0].text
    least_doubt, best = min(spellings, key=attrgetter("doubt"))
    if least_doubt & _IN_TITLE:  # its capitals may only be the title's
        elsewhere = (text for doubt, text in spellings if not doubt & _IN_TITLE)
        return next((text for text in elsewhere if text.lower() == best.lower()), best)
    texts = [text for doubt, text in spellings if doubt == least_doubt]
    return best if 2 * texts.count(best) >= len(texts) else Counter(texts).most_common(1)[0][0]
