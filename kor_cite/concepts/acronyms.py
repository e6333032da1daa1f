"""What an acronym stands for: in a paper that defines it, and in one that does not."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice

from citegraph.paper import Paper
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words

_TOKEN = re.compile(r"[^\s/(),;]+")
_PART = re.compile(r"[^-‐‑–]+")
_BRACKETED = re.compile(r"\((?=[^()]{0,12}[A-Z])|(?<=[A-Z\ds]) ?\((?=[a-z])")
_LONGEST = 12
_OPENING = re.compile(r"(\w{1,5})\w*")
_COMPARED, _MOST_MEANINGS, _READ_CHARACTERS = 12, 10, 4000
_LEAST_LIKENESS, _CLEAR_LEAD = 0.1, 1.15


@lru_cache(maxsize=2**16)
def short_key(token: str) -> str | None:
    """The same for "SVM" and "SVMs", but not for "ER+" and "ER-". None if it is no acronym."""
    if len(token) > _LONGEST or sum(map(str.isupper, token)) < 2:
        return None
    return "".join(filter(str.isalnum, token.removesuffix("s"))).lower() + ENGLISH.signs_in(token)


@lru_cache(maxsize=2**16)
def shorts_in(phrase: str) -> frozenset[str]:
    if phrase[1:].islower() or (" " in phrase and phrase.isupper()):
        return frozenset()
    tokens = (
        *_TOKEN.findall(phrase),
        *(one for own in phrase.split() for one in _PART.findall(own)),
    )
    return frozenset(filter(None, map(short_key, tokens)))


def spelt_out(phrase: str, meanings: Mapping[str, str]) -> str:
    """ "ICT-based learning" with the long form in the acronym's place."""
    if not meanings or not shorts_in(phrase):
        return phrase

    def part(match: re.Match[str]) -> str:
        return meanings.get(short_key(match[0]) or "", match[0])

    def token(match: re.Match[str]) -> str:
        if meaning := meanings.get(short_key(match[0]) or ""):
            return meaning
        return match[0] if ENGLISH.signs_in(match[0]) else _PART.sub(part, match[0])

    return _TOKEN.sub(token, phrase)


def defined(papers: Sequence[Paper]) -> list[dict[str, str]]:
    """By paper: the long form of each acronym that its text or its keywords define."""
    from kor.acronyms import definitions, spelling
    from kor.analysis import analyse
    from kor.tagging.tagger import load_tagger

    def passages(paper: Paper) -> str:
        text = " ; ".join([paper.title, paper.abstract, *paper.keyphrases])
        near = (text[max(one.end() - 130, 0) : one.end() + 90] for one in _BRACKETED.finditer(text))
        return " ; ".join(near)

    analysis = analyse([Paper("-", passages(paper)) for paper in papers], load_tagger())
    found: list[dict[str, str]] = [{} for _ in papers]
    for start, end, *long in definitions(analysis).T.tolist():
        own, text = found[analysis.paper[start]], spelling(analysis, *long)
        key = short_key(spelling(analysis, start, end))
        # A passage may start inside a long form, so the longest stands.
        if key and key not in shorts_in(text) and len(text) > len(own.get(key, "")):
            own[key] = text
    return found


def settle(
    short: str,
    definitions: Mapping[int, str | None],
    load: Callable[[Sequence[int]], Sequence[str]],
) -> dict[int, str | None]:
    """Each paper's meaning: its own definition, the store's only one, or the nearest in topic."""
    definers = _by_meaning(short, {paper: text for paper, text in definitions.items() if text})
    meanings: dict[int, str | None] = dict.fromkeys(definitions)
    for meaning, own in definers.items():
        meanings |= dict.fromkeys(own, meaning)
    users = [paper for paper, text in definitions.items() if not text]
    if not (definers and users):
        return meanings
    commonest, most = next(iter(definers.items()))
    # Two letters stand for too many things for one stray definition to speak for all.
    is_vouched = len(short) > 2 or 2 * len(most) >= len(users)
    if is_vouched and len(most) >= 0.95 * (len(definitions) - len(users)):
        return meanings | dict.fromkeys(users, commonest)
    topics = {
        meaning: _topic(load(own[:_COMPARED]))
        for meaning, own in islice(definers.items(), _MOST_MEANINGS)
    }
    for start in range(0, len(users), 500):
        page = users[start : start + 500]
        for number, text in zip(page, load(page), strict=True):
            meanings[number] = _nearest(text, topics, definers)
    return meanings


def _by_meaning(short: str, definitions: Mapping[int, str]) -> dict[str, list[int]]:
    """Commonest first. "Species distribution models" and "… modelling" are one meaning."""
    wordings = defaultdict(list)
    for paper, text in definitions.items():
        wordings[ENGLISH.idea_key(text)].append(paper)
    meanings: dict[str, list[int]] = {}
    outlines: dict[tuple[str, ...], str] = {}
    for _, own in sorted(wordings.items(), key=lambda item: (-len(item[1]), item[0])):
        text = max(definitions[paper] for paper in own)  # lower case sorts last
        words = [
            word
            for word in map(ENGLISH.lemma, plain_words(text))
            if word not in ENGLISH.minor_words.in_acronyms
        ]
        outline = tuple(word[:5] for word in words if not word.isdigit() or word in short)
        meanings.setdefault(outlines.setdefault(outline, text), []).extend(own)
    return dict(sorted(meanings.items(), key=lambda item: -len(item[1])))


def _openings(text: str) -> list[str]:
    """Each word's first letters: a stem that costs nothing, since a store has many texts."""
    return _OPENING.findall(text[:_READ_CHARACTERS].lower())


def _topic(texts: Sequence[str]) -> dict[str, float]:
    counts = Counter(word for text in texts for word in set(_openings(text)) - _common())
    length = math.hypot(*counts.values())
    return {word: count / length for word, count in counts.items()}


@cache
def _common() -> frozenset[str]:

    return frozenset(_openings(" ".join(ENGLISH.function_words)))


def _nearest(
    text: str, topics: Mapping[str, Mapping[str, float]], definers: Mapping[str, Sequence[int]]
) -> str | None:
    openings = _openings(text)
    words, said = set(openings) - _common(), " ".join(openings)

    def likeness(meaning: str) -> float:
        topic = topics[meaning]
        cosine = math.fsum(map(topic.__getitem__, words & topic.keys())) / math.sqrt(
            len(words) or 1
        )
        is_said = " ".join(_openings(meaning)) in said
        return is_said + cosine * math.pow(len(definers[meaning]), 0.1)

    ranked = sorted(((likeness(one), one) for one in topics), reverse=True)
    (best, meaning), second = ranked[0], ranked[1][0] if ranked[1:] else 0
    return meaning if best >= max(_LEAST_LIKENESS, _CLEAR_LEAD * second) else None
