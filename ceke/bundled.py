"""The trained files that ship: where they lie, their digest, and how their keys are packed."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).parent / "data"


@cache
def bundled_digest() -> str:
    """Return a name that changes with any bundled file, even where the version does not."""
    digest = hashlib.sha256()
    for folder in (DATA, Path(str(files("kor")), "data")):
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def packed_keys(keys: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Return the gaps between mostly ascending keys, as 4 bytes by keys, which compress best."""
    gaps = np.diff(keys, prepend=np.uint32(0)).astype("<u4")
    return np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 4).T)


def unpacked_keys(packed: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return np.cumsum(np.stack(list(packed), axis=1).view("<u4"), dtype=np.uint32)
