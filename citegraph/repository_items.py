"""Which items of a DSpace repository a paper stands for, by the rows that were kept with it."""

import re
from typing import NamedTuple

from citegraph.paper import Original, Paper

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class ItemRow(NamedTuple):
    item_id: str
    row: Original


def item_rows(paper: Paper) -> list[ItemRow]:
    """Return the paper's exported rows, but for those of new items, whose id is "+"."""
    rows = []
    for original in paper.originals:
        if original.format != "dspace":
            continue
        item_id = dict(original.fields).get("id", "")
        if item_id not in ("", "+"):
            rows.append(ItemRow(item_id.lower() if _UUID.fullmatch(item_id) else item_id, original))
    return rows


def item_uuids(paper: Paper) -> set[str]:
    """Return the ids of the paper's items that are UUIDs.

    A UUID names one item for good, whereas the numbers of DSpace 5 recur in every repository.
    """
    return {item_id for item_id, _ in item_rows(paper) if _UUID.fullmatch(item_id)}
