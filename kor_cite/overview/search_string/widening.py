"""Turn concepts into blocks, with their synonyms and their MeSH headings."""

from collections import Counter
from collections.abc import Iterable, Sequence

from citegraph.paper import Paper
from kor.languages.english import ENGLISH
from kor.vocabulary.compiled import Vocabulary
from kor_cite.overview.glossary.mesh import Heading, bundled_mesh, name_key
from kor_cite.overview.glossary.words import bundled_words
from kor_cite.overview.mentions import labels_of
from kor_cite.overview.search_string.blocks import Block, Subject
from kor_cite.overview.search_string.candidates import Candidate
from kor_cite.overview.search_string.choosing import Concept
from kor_cite.overview.search_string.matching import (
    finds_phrase,
    has_wildcard,
    without_redundant,
    words_of,
)
from kor_cite.overview.search_string.typed import TypedConcept
from kor_cite.overview.search_string.variants import Speller, rate_of

MOST_FROM_VOCABULARY = 300
_RARE, _COMMON = 0.002, 0.02
_LEAST_LIKENESS = 0.4
_MOST_ENTRY_TERMS = 5
_LEAST_SHARE_OF_SEEDS = 0.05


class BlockMaker:
    def __init__(
        self, seeds: Sequence[Paper], speller: Speller, vocabulary: Vocabulary | None
    ) -> None:
        self._speller, self._vocabulary = speller, vocabulary
        self.notes: list[str] = []
        counts = Counter(subject for seed in seeds for subject in seed.subjects)
        least = _LEAST_SHARE_OF_SEEDS * len(seeds)
        labels = (self._mesh_label(name) for name, count in counts.most_common() if count >= least)
        self._seed_labels = list(dict.fromkeys(filter(None, labels)))

    def of_concept(self, concept: Concept) -> Block:
        """Make the block of a concept that was found in the seeds."""
        terms = concept.terms
        phrases = [member.phrase for member in concept.members]
        for member in concept.members:
            if member.is_family:
                phrases += member.terms
                continue
            synonyms = member.heading.names if member.heading and member.kind != "people" else []
            names = [name for name in map(_as_term, synonyms) if _is_safe_synonym(name, member)]
            names = sorted(names, key=len)[:_MOST_ENTRY_TERMS]
            names += self._speller.other_names(member.phrase)
            terms += [term for name in names for term in self._speller.truncated(name)]
        labels = [member.heading.label for member in concept.members if member.heading]
        if concept.drug_class:
            labels, phrases = concept.drug_class.headings, concept.drug_class.members
        terms += self._from_vocabulary([*labels, *phrases], concept.name)
        terms = without_redundant(terms)

        def belongs(label: str) -> bool:
            heading = bundled_mesh().labelled(label)
            if label in labels or _is_named(label, heading, phrases):
                return True
            # Indexers choose the narrowest heading, such as "Rhinitis, Allergic" for rhinitis.
            is_same_kind = heading and heading.kind == concept.kind and not concept.drug_class
            # What follows a comma only qualifies: "Osteoporosis, Postmenopausal" is no menopause.
            return bool(is_same_kind and finds_phrase(terms, label.partition(", ")[0]))

        shared = list(filter(belongs, self._seed_labels))
        if concept.drug_class and self._seed_labels:  # indexers may have named only its members
            shared = [*labels[:1], *shared]
        return Block(concept.name, terms, self._subjects(shared))

    def of_typed(self, typed: TypedConcept) -> Block:
        """Make the block of what a person typed. It gains only variants, and the vocabulary's."""
        kept = list(dict.fromkeys(term.text for term in typed.terms))
        phrases = [term.text for term in typed.terms if not term.is_quoted]
        names = [*phrases, *(name for text in phrases for name in self._speller.other_names(text))]
        terms = [variant for name in names for variant in self._speller.variants(name)]
        phrases = [phrase for phrase in phrases if not has_wildcard(phrase)]
        labels = [subject.label for subject in typed.subjects]
        terms += self._from_vocabulary([*labels, *phrases], typed.name)
        self.notes += [
            f"“{label}” is no heading in the abridged MeSH here, so check its spelling in PubMed."
            for label in labels
            if not self._is_known_heading(label.partition("/")[0])
        ]
        shared = [
            label
            for label in self._seed_labels
            if _is_named(label, bundled_mesh().labelled(label), phrases)
            if label.lower() not in map(str.lower, labels)
        ]
        subjects = [*typed.subjects, *self._subjects(shared)]
        return Block(typed.name, without_redundant(terms, kept), subjects)

    def _is_known_heading(self, label: str) -> bool:
        return bool(bundled_mesh().labelled(label) or self._mesh_label(label))

    def _mesh_label(self, subject: str) -> str | None:
        """Return the label of a paper's subject, if it is a MeSH heading."""
        vocabulary = self._vocabulary
        if vocabulary and (number := vocabulary.named(subject)) is not None:
            concept = vocabulary.concept(number)
            if "nlm.nih.gov/mesh" in (concept.uri or ""):
                return concept.label
        heading = bundled_mesh().labelled(subject)
        return heading.label if heading and heading.kind != "method" else None

    @staticmethod
    def _subjects(labels: Iterable[str]) -> list[Subject]:
        """Leave out a heading that PubMed searches anyway, as it is narrower than another."""
        headings = {label: bundled_mesh().labelled(label) for label in labels}
        return [
            Subject(label)
            for label, heading in headings.items()
            if not heading
            or not any(
                broader is not heading and broader.label in headings
                for broader in heading.lineage()
            )
        ]

    def _from_vocabulary(self, phrases: Sequence[str], block_name: str) -> list[str]:
        """Return the labels of the concepts that the phrases name, and then of narrower ones."""
        vocabulary = self._vocabulary
        if vocabulary is None:
            return []
        numbers = [number for number in map(vocabulary.named, phrases) if number is not None]
        by_concept = labels_of(vocabulary, _with_narrower(vocabulary, numbers), ENGLISH)
        names = list(dict.fromkeys(name for labels in by_concept.values() for name in labels))
        if len(names) > MOST_FROM_VOCABULARY:
            self.notes.append(
                f"The vocabulary has {len(names):,} terms under “{block_name}”. "
                f"Only the broadest {MOST_FROM_VOCABULARY} were used."
            )
        return [term for name in names[:MOST_FROM_VOCABULARY] if (term := _as_term(name))]


def _is_safe_synonym(name: str, member: Candidate) -> bool:
    """Rule out an entry term that mostly means something else, as "life change" for climacteric."""
    vector = bundled_words().vector(words_of(name))
    is_unlike = vector.any() and member.vector.any() and vector @ member.vector < _LEAST_LIKENESS
    has_only_common_words = min(map(rate_of, words_of(name))) > _COMMON
    is_doubtful = is_unlike or (has_only_common_words and not member.vector.any())
    return not (is_doubtful or name[0].isdigit()) and rate_of(name) <= max(member.rate, _RARE)


def _as_term(name: str) -> str:
    return " ".join(words_of(name)).replace(" s ", "'s ")


def _is_named(label: str, heading: Heading | None, phrases: Iterable[str]) -> bool:
    names = [label, *(heading.names if heading else ())]
    return not set(map(name_key, names)).isdisjoint(map(name_key, phrases))


def _with_narrower(vocabulary: Vocabulary, numbers: Sequence[int]) -> list[int]:
    """Return the concepts, and then each level of those beneath them."""
    found = dict.fromkeys(numbers)
    level = set(numbers)
    while level:
        level = {
            number
            for number, broader in enumerate(vocabulary.links("broader"))
            if number not in found and not level.isdisjoint(broader)
        }
        found |= dict.fromkeys(sorted(level))
    return list(found)
