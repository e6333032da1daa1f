"""Which items of a DSpace repository a paper stands for, by the rows that were kept with it."""

import re

from citegraph.paper import Original, Paper

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def item_rows(paper: Paper) -> list[tuple[str, Original]]:
    """Return each exported row after its item's id. A new item, whose id is "+", has none."""
    rows = (original for original in paper.originals if original.format == "dspace")
    named = ((dict(row.fields).get("id", ""), row) for row in rows)
    return [
        (item_id.lower() if _UUID.fullmatch(item_id) else item_id, row)
        for item_id, row in named
        if item_id not in ("", "+")
    ]


def item_uuids(paper: Paper) -> set[str]:
    """A UUID names one item for good. The numbers of DSpace 5 recur in every repository."""
    return {item_id for item_id, _ in item_rows(paper) if _UUID.fullmatch(item_id)}
