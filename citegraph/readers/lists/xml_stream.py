"""Stream an XML file that is read whole or not at all. No DTD or external entity is loaded."""

import re
from collections.abc import Iterator

from citegraph.errors import InputError
from citegraph.readers.base import MAX_RECORD_SIZE, TOO_LARGE, Source
from citegraph.readers.files.xml_records import root_name
from citegraph.readers.files.xml_text import Element

_EXTERNAL_ENTITY = re.compile(r"<!ENTITY\s+(?:%\s+)?\S+\s+(?:SYSTEM|PUBLIC)\b")
_CHUNK_SIZE = 2**18


def batches(source: Source, *, is_limited: bool) -> Iterator[tuple[Element, list[Element]]]:
    """Yield the root with those of its children that have just ended, and then forget them.

    If `is_limited`, each child has the size limit of a record. Broken XML raises `SyntaxError`.
    """
    from lxml import etree

    if _EXTERNAL_ENTITY.search(source.head):
        raise InputError("it declares an external entity, which is never loaded; remove that")
    parser = etree.XMLPullParser(
        events=("start",),
        tag=f"{{*}}{root_name(source)}",
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    root, unfinished_size = None, 0
    for text in _chunks(source):
        try:
            if text:
                parser.feed(text.encode())
            else:
                parser.close()
        except etree.XMLSyntaxError as error:
            if re.search("amplification|entity.* (?:loop|depth)", error.msg):
                raise InputError("its entities expand to far more than its size") from error
            if "Excessive depth" in error.msg:
                raise InputError("elements are nested more than 256 deep") from error
            raise
        started = [element for _, element in parser.read_events()]
        if root is None and started:
            root = started[0]
        if root is None:
            continue
        finished = root[:-1] if text else root[:]  # the last may go on in the next chunk
        unfinished_size = 0 if finished else unfinished_size + len(text)
        if is_limited and unfinished_size > MAX_RECORD_SIZE:
            raise InputError(TOO_LARGE)
        yield root, finished
        for child in finished:
            child.clear()
            if (parent := child.getparent()) is not None:
                parent.remove(child)


def _chunks(source: Source) -> Iterator[str]:
    """Yield the text in pieces, and then an empty one to mark its end."""
    with source.text() as stream:
        text = stream.read(_CHUNK_SIZE).lstrip()
        while text:
            yield text
            text = stream.read(_CHUNK_SIZE)
    yield ""
