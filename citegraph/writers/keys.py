"""Citation keys that stay unique within one output."""

import re

from citegraph.paper import Paper


class CitationKeys:
    """The keys that one output has used. BibTeX ignores their case."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, key: str, paper: Paper) -> str:
        """Return the key, with a suffix if it is already taken, and note it as taken."""
        if key.casefold() in self._uses:
            # A suffix such as "-2" could take the key of a later record, so a hash is used.
            key = f"{key}-{paper.text_hash()[-6:]}"
        while (uses := self._uses.get(key.casefold())) is not None:
            self._uses[key.casefold()] = uses + 1
            key = f"{key}-{uses + 1}"
        self._uses[key.casefold()] = 1
        return key


def bibtex_key(kept_key: str, paper: Paper) -> str:
    """Return the record's key without the signs that would end it.

    If none is left, return the paper's id, with such signs spelled as codes.
    """
    if key := re.sub(r'[\s\0-\x1f\x7f-\x9f\ud800-\udfff,={}"\\@]', "", kept_key):
        return key
    return re.sub(r"[^A-Za-z0-9_:./-]", lambda sign: f"+{ord(sign.group()):x}", paper.id)
