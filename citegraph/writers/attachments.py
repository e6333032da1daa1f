"""The files that a record links to, and BibTeX's `file` field for them.

JabRef and Zotero spell that field as "title:path:type", joined by semicolons.
"""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from citegraph.paper import Paper
from citegraph.writers.plain import safe_lines

_ENTRY = re.compile(r"(?:\\.|[^;])+")
_TITLED_ENTRY = re.compile(r"(?:\\.|[^:\\])*:((?:\\.|[^:\\])*):[^:]*")
# A manager cannot open a file that lies in an archive, and nobody reads an article as XML.
_NO_ATTACHMENT = re.compile(r"\.(?:zip|tar|tgz|gz|bz2|xz)(?:[/\\]|$)|\.(?:n?xml|tei)$", re.I)


def unattached(paper: Paper, attached: Iterable[str]) -> list[str]:
    """Return the paths of the paper's documents, but for those whose name is attached already.

    An upload has only its name, which a manager looks for beside the file that it imports.
    """
    # A Windows path is cut at either slash.
    names = {PureWindowsPath(path).name for path in attached}
    paths = []
    for document in paper.documents:
        path = document.path or document.name
        name = PureWindowsPath(path).name
        if name not in names and not _NO_ATTACHMENT.search(path):
            names.add(name)
            paths.append(path)
    return paths


def file_entry(path: str) -> str:
    """Return the entry for a file's path or for an address on the web."""
    path = re.sub(r"[\\:;$]", r"\\\g<0>", safe_lines(path))
    if path.lower().endswith(".pdf"):
        return f"PDF:{path}:application/pdf"
    return f"Link:{path}:text/html" if path.startswith("http") else f"Attachment:{path}:"


def file_paths(field: str) -> list[str]:
    """Return the paths of a field's entries, but for addresses on the web.

    An entry may be a bare path, as Better BibTeX writes it.
    """
    paths = []
    # Mendeley spells a backslash as a formula, and puts braces round an escaped sign.
    field = re.sub(r"\{(\\.)\}", r"\1", field.replace(r"$\backslash$", "\\"))
    for entry in _ENTRY.findall(field):
        titled = _TITLED_ENTRY.fullmatch(entry)
        paths.append(re.sub(r"\\([^A-Za-z0-9.])", r"\1", titled[1] if titled else entry).strip())
    return [path for path in paths if path and not path.startswith("http")]
