"""Tell the surnames of authors from the names of things, by how the passages use them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ceke.lexicon.tallies import Lexicon
from citegraph.paper import Paper
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words
from kor_cite.cited_for.passages import Passage

_NAME = r"[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]{1,25}(?:-[^\W\d_]{1,25})?"
_NAMES = rf"\b{_NAME}(?:(?:,? (?:and|&) |, | ){_NAME}){{0,7}}"
_MARK = r" ?[\[(][^\[\]()]{0,60}[\])],? ?"
_REPORTS = (
    r"(?:(?:have|has|also|first|recently|further) ){0,2}"
    r"(?:propos|introduc|present|stud[iy]|show|describ|develop|investigat|consider|report|found"
    r"|discuss|analy[sz]|suggest|argu|observ|examin|demonstrat|formulat|prove[ds]?\b|explor"
    r"|address|defined)"
)
_AS_AUTHORS = re.compile(
    "|".join(
        [
            rf"({_NAMES}),? ?(?:et\.? ?al|and (?:al\b|colleagues|co-?workers))",
            rf"({_NAMES}),? [\[(]?(?:19|20)\d\d[a-z]?[\]),;]",
            rf"({_NAMES}){_MARK}{_REPORTS}",
            rf"\b(?:by|due to|work of|works of|according to) ({_NAMES}){_MARK}",
            rf"\b({_NAME})['’]s\b",
        ]
    )
)
# "Kay and Ross [3]" are authors, but "Twitter and Facebook [3]" are keywords of many papers.
_PAIR = re.compile(rf"(?<!such as )(?<!like )(?<!, )\b({_NAME}) (?:and|&) ({_NAME}){_MARK}")
# Whoever stands in one list with an author is an author too.
_LIST = re.compile(rf"\b{_NAME}(?:, {_NAME}){{0,6}},? (?:and|&) {_NAME}(?={_MARK})")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W\d_]+")
_LEAST_SHARE = 0.2
_KEYWORD_USES = 3


def author_names(passages: Sequence[Passage], paper: Paper, lexicon: Lexicon) -> set[str]:
    """Return, in lower case, the words that name the authors of this paper or of others."""
    uses: Counter[str] = Counter()
    as_author: Counter[str] = Counter()
    for passage in passages:
        uses.update(plain_words(passage.text.lower()))
        for found in _AS_AUTHORS.finditer(passage.without_mention):
            as_author.update(_surnames(found[found.lastindex or 0]))
        for pair in _PAIR.findall(passage.without_mention):
            keys = np.array(list(map(ENGLISH.phrase_key, pair)), dtype=np.uint64)
            if all(map(str.istitle, pair)) and lexicon["keyword"](keys).seen.min() < _KEYWORD_USES:
                as_author.update(_surnames(" ".join(pair)))
        if passage.mention:
            as_author.update(_surnames(passage.text[slice(*passage.mention)]))
    names = {name for name, count in as_author.items() if count >= _LEAST_SHARE * uses[name]}
    names.update(name for author in paper.authors for name in _surnames(author.title()))
    for passage in passages:
        for listed in map(_surnames, _LIST.findall(passage.without_mention)):
            if not names.isdisjoint(listed):
                names.update(listed)
    # A paper's title may name its subject after a person, and an author may be called Rice.
    return names - set(plain_words(paper.title.lower()))


def _surnames(text: str) -> list[str]:
    """Return the capitalised words in lower case, but for acronyms."""
    return [word.lower() for word in _CAPITALISED.findall(text) if word[-1].islower()]
