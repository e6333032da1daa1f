"""Model files: a zip of NumPy arrays with a JSON header. Nothing in one is ever executed."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ceke.migrations import format_2
from citegraph.errors import ModelError

FORMAT_VERSION = 2
_UPGRADES = {2: format_2.upgrade}
"""For each format after the first: the step that leads to it."""
MAX_UNPACKED_SIZE = 2**31
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class SavedModel:
    """One method's model. `encoder` is None if it uses no theme vectors, or the bundled ones."""

    method: str
    tagger: str
    encoder: str | None
    details: Mapping[str, Any]
    arrays: Arrays


def write_models(models: Sequence[SavedModel], default: str) -> bytes:
    """Return a model file. `default` is the method that it stands for when none is named."""
    header = {
        "format": FORMAT_VERSION,
        "default": default,
        "models": [
            {
                "method": model.method,
                "tagger": model.tagger,
                "encoder": model.encoder,
                "details": model.details,
            }
            for model in models
        ],
    }
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)}
    for model in models:
        arrays |= nested(model.method, model.arrays)
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def read_models(content: bytes, name: str) -> tuple[dict[str, SavedModel], str]:
    """Return the models by method, brought up to the current format, and the default method."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_SIZE:
                raise ModelError(f"{name} unpacks to more than 2 GB, which no model does")
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            header = json.loads(file["header"].tobytes())
            if header["format"] > FORMAT_VERSION:
                raise ModelError(
                    f"{name} was written by a newer kor-cite (model format {header['format']}; "
                    f"this one reads up to {FORMAT_VERSION}); upgrade kor-cite"
                )
            arrays = dict(file)
        models = [
            _upgraded(SavedModel(**entry, arrays=under(entry["method"], arrays)), header["format"])
            for entry in header["models"]
        ]
        return {model.method: model for model in models}, str(header["default"])
    except (
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise damaged(name) from error


def _upgraded(model: SavedModel, written_format: int) -> SavedModel:
    details, arrays = dict(model.details), model.arrays
    for version in range(written_format + 1, FORMAT_VERSION + 1):
        details, arrays = _UPGRADES[version](model.method, details, arrays)
    return replace(model, details=details, arrays=arrays)


def damaged(name: str, fault: str = "") -> ModelError:
    what = f"is damaged: {fault}" if fault else "is damaged, or is not a kor-cite model"
    return ModelError(f"{name} {what}; `kor-cite train` makes one")


def nested(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """Put the arrays' names under a prefix, as files go in a folder."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """Return the arrays that `nested` put under a prefix, by their plain names."""
    start = f"{prefix}/"
    return {
        name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)
    }
