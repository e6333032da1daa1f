"""Refuse requests that should never reach a route, and mark every response as self-contained."""

import base64
import ipaddress
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kor_cite.service.limits import MAX_BODY_BYTES, body_too_large

_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def writing(read_only: bool) -> list[Any]:
    """The dependencies of a route that changes the store."""

    async def refuse() -> None:
        raise HTTPException(403, "this server is read-only, so nothing can be changed")

    return [Depends(refuse)] if read_only else []


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise body_too_large()
            return message

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if refusal := self._refusal(scope, Headers(scope=scope)):
            app = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
        await app(scope, receive_within_limit, send_marked)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "")
        if self._token is None:
            # Another site can point a name of its own at 127.0.0.1.
            if not is_loopback(_hostname(host)):
                return HTTPException(
                    403, "without KOR_CITE_TOKEN, the Host must be localhost or 127.0.0.1"
                )
        elif scope["path"] != "/health" and not secrets.compare_digest(
            _offered(headers), self._token.encode()
        ):
            return HTTPException(
                401,
                "send the token as `Authorization: Bearer TOKEN`, or in a browser as the password",
                {"WWW-Authenticate": 'Basic realm="kor-cite", charset="UTF-8"'},
            )
        if scope["method"] not in ("GET", "HEAD") and _is_from_another_site(headers, host):
            return HTTPException(403, "a page on another site may not post to this server")
        length = headers.get("content-length", "")
        return (
            body_too_large() if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES else None
        )


def _hostname(host: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname
    return None


def _offered(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


def _is_from_another_site(headers: Headers, host: str) -> bool:
    origin = headers.get("origin")
    is_foreign = origin is not None and origin.partition("://")[2].lower() != host.lower()
    return is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")
