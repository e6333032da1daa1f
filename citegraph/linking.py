"""The keys under which a paper is indexed and a reference looks for it.

A reference resolves to the paper named by the first of its keys that names exactly one paper.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from citegraph.cut_titles import CUT_KEY, is_cut
from citegraph.identifiers import name_key
from citegraph.paper import HASH_ID_PREFIX, Paper, Reference
from citegraph.readers.cleanup.additions import plain_title
from citegraph.tags import displayed

TITLE_KEY = "title:"
TYPED_ENDING = "|typed"
"""The title key of a paper that has nothing but a title and an abstract ends with this."""
_OPENING_LETTERS = 80
_DISTINCTIVE_WORDS = 4
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f´`¨ˆ˜]")
_INITIALS = re.compile(r"(?:[A-Z]\.?-?){1,3}|Jr\.?|Sr\.?|et|al\.?|…|\.\.\.")
# Titles that journals and proceedings use again and again.
_STOCK_TITLE = re.compile(
    r"(?:an? |the |guest |editor s |editors |general )*"
    r"(?:(?:introduction|editorial|preface|foreword|erratum|corrigendum|correction|reply|response"
    r"|comment|commentary|discussion|conclusions?|letters?|message|notes?|book reviews?|news"
    r"|announcements?|obituary|keynote|welcome|table of contents|front matter|back matter"
    r"|in this issue|call for papers|from|session details|author index|in memoriam)"
    r"(?: (?:to|from|of|for|by|and|the|this|a|special|issue|section|guest|editors?|in|chief|board"
    r"|authors?|general|program|chairs?|president|comments?|reply|note|introduction|address"
    r"|editorial|remarks|talk))*)"
)


def title_words(title: str) -> list[str]:
    """Return the words of a text in lower case, without accents or punctuation."""
    if not title.isascii():
        title = _ACCENTS.sub("", unicodedata.normalize("NFKD", _ACCENTS.sub("", title)))
    return _WORD.findall(title.casefold())


def is_stock_title(words: Sequence[str]) -> bool:
    """Tell whether these are the words of a title that many papers have, such as "Editorial"."""
    return _STOCK_TITLE.fullmatch(" ".join(words[:12])) is not None


@lru_cache(maxsize=2**12)  # a batch asks for each first author's twice
def surname(author: str) -> str:
    """Return the last word of the surname in "Family, Given", "Given Family" or "Family AB"."""
    parts = author.partition(",")[0].split()
    named = [part for part in parts if not _INITIALS.fullmatch(part)] or parts
    return "".join(title_words(named[-1])) if named else ""


def first_surname(paper: Paper) -> str:
    return surname(paper.authors[0]) if paper.authors else ""


def compared_title(title: str) -> str:
    """Return a title without markup or a database's notes, which a stored one may still have."""
    return plain_title(displayed(title))


def identifier_keys(paper: Paper) -> list[str]:
    """Return the keys for the paper's id, its DOI and its further identifiers."""
    names = (paper.id, *filter(None, [paper.doi]), *paper.ids)
    return list(dict.fromkeys(map(name_key, names)))


def paper_keys(paper: Paper) -> list[str]:
    """Return every key under which the paper is indexed: its identifiers, then its title's keys."""
    keys = identifier_keys(paper)
    title = compared_title(paper.title)
    opening = abstract_opening(paper) if title else ""
    # A reference, or a paper that is already stored, may be known by the spelling with its tags.
    for spelling in (title,) if title == paper.title else (title, paper.title):
        words = title_words(spelling)
        keys += _title_keys(words, paper.year, paper.authors)
        if opening:
            keys.append(f"{TITLE_KEY}{''.join(words)}|{opening}")
        if _is_typed(paper) and len(words) >= _DISTINCTIVE_WORDS and not is_stock_title(words):
            keys.append(f"{TITLE_KEY}{''.join(words)}{TYPED_ENDING}")
    if paper.authors and is_cut(title):
        keys.append(CUT_KEY + first_surname(paper))
    return keys


def reference_keys(reference: Reference) -> list[str]:
    """Return the keys by which a reference looks for its paper, with the best evidence first."""
    words = title_words(reference.title) if reference.title else []
    return [*reference.ids, *_title_keys(words, reference.year, reference.authors)]


def abstract_opening(paper: Paper) -> str:
    """Return enough of the abstract to recognise it in another source, or "" if it is too short."""
    letters = "".join(title_words(paper.abstract[: 2 * _OPENING_LETTERS]))
    return letters[:_OPENING_LETTERS] if len(letters) >= _OPENING_LETTERS else ""


def _is_typed(paper: Paper) -> bool:
    """Tell whether the paper has an abstract, but no id, year or author.

    Such a paper needs a key of its own, since an edit of its abstract's opening would leave it
    none.
    """
    is_bare = paper.id.startswith(HASH_ID_PREFIX) and not (paper.year or paper.authors)
    return is_bare and bool(paper.abstract)


def _title_keys(words: list[str], year: int | None, authors: tuple[str, ...]) -> list[str]:
    if not (year or authors) or len(words) < 2 or is_stock_title(words):
        return []
    # Without spaces, so that "e-mail", "e mail" and "email" agree.
    key = TITLE_KEY + "".join(words)
    author = surname(authors[0]) if authors else ""
    if len(words) >= _DISTINCTIVE_WORDS:
        return [f"{key}|{evidence}" for evidence in (author, year) if evidence]
    return [f"{key}|{author}|{year}"] if author and year else []
