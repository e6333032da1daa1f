"""A query as each database spells it.

Terms hold only letters, digits, spaces, a last *, and the symbols of C++, C# and .NET.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kor_cite.overview.search_string.terms import has_symbol

Groups = Sequence[Sequence[str]]


class Database(NamedTuple):
    title: str
    spell: Callable[[Groups], str]


def _boolean(groups: Groups, field: str = "", *, has_braces: bool = False) -> str:
    def term(text: str) -> str:
        # Scopus heeds a symbol only in braces. In a phrase, the other words narrow it enough.
        if has_braces and has_symbol(text) and " " not in text and not text.endswith("*"):
            return f"{{{text}}}"
        # Quotes keep a word such as "near" or "not" from being read as an operator.
        return (text if text.endswith("*") and " " not in text else f'"{text}"') + field

    alternatives = [" OR ".join(map(term, group)) for group in groups]
    return " AND ".join(
        f"({group_text})" if len(groups) > 1 else group_text for group_text in alternatives
    )


DATABASES = {
    "pubmed": Database("PubMed", lambda groups: _boolean(groups, "[tiab]")),
    "scopus": Database(
        "Scopus", lambda groups: f"TITLE-ABS-KEY({_boolean(groups, has_braces=True)})"
    ),
    "wos": Database("Web of Science", lambda groups: f"TS=({_boolean(groups)})"),
}
