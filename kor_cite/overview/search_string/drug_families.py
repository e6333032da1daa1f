"""Find the drugs of a class that the bundled list lacks, by the stem that ends their names.

A generic name's stem tells the drug's class, as "olol" does in atenolol and metoprolol. So two
such drugs in the seeds point to the others, which no seed need mention.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kor_cite.overview.glossary.mesh import Heading, bundled_mesh
from kor_cite.overview.glossary.words import bundled_words

_SHORTEST_STEM = 4
_SHORTEST_OPENING = 3
_LARGEST_FAMILY = 30
_RARE = 0.005
_TREE_STEPS = 2
# These end a plural, an enzyme, or the name of a kind of substance rather than of one drug.
_OTHER_ENDINGS = ("s", "ase", "amine", "ate", "gen")


class Family(NamedTuple):
    stem: str
    drugs: list[str]


def drug_families(words: Iterable[str]) -> Iterator[Family]:
    """Yield a family for each stem that two of the words share, if MeSH knows one as a drug."""
    by_ending = defaultdict(list)
    for word in sorted(set(filter(_may_be_drug, words))):
        # A last "e" tells nothing, as in "-ine" and "-ide".
        by_ending[word.removesuffix("e")[-_SHORTEST_STEM:]].append(word)
    for said in by_ending.values():
        stem = _shared_ending(said)
        if len(stem) > _SHORTEST_STEM + 1:  # a vowel may only link the stem to the opening
            stem = stem.lstrip("aeiou")
        headings = list(filter(None, map(bundled_mesh().named, said)))
        # One name within another, as in levocetirizine, shows no stem.
        if headings and min(map(len, said)) - len(stem) >= _SHORTEST_OPENING:
            drugs = sorted({*said, *_relatives(stem, headings)})
            if len(drugs) <= _LARGEST_FAMILY:
                yield Family(stem, drugs)


def _shared_ending(words: Sequence[str]) -> str:
    endings = (words[0][start:] for start in range(len(words[0]) + 1))
    return next(ending for ending in endings if all(word.endswith(ending) for word in words))


def _may_be_drug(word: str) -> bool:
    """The abridged MeSH lacks many drugs, so a word that is unknown everywhere may be one."""
    if not word.isalpha() or word.endswith(_OTHER_ENDINGS):
        return False
    if heading := bundled_mesh().named(word):
        return heading.kind == "substance" and bundled_words().rate([word]) < _RARE
    return word not in bundled_words()


def _relatives(stem: str, headings: Iterable[Heading]) -> Iterator[str]:
    """Yield MeSH's drugs with the stem and a like chemistry: stanozolol is no beta blocker."""
    chemistry = {
        broader for heading in headings for broader in heading.lineage(_TREE_STEPS) if broader.depth
    }
    for heading in bundled_mesh().of_kind("substance"):
        name = heading.label.lower()
        is_named_alike = name.endswith(stem) and _may_be_drug(name)
        if is_named_alike and not chemistry.isdisjoint(heading.lineage(_TREE_STEPS)):
            yield name
