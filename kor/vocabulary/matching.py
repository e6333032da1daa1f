"""Find where the texts of a batch say a vocabulary's labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from kor.acronyms import definitions
from kor.analysis import FIELDS, TITLE, Analysis
from kor.text.language import Language
from kor.text.signs import marks_of
from kor.text.stems import plain_words
from kor.text.words import Gap, mend
from kor.vocabulary.choosing import as_used, nearest_in_form, with_signs
from kor.vocabulary.compiled import Vocabulary
from kor.vocabulary.label_index import LabelIndex, Sense, fits
from kor.vocabulary.labels import BREAK
from kor.vocabulary.usage import Usage

_LONGEST_ACRONYM_TITLE = 20
_READ_TITLE_CHARACTERS = 200
# A shorter English label is too often another word in another language: "red", "pan", "CI".
_SHORTEST_BORROWED_WORD, _SHORTEST_BORROWED_ACRONYM = 8, 3
_Spans = dict[tuple[int, int], list[Sense]]
"""By the start and end of a run of words: what it may mean."""


class _Merit(NamedTuple):
    """Ranks the senses of one run of words. An earlier field outweighs all later ones."""

    is_said_elsewhere: bool
    support: int
    """How many of its qualifier's words, and of its related concepts, the paper says."""
    is_in_order: bool
    is_unqualified: bool
    is_preferred: bool


class Place(NamedTuple):
    """The words `start:end` of the batch."""

    start: int
    end: int
    sense: Sense


@dataclass(slots=True)
class Match:
    """All that one paper says of one concept."""

    places: list[Place] = field(default_factory=list)
    nested: int = 0
    """How many of the places lie inside a longer label: "pain" in "postoperative pain"."""
    in_title: bool = False
    rivals: int = 1
    """How many concepts its words may stand for, where the text does not tell."""


def matches(analysis: Analysis, vocabulary: Vocabulary) -> list[dict[int, Match]]:
    """Return each paper's matches, by concept in the order of the text.

    They are by the labels in the batch's language, and by the English terms that it borrows.
    """
    finder = _Finder(analysis, vocabulary.labels_in(analysis.language))
    is_english = finder.labels is vocabulary.english
    borrowed = None if is_english else _Finder(analysis, vocabulary.english)
    has_own_words = vocabulary.has_labels_in(analysis.language.code)
    matches_by_paper = []
    defined = defaultdict(list)
    for start, *other_bounds in definitions(analysis).T.tolist():
        defined[analysis.paper[start]].append((start, *other_bounds))
    for paper, (first, last) in enumerate(pairwise(analysis.paper_starts.tolist())):
        spans = finder.spans(first, last)
        if borrowed:
            spans = _borrowed_terms(borrowed.spans(first, last), has_own_words) | spans
        for bounds in defined[paper]:
            _follow_definition(spans, finder.words, range(first, last), *bounds)
        matches_by_paper.append(
            _settled(spans, vocabulary, set(finder.lemmas[first:last]), analysis.language)
        )
        for match in matches_by_paper[-1].values():
            match.in_title = bool(analysis.in_title[match.places[0].start])
    return matches_by_paper


def _borrowed_terms(english: _Spans, has_own_words: bool) -> _Spans:
    """Keep the English labels that are unlikely to be a word of the text's language by chance.

    Where the vocabulary `has_own_words` in that language, it has those that the two share too.
    """

    def is_borrowed(sense: Sense) -> bool:
        if len(plain_words(sense.wording)) > 1:
            return True
        if sense.acronyms:
            return len(sense.acronyms) >= _SHORTEST_BORROWED_ACRONYM
        return not has_own_words and len(sense.wording) >= _SHORTEST_BORROWED_WORD

    kept = {span: list(filter(is_borrowed, senses)) for span, senses in english.items()}
    return {span: senses for span, senses in kept.items() if senses}


class _Finder:
    """Looks up runs of words. Its lists run over the words of the batch."""

    def __init__(self, analysis: Analysis, labels: LabelIndex) -> None:
        self._analysis, self.labels = analysis, labels
        self._goes_on, self._senses_of = cache(labels.goes_on), cache(labels.senses)
        self.words = list(_words(analysis))
        self.lemmas = list(map(labels.language.lemma, self.words))
        self._gaps = analysis.gap.tolist()
        self._is_bound = [*analysis.is_bound.tolist(), False]
        self._signs = [marks_of(code) if code else "" for code in analysis.sign.tolist()]

    def spans(self, first: int, last: int) -> _Spans:
        """Return what each run among one paper's words may mean, by its start and end."""
        usage = Usage(self._analysis, self.words, first, last)
        spans = {}
        for start, end, key in self._runs(first, last):
            if senses := self._senses(start, end, key, usage):
                spans[start, end] = senses
        return spans

    def _runs(self, first: int, last: int) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and key of each run whose key the vocabulary has."""
        gaps, lemmas, is_bound = self._gaps, self.lemmas, self._is_bound
        index, longest = self.labels.by_key, self.labels.longest
        unsaid = self.labels.language.minor_words.in_keys
        closing = self.labels.language.closing
        for start in range(first, last):
            if is_bound[start] or lemmas[start] in unsaid:
                continue
            key = ""
            for current in range(start, min(start + longest, last)):
                word = lemmas[current]
                if current > start and gaps[current] > Gap.POSSESSIVE:
                    if gaps[current] >= Gap.FIELD or key not in self.labels.openings:
                        break
                    key += BREAK
                if word in unsaid:
                    continue
                if key[-1:].isdigit() and word[0].isdigit():
                    key += "."  # as in `Language.joined`
                whole = key + closing(word, current > start)
                if whole in index and not is_bound[current + 1]:
                    yield start, current + 1, whole
                key += word
                if not self._goes_on(key):
                    break

    def _senses(self, start: int, end: int, key: str, usage: Usage) -> list[Sense]:
        text = " ".join(self.words[start:end])
        is_chance = self._is_chance(start, end)
        senses = [
            sense
            for sense in self._senses_of(key)
            if fits(sense, text) and not (is_chance and sense.is_word)
        ]
        signs = self._signs[start:end]
        senses = with_signs(
            senses, "".join(signs), self._analysis.language, is_whole="-" not in signs[:-1]
        )
        if senses and end == start + 1 and not any(signs):
            senses = as_used(senses, text, start, usage)
        return nearest_in_form(senses, text)

    def _is_chance(self, start: int, end: int) -> bool:
        """Tell whether a run only spells a label by chance, as "in take" or the pronoun "who"."""
        is_minor = self._analysis.is_function_word
        is_open = any(gap >= Gap.SPACE for gap in self._gaps[start + 1 : end])
        if is_minor[start] and (is_open or end == start + 1):
            return True
        return bool(is_minor[end - 1]) and is_open and len(self.lemmas[end - 1]) > 1


def _words(analysis: Analysis) -> Iterator[str]:
    """Yield the text of each word of the batch, without markup or signs."""
    texts = [[getattr(paper, name) for name in FIELDS] for paper in analysis.papers]
    places = analysis.paper, analysis.field, analysis.start, analysis.end
    for paper, field_number, start, end in zip(
        *(column.tolist() for column in places), strict=True
    ):
        word = texts[paper][field_number][start:end]
        if not word.isalnum():
            word = "".join(plain_words(mend(word, analysis.language))) or word
        # A title in capitals is not made of acronyms.
        yield word.lower() if field_number == TITLE and _is_shouted(texts[paper][TITLE]) else word


def _is_shouted(title: str) -> bool:
    return len(title) > _LONGEST_ACRONYM_TITLE and title[:_READ_TITLE_CHARACTERS].isupper()


def _follow_definition(
    spans: _Spans,
    words: list[str],
    among: range,
    start: int,
    end: int,
    long_start: int,
    long_end: int,
) -> None:
    """Give each use of an acronym `among` its paper's words the senses of its long form."""
    if not (senses := spans.get((long_start, long_end))):
        return
    short = "".join(words[start:end]).removesuffix("s")
    size = end - start
    for first in among:
        if (
            words[first].startswith(short[0])
            and "".join(words[first : first + size]).removesuffix("s") == short
        ):
            spans[first, first + size] = senses


def _settled(
    spans: _Spans, vocabulary: Vocabulary, said: set[str], language: Language
) -> dict[int, Match]:
    """Choose among the senses of each run in a paper, which has the lemmas `said`."""
    unambiguous = {
        senses[0].concept
        for senses in spans.values()
        if len({sense.concept for sense in senses}) == 1
    }

    def merit(sense: Sense) -> _Merit:
        kin = (
            vocabulary.links("broader")[sense.concept] + vocabulary.links("related")[sense.concept]
        )
        qualifying = said.intersection(map(language.lemma, plain_words(sense.qualifier)))
        qualifying -= language.minor_words.in_qualifiers
        return _Merit(
            is_said_elsewhere=sense.concept in unambiguous,
            support=len(qualifying) + len(unambiguous.intersection(kin)),
            is_in_order=not sense.is_loose,
            is_unqualified=not sense.qualifier,
            is_preferred=sense.is_preferred,
        )

    by_concept: dict[int, Match] = defaultdict(Match)
    # These are of the last run that lay inside no other.
    outer_end = 0
    outer_concepts: set[int] = set()
    for start, end in sorted(spans, key=_earliest_then_longest):
        senses = spans[start, end]
        merits = list(map(merit, senses))
        best = max(merits)
        chosen: dict[int, Sense] = {}
        for sense, sense_merit in zip(senses, merits, strict=True):
            if sense_merit == best:
                chosen.setdefault(sense.concept, sense)
        is_nested = end <= outer_end
        for concept, sense in sorted(chosen.items()):
            if is_nested and concept in outer_concepts:
                continue
            match = by_concept[concept]
            match.rivals = min(match.rivals, len(chosen)) if match.places else len(chosen)
            match.places.append(Place(start, end, sense))
            if is_nested:
                match.nested += 1
        if not is_nested:
            outer_end, outer_concepts = end, set(chosen)
    return dict(by_concept)


def _earliest_then_longest(span: tuple[int, int]) -> tuple[int, int]:
    start, end = span
    return start, -end
