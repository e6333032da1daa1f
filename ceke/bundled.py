"""The trained files that ship in the package, named by their content."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

DATA = Path(__file__).parent / "data"


def digest_of(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def bundled_digest() -> str:
    """Changes with any model, lexicon, tagger or vectors, even where the version does not."""
    folders = DATA, Path(str(files("kor")), "data")
    return digest_of(
        one for folder in folders for one in sorted(folder.rglob("*")) if one.is_file()
    )
