"""A query as each database spells it. Terms hold only letters, digits, spaces and a last *."""

from collections.abc import Callable, Sequence

Groups = Sequence[Sequence[str]]


def _boolean(groups: Groups, field: str = "") -> str:
    def term(text: str) -> str:
        # Quotes keep a word such as "near" or "not" from being read as an operator.
        return (text if text.endswith("*") and " " not in text else f'"{text}"') + field

    alternatives = [" OR ".join(map(term, group)) for group in groups]
    return " AND ".join(f"({one})" if len(groups) > 1 else one for one in alternatives)


DATABASES: dict[str, tuple[str, Callable[[Groups], str]]] = {
    "pubmed": ("PubMed", lambda groups: _boolean(groups, "[tiab]")),
    "scopus": ("Scopus", lambda groups: f"TITLE-ABS-KEY({_boolean(groups)})"),
    "wos": ("Web of Science", lambda groups: f"TS=({_boolean(groups)})"),
}
