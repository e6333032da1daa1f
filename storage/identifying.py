"""Find a stored paper by any of its ids, or say why that cannot be done."""

import difflib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from citegraph.errors import AmbiguousIdError, UnknownPaperError
from citegraph.identifiers import name_key, possible_keys
from storage.schema import key_number, paper_keys, papers

_EXAMPLES = 3
_NEAR_IDS = 2000
_LONGEST_SHOWN_ID = 200
_WITH_TEXT = select(papers.c.pk, papers.c.id, papers.c.fields).where(papers.c.has_text)


def find_paper(connection: Connection, name: str) -> Any:
    """Return the `pk`, `id` and `fields` of the one paper that has this as any of its ids."""
    name = str(name).strip().replace("\0", "").encode(errors="replace").decode()
    if row := connection.execute(_WITH_TEXT.where(papers.c.id == name)).first():
        return row
    for key in possible_keys(name):
        claimants = papers_claiming(connection, key)
        if len(claimants) > 1:
            listed = ", ".join(row.id for row in claimants)
            raise AmbiguousIdError(
                f"several papers have the id {name!r}; name one, such as {listed}"
            )
        if claimants:
            return claimants[0]
    raise _unknown_paper_error(connection, name)


def papers_claiming(connection: Connection, key: str) -> Sequence[Any]:
    """Return the rows of the first few papers that have this key."""
    query = _WITH_TEXT.join(paper_keys).where(paper_keys.c.key == key_number(key))
    return connection.execute(query.order_by(papers.c.id).limit(_EXAMPLES)).all()


def _unknown_paper_error(connection: Connection, name: str) -> UnknownPaperError:
    # Only ids that sort near it are compared: a typo usually starts right, and a store may be huge.
    ids = select(papers.c.id).where(papers.c.has_text).limit(_NEAR_IDS)
    near = [
        *connection.scalars(ids.where(papers.c.id >= name).order_by(papers.c.id)),
        *connection.scalars(ids.where(papers.c.id < name).order_by(papers.c.id.desc())),
    ]
    shown = name[:_LONGEST_SHOWN_ID]
    close = difflib.get_close_matches(shown, near, n=_EXAMPLES)
    hint = f"did you mean {', '.join(close)}?" if close else "`kor-cite list` shows the ids"
    if name_key(name).startswith("doi:"):
        hint = f"`kor-cite fetch` gets a paper by its DOI; {hint}"
    return UnknownPaperError(f"no paper has the id {shown!r}; {hint}")
