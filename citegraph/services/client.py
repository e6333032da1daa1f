"""HTTP that keeps to a service's rate, retries within a bound, and keeps its key to itself."""

import json
import math
import os
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, NamedTuple

import httpx
import tenacity

from citegraph.errors import OptionError, ServiceError

MAX_ANSWER_SIZE = 32 * 2**20
_CONNECT_SECONDS, _SILENT_SECONDS = 3, 30
_SILENCES_AN_ANSWER = 4  # an answer that trickles gets this many time-outs' worth in all
_LONGEST_WAIT = 120
_ATTEMPTS, _ATTEMPTS_WHEN_BUSY, _ATTEMPTS_WHEN_SILENT = 4, 7, 2
_MOST_REDIRECTS = 5


class Unavailable(ServiceError):
    """No further question to this service is worth asking now."""


class Unreachable(Unavailable):
    """No connection could be made."""


class Refused(ServiceError):
    """The service did not take this one question."""


class _Passing(ServiceError):
    """A failure that may be gone at the next attempt."""

    def __init__(self, cause: str, attempts: int = _ATTEMPTS, wait: float = 0) -> None:
        super().__init__(cause)
        self.attempts, self.wait = attempts, wait


class KeyHeader(NamedTuple):
    """The HTTP header that carries a service's key, and what precedes the key in it."""

    name: str
    prefix: str = ""


class Client:
    """The connection to one service.

    `variable` starts the names of the service's `_URL` and `_RATE` environment variables. A service
    that takes a key has a `_KEY` variable too, and a `key_header` to send it in.
    """

    def __init__(
        self, variable: str, url: str, rate: float, key_header: KeyHeader | None = None
    ) -> None:
        self._key_variable = f"{variable}_KEY" if key_header else None
        self._base = _address(f"{variable}_URL", url)
        self._interval = 1 / _positive(f"{variable}_RATE", rate)
        self._silence = _positive("KOR_CITE_FETCH_TIMEOUT", _SILENT_SECONDS)
        self._key = os.environ.get(self._key_variable, "").strip() if self._key_variable else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise OptionError(f"{variable}_KEY holds a character that no key has")
        self._credentials = (
            {key_header.name: key_header.prefix + self._key} if key_header and self._key else {}
        )
        self._http = httpx.Client(
            headers={
                "User-Agent": f"kor-cite/{version('kor-cite')} (keyphrases of scholarly papers)"
            },
            timeout=httpx.Timeout(self._silence, connect=min(_CONNECT_SECONDS, self._silence)),
        )
        self._ready_at = 0.0
        self._has_answered = False
        self.requests = 0

    def close(self) -> None:
        self._http.close()

    def address_size(self, path: str, query: Mapping[str, Any]) -> int:
        """Return the bytes that the request's address would have."""
        return len(self._base + path + "?" + str(httpx.QueryParams(query)))

    def json(self, path: str, query: Mapping[str, Any], body: Any = None) -> Any:
        """Send a GET, or a POST if there is a `body`, and return the JSON, or None for a 404.

        `path` is already escaped.
        """
        return self._retried(path, query, body, is_json=True)

    def content(self, path: str) -> bytes | None:
        """Send a GET, and return the answer's bytes, or None for a 404."""
        content: bytes | None = self._retried(path, {}, None, is_json=False)
        return content

    def _retried(self, path: str, query: Mapping[str, Any], body: Any, *, is_json: bool) -> Any:
        def failure(state: tenacity.RetryCallState) -> Any:
            return state.outcome and state.outcome.exception()

        backoff = tenacity.wait_exponential(
            multiplier=0.5 * min(10 * self._interval, 1)
        ) + tenacity.wait_random(0, self._interval)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Passing),
            stop=lambda state: state.attempt_number >= failure(state).attempts,
            wait=lambda state: max(failure(state).wait, backoff(state)),
            reraise=True,
        )
        url = httpx.URL(self._base + path, params=query)
        try:
            return retrying(self._answer, url, body, is_json)
        except _Passing as error:
            kind = Unavailable if error.attempts == _ATTEMPTS_WHEN_BUSY else ServiceError
            raise kind(str(error)) from None

    def _answer(self, url: httpx.URL, body: Any, is_json: bool) -> Any:
        for _ in range(_MOST_REDIRECTS + 1):
            response, content = self._exchange(url, body)
            if response.next_request is None:
                break
            url = response.next_request.url
        else:
            raise ServiceError("it redirects without end")
        status = response.status_code
        if status == httpx.codes.NOT_FOUND:
            return None
        if status != httpx.codes.OK:
            raise self._failure(response, content)
        if not is_json:
            return content
        try:
            value = json.loads(content)
        except (ValueError, RecursionError):
            raise _Passing("it answered with something other than JSON") from None
        if isinstance(value, dict) and value.keys() & {"error", "errCode", "errMsg", "message"}:
            raise _Passing(f"it answered with an error{self._quoted(content)}")
        return value

    def _exchange(self, url: httpx.URL, body: Any) -> tuple[httpx.Response, bytes]:
        time.sleep(max(self._ready_at - time.monotonic(), 0))
        home = httpx.URL(self._base)
        is_home = (url.scheme, url.host, url.port) == (home.scheme, home.host, home.port)
        self.requests += 1
        deadline = time.monotonic() + _SILENCES_AN_ANSWER * self._silence
        content = bytearray()
        try:
            with self._http.stream(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers=self._credentials if is_home else {},
            ) as response:
                self._has_answered = True
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > MAX_ANSWER_SIZE:
                        raise ServiceError(f"its answer is over {MAX_ANSWER_SIZE // 2**20} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        # None of them is chained: httpx's own messages may quote a header.
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            kind = _Passing if self._has_answered else Unreachable
            raise kind("it cannot be reached") from None
        except httpx.TimeoutException:
            raise _Passing("it did not answer in time", _ATTEMPTS_WHEN_SILENT) from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise _Passing("its answer was cut short or garbled") from None
        finally:
            self._ready_at = time.monotonic() + self._interval
        return response, bytes(content)

    def _failure(self, response: httpx.Response, content: bytes) -> ServiceError:
        status, wait = response.status_code, _retry_after(response.headers.get("Retry-After", ""))
        cause = f"it answered {status}{self._quoted(content)}"
        if wait > _LONGEST_WAIT:
            return Unavailable(
                f"it asks for a pause of {math.ceil(wait / 60)} minutes{self._key_advice()}"
            )
        if status == httpx.codes.TOO_MANY_REQUESTS:
            return _Passing(
                f"it is too busy, or the budget is spent{self._key_advice()}",
                _ATTEMPTS_WHEN_BUSY,
                wait,
            )
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            advice = f"; check {self._key_variable}" if self._key else self._key_advice()
            return Unavailable(cause + advice)
        is_passing = response.is_server_error or status == httpx.codes.REQUEST_TIMEOUT
        return _Passing(cause, wait=wait) if is_passing else Refused(cause)

    def _key_advice(self) -> str:
        is_lacking = self._key_variable and not self._key
        return f" (a key in {self._key_variable} may help)" if is_lacking else ""

    def _quoted(self, content: bytes) -> str:
        """Return the service's own words after a colon, with the key hidden, if it gave any."""
        try:
            value = json.loads(content)
            words = " ".join(
                str(value[name]) for name in ("error", "message", "errMsg") if value.get(name)
            )
        except (AttributeError, RecursionError, ValueError):
            return ""
        words = words.replace(self._key, "***") if self._key else words
        return f": {' '.join(words.split())[:200]}" if words else ""


def _retry_after(header: str) -> float:
    try:
        if header.strip()[:1].isdigit():
            return min(float(header), 10**7)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0


def _address(variable: str, default: str) -> str:
    address = (os.environ.get(variable) or default).strip().rstrip("/")
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise OptionError(f"{variable} must be an http or https address")
    return address


def _positive(variable: str, default: float) -> float:
    try:
        value = float(os.environ.get(variable) or default)
    except ValueError:
        value = 0
    if not 0 < value < math.inf:
        raise OptionError(f"{variable} must be a number above 0")
    return value
