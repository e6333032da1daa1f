"""Wrap an upload as the readers want it: a binary file, with a name that is only ever shown."""

import io
from pathlib import PureWindowsPath
from typing import IO, Any, cast

from citegraph.lines import storable


class _Named:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self.name = file, name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def named_stream(content: bytes | IO[bytes], name: str | None) -> IO[bytes]:
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    shown = storable(PureWindowsPath(name or "").name[-200:])  # either kind of slash
    return cast(IO[bytes], _Named(file, shown or "the request"))
