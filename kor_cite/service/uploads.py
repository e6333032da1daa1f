"""Request bodies as the readers want them."""

import io
import json
from pathlib import PurePosixPath
from typing import IO, Any

from fastapi import Request
from starlette.datastructures import UploadFile

from citegraph.errors import InputError


def named_stream(content: bytes, name: str | None) -> IO[bytes]:
    """The name is only ever shown: no path is made from it."""
    stream = io.BytesIO(content)
    stream.name = PurePosixPath(name or "").name or "the request"
    return stream


async def json_body(request: Request) -> Any:
    try:
        return json.loads(await request.body())
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not one JSON value ({error})") from error


async def uploaded_files(request: Request) -> list[IO[bytes]]:
    """The files of a form, or else the body itself."""
    if not request.headers.get("content-type", "").startswith("multipart/"):
        return [named_stream(await request.body(), None)]
    async with request.form() as form:
        files = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
        if not files:
            raise InputError("the form holds no file")
        return [named_stream(await file.read(), file.filename) for file in files]
