"""A search as a tree of terms, which each service then spells in its own way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Field = Literal["any", "title", "abstract", "title and abstract"]


class Untranslatable(Exception):
    """A service cannot run a query. The message is the reason, as a clause."""


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a phrase. Of all marks that a service may read as syntax, it holds only * and ?."""

    text: str
    field: Field = "any"
    is_quoted: bool = False
    distance: str = ""
    """Such as "~2": how far a word's spelling, or a phrase's words, may stray."""

    @property
    def has_wildcard(self) -> bool:
        return "*" in self.text or "?" in self.text

    def spelt(self) -> str:
        """Return the term as a query has it. Quotes keep "NOT" from being read as an operator."""
        if re.fullmatch(r"[\w*?]+", self.text) and (self.has_wildcard or self.distance):
            return self.text + self.distance
        is_bare = self.text.isalnum() and not self.is_quoted and not self.text.isupper()
        return (self.text if is_bare else f'"{self.text}"') + self.distance


@dataclass(frozen=True, slots=True)
class Group:
    operator: Literal["AND", "OR"]
    parts: tuple["Term | Group", ...]
    excluded: tuple["Term | Group", ...] = ()
    """What a paper must not have. Only an AND has any."""


@dataclass(frozen=True, slots=True)
class Words:
    """A query with no operators, in which all punctuation is text."""

    text: str


@dataclass(frozen=True, slots=True)
class Native:
    """A query in syntax that only one service has, which gets it as typed."""

    text: str
    service: str

    def text_for(self, service: str) -> str:
        if service != self.service:
            raise Untranslatable(f"it is in syntax that only {self.service} has")
        return self.text


Query = Words | Native | Term | Group


class Operators(NamedTuple):
    """How a service spells AND, OR and NOT."""

    both: str = " AND "
    either: str = " OR "
    but_not: str = " NOT "


def terms_of(node: Term | Group) -> Iterator[Term]:
    if isinstance(node, Term):
        yield node
    else:
        for part in (*node.parts, *node.excluded):
            yield from terms_of(part)


def require_simple_wildcard(term: Term) -> None:
    if term.has_wildcard and not re.fullmatch(r"\w+\*", term.text):
        raise Untranslatable(f"its only wildcard is a * after a single word, unlike {term.spelt()}")


def spell(node: Term | Group, spell_term: Callable[[Term], str], operators: Operators) -> str:
    """Spell a query's tree as text.

    Every inner group gets brackets, since services differ on which operator binds tighter.
    """
    if isinstance(node, Term):
        return spell_term(node)

    def inner(part: Term | Group) -> str:
        text = spell(part, spell_term, operators)
        return text if isinstance(part, Term) else f"({text})"

    joiner = operators.both if node.operator == "AND" else operators.either
    wanted = joiner.join(map(inner, node.parts))
    return operators.but_not.join([wanted, *map(inner, node.excluded)])
