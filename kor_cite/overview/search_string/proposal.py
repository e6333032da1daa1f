"""The `search-string` use case."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from citegraph.errors import NothingExtractedError, OptionError
from citegraph.paper import Paper
from kor.arrays import Bools
from kor.languages.english import ENGLISH
from kor_cite.concepts.decisions import names_of
from kor_cite.concepts.parts import Concepts
from kor_cite.keywords import Keywords, Years
from kor_cite.overview.corpus import require_keywords, year_range
from kor_cite.overview.search_string import choosing, synonyms
from kor_cite.overview.search_string.syntax import DATABASES
from kor_cite.overview.search_string.terms import (
    Speller,
    Term,
    candidate_terms,
    finds,
    has_symbol,
    searched,
    words_of,
)
from kor_cite.result import Result
from storage.store import Listed, Store

_MOST_STUDIED = 1000
_MOST_CONCEPTS = 10
_BROAD = 0.01
_AUTHORS_SCORE = 0.7
_BROADEST, _LEAST_KEYNESS = 0.03, 0.1
_ALTERNATIVES = re.compile(r"[;,|]| OR ")


class Recovery(NamedTuple):
    """The one term that would find the most of the missed seeds."""

    term: str
    group: int
    """The group that it would join, from 1."""
    seeds: int


@dataclass(frozen=True)
class SearchString:
    groups: list[list[str]]
    """OR joins the terms of a group, and AND the groups."""
    seeds: int
    missed: list[Listed]
    """The seeds whose title and abstract it does not find."""
    recovery: Recovery | None
    breadth: float = 0.0
    """Roughly what share of the papers of all fields it would find, by the bundled lexicon."""

    @property
    def warning(self) -> str | None:
        warnings = []
        if self.breadth >= _BROAD:
            warnings.append(
                f"it is broad, and would find roughly {self.breadth:.0%} of the papers of any "
                "field; name two or three `concepts` to narrow it"
            )
        if names := [term for group in self.groups for term in group if has_symbol(term)]:
            warnings.append(
                f"PubMed and Web of Science ignore the symbols of {names[0]!r}, and so find more"
            )
        return ". ".join(warnings) or None

    @property
    def found(self) -> int:
        return self.seeds - len(self.missed)

    @property
    def queries(self) -> dict[str, str]:
        """For pubmed, scopus and wos."""
        return {name: spell(self.groups) for name, (_, spell) in DATABASES.items()}

    def matches(self, paper: Paper) -> bool:
        return bool(_found(self.groups, [searched(paper)]).all())

    def to_json(self) -> dict[str, Any]:
        return {
            "groups": self.groups,
            "queries": self.queries,
            "seeds": self.seeds,
            "found": self.found,
            "breadth": self.breadth,
            "missed": [one._asdict() for one in self.missed],
            "recovery": self.recovery and self.recovery._asdict(),
        }


def propose(
    store: Store,
    concepts: Concepts,
    seeds: Sequence[str],
    named: Sequence[str],
    keywords: Keywords,
    years: Years | None,
) -> SearchString:
    require_keywords(keywords)
    seeds, named = ([one] if isinstance(one, str) else one for one in (seeds, named))
    if len(named) > _MOST_CONCEPTS:
        raise OptionError(f"`concepts` takes at most {_MOST_CONCEPTS}")
    first, last = year_range(years)
    if seeds:
        names = sorted({store.canonical_id(name) for name in seeds})
    else:
        names = [
            row.id
            for row in store.index.catalogue()
            if years is None or first <= (row.year or -1) <= last
        ]
    if not names:
        raise NothingExtractedError("no paper is from those years")
    studied = list(store.named(names[:: -(-len(names) // _MOST_STUDIED)], contexts=False))
    phrases, texts = _phrases(store, concepts, studied, keywords), list(map(searched, studied))
    others = map(searched, store.sample(_MOST_STUDIED, contexts=False)) if seeds else ()
    speller = Speller([*texts, *others], (phrase for own in phrases for phrase in own))
    terms, hits = candidate_terms(phrases, texts, speller)

    def spelt(phrase: str) -> list[str]:
        own = " ".join(words_of(phrase))
        if phrase.endswith("*"):
            return [f"{own}*"]
        joined = (own, *synonyms.joined_wordings(phrase, concepts))
        return [wording for text in joined for wording in speller.wordings(text)]

    groups = []
    for concept in named:
        given = [one.strip() for one in _ALTERNATIVES.split(concept) if words_of(one)]
        if not given:
            raise OptionError(f"each of `concepts` needs a word, which {concept!r} lacks")
        own = [wording for phrase in given for wording in spelt(phrase)]
        near = synonyms.near_synonyms(given, terms, hits, ~finds(own, texts))
        groups.append([*own, *(wording for at in near for wording in terms[at].wordings)])
    if not named and terms:
        groups = [
            [one for at in own for one in (*terms[at].wordings, *spelt(terms[at].phrase))]
            for own in choosing.groups(terms, hits)
        ]
    if not all(groups) or not groups:
        raise NothingExtractedError(
            "these papers have no such phrases to search for; name `concepts`"
        )
    groups = list(map(_needed, groups))
    papers = studied if len(studied) == len(names) else store.named(names, contexts=False)
    rates = (
        {ENGLISH.stemmed(one): speller.rate(one.rstrip("*")) for one in own}.values()
        for own in groups
    )
    breadth = math.prod(min(sum(own), 1) for own in rates)
    return replace(_tried(groups, papers, terms), breadth=float(f"{breadth:.2g}"))


def _phrases(
    store: Store, concepts: Concepts, papers: Sequence[Paper], keywords: Keywords
) -> list[dict[str, float]]:
    saved, review, found = (
        store.results.saved([one.id for one in papers]),
        concepts.thesaurus.reviewer(),
        [],
    )
    for paper in papers:
        rules = review.thesaurus.rule
        chosen = (one for one in paper.keyphrases if not (rule := rules([one])) or rule.by)
        own = dict.fromkeys(chosen if keywords != "ours" else (), _AUTHORS_SCORE)
        if keywords != "authors" and paper.id in saved:
            result = review(paper, Result.from_line(json.loads(saved[paper.id].line)))
            best = max((one.score for one in result), default=1)
            scale = 1 if result.model else _AUTHORS_SCORE / (best or 1)  # only models give chances
            own |= {name: one.score * scale for one in result for name in names_of(one)[1:]}
        found.append(own)
    return found


def _needed(wordings: Sequence[str]) -> list[str]:
    """Without those that a shorter one finds anyway."""
    distinct = list(dict.fromkeys(wordings))
    return [
        one
        for one in distinct
        if not finds([other for other in distinct if other != one], [f" {one} "])[0]
    ]


def _found(groups: Sequence[Sequence[str]], texts: Sequence[str]) -> Bools:
    """Groups by texts."""
    return np.array([finds(group, texts) for group in groups])


def _tried(groups: list[list[str]], papers: Iterable[Paper], terms: Sequence[Term]) -> SearchString:
    missed, nearly, count, stream = [], [list[str]() for _ in groups], 0, iter(papers)
    while page := list(islice(stream, 1000)):
        texts = list(map(searched, page))
        count += len(page)
        for paper, text, own in zip(page, texts, _found(groups, texts).T, strict=True):
            if not own.all():
                missed.append(Listed(paper.id, paper.title, paper.year))
            if (~own).sum() == 1:
                nearly[int(own.argmin())].append(text)
    return SearchString(groups, count, missed, _recovery(groups, nearly, terms))


def _recovery(
    groups: Sequence[Sequence[str]], nearly: Sequence[Sequence[str]], terms: Sequence[Term]
) -> Recovery | None:
    """`nearly` has, for each group, the seeds that only it misses."""
    best, merit = None, (0, 0.0)
    for number, texts in enumerate(nearly):
        rivals = [one for at, group in enumerate(groups) if at != number for one in group]
        # "Study" would recover them all, and so would a term that another group already requires.
        telling = (
            one
            for one in terms
            if one.rate <= _BROADEST
            and one.keyness >= _LEAST_KEYNESS
            and not finds(rivals, [f" {one.phrase} "])[0]
            and not finds(one.wordings, [f" {other} " for other in rivals]).any()
        )
        for term in telling:
            count = int(finds(term.wordings[:1], texts[:_MOST_STUDIED]).sum())
            if count and (count, term.keyness / term.rate) > merit:
                best, merit = (term.wordings[0], number), (count, term.keyness / term.rate)
    return best and Recovery(best[0], best[1] + 1, int(finds(best[:1], nearly[best[1]]).sum()))
