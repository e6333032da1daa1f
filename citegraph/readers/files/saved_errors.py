"""Recognise a web service's error message, saved where its records were expected."""

import json
import re
from contextlib import suppress
from http import HTTPStatus

from citegraph.readers.base import HEAD_SIZE, Source
from citegraph.readers.cleanup.fields import clean_text
from citegraph.readers.files.xml_records import has_tag, root_name

_MESSAGE_KEYS = ("error", "errors", "errmsg", "errormessage", "message", "detail")
_RECORD_KEYS = frozenset({"title", "abstract", "id", "paperid", "corpusid", "doi", "data"})
_ERROR_ELEMENT = re.compile(r"<(?:error|errMsg|errorMessage)\b[^<>]*>([^<]*)", re.I)
_HEADING = re.compile(r"<(?:title|h1)\b[^<>]*>([^<]{1,200})<", re.I)
_PHRASES = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
_STATUS = re.compile(
    rf"(?:(?:HTTP\S*|error|status|code)\W+){{0,3}}(?:[45]\d\d\W*)?"
    rf"(?:(?:resource|page|the service is) )?(?:{_PHRASES}|access denied|gateway time-out"
    r"|service temporarily unavailable|(?:API )?rate limit exceeded|just a moment)\W*"
    r"|(?:HTTP\S* |error(?: code)?:? )+\d{3,4}\b.*",
    re.I,
)
_ERROR_HEADING = re.compile(r"\b[45]\d\d\W+(?:error|page|not)\b|\b(?:error|not found)\W*$", re.I)
_MAX_LINE_LENGTH = 200


def saved_error(source: Source) -> str | None:
    """Return the cause to report if the whole file is an error message."""
    text = source.head.strip()
    if text.startswith("{"):
        if len(source.head) < HEAD_SIZE:
            with suppress(ValueError, RecursionError):
                return error_in_json(json.loads(text))
        return None
    if text.startswith("<"):
        return _cause(_markup_message(source))
    first, _, rest = text.partition("\n")
    is_alone = not rest or first.startswith("HTTP/")
    is_status = is_alone and len(first) < _MAX_LINE_LENGTH and _STATUS.fullmatch(first)
    return _cause(first) if is_status else None


def error_in_json(value: object) -> str | None:
    """Return the cause to report if a decoded JSON value is an error message."""
    return _cause(_json_message(value))


def _cause(message: str) -> str | None:
    message = clean_text(message[:1000])
    quoted = message if len(message) <= 120 else f"{message[:120]}..."
    return f'it is a web service\'s error message, not records: "{quoted}"' if quoted else None


def _json_message(value: object) -> str:
    if not isinstance(value, dict):
        return ""
    fields = {key.lower(): item for key, item in value.items()}
    if fields.keys() & _RECORD_KEYS or fields.get("status") == "ok":
        return ""
    if isinstance(search := fields.get("esearchresult"), dict):
        return _words(search.get("ERROR"))
    return ": ".join(
        words.rstrip(".") for key in _MESSAGE_KEYS if (words := _words(fields.get(key)))
    )


def _words(message: object) -> str:
    """Return the text of a message, which may come in a list or in an object."""
    if isinstance(message, list):
        message = next(iter(message), None)
    if isinstance(message, dict):
        message = message.get("message") or message.get("msg")
    return message if isinstance(message, str) else ""


def _markup_message(source: Source) -> str:
    """Return the error that an HTML page or an XML answer reports, or "" if it reports none."""
    has_html_root = (root_name(source) or "").lower() in ("html", "head", "body", "h1")
    if has_html_root or source.head.lstrip()[:14].lower() == "<!doctype html":
        for heading in _HEADING.findall(source.head):
            # A site puts its own name before or after the status.
            parts = [part.strip() for part in re.split(r"\s[|–—-]\s", heading)]
            if any(_STATUS.fullmatch(part) or _ERROR_HEADING.search(part) for part in parts):
                return str(heading)
        return ""
    # Among records, an error is about one of them.
    if len(source.head) == HEAD_SIZE or not (error := _ERROR_ELEMENT.search(source.head)):
        return ""
    if has_tag(source, "title", "article-title", "ArticleTitle", "record", "PMID"):
        return ""
    code = re.search(r"""\bcode=["'](\w+)""", error[0])
    return ": ".join(filter(None, (code and code[1], error[1].strip()))) or "error"
