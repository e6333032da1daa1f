"""Read past a byte that is no character of the file's encoding, and say on which line it is."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from citegraph.errors import InputError
from citegraph.readers.base import HEAD_SIZE, Caveat, Found, Source
from citegraph.readers.files.archives import READ_FAILURES

_MARK = "\udcff"  # no decoder gives half a surrogate pair, whereas a text may hold "\ufffd" itself
_MARKING = "kor-cite-mark"
_REPLACING = "kor-cite-replace"
_MOST_STRAY_BYTES, _MOST_DAMAGED_SHARE = 4, 0.02
_DAMAGED = (
    "a damaged character was read as \ufffd; "
    "if many are, name the file's own encoding with `encoding`"
)
_replaced = 0


def _replace_and_count(error: UnicodeError) -> tuple[str, int]:
    """Do as Python's "replace" does, and keep a count that spares whole files a search."""
    global _replaced
    assert isinstance(error, UnicodeDecodeError)
    _replaced += 1
    return "\ufffd", error.end


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _MARK, error.end


codecs.register_error(_REPLACING, _replace_and_count)
codecs.register_error(_MARKING, _mark)


def tolerating_damage(source: Source) -> Source:
    """Return the source, set to read a damaged byte as the replacement character."""
    return replace(source, errors=_REPLACING)


def refuse_wrong_encoding(source: Source) -> None:
    """Raise `InputError` if the file's start is so damaged that its stated encoding is wrong."""
    with replace(source, errors=_MARKING).text() as stream, suppress(EOFError):
        start = stream.read(HEAD_SIZE)
        if start.count(_MARK) > max(_MOST_STRAY_BYTES, _MOST_DAMAGED_SHARE * len(start)):
            raise InputError(
                f"it is not in {source.encoding}; save it as UTF-8, or name its own `encoding`"
            )


def noting_damage(items: Found, sources: Sequence[Source]) -> Found:
    """Yield what is read from these files, and then a warning for each damaged line."""
    before = _replaced
    try:
        yield from items
    except READ_FAILURES:  # the damage may be the cause
        yield from _damaged_lines(sources)
        raise
    if _replaced != before:
        yield from _damaged_lines(sources)


def _damaged_lines(sources: Sequence[Source]) -> Iterator[Caveat]:
    for source in sources:
        if source.errors != _REPLACING:
            continue
        number, reported = 1, 0
        # The reader has already said why it could not get further.
        with suppress(*READ_FAILURES), replace(source, errors=_MARKING).text() as stream:
            while piece := stream.readline(HEAD_SIZE):
                if _MARK in piece and number != reported:
                    reported = number
                    yield Caveat(source.name, _DAMAGED, number)
                if piece.endswith("\n"):
                    number += 1
