"""A repository that exports and imports by the rules of DSpace's Batch Metadata Editing.

The rules are those of `DSpaceCSV.java` and `MetadataImport.java`. Nothing here uses our code.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

COLLECTION = "123456789/2"


class RefusedError(Exception):
    pass


class Value(NamedTuple):
    text: str
    authority: str | None = None
    confidence: int = -1


@dataclass
class Repository:
    """`items` has each item's values by column, such as "dc.subject[en]"."""

    items: dict[str, dict[str, list[Value]]]
    controlled: tuple[str, ...] = ()
    collections: dict[str, str] = field(default_factory=dict)
    max_items: int = 1000

    def export(self) -> bytes:
        columns = sorted({column for item in self.items.values() for column in item})
        lines = [",".join(["id", "collection", *columns])]
        for item_id, item in self.items.items():
            cells = ["||".join(map(_exported, item.get(column, []))) for column in columns]
            cells = [item_id, self.collections.get(item_id, COLLECTION), *cells]
            lines.append(",".join('"' + cell.replace('"', '""') + '"' for cell in cells))
        return "".join(f"{line}\n" for line in lines).encode()

    def take(self, content: bytes) -> None:
        header, *lines = _records(content.decode())
        columns = [name.strip('"') for name in header.split(",")]
        if columns[0] != "id" or not all("." in c or c == "collection" for c in columns[1:]):
            raise RefusedError(f"a heading is not valid: {header!r}")
        if len(lines) > self.max_items:
            raise RefusedError("too many items")
        for line in lines:
            item_id, *cells = _cells(line)
            if item_id not in self.items:
                raise RefusedError(f"unknown item {item_id}")
            for column, cell in zip(columns[1:], cells, strict=True):
                if column == "collection":
                    self.collections[item_id] = cell
                else:
                    self._replace(self.items[item_id], column, cell)

    def _replace(self, item: dict[str, list[Value]], column: str, cell: str) -> None:
        name = column.partition("[")[0]
        pieces = [piece for piece in cell.split("||") if piece]
        if name not in self.controlled:
            pieces = [piece.partition("::")[0] for piece in pieces]
        for other in list(item):
            if other == column or (column.endswith("[*]") and other.partition("[")[0] == name):
                del item[other]
        if pieces:
            item[column] = list(map(_imported, pieces))


def _exported(value: Value) -> str:
    if value.authority is None:
        return value.text
    return f"{value.text}::{value.authority}::{value.confidence}"


def _imported(piece: str) -> Value:
    if "::" not in piece:
        return Value(piece.strip())
    text, authority, *rest = piece.split("::")
    if len(authority) > 100 or (rest and not re.fullmatch(r"-?\d+", rest[0])):
        raise RefusedError(f"the authority or the confidence is not valid: {piece!r}")
    return Value(text.strip(), authority, int(rest[0]) if rest else 600)


def _records(text: str) -> list[str]:
    """A line goes on while it has an odd number of quotation marks."""
    records: list[str] = []
    for line in re.split(r"\r\n|\r|\n", text)[:-1]:
        if records and records[-1].count('"') % 2:
            records[-1] += f"\n{line}"
        else:
            records.append(line)
    return records


def _cells(record: str) -> list[str]:
    cells: list[str] = []
    for part in record.split(","):
        last = cells[-1] if cells else ""
        if last.startswith('"') and (not last.endswith('"') or last.count('"') % 2):
            cells[-1] += f",{part}"
        else:
            cells.append(part)
    return [(cell[1:-1] if cell.startswith('"') else cell).replace('""', '"') for cell in cells]
