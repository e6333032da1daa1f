"""Request bodies as the readers want them."""

import io
import json
from pathlib import PurePosixPath
from typing import IO, Any

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from citegraph.errors import InputError
from kor.vocabulary.compiled import Vocabulary
from kor_cite.service.limits import MAX_BODY_BYTES
from kor_cite.vocabularies import read_vocabulary


def named_stream(content: bytes, name: str | None) -> IO[bytes]:
    """The name is only ever shown: no path is made from it."""
    stream = io.BytesIO(content)
    stream.name = PurePosixPath(name or "").name or "the request"
    return stream


async def json_and_vocabulary(request: Request) -> tuple[Any, Vocabulary | None]:
    if not request.headers.get("content-type", "").startswith("multipart/"):
        return _decoded(await request.body()), None
    async with request.form(max_part_size=MAX_BODY_BYTES) as form:
        file, papers = form.get("vocabulary"), form.get("papers") or form.get("paper")
        if not isinstance(file, UploadFile) or papers is None:
            raise InputError("the form needs the JSON as `papers`, and a file as `vocabulary`")
        value = _decoded(await papers.read() if isinstance(papers, UploadFile) else papers)
        stream = named_stream(await file.read(), file.filename)
    return value, await run_in_threadpool(read_vocabulary, stream)


def _decoded(content: bytes | str) -> Any:
    try:
        return json.loads(content)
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
