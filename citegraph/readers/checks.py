"""Faults that show only across records, whatever their format."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator

from citegraph.linking import title_words
from citegraph.merging import titles_agree, version_key
from citegraph.paper import Record
from citegraph.readers.base import Caveat, Problem

NO_ABSTRACT = "no abstract was found, so keyphrases come from the title alone"
REMEMBERED_IDS = 100_000
_ABSTRACTS_COME_APART = "s2-datasets"

Items = Iterable[Record | Problem]


def noting_missing_abstracts(items: Items) -> Iterator[Record | Problem]:
    """Databases export no abstracts unless asked to, and a PDF's may not be found."""
    file, has_abstract = "", True
    for item in items:
        if isinstance(item, Record) and item.paper.has_text:
            if item.file != file:
                if not has_abstract:
                    yield Caveat(file, NO_ABSTRACT)
                file, has_abstract = item.file, item.format == _ABSTRACTS_COME_APART
            has_abstract = has_abstract or bool(item.paper.abstract)
        yield item
    if not has_abstract:
        yield Caveat(file, NO_ABSTRACT)


def refusing_reused_ids(items: Items) -> Iterator[Record | Problem]:
    """In a store, a record would replace the other paper that just came with the same id."""
    holders: OrderedDict[str, tuple[str, int]] = OrderedDict()
    for item in items:
        if isinstance(item, Record) and (paper := item.paper).has_text:
            key, name = version_key(item, ""), (paper.title or paper.abstract)[:200]
            earlier, abstract = holders.setdefault(key, (name, hash(paper.abstract)))
            is_retitled = bool(paper.abstract) and abstract == hash(paper.abstract)
            if earlier != name and not is_retitled and not _alike(earlier, name):
                cause = (
                    f'"{name[:60]}" has the same id as "{earlier[:60]}", {paper.id}; give each '
                    "its own, or ingest it alone to replace the other"
                )
                yield Problem(item.file, cause)
                continue
            if len(holders) > REMEMBERED_IDS:
                holders.popitem(last=False)
        yield item


def _alike(*titles: str) -> bool:
    return titles_agree({frozenset(title_words(title)) for title in titles})
