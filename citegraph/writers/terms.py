"""A keyphrase as a catalogue takes it."""

from typing import NamedTuple

from citegraph.paper import Verdict


class Term(NamedTuple):
    text: str
    is_concept: bool = False
    uri: str | None = None
    decision: Verdict | None = None
    present: bool = True
    found_in: tuple[str, ...] = ()
    """Where a term that the paper does not say was found."""


class Authority(NamedTuple):
    """The vocabulary that concepts are from, and the language of their labels."""

    name: str = ""
    uri: str | None = None
    language: str = "en"
