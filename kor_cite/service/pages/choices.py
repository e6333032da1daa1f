"""The controls of an extraction, as they come from a form. An empty one means the default."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from fastapi import Response

from citegraph.errors import OptionError
from citegraph.paper import Paper
from kor_cite.io.result_formats import Layout, one_download
from kor_cite.library import Library
from kor_cite.methods import DEFAULT_METHOD, METHODS
from kor_cite.options import DEFAULT_TOP, Options
from kor_cite.result import Result
from kor_cite.service.responses import download

MOST_PHRASES = 100
NO_VOCABULARY = "none"


def number(text: str, kind: type, keyword: str, least: float, most: float) -> Any:
    """None for an empty field. A decimal comma is as good as a point."""
    if not text.strip():
        return None
    try:
        if least <= (value := kind(text.replace(",", ".", kind is float))) <= most:
            return value
    except ValueError:
        pass
    whole = "whole " * (kind is int)
    raise OptionError(f"`{keyword}` must be a {whole}number from {least:,g} to {most:,g}")


def offered_methods(library: Library) -> list[str]:
    trained = library.models.names()
    return [
        name
        for name, one in METHODS.items()
        if (one.bundled or not one.supervised or name in trained) and name != "random"
    ]


@dataclass(frozen=True)
class Choices:
    method: str = ""
    top: str = ""
    threshold: str = ""
    vocabulary: str = ""

    def over(self, base: Options, library: Library) -> Options:
        """What is left empty stays as in `base`."""
        changes: dict[str, Any] = {}
        if self.method and self.method != (base.method or DEFAULT_METHOD):
            top = None if base.top == "auto" else base.top
            changes |= {"method": self.method, "model": None, "absent": False, "top": top}
        top = number(self.top, int, "top", 1, MOST_PHRASES)
        if top is not None and top != (base.top or (base.threshold is None and DEFAULT_TOP)):
            changes["top"] = top
        if self.vocabulary and self.vocabulary != vocabulary_id(base):
            chosen = (
                None
                if self.vocabulary == NO_VOCABULARY
                else library.saved.options.vocabulary(self.vocabulary)
            )
            changes |= {"vocabulary": chosen, "label_language": None}
        return replace(base, **changes)

    def cut(self, result: Result) -> Result:
        """The threshold only ever shortens a list."""
        least = number(self.threshold, float, "threshold", 0, 1) or 0
        return replace(result, keyphrases=tuple(one for one in result if one.score >= least))

    def shown(self, options: Options) -> "Choices":
        """With the defaults filled in."""
        top = options.top or (options.threshold is None and DEFAULT_TOP)
        method, top_text = options.method or DEFAULT_METHOD, str(top) if type(top) is int else ""
        return Choices(method, top_text, self.threshold, vocabulary_id(options))


def vocabulary_id(options: Options) -> str:
    return NO_VOCABULARY if options.concepts is None else options.concepts.digest


def results_file(pairs: Iterable[tuple[Paper, Result]], format: str, layout: Layout) -> Response:
    # The mark is for Excel. Programs that import the other formats may not expect it.
    bom = format in ("csv", "paper-csv")
    return download(*one_download(format, pairs, layout), bom=bom)
