"""Cut the records of an import into batches, each of which is one transaction."""

from collections.abc import Iterable, Iterator

from citegraph.paper import Record
from storage.rows import Version

# Each commit rewrites most pages of the index of links, so large batches keep ingest linear.
_BATCH_RECORDS = 4000
_BATCH_ROWS = 240_000
_CHARACTERS_PER_ROW = 400


def batches(
    incoming: Iterable[Record], files: dict[str, str], stamp: int
) -> Iterator[list[Version]]:
    """Yield the records as versions, in batches. Note each file's name in `files`, by its path."""
    batch: list[Version] = []
    rows = 0
    for record in incoming:
        version = Version.of(record, stamp)
        batch.append(version)
        if record.source:
            files[record.source] = version.file or ""
        # Long abstracts and bodies count too, so that a batch's memory has a bound.
        rows += (
            sum(map(len, (version.parts or {}).values()))
            + (len(version.fields) + len(version.body)) // _CHARACTERS_PER_ROW
        )
        if len(batch) >= _BATCH_RECORDS or rows >= _BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch
