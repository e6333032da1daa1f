"""kor-cite's own format: a paper a line, or a JSON array of papers."""

import re
from collections.abc import Iterator

from citegraph.errors import InputError
from citegraph.lines import paper_from_line
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.files.json_values import first_object, json_head, json_values

_JSON_START = re.compile(r"""(?:\[\s*)?(?:\{\s*["'}]|\]|\[\s*\[)""")


def _recognises(source: Source) -> bool:
    return bool(_JSON_START.match(json_head(source))) or first_object(source) is not None


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    for item in json_values(source):
        if isinstance(item, Problem):
            yield item
            continue
        line, value = item
        try:
            is_awaited = isinstance(value, dict) and value.get("awaited") and value.get("id")
            yield paper_from_line(value, require_text=not is_awaited)
        except InputError as error:
            yield Problem(source.name, str(error), line)


READER = Reader("paper-lines", _recognises, _read)
