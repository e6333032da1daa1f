"""Choose the wording under which a concept is shown."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from kor.languages.english import ENGLISH
from kor_cite.concepts.acronyms import short_key

# Titles and keyword lists add capitals, so a spelling without them counts this many times.
_PLAIN_WEIGHT = 8


def usual_names(spellings: Mapping[str, Counter[str]]) -> dict[str, str]:
    """Return each concept's commonest wording, unless that is an acronym of another one too."""
    ranked = {key: _by_use(counts) for key, counts in spellings.items() if counts}
    claims = Counter(ENGLISH.idea_key(wordings[0]) for wordings in ranked.values())
    names = {}
    for key, wordings in ranked.items():
        names[key] = commonest = wordings[0]
        if claims[ENGLISH.idea_key(commonest)] > 1:
            names[key] = next(
                (text for text in wordings if ENGLISH.idea_key(text) == key), commonest
            )
    return names


def _by_use(counts: Counter[str]) -> list[str]:
    """Return the wordings, commonest first. Of those that differ only in case, one is kept."""
    if len(counts) == 1:
        return list(counts)
    cases: dict[str, list[str]] = defaultdict(list)
    for text in counts:
        cases[text.casefold()].append(text)

    def weight(text: str) -> tuple[float, str]:
        if text.islower() or _looks_like_acronym(text):
            return counts[text] * _PLAIN_WEIGHT, text
        return counts[text], text

    totals = {folded: sum(counts[text] for text in texts) for folded, texts in cases.items()}
    in_order = sorted(cases, key=lambda folded: (-totals[folded], folded))
    return [max(cases[folded], key=weight) for folded in in_order]


def _looks_like_acronym(text: str) -> bool:
    is_shouted_word = len(text) >= 6 and text.isalpha() and text.isupper()
    return bool(short_key(text)) and not (is_shouted_word or " " in text or text.istitle())
