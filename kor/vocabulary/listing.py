"""Turn a method's scores for phrases into each paper's list of concepts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kor.acronyms import spelling
from kor.analysis import Analysis
from kor.arrays import Ints
from kor.citation_contexts import find_in_contexts
from kor.keyphrase import Keyphrase, Reason, Span
from kor.ranker import Ranking, Selection
from kor.selection import MAX_AUTO, best_length
from kor.vocabulary.compiled import Vocabulary
from kor.vocabulary.matching import Match, matches

# What is left of the score of a label that is only said inside a longer one.
_NESTED = 0.2


class Scored(NamedTuple):
    concept: int
    score: float
    match: Match | None = None
    """None for a concept that the text does not say."""
    row: int = -1
    """Its best candidate in the ranking, if it has one."""
    reasons: Callable[[], tuple[Reason, ...]] | None = None


def said_concepts(ranking: Ranking, vocabulary: Vocabulary) -> list[list[Scored]]:
    """By paper. A concept has the score of the best of its wordings."""
    analysis = ranking.candidates.analysis
    found = matches(analysis, vocabulary)
    places = [place[:2] for own in found for one in own.values() for place in one.places]
    starts, ends = np.array(places, dtype=np.intp).reshape(-1, 2).T
    rows = ranking.candidates.find_spans(starts, ends)
    scores = np.append(ranking.scores, 0)[rows]
    for at in np.flatnonzero(rows < 0):
        scores[at] = _best_ending(ranking, starts[at], ends[at])
    scored = zip(scores.tolist(), rows.tolist(), strict=True)

    def best(concept: int, match: Match) -> Scored:
        score, row = max(next(scored) for _ in match.places)
        share = (_NESTED if match.nested == len(match.places) else 1) / match.rivals
        return Scored(concept, score * share, match, row)

    return [[best(*item) for item in own.items()] for own in found]


def _best_ending(ranking: Ranking, start: int, end: int) -> float:
    """No candidate spans a mark, so "ear, nose and throat" is scored as its best ending is."""
    starts = np.arange(start, end)
    rows = ranking.candidates.find_spans(starts, np.full_like(starts, end))
    return float(ranking.scores[rows[rows >= 0]].max(initial=0))


class ConceptLister:
    def __init__(self, vocabulary: Vocabulary, language: str | None, selection: Selection) -> None:
        self._vocabulary, self._selection = vocabulary, selection
        self._language = vocabulary.language(language)

    def lists(self, ranking: Ranking, scored: Sequence[Sequence[Scored]]) -> list[list[Keyphrase]]:
        """Best first; equal scores keep the order of the text."""
        chosen = [self._chosen(ranking, own) for own in scored]
        if self._selection.explain:
            chosen = _explained(ranking, chosen)
        return [[keyphrase for _, keyphrase in own] for own in chosen]

    def with_absent(self, ranking: Ranking, lists: list[list[Keyphrase]]) -> list[list[Keyphrase]]:
        """Adds the concepts that only the contexts name."""
        if not (self._selection.absent and ranking.absent):
            return lists
        wanted = replace(self._selection, vocabulary=self._vocabulary.stems)
        for own, told in zip(lists, ranking.absent(wanted), strict=True):
            for one in told:
                if (number := self._vocabulary.named(one.phrase)) is not None:
                    concept = self._vocabulary.concept(number, self._language)
                    if all(other.concept != concept for other in own):
                        own.append(replace(one, concept=concept))
        return lists

    def _chosen(self, ranking: Ranking, scored: Sequence[Scored]) -> list[tuple[Scored, Keyphrase]]:
        selection, chosen = self._selection, []
        for one in sorted(scored, key=lambda one: -one.score):
            if one.score < (selection.threshold or -np.inf):
                break
            keyphrase = self._keyphrase(ranking, one)
            if not selection.excludes(
                [keyphrase.phrase, keyphrase.term, *keyphrase.variants],
                ranking.candidates.analysis.language,
            ):
                chosen.append((one, keyphrase))
            if len(chosen) == (MAX_AUTO if selection.auto else selection.top):
                break
        if selection.auto and chosen:
            chances = np.array([one.score for one, _ in chosen])
            del chosen[best_length(chances, sum(one.score for one in scored)) :]
        return chosen

    def _keyphrase(self, ranking: Ranking, scored: Scored) -> Keyphrase:
        concept = self._vocabulary.concept(scored.concept, self._language)
        score, analysis = round(scored.score, 6), ranking.candidates.analysis
        if scored.match is None:
            english = self._vocabulary.concept(scored.concept).label
            return Keyphrase(english, score, present=False, concept=concept)
        spellings: dict[str, str] = {}
        # The longest wording leads, spelt as away from the capitals of a title.
        for start, end, _ in sorted(
            scored.match.places, key=lambda one: (one.start - one.end, analysis.in_title[one.start])
        ):
            text = spelling(analysis, start, end)
            spellings.setdefault(analysis.language.signed_spelling(text), text)
        phrase, *variants = spellings.values()
        spans = spans_of(analysis, scored.match)
        return Keyphrase(phrase, score, True, spans, tuple(variants), concept=concept)


def spans_of(analysis: Analysis, match: Match) -> tuple[Span, ...]:
    return tuple(analysis.span(place.start, place.end) for place in match.places)


def _explained(
    ranking: Ranking, chosen: list[list[tuple[Scored, Keyphrase]]]
) -> list[list[tuple[Scored, Keyphrase]]]:
    rows: Ints = np.array([one.row for own in chosen for one, _ in own if one.row >= 0], np.intp)
    reasons = iter(ranking.explain(rows) if ranking.explain else [()] * len(rows))
    contexts = iter(find_in_contexts(ranking.candidates).supporting(rows))

    def told(one: Scored, keyphrase: Keyphrase) -> Keyphrase:
        if one.row >= 0:
            keyphrase = replace(keyphrase, reasons=next(reasons), contexts=next(contexts))
        return replace(keyphrase, reasons=one.reasons()) if one.reasons else keyphrase

    return [[(one, told(one, keyphrase)) for one, keyphrase in own] for own in chosen]
