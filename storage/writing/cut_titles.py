"""Find the stored papers that a record may join although they share no key: one title is cut."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, or_, select

from citegraph.cut_titles import CUT_KEY, is_cut
from citegraph.likeness import is_cut_from
from citegraph.linking import first_surname
from citegraph.paper import Paper
from storage.database import in_lists
from storage.rows import paper_from_fields
from storage.schema import key_number, paper_keys, papers, records

_WORDS_AT_ONCE = 100


def cut_or_whole(connection: Connection, changed: Sequence[Paper]) -> set[int]:
    """Return the stored papers whose title is cut from one of these, or the other way round."""
    authored = [paper for paper in changed if paper.authors]
    cut = [paper for paper in authored if is_cut(paper.title)]
    return {*_cut_from(connection, authored), *_completing(connection, cut)}


def _cut_from(connection: Connection, wholes: list[Paper]) -> Iterator[int]:
    """Yield the stored papers whose title is cut from the title of one of these."""
    by_key = defaultdict(list)
    for paper in wholes:
        by_key[key_number(CUT_KEY + first_surname(paper))].append(paper)
    stored = select(paper_keys.c.key, records.c.paper, records.c.fields).join_from(
        paper_keys, records, paper_keys.c.paper == records.c.paper
    )
    for keys in in_lists(by_key):
        for key, number, fields in connection.execute(stored.where(paper_keys.c.key.in_(keys))):
            cut = paper_from_fields(fields)
            if any(is_cut_from(cut, whole) for whole in by_key[key]):
                yield number


def _completing(connection: Connection, cut: list[Paper]) -> Iterator[int]:
    """Yield the stored papers whose title completes one of these cut titles.

    This reads every stored title, which only an ingest with cut titles has to wait for.
    """
    by_word = defaultdict(list)
    for paper in cut:
        # Another database may spell an accent differently.
        words = re.findall(r"[^\W_]+", paper.title[:1000])
        if word := max(words, key=lambda word: (word.isascii(), len(word)), default=""):
            by_word[word].append(paper)
    for start in range(0, len(by_word), _WORDS_AT_ONCE):
        words = list(by_word)[start : start + _WORDS_AT_ONCE]
        has_word = or_(*(papers.c.title.icontains(word) for word in words))
        for number, title in connection.execute(
            select(papers.c.pk, papers.c.title).where(has_word)
        ):
            whole = Paper("stored", title)
            folded = title.lower()
            near = (paper for word in words if word.lower() in folded for paper in by_word[word])
            if any(is_cut_from(paper, whole) for paper in near):
                yield number
