"""When a record goes and its paper stays, what people decided stays with the paper."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from citegraph.merging import naming_order
from storage.rows import summary_of
from storage.writing.ledger import Lineage


def leave_to_others(gone: Sequence[Lineage], others: Iterable[Lineage]) -> dict[Lineage, Lineage]:
    """Give each gone record's corrections to the record that will name its paper.

    Return those heirs, which are due the decisions too. A record whose paper goes has none.
    """
    staying = defaultdict(list)
    for lineage in others:
        if lineage.row and lineage.current and lineage.current.summary.paper.has_text:
            staying[lineage.row.paper].append(lineage)
    heirs = {}
    for lineage in gone:
        if candidates := staying.get(lineage.row.paper):
            heir = min(candidates, key=lambda candidate: naming_order(candidate.version.summary))
            heirs[lineage] = heir
            if lineage.row.corrections:
                heir.current = heir.version.with_corrections_of(summary_of(lineage.row))
                heir.must_write = True
    return heirs
