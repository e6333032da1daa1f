"""Find where the texts of a batch say a vocabulary's labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from kor.acronyms import definitions
from kor.analysis import FIELDS, Analysis
from kor.text.lemmas import UNSAID, closing, lemma
from kor.text.stems import plain_words
from kor.text.words import Gap, mend
from kor.vocabulary.compiled import Sense, Vocabulary, fits
from kor.vocabulary.labels import BREAK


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
    gaps, is_minor = analysis.gap.tolist(), analysis.is_function_word.tolist()
    is_bound = [*analysis.is_bound.tolist(), False]
    words = list(_words(analysis))
    lemmas = [lemma(word) for word in words]
    defined = defaultdict(list)
    for bounds in definitions(analysis).T.tolist():
        defined[analysis.paper[bounds[0]]].append(bounds)
    index, longest, found = vocabulary.index, vocabulary.longest, []
    for paper, (first, last) in enumerate(pairwise(analysis.paper_starts.tolist())):
        spans: dict[tuple[int, int], list[Sense]] = {}
        for start in range(first, last):
            if is_bound[start] or lemmas[start] in UNSAID:
                continue
            key, is_open = "", False
            for at in range(start, min(start + longest, last)):
                word = lemmas[at]
                if at > start and gaps[at] > Gap.POSSESSIVE:
                    if gaps[at] >= Gap.FIELD or key not in vocabulary.openings:
                        break
                    key += BREAK
                if word in UNSAID:
                    continue
                key += "." * (key[-1:].isdigit() and word[0].isdigit())
                is_open = is_open or (at > start and gaps[at] >= Gap.SPACE)
                if (whole := key + closing(word, at > start)) in index and not is_bound[at + 1]:
                    text = " ".join(words[start : at + 1])
                    # "In take" is no "intake", and the pronoun "who" is no label at all.
                    is_chance = is_minor[start] and (is_open or at == start)
                    is_chance = is_chance or (is_minor[at] and is_open and len(word) > 1)
                    if senses := [
                        one
                        for one in vocabulary.senses(whole)
                        if fits(one, text) and not (is_chance and one.is_word)
                    ]:
                        spans[start, at + 1] = senses
                key += word
        for bounds in defined[paper]:
            _follow_definition(spans, words, range(first, last), *bounds)
        found.append(_settled(spans, vocabulary, set(lemmas[first:last])))
        for match in found[-1].values():
            match.in_title = bool(analysis.in_title[match.places[0].start])
    return found


def _words(analysis: Analysis) -> Iterator[str]:
    texts = [[getattr(paper, name) for name in reversed(FIELDS)] for paper in analysis.papers]
    places = analysis.paper, analysis.in_title, analysis.start, analysis.end
    for paper, in_title, start, end in zip(*(one.tolist() for one in places), strict=True):
        word = texts[paper][in_title][start:end]
        word = word if word.isalnum() else "".join(plain_words(mend(word))) or word
        # A title in capitals is not made of acronyms.
        yield word.lower() if in_title and _is_shouted(texts[paper][1]) else word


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
    spans: dict[tuple[int, int], list[Sense]], vocabulary: Vocabulary, said: set[str]
) -> dict[int, Match]:
    sure = {own[0].concept for own in spans.values() if len({one.concept for one in own}) == 1}

    def merit(sense: Sense) -> tuple[bool, int, bool, bool, bool]:
        kin = (
            one for kind in ("broader", "related") for one in vocabulary.links(kind)[sense.concept]
        )
        return (
            sense.concept in sure,
            len(said.intersection(map(lemma, plain_words(sense.qualifier))) - UNSAID - {"of"})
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
