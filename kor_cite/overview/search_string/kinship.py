"""Tell which candidates may stand in one block."""

from kor_cite.overview.glossary.mesh import Heading
from kor_cite.overview.glossary.words import bundled_words
from kor_cite.overview.search_string.candidates import Candidate

_CLOSE, _CLOSE_ACROSS_KINDS, _LOOSE = 0.62, 0.72, 0.25
_LOOSE_FOR_ONE_SEED = 0.45
_BROADEST_LOOSE = 0.1
_BROADEST_DRUG = 0.03
_LEAST_KEY_LIFT = 20
_SYMPTOMS = "Pathological Conditions, Signs and Symptoms"
_TREE_STEPS = 2


def is_kin(anchor: Candidate, other: Candidate) -> bool:
    """Tell whether two candidates are synonyms, or members of one concept."""
    is_shared = round(other.keyness * len(other.mentions)) > 1
    if anchor.kind == other.kind == "substance" and (anchor.is_class or other.is_class):
        # The drug of a single seed is as likely to be its comparator.
        return is_shared and other.rate < _BROADEST_DRUG
    if anchor.heading and other.heading:
        if anchor.kind != other.kind:
            return False
        # Conditions are the alternative populations of a review, however far apart in the tree.
        is_population = anchor.kind == "condition" and _is_disease(other.heading)
        return (is_population and is_shared) or share_parent(anchor.heading, other.heading)
    if bundled_words().are_synonyms(anchor.phrase, other.phrase) or is_derived(anchor, other):
        return True
    least = _CLOSE_ACROSS_KINDS if anchor.heading or other.heading else _CLOSE
    return _likeness(anchor, other) >= least


def is_loose_kin(anchor: Candidate, other: Candidate) -> bool:
    """Tell whether a candidate is at least on the anchor's topic, and is no stock word."""
    if other.rate > _BROADEST_LOOSE or (anchor.kind and other.kind and anchor.kind != other.kind):
        return False
    if other.kind == "place" and anchor.kind != "place":
        return False
    is_telling = other.seeds > 1 and other.keyness >= _LEAST_KEY_LIFT * other.rate
    least = _LOOSE if other.seeds > 1 else _LOOSE_FOR_ONE_SEED
    return is_telling or float(anchor.vector @ other.vector) >= least


def _likeness(anchor: Candidate, other: Candidate) -> float:
    """Stress the words that two phrases do not share, as "lung cancer" is no "lung function"."""
    words, other_words = set(anchor.phrase.split()), set(other.phrase.split())
    if words.isdisjoint(other_words):
        return float(anchor.vector @ other.vector)
    vector = bundled_words().vector
    rest = float(vector(sorted(words - other_words)) @ vector(sorted(other_words - words)))
    return (rest + float(anchor.vector @ other.vector)) / 2


def is_derived(anchor: Candidate, other: Candidate) -> bool:
    """Tell whether one word ends in the other, as "postmenopausal" does in "menopausal"."""
    short, long = sorted((anchor.terms[0], other.terms[0]), key=len)
    return short.endswith("*") and long.endswith(short) and not long.startswith(("anti", "non"))


def _is_disease(heading: Heading) -> bool:
    """Tell a disease from a mere sign, such as bleeding, which is oftener a study's outcome."""
    return any(not top.parents and top.label != _SYMPTOMS for top in heading.lineage())


def share_parent(heading: Heading, other: Heading) -> bool:
    near = {broader for broader in heading.lineage(_TREE_STEPS) if broader.depth > 1}
    return (
        heading in other.lineage()
        or other in heading.lineage()
        or not near.isdisjoint(other.lineage(_TREE_STEPS))
    )
