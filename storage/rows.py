"""A record as table rows."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Table

from citegraph.summary import Summary
from citegraph.identifiers import name_key
from citegraph.lines import paper_from_line, paper_to_line, reference_line, storable
from citegraph.linking import reference_keys
from citegraph.paper import Decision, Paper, Record
from citegraph.versions import version_key
from storage.schema import NO_SLOT, contexts, key_number, links, references

Rows = list[tuple[Any, ...]]
_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass
class Incoming:
    """A record as rows, made before the write lock is taken. Each row lacks its record's key."""

    version_key: int
    summary: Summary
    fields: str
    file: str | None
    source: int
    parts: dict[Table, Rows]
    decisions: tuple[Decision, ...]
    """They are no part of the record, nor of its digest."""
    shared_key: int | None = None

    @classmethod
    def of(cls, record: Record) -> "Incoming":
        paper = record.paper
        listed: Rows = [
            (slot, _json(reference_line(one))) for slot, one in enumerate(paper.references)
        ]
        linked, passages = _link_and_context_rows(paper)
        for number, one in enumerate(paper.cited_by):
            slot = NO_SLOT - len(paper.cited_by) + number
            listed.append((slot, _json(reference_line(one))))
            linked += [
                (slot, rank, True, key_number(key)) for rank, key in enumerate(reference_keys(one))
            ]
        fields = fields_json(paper)
        # Texts apart from the rest: repr would spend most of its time escaping them.
        texts = "\0".join([fields, *(row[1] for row in listed), *(row[5] for row in passages)])
        places = [row[:5] if row[6:] == (None, None) else row[:5] + row[6:] for row in passages]
        digest = hashlib.sha256(f"{places}{texts}".encode(errors="replace"))
        source = key_number(record.source)
        summary = Summary.of(record, digest.hexdigest()[:32], source)
        parts = {references: listed, links: linked, contexts: passages}
        key = key_number(version_key(record, summary.digest))
        return cls(
            key, summary, fields, storable(record.file) or None, source, parts, paper.decisions
        )


def summary_of(row: Any) -> Summary:
    """From a row of `records`."""
    counts = row.reference_count, row.citing_count, row.linked_count
    values = json.loads(row.corrections or "{}")
    corrections = {name: tuple(one) if type(one) is list else one for name, one in values.items()}
    paper = paper_from_fields(row.fields)
    return Summary(row.format, paper, row.digest, *counts, corrections, row.side, row.source)


def corrections_json(corrections: Mapping[str, Any]) -> str | None:
    return _json(dict(corrections)) if corrections else None


def fields_json(paper: Paper) -> str:
    """A paper's metadata, as its line holds it."""
    return _json(paper_to_line(paper.bare()))


def paper_from_fields(fields: str) -> Paper:
    return paper_from_line(json.loads(fields), require_text=False)


def _link_and_context_rows(paper: Paper) -> tuple[Rows, Rows]:
    keys = [reference_keys(reference) for reference in paper.references]
    slots: dict[tuple[bool, str], int] = {}
    passages: Rows = []
    for is_cited, group_of_kind in ((False, paper.citing_contexts), (True, paper.cited_contexts)):
        for context in group_of_kind:
            slot, name = (
                NO_SLOT if is_cited or context.reference is None else context.reference,
                context.paper_id,
            )
            if name and slot != NO_SLOT:
                keys[slot] = list(dict.fromkeys([name_key(name), *keys[slot]]))
            elif name:
                slot = slots.setdefault((is_cited, name), len(keys) + len(slots))
            passages.append(
                (
                    slot,
                    len(passages),
                    is_cited,
                    name,
                    context.section,
                    storable(context.text),
                    context.title,
                    context.year,
                )
            )
    linked: Rows = [
        (slot, rank, False, key_number(key))
        for slot, own in enumerate(keys)
        for rank, key in enumerate(own)
    ]
    linked += [
        (slot, 0, cited, key_number(name_key(name))) for (cited, name), slot in slots.items()
    ]
    return linked, passages
