"""Faults that show only across records, whatever their format."""

from collections.abc import Iterable, Iterator

from citegraph.paper import Record
from citegraph.readers.base import Caveat, Problem

NO_ABSTRACT = "no abstract was found, so keyphrases come from the title alone"
ONLY_BODY = "no abstract was found, so keyphrases come from the title and the body"
_ABSTRACTS_COME_APART = "s2-datasets"

Items = Iterable[Record | Problem]


def noting_missing_abstracts(items: Items) -> Iterator[Record | Problem]:
    """Pass the items on, and add a warning after each file in which no paper has an abstract.

    Databases export no abstracts unless asked to, and a PDF's may not be found.
    """
    file, has_abstract, cause = "", True, NO_ABSTRACT
    for item in items:
        if isinstance(item, Record) and item.paper.has_text:
            if item.file != file:
                if not has_abstract:
                    yield Caveat(file, cause)
                file, cause = item.file, NO_ABSTRACT
                has_abstract = item.format == _ABSTRACTS_COME_APART
            has_abstract = has_abstract or bool(item.paper.abstract)
            cause = ONLY_BODY if item.paper.body else cause
        yield item
    if not has_abstract:
        yield Caveat(file, cause)
