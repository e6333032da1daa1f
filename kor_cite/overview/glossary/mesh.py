"""An abridged MeSH, which tells a disease from a drug and knows their other names."""

import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from kor_cite.overview.glossary import DATA

MESH_PATH = DATA / "mesh.txt.xz"
Kind = Literal["method", "condition", "substance", "treatment", "organism", "people", "place"]
KINDS_OF_BRANCHES: dict[Kind, tuple[str, ...]] = {
    "method": ("E05.318", "N05.715", "V"),
    "condition": ("C", "F03", "F01.145.126", "G08.686.157"),
    "substance": ("D",),
    "treatment": ("E02", "E03", "E04", "E06", "F04.754"),
    "organism": ("B",),
    "people": ("M",),
    "place": ("Z",),
}
"""These are the branches of MeSH's tree that are kept. A heading has the first kind that fits."""
# Papers drop the second half of a Latin name, although MeSH has no entry term for that.
_EVERYDAY_NAME = re.compile(r"^(\w+) (?:Mellitus|Pectoris|Vulgaris)$")
_SEPARATORS = re.compile(r"'s\b|[\W_]+")


@dataclass(eq=False)
class Heading:
    label: str
    kind: Kind
    names: list[str]
    """These are its label and entry terms, in the order of words that a text would use."""
    parents: list["Heading"] = field(default_factory=list)
    depth: int = 0
    """It is 0 for a heading at the top of a branch, such as "Cardiovascular Diseases"."""

    def lineage(self, steps: int = 99) -> Iterator["Heading"]:
        """Yield this heading and the broader ones, up to so many steps above it."""
        yield self
        for parent in self.parents if steps else ():
            yield from parent.lineage(steps - 1)


def name_key(name: str) -> str:
    """Return a key that is blind to case, punctuation and a plural's "s", and quick to make."""
    return _SEPARATORS.sub("", name.lower()).removesuffix("s")


class Mesh:
    def __init__(self, text: str) -> None:
        """Read an outline. A line has a tab for each level, then the label and the other names.

        A heading that has several places in the tree has its other names at the first.
        """
        self._by_label: dict[str, Heading] = {}
        self._by_name: dict[str, list[Heading]] = defaultdict(list)
        path: list[Heading] = []
        kind: Kind = "method"
        for line in text.splitlines():
            if line.startswith("="):
                kind = next(known for known in KINDS_OF_BRANCHES if known == line[1:])
                continue
            depth = line.count("\t")
            label, *others = line[depth:].split("|")
            heading = self._by_label.get(label.lower())
            if heading is None:
                names = others if ", " in label else [label, *others]
                heading = self._by_label[label.lower()] = Heading(label, kind, names, depth=depth)
                for name in (*names, *_EVERYDAY_NAME.findall(label)):
                    self._by_name[name_key(name)].append(heading)
            del path[depth:]
            # A few headings of MeSH are each other's ancestors, in different branches.
            if path and path[-1] not in heading.parents and heading not in path[-1].lineage():
                heading.parents.append(path[-1])
            path.append(heading)

    def labelled(self, label: str) -> Heading | None:
        """Return the heading that an indexer would write so."""
        return self._by_label.get(label.lower())

    def of_kind(self, kind: Kind) -> list[Heading]:
        return [heading for heading in self._by_label.values() if heading.kind == kind]

    def named(self, phrase: str) -> Heading | None:
        """Return the heading that a text means by the phrase."""
        headings = self._by_name.get(name_key(phrase))
        return headings[0] if headings else None


@cache
def bundled_mesh() -> Mesh:
    return Mesh(lzma.decompress(MESH_PATH.read_bytes()).decode())
