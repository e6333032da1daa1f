"""Group candidates into concepts, and choose the concepts that a query joins by AND.

A concept is judged by the share of papers like the seeds that it can be expected to find. The
seeds that it finds would flatter it, so one that mentions it once counts for less than one that
mentions it often, and a term counts for little if it was learnt from a single seed.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from kor.arrays import Floats
from kor_cite.overview.glossary.drugs import DrugClass, drug_classes
from kor_cite.overview.glossary.mesh import Kind
from kor_cite.overview.search_string.candidates import Candidate, Seed, count_mentions, keyness_of
from kor_cite.overview.search_string.kinship import is_derived, is_kin, is_loose_kin, share_parent
from kor_cite.overview.search_string.matching import finds_phrase
from kor_cite.overview.search_string.variants import rate_of

MOST_PHRASES = 15
_ANCHORS = 20
_SILENCE = 0.35  # the chance that a like paper lacks a term, for each mention in the seed
_USUAL_SEEDS = 12
_LUCK = 0.7
_PRICE, _LOOSE_PRICE = 0.5, 0.25  # in recall, of finding the whole of a field
_BREADTH_COST = 0.25
_LEAST_GAIN = 0.006
_LEAST_KEYNESS = 0.3
_LEAST_SECOND_RECALL = 0.6
_WELL_COVERED, _COVERED_BY_A_CLASS = 0.85, 0.75
_LOOSENESS_COST, _PHRASE_COST, _MEMBER_COST = 0.03, 0.004, 0.0006
_CLASS_BONUS = 0.06
# A reviewer gives up some recall for a second block, and most readily for a drug's disease.
_SECOND_BLOCK_BONUS, _DISEASE_BONUS = 0.02, 0.09
_TOLERATED_LOSS = 0.03  # among dozens of seeds, one is bound to be odd


@dataclass(frozen=True, eq=False)
class Concept:
    name: str
    kind: Kind | None
    chances: Floats
    """By seed: the chance that the concept's terms find a paper like it."""
    rate: float
    members: list[Candidate] = field(default_factory=list)
    drug_class: DrugClass | None = None
    is_loose: bool = False
    """Whether it has related topics besides synonyms, as the seeds share no one concept."""

    @property
    def is_class(self) -> bool:
        """Tell whether it is a class of drugs, be that listed or found in the seeds."""
        return bool(self.drug_class) or self.members[0].is_class

    @property
    def terms(self) -> list[str]:
        if self.drug_class:
            return [*self.drug_class.names, *self.drug_class.members]
        return [term for member in self.members for term in member.terms]


def choose_concepts(
    seeds: Sequence[Seed], candidates: Sequence[Candidate]
) -> tuple[list[Concept], Concept | None]:
    """Return the one or two concepts of the query, and another that could narrow it."""
    ranked = sorted(candidates, key=lambda term: -term.keyness * term.seeds / term.rate**0.15)
    anchors = ranked[:3] + [term for term in ranked[3:_ANCHORS] if term.keyness >= _LEAST_KEYNESS]
    classes = _narrowest_classes(seeds)
    listed = [term for concept in classes for term in concept.terms]
    # The list knows a class better than its stem or its name in the seeds can tell it.
    anchors = [
        anchor
        for anchor in anchors
        if not (anchor.is_class and any(finds_phrase(listed, term) for term in anchor.terms))
    ]
    concepts = classes + [_grown(anchor, candidates) for anchor in anchors]
    if not concepts:
        return [], None
    if not any(map(_covers_seeds, concepts)):
        concepts += [_grown(anchor, candidates, is_loose=True) for anchor in anchors]
    pairs = [
        list(pair)
        for pair in combinations(concepts, 2)
        if _loses_no_seed(*pair) and _are_distinct(*pair)
    ]
    chosen = max([*([concept] for concept in concepts), *pairs], key=_worth)
    narrowing = [
        concept
        for concept in concepts
        if concept.chances.mean() >= _LEAST_SECOND_RECALL and not concept.is_loose
        if all(_are_distinct(concept, taken) for taken in chosen)
    ]
    further = max(narrowing, key=lambda concept: _worth([*chosen, concept]), default=None)
    return chosen, further


def breadth_of(rates: Sequence[float]) -> float:
    """Estimate the share of a field's papers that blocks of these rates find together.

    The concepts of one topic go together far oftener than chance would have it.
    """
    narrowest, *others = sorted(min(rate, 1) for rate in rates)
    return narrowest * math.sqrt(math.prod(others))


def _covers_seeds(concept: Concept) -> bool:
    """Tell whether the concept is the seeds' topic, so that no looser one is needed."""
    least = _COVERED_BY_A_CLASS if concept.drug_class else _WELL_COVERED
    return bool(concept.chances.mean() >= least and (concept.drug_class or concept.chances.all()))


def _worth(concepts: Sequence[Concept]) -> float:
    recall = float(np.prod([concept.chances for concept in concepts], axis=0).mean())
    cost = _BREADTH_COST * math.sqrt(breadth_of([concept.rate for concept in concepts]))
    cost += sum(map(_doubt, concepts))
    has_drugs = any(concept.is_class for concept in concepts)
    bonus = _DISEASE_BONUS if has_drugs else _SECOND_BLOCK_BONUS
    return recall - cost + bonus * (len(concepts) - 1)


def _doubt(concept: Concept) -> float:
    """Price a concept's sprawl: of two that find the seeds alike, the tighter is their topic."""
    if concept.drug_class:
        return _MEMBER_COST * len(concept.drug_class.members) - _CLASS_BONUS
    return _PHRASE_COST * (len(concept.members) - 1) + _LOOSENESS_COST * concept.is_loose


def _chances(candidate: Candidate) -> Floats:
    trust = 1 - _LUCK / candidate.seeds**1.5
    chances: Floats = trust * _chances_of_mentions(candidate.mentions)
    return chances


def _chances_of_mentions(mentions: Floats) -> Floats:
    """The more seeds there are, the nearer the share that is found is to the truth."""
    silence = _SILENCE * min(_USUAL_SEEDS / len(mentions), 1)
    chances: Floats = 1 - silence**mentions
    return chances


def _narrowest_classes(seeds: Sequence[Seed]) -> list[Concept]:
    """Leave out a class if one within it finds as many seeds, unless most are also on the rest."""
    classes = list(_classes_of_drugs(seeds))

    def is_needless(broad: Concept) -> bool:
        for narrow in classes:
            finds_as_many = np.count_nonzero(narrow.chances) == np.count_nonzero(broad.chances)
            if finds_as_many and set(narrow.terms) < set(broad.terms):
                own_terms = [term for term in broad.terms if term not in narrow.terms]
                if keyness_of(own_terms, seeds) < 2 * _LEAST_KEYNESS:
                    return True
        return False

    return [concept for concept in classes if not is_needless(concept)]


def _classes_of_drugs(seeds: Sequence[Seed]) -> Iterator[Concept]:
    """Yield the classes that the seeds are about. Papers on one drug are not about its class."""
    key_text = "|".join(text for seed in seeds for text in (seed.title, *seed.phrases))
    for drug_class in drug_classes():
        said_members = [drug for drug in drug_class.members if f" {drug} " in key_text]
        if len(said_members) < 2 and keyness_of(drug_class.names, seeds) < _LEAST_KEYNESS:
            continue
        terms = [*drug_class.names, *drug_class.members]
        if keyness_of(terms, seeds) >= _LEAST_KEYNESS:
            chances = _chances_of_mentions(count_mentions(terms, seeds))
            rate = sum(map(rate_of, terms))
            yield Concept(drug_class.name, "substance", chances, rate, drug_class=drug_class)


def _grown(anchor: Candidate, candidates: Sequence[Candidate], is_loose: bool = False) -> Concept:
    """Add the anchor's kin one by one, for as long as the recall of each outweighs its breadth."""
    members = [anchor]
    price = _LOOSE_PRICE if is_loose else _PRICE
    missed = 1 - _chances(anchor)
    allowed = [
        candidate
        for candidate in candidates
        if is_kin(anchor, candidate) or (is_loose and is_loose_kin(anchor, candidate))
        if not anchor.covers(candidate) and not candidate.covers(anchor)
    ]
    while allowed and len(members) < MOST_PHRASES:
        gains = [(missed * _chances(term)).mean() - price * term.rate for term in allowed]
        if max(gains) < _LEAST_GAIN:
            break
        best = allowed[int(np.argmax(gains))]
        members = [*(member for member in members if not best.covers(member)), best]
        missed = np.prod([1 - _chances(member) for member in members], axis=0)
        allowed = [term for term in allowed if term is not best and not best.covers(term)]
    rate = sum(member.rate for member in members)
    return Concept(_name(members, is_loose), anchor.kind, 1 - missed, rate, members, None, is_loose)


def _loses_no_seed(concept: Concept, other: Concept) -> bool:
    """Tell whether two concepts together find as many seeds as the better of them alone."""
    found = np.array([concept.chances, other.chances]) > 0
    return bool(found.all(axis=0).mean() >= found.mean(axis=1).max() - _TOLERATED_LOSS)


def _are_distinct(concept: Concept, other: Concept) -> bool:
    """Tell whether AND may join two concepts, as they are not two views of one."""
    kinds = {"treatment" if kind == "substance" else kind for kind in (concept.kind, other.kind)}
    if len(kinds) == 1 and None not in kinds:
        return False
    for first, second in ((concept, other), (other, concept)):
        # Beside a drug, anything but whom it is given to is an outcome, which a query leaves open.
        if first.is_class and second.kind not in ("condition", "organism"):
            return False
        if any(finds_phrase(first.terms, term) for term in second.terms):
            return False
    openings = [
        {word[:5] for term in side.terms for word in term.lower().split()}
        for side in (concept, other)
    ]
    return openings[0].isdisjoint(openings[1]) and not any(
        is_kin(first, second) for first in concept.members[:1] for second in other.members[:1]
    )


def _name(members: Sequence[Candidate], is_loose: bool) -> str:
    anchor, *others = members
    if others and is_loose:
        return f"{anchor.phrase} and related topics"
    if others and anchor.kind == "substance" and any(member.is_class for member in members):
        return f"{anchor.phrase} and other drugs"
    if anchor.heading and any(
        member.heading and not share_parent(anchor.heading, member.heading) for member in others
    ):
        return f"{anchor.phrase} and other conditions"
    is_one_idea = all(
        (anchor.heading and member.heading) or is_derived(anchor, member) for member in others
    )
    return anchor.phrase if is_one_idea else f"{anchor.phrase} and related terms"
