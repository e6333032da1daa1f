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
from kor.vocabulary.compiled import Sense, Vocabulary, fits
from kor.vocabulary.labels import BREAK
from kor.vocabulary.usage import Usage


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
    """By paper, and then by concept in the order of the text."""
    finder, found = _Finder(analysis, vocabulary), []
    defined = defaultdict(list)
    for bounds in definitions(analysis).T.tolist():
        defined[analysis.paper[bounds[0]]].append(bounds)
    for paper, (first, last) in enumerate(pairwise(analysis.paper_starts.tolist())):
        spans = finder.spans(first, last)
        for bounds in defined[paper]:
            _follow_definition(spans, finder.words, range(first, last), *bounds)
        found.append(_settled(spans, vocabulary, set(finder.lemmas[first:last]), analysis.language))
        for match in found[-1].values():
            match.in_title = bool(analysis.in_title[match.places[0].start])
    return found


class _Finder:
    """Looks up runs of words. Its lists run over the words of the batch."""

    def __init__(self, analysis: Analysis, vocabulary: Vocabulary) -> None:
        self._analysis, self._vocabulary = analysis, vocabulary
        self._goes_on, self._senses_of = cache(vocabulary.goes_on), cache(vocabulary.senses)
        self.words = list(_words(analysis))
        self.lemmas = [analysis.language.lemma(word) for word in self.words]
        self._gaps = analysis.gap.tolist()
        self._is_bound = [*analysis.is_bound.tolist(), False]
        self._signs = [marks_of(code) if code else "" for code in analysis.sign.tolist()]

    def spans(self, first: int, last: int) -> dict[tuple[int, int], list[Sense]]:
        """Return what each run among one paper's words may mean, by its start and end."""
        usage, spans = Usage(self._analysis, self.words, first, last), {}
        for start, end, key in self._runs(first, last):
            if senses := self._senses(start, end, key, usage):
                spans[start, end] = senses
        return spans

    def _runs(self, first: int, last: int) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and key of each run whose key the vocabulary has."""
        gaps, lemmas, is_bound = self._gaps, self.lemmas, self._is_bound
        index, longest = self._vocabulary.index, self._vocabulary.longest
        unsaid = self._analysis.language.minor_words.in_keys
        closing = self._analysis.language.closing
        for start in range(first, last):
            if is_bound[start] or lemmas[start] in unsaid:
                continue
            key = ""
            for at in range(start, min(start + longest, last)):
                word = lemmas[at]
                if at > start and gaps[at] > Gap.POSSESSIVE:
                    if gaps[at] >= Gap.FIELD or key not in self._vocabulary.openings:
                        break
                    key += BREAK
                if word in unsaid:
                    continue
                key += "." * (key[-1:].isdigit() and word[0].isdigit())
                if (whole := key + closing(word, at > start)) in index and not is_bound[at + 1]:
                    yield start, at + 1, whole
                key += word
                if not self._goes_on(key):
                    break

    def _senses(self, start: int, end: int, key: str, usage: Usage) -> list[Sense]:
        text, is_chance = " ".join(self.words[start:end]), self._is_chance(start, end)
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
        """ "In take" is no "intake", and the pronoun "who" is no label at all."""
        is_minor = self._analysis.is_function_word
        is_open = any(gap >= Gap.SPACE for gap in self._gaps[start + 1 : end])
        if is_minor[start] and (is_open or end == start + 1):
            return True
        return bool(is_minor[end - 1]) and is_open and len(self.lemmas[end - 1]) > 1


def _words(analysis: Analysis) -> Iterator[str]:
    texts = [[getattr(paper, name) for name in FIELDS] for paper in analysis.papers]
    places = analysis.paper, analysis.field, analysis.start, analysis.end
    for paper, field_number, start, end in zip(*(one.tolist() for one in places), strict=True):
        word = texts[paper][field_number][start:end]
        word = (
            word if word.isalnum() else "".join(plain_words(mend(word, analysis.language))) or word
        )
        # A title in capitals is not made of acronyms.
        yield word.lower() if field_number == TITLE and _is_shouted(texts[paper][TITLE]) else word


def _is_shouted(title: str) -> bool:
    return len(title) > 20 and title[:200].isupper()


def _follow_definition(
    spans: dict[tuple[int, int], list[Sense]],
    words: list[str],
    among: range,
    start: int,
    end: int,
    long_start: int,
    long_end: int,
) -> None:
    """An acronym means what its own paper says that it means."""
    if not (senses := spans.get((long_start, long_end))):
        return
    short, size = "".join(words[start:end]).removesuffix("s"), end - start
    for at in among:
        if (
            words[at].startswith(short[0])
            and "".join(words[at : at + size]).removesuffix("s") == short
        ):
            spans[at, at + size] = senses


def _settled(
    spans: dict[tuple[int, int], list[Sense]],
    vocabulary: Vocabulary,
    said: set[str],
    language: Language,
) -> dict[int, Match]:
    sure = {own[0].concept for own in spans.values() if len({one.concept for one in own}) == 1}

    def merit(sense: Sense) -> tuple[bool, int, bool, bool, bool]:
        kin = (
            one for kind in ("broader", "related") for one in vocabulary.links(kind)[sense.concept]
        )
        return (
            sense.concept in sure,
            len(
                said.intersection(map(language.lemma, plain_words(sense.qualifier)))
                - language.minor_words.in_qualifiers
            )
            + len(sure.intersection(kin)),
            not sense.is_loose,
            not sense.qualifier,
            sense.is_preferred,
        )

    found: dict[int, Match] = defaultdict(Match)
    reach, holders = 0, set[int]()
    for (start, end), senses in sorted(spans.items(), key=lambda one: (one[0][0], -one[0][1])):
        best = max(map(merit, senses))
        chosen = {one.concept: one for one in reversed(senses) if merit(one) == best}
        is_nested = end <= reach
        for concept, sense in sorted(chosen.items()):
            if not (is_nested and concept in holders):
                match = found[concept]
                match.rivals = min(match.rivals, len(chosen)) if match.places else len(chosen)
                match.places.append(Place(start, end, sense))
                match.nested += is_nested
        if not is_nested:
            reach, holders = end, set(chosen)
    return dict(found)
