"""Read a vocabulary's file. A large one is compiled once, and then kept in the user's cache."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.readers import Input
from citegraph.readers.lists.opening import opened

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary

_WORTH_KEEPING = 2000
_DIGEST_LENGTH = 32


def read_vocabulary(file: Input, *, encoding: str | None = None) -> "Vocabulary":
    """From SKOS, a table of URIs and labels, or a list of phrases: a path or a binary file."""
    from platformdirs import user_cache_path

    from citegraph.readers.lists.vocabularies import read_scheme
    from kor.vocabulary.compiled import VERSION, Vocabulary

    with opened(file, encoding) as source:
        with source.open() as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        folder = Path(os.environ.get("KOR_CITE_CACHE") or user_cache_path("kor-cite"))
        kept, name = folder / f"vocabulary-{VERSION}-{digest}", Path(source.name).name
        with suppress(OSError):
            content = kept.read_bytes()
            found = Vocabulary(content[_DIGEST_LENGTH:], name)
            # A kill or a full disk may have cut it short.
            if encoding is None and found.digest.encode() == content[:_DIGEST_LENGTH]:
                return found
        scheme = read_scheme(source)
    compiled = Vocabulary.compile(scheme, name)
    is_path = isinstance(file, str | os.PathLike)  # a server's uploads would fill the disk
    if is_path and len(scheme.headings) >= _WORTH_KEEPING and encoding is None:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(compiled.digest.encode() + compiled.content)
    return compiled
