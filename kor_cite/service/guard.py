"""Refuse requests that should never reach a route, and mark every response as self-contained."""

import asyncio
import base64
import ipaddress
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kor_cite.service.limits import HEAVY_AT_ONCE, LIGHT_BODY_BYTES, MAX_BODY_BYTES, body_too_large

Refuse = Callable[[Request, Exception], Response]
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def writing(read_only: bool) -> list[Any]:
    """Return the dependencies of a route that changes the store. A read-only server refuses it."""

    async def refuse() -> None:
        raise HTTPException(403, "this server is read-only, so nothing can be changed")

    return [Depends(refuse)] if read_only else []


class Guard:
    """Middleware that checks each request's host, token, origin and size.

    A body waits on disk until it is whole, and only a few large ones are worked on at once.
    """

    def __init__(self, app: ASGIApp, token: str | None, refuse: Refuse) -> None:
        self._app = app
        self._token = token
        self._refuse = refuse
        self._heavy = asyncio.Semaphore(HEAVY_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        async with AsyncExitStack() as turn:

            async def send_marked(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
                    await turn.aclose()  # a slow reader must not hold up other uploads
                await send(message)

            with SpooledTemporaryFile(LIGHT_BODY_BYTES) as body:
                refusal = self._refusal(scope, Headers(scope=scope))
                try:
                    refusal = refusal or await _spool(Request(scope, receive), body)
                except ClientDisconnect:
                    return
                if refusal:
                    await self._refuse(Request(scope), refusal)(scope, receive, send_marked)
                    return
                if body.tell() > LIGHT_BODY_BYTES:
                    await turn.enter_async_context(self._heavy)
                await self._app(scope, _replay(body, receive), send_marked)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        """Return why the request must be refused, if its headers show a reason."""
        host = headers.get("host", "")
        if self._token is None:
            # Another site can point a name of its own at 127.0.0.1.
            if not is_loopback(_hostname(host)):
                return HTTPException(
                    403, "without KOR_CITE_TOKEN, the Host must be localhost or 127.0.0.1"
                )
        elif scope["path"] != "/health" and not secrets.compare_digest(
            _offered_token(headers), self._token.encode()
        ):
            return HTTPException(
                401,
                "send the token as `Authorization: Bearer TOKEN`, or in a browser as the password",
                {"WWW-Authenticate": 'Basic realm="kor-cite", charset="UTF-8"'},
            )
        if scope["method"] not in ("GET", "HEAD") and _is_from_another_site(headers, host):
            return HTTPException(403, "a page on another site may not post to this server")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES:
            return body_too_large()
        return None


async def _spool(request: Request, body: IO[bytes]) -> HTTPException | None:
    """Copy the request's body into a file. Return the refusal, if it cannot be kept."""
    try:
        async for chunk in request.stream():
            body.write(chunk)
            if body.tell() > MAX_BODY_BYTES:
                return body_too_large()
    except OSError as error:
        return HTTPException(503, f"the server cannot keep the upload: {error.strerror}")
    return None


def _replay(body: IO[bytes], receive: Receive) -> Receive:
    """Return a `receive` that gives the app the spooled body, and then the real messages."""
    size = body.tell()
    has_more = True
    body.seek(0)

    async def again() -> Message:
        nonlocal has_more
        if not has_more:
            return await receive()
        chunk = body.read(LIGHT_BODY_BYTES)
        has_more = body.tell() < size
        return {"type": "http.request", "body": chunk, "more_body": has_more}

    return again


def _hostname(host: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname
    return None


def _offered_token(headers: Headers) -> bytes:
    """Return the Bearer token, or the password of Basic authentication."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


def _is_from_another_site(headers: Headers, host: str) -> bool:
    origin = headers.get("origin")
    is_foreign = origin is not None and origin.partition("://")[2].lower() != host.lower()
    return is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")
