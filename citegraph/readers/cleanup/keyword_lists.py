"""Tell authors' keywords from what is printed beside them, and keep the list out of contexts."""

import re
from collections.abc import Sequence

from citegraph.readers.cleanup.fields import clean_keywords, split_keywords

_NAMES = r"key[ -]?words?(?: and phrases)?|key[ -]?phrases|index terms"
_HEADING = re.compile(rf"\W*(?:author |additional )?(?:{_NAMES})\W*", re.I)
_LABEL = re.compile(rf"\s*(?:author |additional )?(?:{_NAMES})\s*(?:[:—–]|-\s|--)\s*", re.I)
# In running text, only a capital and what follows tell the label from the ordinary word.
_LABEL_IN_TEXT = re.compile(
    r"\b(?:(?:Author |Additional )?(?:Key[ -]?[Ww]ords?(?: and [Pp]hrases)?|Index [Tt]erms)"
    r"(?=\s*[:.—–-]|\s+[A-Z]|\s+(?!(?:are|were|can|of|in|and)\b)(?:[\w-]+ ){0,3}[\w-]+ ?[,;·])"
    r"|KEY ?WORDS|INDEX TERMS|General Terms|Categories and Subject Descriptors|CCS CONCEPTS)"
)
_FIRST_HEADING = re.compile(
    r"(?<![\w.])(?:[1I]\.?\s*Introduction(?=\s+[A-Z]|\s+and [A-Z]|\s*$)"
    r"|(?:[1I]\.?\s*)?INTRODUCTION\b)"
)


def is_keyword_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text))


def starts_keyword_list(text: str) -> bool:
    return bool(_LABEL.match(text))


def author_keywords(terms: Sequence[str]) -> tuple[str, ...]:
    """Return the keywords among tagged terms. A lone term may be the whole list, unsplit."""
    keywords: list[str] = []
    for term in terms:
        # GROBID glues the first keyword to an ACM classification path, with nothing to part them.
        if "→" not in term and not is_keyword_heading(term):
            unsplit = len(terms) == 1 or "; " in term or starts_keyword_list(term)
            keywords += split_keywords(term) if unsplit else [term]
    return clean_keywords(keywords)


def without_front_matter(left: str, right: str, keywords: Sequence[str]) -> tuple[str, str]:
    """Cut the two sides of a ready-made context where they run into the paper's keyword list."""
    if label := _LABEL_IN_TEXT.search(right):
        right = right[: label.start()]
    labels = list(_LABEL_IN_TEXT.finditer(left))
    if heading := _FIRST_HEADING.search(left, labels[-1].end() if labels else 0):
        return left[heading.end() :], right
    if labels:
        # Only a full stop shows where a list ends; without one, none of this side is safe.
        return left[labels[-1].end() + 1 :].partition(". ")[2], right
    # The label may lie outside the context, which then opens among the last keywords.
    if len(keywords) > 1:
        ending = r"\s*[,;·•]\s*".join(re.escape(keyword[:100]) for keyword in keywords[-2:])
        if listed := re.search(rf"{ending}\.?\s+(?=(?-i:[A-Z\d]))", left, re.I):
            return left[listed.end() :], right
    return left, right
