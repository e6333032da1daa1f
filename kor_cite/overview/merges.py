"""Suggest which of a map's phrases are synonyms. A person decides; nothing here merges them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from kor.acronyms import is_initials
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words
from kor.text.tables import word_set
from kor_cite.overview.glossary.mesh import bundled_mesh
from kor_cite.overview.glossary.words import bundled_words
from kor_cite.overview.map_data import Merge

_MOST_WORDS = 4
_LEAST_LIKENESS, _LEAST_SYNONYM_LIKENESS = 0.5, 0.6
# After a word such as "older", these add nothing: "older people" are "the elderly".
_PERSONS = word_set("adult adults citizen citizens individual individuals people person persons")
_SHORT_FORMS = {"e": "electronic", "m": "mobile"}


def likely_synonyms(labels: Sequence[str]) -> list[Merge]:
    """Pair each phrase with an earlier one that probably means the same.

    The labels are in order of their numbers of papers, so a merge keeps the commoner name.
    """
    words = [_content_words(label) for label in labels]
    merges: dict[int, Merge] = {}
    for place, earlier in _comparable_pairs(labels, words):
        if place not in merges and ENGLISH.signs_in(labels[place]) == ENGLISH.signs_in(
            labels[earlier]
        ):
            reason = _reason(labels[place], labels[earlier], words[place], words[earlier])
            if reason:
                into = merges[earlier].into if earlier in merges else labels[earlier]
                merges[place] = Merge(labels[place], into, reason)
    return sorted(merges.values(), key=lambda merge: labels.index(merge.into))


def _content_words(label: str) -> list[str]:
    words = [_SHORT_FORMS.get(word, word) for word in plain_words(label.lower())]
    words = [word for word in words if word not in ENGLISH.minor_words.in_phrases] or words
    return words[:-1] if len(words) > 1 and words[-1] in _PERSONS else words


def _comparable_pairs(
    labels: Sequence[str], words: Sequence[Sequence[str]]
) -> Iterator[tuple[int, int]]:
    """Yield each label's place with that of each earlier one that shares any sign of kinship."""
    holders: dict[object, list[int]] = defaultdict(list)
    for place, label in enumerate(labels):
        initials = "".join(word[0] for word in words[place])
        signs = [len(words[place]), label.lower().removesuffix("s"), initials]
        signs += filter(None, [bundled_mesh().named(label)])
        for earlier in sorted({earlier for sign in signs for earlier in holders[sign]}):
            yield place, earlier
        for sign in signs:
            holders[sign].append(place)


def _reason(label: str, other: str, words: Sequence[str], others: Sequence[str]) -> str | None:
    if is_initials(label, other, ENGLISH) or is_initials(other, label, ENGLISH):
        return "an acronym and a long form"
    heading = bundled_mesh().named(label)
    if heading and heading is bundled_mesh().named(other):
        return "names of one MeSH heading"
    if len(words) != len(others) or not 0 < len(words) <= _MOST_WORDS:
        return None
    # "Quality of life" is "life quality", but a "ratio of averages" no "average of ratios".
    orders = [others] if " of " in label and " of " in other else permutations(others)
    if any(all(map(_is_same_word, words, order)) for order in orders):
        return "forms of the same words"
    if all(
        _is_same_word(*pair) or _are_synonyms(*pair) for pair in zip(words, others, strict=True)
    ):
        return "words of like meaning"
    return None


def _is_same_word(word: str, other: str) -> bool:
    """A stem alone would also join "organ" with "organization", so their use must be alike too."""
    if ENGLISH.stem(word) != ENGLISH.stem(other):
        return False
    vector = bundled_words().vector
    is_alike = vector([word]) @ vector([other]) >= _LEAST_LIKENESS
    return bool(is_alike) or ENGLISH.lemma(word) == ENGLISH.lemma(other)


def _are_synonyms(word: str, other: str) -> bool:
    known = bundled_words()
    likeness = known.vector([word]) @ known.vector([other])
    return known.are_synonyms(word, other) and bool(likeness >= _LEAST_SYNONYM_LIKENESS)
