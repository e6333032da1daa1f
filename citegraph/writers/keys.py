"""Citation keys that stay unique within one output."""

import re

from citegraph.paper import Paper


class CitationKeys:
    """The keys that one output has used. BibTeX ignores their case."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, key: str, paper: Paper) -> str:
        """A suffix such as "-2" could take the key of a later record, so a hash is used."""
        if key.casefold() in self._uses:
            key = f"{key}-{paper.text_hash()[-6:]}"
        while (uses := self._uses.get(key.casefold())) is not None:
            self._uses[key.casefold()] = uses + 1
            key = f"{key}-{uses + 1}"
        self._uses[key.casefold()] = 1
        return key


def bibtex_key(own: str, paper: Paper) -> str:
    """The record's own key less what would end it, or else the id with such signs as codes."""
    return re.sub(r'[\s\0-\x1f\x7f-\x9f\ud800-\udfff,={}"\\@]', "", own) or re.sub(
        r"[^A-Za-z0-9_:./-]", lambda sign: f"+{ord(sign.group()):x}", paper.id
    )
