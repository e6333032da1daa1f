"""When a record is a new version of a stored one, and takes its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citegraph.grouping import LOCAL_KEY, identifiers_differ, same_by_identifier
from citegraph.identifiers import name_key
from citegraph.likeness import (
    abstracts_match,
    author_is_mended,
    authors_overlap,
    has_stock_title,
    title_is_extended,
    titles_equal,
    titles_match,
    titles_overlap,
    years_differ,
)
from citegraph.linking import abstract_opening, compared_title, title_words
from citegraph.paper import HASH_ID_PREFIX, Paper, Record
from citegraph.readers.cleanup.fields import is_placeholder
from citegraph.repository_items import item_uuids
from citegraph.summary import Summary

CONTEXT_TABLE = "context-table"
# Many databases write these formats, so two files are two sources rather than two versions.
_SHARED_FORMATS = {"ris", "bibtex", "csl-json", "table", "endnote", "endnote-xml"}
# These spread one paper over a metadata, an abstract and a full-text file.
_SPLIT_FORMATS = {"s2orc", "s2-datasets", "s2-graph-api"}
_TITLE_END = 14
_MOST_COMPARED = 40


def version_key(record: Record, digest: str) -> str:
    """Versions of a record have the same key. So may different papers: `replaces` tells."""
    paper, variant = record.paper, ""
    if not paper.has_text:
        variant = digest + record.source * (record.format == CONTEXT_TABLE)
    elif record.format in _SHARED_FORMATS:
        variant = record.source or digest
    elif record.format in _SPLIT_FORMATS:
        variant = str([bool(part) for part in (paper.title, paper.abstract, paper.references)])
    return f"{record.format}|{name_key(paper.id)}|{variant}"


def replaces(new: Summary, old: Summary) -> bool:
    """For two records with one `version_key`."""
    a, b = new.paper, old.paper
    if new.digest == old.digest or a.id.lower() in item_uuids(a) & item_uuids(b):
        return True
    if a.id.startswith(HASH_ID_PREFIX):
        differences = years_differ(a, b) + (authors_overlap(a, b) is False)
        return differences + has_stock_title(a) < 2
    abstracts, overlap = abstracts_match(a, b), titles_overlap(a, b)
    is_line = new.format == "paper-lines"
    if not name_key(a.id).startswith(LOCAL_KEY):
        is_retitled = (
            is_line and overlap and abstracts is not False and authors_overlap(a, b) is not False
        )
        return bool(is_retitled) or same_by_identifier(new, old) is not False
    if is_line:
        overlap = overlap and not (
            abstracts is False or identifiers_differ(a, b) or authors_overlap(a, b) is False
        )
        return bool(overlap or abstracts or titles_match(a, b)) or (
            overlap is None and abstracts is None and bool(a.abstract and b.abstract)
        )
    if titles_match(a, b) and not has_stock_title(a):
        return True
    if years_differ(a, b) or identifiers_differ(a, b):
        return bool(abstracts) and a.abstract == b.abstract
    authors = authors_overlap(a, b)
    is_retitled = overlap and (authors or (authors is None and title_is_extended(a, b)))
    return bool(abstracts or (abstracts is None and is_retitled))


def edited_into(gone: Sequence[Paper], new: Sequence[Paper]) -> Iterator[tuple[int, int]]:
    """Pairs of an id-less record that has left a file, and the one new record that it became."""
    index = defaultdict(list)
    for number, paper in enumerate(new):
        for handle in _handles(paper):
            index[handle].append(number)
    pairs = []
    for number, paper in enumerate(gone):
        if paper.id.startswith(HASH_ID_PREFIX):
            near = (index.get(handle, []) for handle in _handles(paper))
            found = {at for own in near if len(own) <= _MOST_COMPARED for at in own}
            pairs += [(number, at) for at in found if _is_edit(paper, new[at])]
    sources, targets = defaultdict(list), defaultdict(list)
    for number, at in pairs:
        targets[number].append(at)
        sources[at].append(number)
    return ((one, at) for one, at in pairs if len(targets[one]) == len(sources[at]) == 1)


def _handles(paper: Paper) -> set[str]:
    """An edit leaves at least one of them as it was."""
    title = "".join(title_words(compared_title(paper.title)))
    handles = title, title[:_TITLE_END], title[-_TITLE_END:], abstract_opening(paper)
    return {
        *handles,
        paper.abstract[:30],
        repr(paper.authors[:1] and (paper.authors, paper.year)),
    } - {"", "()"}


def _is_edit(old: Paper, new: Paper) -> bool:
    titles, abstracts = titles_match(old, new), abstracts_match(old, new)
    moved = (
        years_differ(old, new),
        authors_overlap(old, new) is False and not author_is_mended(old, new),
        bool(old.venue and new.venue and old.venue != new.venue),
    )
    if identifiers_differ(old, new) or abstracts is False or sum(moved) > 1:
        return False
    if old.abstract and is_placeholder(old.abstract) and not new.abstract:  # as 0.1.0 stored it
        return titles_equal(old, new) and (old.year, old.authors) == (new.year, new.authors)
    if abstracts:
        return titles is not False or old.abstract == new.abstract
    is_distinctive = len(title_words(old.title)) >= 4
    return (
        bool(titles)
        and not has_stock_title(old)
        and not moved[1]
        and (is_distinctive or not any(moved))
    )
