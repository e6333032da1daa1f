"""How alike two records' titles, abstracts and authors are. None means that it cannot be told."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from citegraph.cut_titles import cut_ends, is_cut
from citegraph.linking import compared_title, is_stock_title, surname, title_words
from citegraph.paper import Paper
from citegraph.tags import displayed

# Shares of the shorter abstract's words. Two abstracts on one topic share about a third.
_SAME_TEXT, _MATCHING, _UNRELATED = 0.9, 0.6, 0.2
_LEAST_WORDS, _LEAST_LETTERS = 3, 4
_COMPARED_LENGTH = 3000
_WORDS_BEFORE_SUBTITLE = 4
_SIGNS = re.compile(r"(?<![^\W_])[^\W_]{1,4}(?:\+\+|[#*](?!\Z)|#)")
_LACKED_MARKER = re.compile(r"\b([a-z]{2,4}\d{1,3})\(?[-−]\)? (?!and |or |to )")
_MARKS = re.compile(r"[:.?;(\[—–]| - ")
_MINOR = frozenset(["a", "an", "the", "of", "in", "on", "and"])
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}|[b-z]")
_COMMON = frozenset(
    """that this with from were have been which their these than also between using based study
    results paper both more such into used show found about there other""".split()  # noqa: SIM905
)


def signs(title: str) -> frozenset[str]:
    """What tells "C++" from "C#" or "CD4+" from "CD4-", and is lost with other punctuation."""
    title = displayed(title).casefold()
    return frozenset(_SIGNS.findall(title) + _LACKED_MARKER.findall(title))


def titles_match(one: Paper, other: Paper) -> bool | None:
    """The same but for spelling, a typo, a missing subtitle or a cut that is marked."""
    short, long = sorted((_words(one.title), _words(other.title)), key=len)
    if not short:
        return None
    if titles_equal(one, other):
        return signs(one.title) == signs(other.title)
    if is_cut_from(one, other) or is_cut_from(other, one):
        return True
    if len(short) >= _WORDS_BEFORE_SUBTITLE and long[: len(short)] == short:
        return _has_subtitle(max(one.title, other.title, key=len), len(short))
    changes = _changes(short, long)
    return len(changes) <= 1 + len(short) // 6 and all(_is_typo(*pair) for pair in changes)


def titles_equal(one: Paper, other: Paper) -> bool:
    return "".join(_words(one.title)) == "".join(_words(other.title))


def is_cut_from(cut: Paper, whole: Paper) -> bool:
    """Whether the first title is what is left of the second where "…" stands for the rest."""
    lacks_start, lacks_end = cut_ends(cut.title)
    if not (lacks_start or lacks_end) or len(_words(cut.title)) < _WORDS_BEFORE_SUBTITLE:
        return False
    part, letters = "".join(_words(cut.title)), "".join(_words(whole.title))
    return (
        part in letters
        and (lacks_start or letters.startswith(part))
        and (lacks_end or letters.endswith(part))
        and signs(cut.title) <= signs(whole.title)
    )


def titles_resemble(one: Paper, other: Paper) -> bool:
    """One is a part of the other, as after "Retracted:", or they differ in spellings alone."""
    short, long = sorted((one.title, other.title), key=lambda title: len(_words(title)))
    if not _words(short) or signs(short) != signs(long):
        return False
    parts = [own for part in _MARKS.split(long[:_COMPARED_LENGTH]) if (own := _words(part))]
    if _words(short) in parts:
        return not any(map(_numbers_a_part, parts[1:]))
    return all(_is_typo(*pair) for pair in _changes(_words(short), _words(long)))


def title_is_extended(one: Paper, other: Paper) -> bool:
    """Whether one has all the words of the other."""
    short, long = sorted((set(_words(one.title)), set(_words(other.title))), key=len)
    return bool(short) and short <= long


def titles_overlap(one: Paper, other: Paper) -> bool | None:
    """Whether they share most of the shorter one's words."""
    both = set(_words(one.title)), set(_words(other.title))
    short, long = sorted((own - _MINOR - {"for", "to", "with"} or own for own in both), key=len)
    return 2 * len(short & long) > len(short) if short else None


def abstracts_match(one: Paper, other: Paper) -> bool | None:
    """True for one text, perhaps cut or mended; False for unrelated ones; None in between too."""
    if one.abstract and one.abstract == other.abstract:
        return True
    share = _shared_words(one, other)
    if share is None:
        return None
    return True if share >= _MATCHING else False if share < _UNRELATED else None


def abstract_is_rewritten(first: Paper, second: Paper) -> bool:
    """Whether they are two texts, though perhaps on one study. Another year takes less proof."""
    share = _shared_words(first, second)
    # A search engine's excerpt may be from anywhere in the paper.
    if share is None or is_cut(first.abstract) or is_cut(second.abstract):
        return False
    return share < (_SAME_TEXT if years_differ(first, second) else _MATCHING)


def _shared_words(first: Paper, second: Paper) -> float | None:
    short, long = sorted((_content(first.abstract), _content(second.abstract)), key=len)
    return len(short & long) / len(short) if len(short) >= _LEAST_WORDS else None


def authors_overlap(one: Paper, other: Paper) -> bool | None:
    if not (one.authors and other.authors):
        return None
    return not set(map(surname, one.authors)).isdisjoint(map(surname, other.authors))


def author_is_mended(one: Paper, other: Paper) -> bool:
    """Whether their first authors' surnames are a typo apart."""
    names = [surname(paper.authors[0]) for paper in (one, other) if paper.authors]
    return len(names) == 2 and _is_typo(*names)


def years_differ(one: Paper, other: Paper) -> bool:
    return bool(one.year and other.year and one.year != other.year)


def has_stock_title(paper: Paper) -> bool:
    return is_stock_title(_words(paper.title))


def _has_subtitle(title: str, words: int) -> bool:
    """Whether a mark follows that many words, and no number of a part follows the mark."""
    parts = _MARKS.split(title[:_COMPARED_LENGTH])
    for count in range(1, len(parts)):
        if len(_words(" ".join(parts[:count]))) == words:
            rest = _words(" ".join(parts[count:]))
            return not rest or not _numbers_a_part(rest)
    return False


def _numbers_a_part(words: tuple[str, ...]) -> bool:
    return words[0] == "part" or _NUMERAL.fullmatch(words[0]) is not None


def _changes(one: tuple[str, ...], other: tuple[str, ...]) -> list[tuple[str, str]]:
    """The words that differ: pair by pair where both have as many, else run together."""
    changes: list[tuple[str, str]] = []
    for kind, a, b, c, d in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            changes += zip(one[a:b], other[c:d], strict=True)
        elif kind != "equal":
            changes.append(("".join(one[a:b]), "".join(other[c:d])))
    return [pair for pair in changes if len(set(map(_with_greek_spelt, pair))) > 1]


def _with_greek_spelt(word: str) -> str:
    return re.sub("[\u03b1-\u03c9]", lambda m: unicodedata.name(m[0]).split()[-1].lower(), word)


def _is_typo(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if _NUMERAL.fullmatch(short) or _NUMERAL.fullmatch(long):
        return False
    if re.sub(r"\D", "", short) != re.sub(r"\D", "", long):
        return False
    if not short:
        return long in _MINOR
    kept = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    allowed = 1 + (len(short) > 9)
    return sorted(short) == sorted(long) or (len(long) >= 4 and len(long) - kept <= allowed)


@lru_cache(maxsize=2**10)
def _words(title: str) -> tuple[str, ...]:
    return tuple(title_words(compared_title(title[:_COMPARED_LENGTH])))


@lru_cache(maxsize=2**10)
def _content(abstract: str) -> frozenset[str]:
    words = title_words(displayed(abstract[:_COMPARED_LENGTH]))
    return frozenset(word for word in words if len(word) >= _LEAST_LETTERS) - _COMMON
