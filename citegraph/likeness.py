"""How alike two records' titles, abstracts and authors are. None means that it cannot be told."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from citegraph.linking import is_stock_title, surname, title_words
from citegraph.paper import Paper

# Shares of the shorter abstract's words. Two abstracts on one topic share about a third.
_MATCHING, _UNRELATED = 0.6, 0.2
_LEAST_WORDS, _LEAST_LETTERS = 3, 4
_COMPARED_LENGTH = 3000
_WORDS_BEFORE_SUBTITLE = 4
_SIGNS = re.compile(r"(?<![^\W_])[^\W_]{1,4}(?:\+\+|[#*](?!\Z)|#)")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}|[b-z]")
_COMMON = frozenset(
    """that this with from were have been which their these than also between using based study
    results paper both more such into used show found about there other""".split()  # noqa: SIM905
)


def signs(title: str) -> frozenset[str]:
    """What tells "C++" from "C#", and is lost with the rest of a title's punctuation."""
    return frozenset(_SIGNS.findall(title.casefold()))


def titles_match(one: Paper, other: Paper) -> bool | None:
    """The same but for spelling, a typo or a missing subtitle."""
    short, long = sorted((_words(one.title), _words(other.title)), key=len)
    if not short:
        return None
    if "".join(short) == "".join(long):
        return signs(one.title) == signs(other.title)
    if len(short) >= _WORDS_BEFORE_SUBTITLE and long[: len(short)] == short:
        return _has_subtitle(max(one.title, other.title, key=len), len(short))
    changes = [
        ("".join(short[a:b]), "".join(long[c:d]))
        for kind, a, b, c, d in SequenceMatcher(None, short, long, autojunk=False).get_opcodes()
        if kind != "equal"
    ]
    return len(changes) <= 1 + len(short) // 6 and all(_is_typo(*pair) for pair in changes)


def titles_overlap(one: Paper, other: Paper) -> bool | None:
    """Whether they share most of the shorter one's words."""
    short, long = sorted((set(_words(one.title)), set(_words(other.title))), key=len)
    return 2 * len(short & long) > len(short) if short else None


def abstracts_match(one: Paper, other: Paper) -> bool | None:
    """True for one text, perhaps cut or mended; False for unrelated ones; None in between too."""
    if one.abstract and one.abstract == other.abstract:
        return True
    short, long = sorted((_content(one.abstract), _content(other.abstract)), key=len)
    if len(short) < _LEAST_WORDS:
        return None
    share = len(short & long) / len(short)
    return True if share >= _MATCHING else False if share < _UNRELATED else None


def authors_overlap(one: Paper, other: Paper) -> bool | None:
    if not (one.authors and other.authors):
        return None
    return not set(map(surname, one.authors)).isdisjoint(map(surname, other.authors))


def years_differ(one: Paper, other: Paper) -> bool:
    return bool(one.year and other.year and one.year != other.year)


def has_stock_title(paper: Paper) -> bool:
    return is_stock_title(_words(paper.title))


def _has_subtitle(title: str, words: int) -> bool:
    """Whether a mark follows that many words, and no number of a part follows the mark."""
    parts = re.split(r"[:.?;(\[—–]| - ", title[:_COMPARED_LENGTH])
    for count in range(1, len(parts)):
        if len(_words(" ".join(parts[:count]))) == words:
            rest = _words(" ".join(parts[count:]))
            return not rest or not (rest[0] == "part" or _NUMERAL.fullmatch(rest[0]))
    return False


def _is_typo(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if _NUMERAL.fullmatch(short) or _NUMERAL.fullmatch(long):
        return False
    if re.sub(r"\D", "", short) != re.sub(r"\D", "", long):
        return False
    if not short:
        return long in ("a", "an", "the", "of", "in", "on", "and")
    kept = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    allowed = 1 + (len(short) > 9)
    return sorted(short) == sorted(long) or (len(long) >= 4 and len(long) - kept <= allowed)


@lru_cache(maxsize=2**10)
def _words(title: str) -> tuple[str, ...]:
    return tuple(title_words(title[:_COMPARED_LENGTH]))


@lru_cache(maxsize=2**10)
def _content(abstract: str) -> frozenset[str]:
    words = title_words(abstract[:_COMPARED_LENGTH])
    return frozenset(word for word in words if len(word) >= _LEAST_LETTERS) - _COMMON
