"""The `search-string` use case."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from citegraph.errors import NothingExtractedError, OptionError
from citegraph.paper import Paper
from kor.arrays import Bools
from kor.languages.english import ENGLISH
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
    finds_phrase,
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
_PAPERS_AT_ONCE = 1000
_ALTERNATIVES = re.compile(r"[;,|]| OR ")


class Recovery(NamedTuple):
    """It names the one term that would find the most of the missed seeds."""

    term: str
    group: int
    """The group that it would join, from 1."""
    seeds: int


@dataclass(frozen=True)
class SearchString:
    """It holds a Boolean query, with an account of which seeds that finds."""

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
        """Return the query as each database spells it, under pubmed, scopus and wos."""
        return {name: database.spell(self.groups) for name, database in DATABASES.items()}

    def matches(self, paper: Paper) -> bool:
        """Tell whether the query finds the paper by its title and abstract."""
        return bool(_group_hits(self.groups, [searched(paper)]).all())

    def to_json(self) -> dict[str, Any]:
        return {
            "groups": self.groups,
            "queries": self.queries,
            "seeds": self.seeds,
            "found": self.found,
            "breadth": self.breadth,
            "missed": [paper._asdict() for paper in self.missed],
            "recovery": self.recovery and self.recovery._asdict(),
        }


def propose(
    store: Store,
    concepts: Concepts,
    seeds: Sequence[str],
    named_concepts: Sequence[str],
    keywords: Keywords,
    years: Years | None,
) -> SearchString:
    """Propose a query for papers like the seeds, and try it on them.

    Each of `named_concepts` becomes a group. Without any, the groups are chosen from the seeds.
    """
    require_keywords(keywords)
    if isinstance(seeds, str):
        seeds = [seeds]
    if isinstance(named_concepts, str):
        named_concepts = [named_concepts]
    if len(named_concepts) > _MOST_CONCEPTS:
        raise OptionError(f"`concepts` takes at most {_MOST_CONCEPTS}")
    seed_ids = _seed_ids(store, seeds, years)
    stride = math.ceil(len(seed_ids) / _MOST_STUDIED)
    studied = list(store.named(seed_ids[::stride], contexts=False))
    phrases = _scored_phrases(store, concepts, studied, keywords)
    texts = list(map(searched, studied))
    other_texts = map(searched, store.sample(_MOST_STUDIED, contexts=False)) if seeds else ()
    speller = Speller([*texts, *other_texts], chain.from_iterable(phrases))
    terms, hits = candidate_terms(phrases, texts, speller)

    groups = []
    for concept in named_concepts:
        given = [phrase.strip() for phrase in _ALTERNATIVES.split(concept) if words_of(phrase)]
        if not given:
            raise OptionError(f"each of `concepts` needs a word, which {concept!r} lacks")
        group = [wording for phrase in given for wording in _wordings(phrase, concepts, speller)]
        for place in synonyms.near_synonyms(given, terms, hits, ~finds(group, texts)):
            group += terms[place].wordings
        groups.append(group)
    if not named_concepts and terms:
        for places in choosing.groups(terms, hits):
            group = []
            for place in places:
                group += terms[place].wordings
                group += _wordings(terms[place].phrase, concepts, speller)
            groups.append(group)
    if not all(groups) or not groups:
        raise NothingExtractedError(
            "these papers have no such phrases to search for; name `concepts`"
        )
    groups = list(map(_without_redundant, groups))
    papers = studied if len(studied) == len(seed_ids) else store.named(seed_ids, contexts=False)
    return replace(_try_on_seeds(groups, papers, terms), breadth=_breadth(groups, speller))


def _seed_ids(store: Store, seeds: Sequence[str], years: Years | None) -> list[str]:
    """Return the ids of the seeds, or if none is named, of all the papers of those years."""
    first, last = year_range(years)
    if seeds:
        ids = sorted({store.canonical_id(name) for name in seeds})
    else:
        ids = [
            row.id
            for row in store.index.catalogue()
            if years is None or first <= (row.year or -1) <= last
        ]
    if not ids:
        raise NothingExtractedError("no paper is from those years")
    return ids


def _wordings(phrase: str, concepts: Concepts, speller: Speller) -> list[str]:
    """Return every spelling of the phrase, and of the other names that the store has for it."""
    plain_phrase = " ".join(words_of(phrase))
    if phrase.endswith("*"):
        return [f"{plain_phrase}*"]
    names = (plain_phrase, *synonyms.joined_wordings(phrase, concepts))
    return [wording for name in names for wording in speller.wordings(name)]


def _breadth(groups: Sequence[Sequence[str]], speller: Speller) -> float:
    """Estimate the share of all papers that the query finds, as if its groups were independent."""
    breadth = 1.0
    for group in groups:
        rates = {ENGLISH.stemmed(wording): speller.rate(wording.rstrip("*")) for wording in group}
        breadth *= min(sum(rates.values()), 1)
    return float(f"{breadth:.2g}")


def _scored_phrases(
    store: Store, concepts: Concepts, papers: Sequence[Paper], keywords: Keywords
) -> list[dict[str, float]]:
    """Return each paper's phrases, ours or its authors' or both, with scores from 0 to 1."""
    saved = store.results.saved([paper.id for paper in papers])
    reviewer = concepts.thesaurus.reviewer()
    scores_by_paper = []
    for paper in papers:
        scores: dict[str, float] = {}
        if keywords != "ours":
            for keyword in paper.keyphrases:
                rule = reviewer.thesaurus.rule([keyword])
                is_excluded = rule and not rule.by
                if not is_excluded:
                    scores[keyword] = _AUTHORS_SCORE
        if keywords != "authors" and paper.id in saved:
            result = reviewer(paper, Result.from_line(json.loads(saved[paper.id].line)))
            best = max((keyphrase.score for keyphrase in result), default=1)
            scale = 1 if result.model else _AUTHORS_SCORE / (best or 1)  # only models give chances
            for keyphrase in result:
                for name in (keyphrase.phrase, *keyphrase.variants):
                    scores[name] = keyphrase.score * scale
        scores_by_paper.append(scores)
    return scores_by_paper


def _without_redundant(wordings: Sequence[str]) -> list[str]:
    """Drop the wordings that a shorter one finds anyway."""
    distinct = list(dict.fromkeys(wordings))
    return [
        wording
        for wording in distinct
        if not finds_phrase([rival for rival in distinct if rival != wording], wording)
    ]


def _group_hits(groups: Sequence[Sequence[str]], texts: Sequence[str]) -> Bools:
    """Tell which group finds which text, as an array of groups by texts."""
    return np.array([finds(group, texts) for group in groups])


def _try_on_seeds(
    groups: list[list[str]], papers: Iterable[Paper], terms: Sequence[Term]
) -> SearchString:
    missed = []
    near_misses: list[list[str]] = [[] for _ in groups]
    seed_count = 0
    unread = iter(papers)
    while page := list(islice(unread, _PAPERS_AT_ONCE)):
        texts = list(map(searched, page))
        seed_count += len(page)
        for paper, text, group_finds in zip(page, texts, _group_hits(groups, texts).T, strict=True):
            if not group_finds.all():
                missed.append(Listed(paper.id, paper.title, paper.year))
            if (~group_finds).sum() == 1:
                near_misses[int(group_finds.argmin())].append(text)
    return SearchString(groups, seed_count, missed, _recovery(groups, near_misses, terms))


def _recovery(
    groups: Sequence[Sequence[str]], near_misses: Sequence[Sequence[str]], terms: Sequence[Term]
) -> Recovery | None:
    """Find the term that would recover the most seeds, if it were added to one group.

    `near_misses` has, for each group, the texts of the seeds that only it misses.
    """
    best_wording, best_group = None, 0
    best_merit = (0, 0.0)
    for number, texts in enumerate(near_misses):
        other_groups = [*groups[:number], *groups[number + 1 :]]
        required = list(chain.from_iterable(other_groups))
        for term in terms:
            if _is_telling(term, required):
                wording = term.wordings[0]
                count = int(finds([wording], texts[:_MOST_STUDIED]).sum())
                merit = (count, term.keyness / term.rate)
                if count and merit > best_merit:
                    best_wording, best_group, best_merit = wording, number, merit
    if best_wording is None:
        return None
    recovered = int(finds([best_wording], near_misses[best_group]).sum())
    return Recovery(best_wording, best_group + 1, recovered)


def _is_telling(term: Term, required: Sequence[str]) -> bool:
    """Rule out a term like "study", or one that another group requires: it recovers every seed."""
    return (
        term.rate <= _BROADEST
        and term.keyness >= _LEAST_KEYNESS
        and not finds_phrase(required, term.phrase)
        and not finds(term.wordings, [f" {wording} " for wording in required]).any()
    )
