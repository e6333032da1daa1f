"""Terms and blocks that a person may want to add. None is added unasked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kor.arrays import Bools
from kor_cite.overview.glossary.drugs import drug_classes
from kor_cite.overview.glossary.mesh import bundled_mesh
from kor_cite.overview.search_string.blocks import Block
from kor_cite.overview.search_string.candidates import Candidate, Seed, count_mentions, keyness_of
from kor_cite.overview.search_string.kinship import is_kin
from kor_cite.overview.search_string.matching import finds_phrase, has_wildcard, words_of
from kor_cite.overview.search_string.variants import rate_of

_MOST_FOR_A_BLOCK = 6
_MOST_TERMS_READ = 10
_BROADEST = 0.1
_LEAST_LIKENESS = 0.55
_REVIEWS = Block(
    "reviews",
    ["review*", "survey*", "overview*", "meta-analys*", "mapping stud*", "state of the art"],
)
_LEAST_SHARE_OF_REVIEWS = 0.5


class Suggestion(NamedTuple):
    block: str
    """The name of the block that it would join."""
    term: str
    seeds: int
    """The number of seeds that say it."""
    recovers: int
    """The number of missed seeds that the query would then find."""

    @property
    def typed(self) -> str:
        """Return what `add` takes for this suggestion."""
        return f'{self.block} = "{self.term}"'


def suggest_terms(
    blocks: Sequence[Block], seeds: Sequence[Seed], candidates: Sequence[Candidate], hits: Bools
) -> list[Suggestion]:
    """List each block's kin, those that recover most seeds first. `hits` is blocks by seeds."""
    suggestions = []
    for place, block in enumerate(blocks):
        is_recoverable = ~hits[place] & np.delete(hits, place, axis=0).all(axis=0)
        taken = [term for other in blocks for term in other.terms]
        of_block = []
        for term in dict.fromkeys(_kin(block, candidates)):
            is_said = count_mentions([term], seeds) > 0
            if is_said.any() and not finds_phrase(taken, term):
                recovered = int((is_said & is_recoverable).sum())
                # "Coffee*" is not worth offering beside "coffee", unless it finds more.
                if not recovered and any(finds_phrase([term], present) for present in block.terms):
                    continue
                of_block.append(Suggestion(block.name, term, int(is_said.sum()), recovered))
        of_block.sort(key=lambda suggestion: (-suggestion.recovers, -suggestion.seeds))
        suggestions += of_block[:_MOST_FOR_A_BLOCK]
    return suggestions


def block_of_reviews(seeds: Sequence[Seed]) -> Block | None:
    """Return a block for the kind of study, if most seeds are reviews by their own account."""
    return _REVIEWS if keyness_of(_REVIEWS.terms, seeds) >= _LEAST_SHARE_OF_REVIEWS else None


def _kin(block: Block, candidates: Sequence[Candidate]) -> Iterator[str]:
    names = [*block.terms, *(subject.stand_in or subject.label for subject in block.subjects)]
    labels = {subject.label for subject in block.subjects}
    classes = [
        drug_class
        for drug_class in drug_classes()
        if labels.intersection(drug_class.headings)
        or any(finds_phrase([*drug_class.names, *drug_class.members], name) for name in names[:1])
    ]
    if classes:  # of a drug's classes, the one that holds fewest others
        narrowest = min(classes, key=lambda drug_class: len(drug_class.members))
        yield from (*narrowest.names, *narrowest.members)
        return
    anchors = [_as_candidate(name, candidates) for name in names[:_MOST_TERMS_READ]]
    for candidate in candidates:
        # A part of a phrase is broader than it, and no synonym.
        is_part = any(finds_phrase(candidate.terms, name) and " " in name for name in names)
        is_telling = candidate.rate < _BROADEST and not is_part
        if is_telling and any(_is_related(anchor, candidate) for anchor in anchors):
            yield candidate.terms[0]


def _is_related(anchor: Candidate, other: Candidate) -> bool:
    """A person judges each suggestion, so it may be further off than a term that is chosen."""
    is_other_kind = anchor.kind and other.kind and anchor.kind != other.kind
    is_alike = not is_other_kind and anchor.vector @ other.vector >= _LEAST_LIKENESS
    return bool(is_alike) or is_kin(anchor, other)


def _as_candidate(term: str, candidates: Sequence[Candidate]) -> Candidate:
    for candidate in candidates if has_wildcard(term) else ():
        if term in candidate.terms:
            return candidate
    phrase = " ".join(words_of(term))
    return Candidate(phrase, [term], rate_of(term), np.zeros(0), 0, bundled_mesh().named(term))
