"""Read made-up files as the readers' tests do."""

import io

from citegraph import readers
from citegraph.readers import Caveat, Problem, ReadOptions


def read(inputs, options=None):
    """Each problem, and each paper with the name of its format. Guesses at an encoding have
    tests of their own."""
    items = (item for item in readers.read(inputs, options) if not _is_guess(item))
    return (item if isinstance(item, Problem) else (item.format, item.paper) for item in items)


def _is_guess(item):
    return isinstance(item, Caveat) and "which is a guess" in item.cause


def records(content, name="export", **options):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    stream.name = name
    return list(read([stream], ReadOptions(**options)))


def papers_of(format, content, **options):
    """Every record must be a paper of that format."""
    found = records(content, **options)
    assert [item if isinstance(item, Problem) else item[0] for item in found] == [format] * len(
        found
    )
    return [paper for _, paper in found]
