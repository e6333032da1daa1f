"""One paper from its records: the best of each field, and an id that names no other paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from citegraph.cut_titles import is_cut
from citegraph.grouping import LOCAL_KEY, group, key_order
from citegraph.summary import SUFFIXED, Summary
from citegraph.identifiers import name_key
from citegraph.linking import TITLE_KEY, abstract_opening, identifier_keys
from citegraph.paper import HASH_ID_PREFIX, MAX_ID_LENGTH, Paper, Record

CORRECTABLE = ("title", "abstract", "doi", "year", "venue", "authors", "keyphrases", "subjects")
_SCHEME_NAMES = {"doi": "DOI", "pmid": "PMID", "pmcid": "PMCID", "arxiv": "arXiv id"}


def papers_of(records: Sequence[Summary]) -> list[tuple[list[int], Paper]]:
    """Each paper, after the numbers of its records."""
    groups = group(records)
    keys = [key for record in records for key in record.keys]
    if len(groups) == len(records) and len(set(keys)) == len(keys):  # as most are
        return [(numbers, _merge([records[numbers[0]]])) for numbers in groups]
    papers = [_merge([records[at] for at in numbers]) for numbers in groups]
    names = Counter(paper.id for paper in papers)
    claims = Counter(
        key
        for numbers, paper in zip(groups, papers, strict=True)
        if paper.has_text
        for key in {key for at in numbers for key in records[at].keys}
    )
    named: dict[str, tuple[list[int], Paper]] = {}
    for numbers, paper in sorted(
        zip(groups, papers, strict=True), key=lambda one: _precedence(records, *one)
    ):
        is_exported = any(records[at].side == paper.id for at in numbers) and names[paper.id] == 1
        if paper.has_text and claims[name_key(paper.id)] > 1 and not is_exported:
            paper = replace(paper, id=_suffixed(paper.id, paper.text_hash()))
        if paper.id in named and not paper.has_text:  # citations of an id with its suffix
            named[paper.id][0].extend(numbers)
            continue
        while paper.id in named:  # even their texts are the same
            paper = replace(paper, id=_suffixed(paper.id, Paper(title=paper.id).text_hash()))
        named[paper.id] = numbers, paper
    return sorted(named.values(), key=lambda one: min(one[0]))


def needing_marks(papers: Sequence[Paper]) -> set[str]:
    """The ids of those that would be joined or renamed, if each were ingested as a paper line."""
    marked: set[str] = set()
    while True:
        lines = (Record("paper-lines", replace(one, apart=one.id in marked)) for one in papers)
        merged = papers_of([Summary.of(line, line.paper.id) for line in lines])
        changed = {
            papers[at].id
            for numbers, paper in merged
            for at in numbers
            if len(numbers) > 1 or paper.id != papers[at].id
        }
        if changed <= marked:
            return marked
        marked |= changed


def why_joined(record: Summary, others: Sequence[Summary]) -> str:
    """In words, the best evidence that it shares with other records of its paper."""
    shared = set(record.keys).intersection(key for other in others for key in other.keys)
    key = min(shared, key=key_order, default="")
    if not key and any(is_cut(member.paper.title) for member in (record, *others)) and others:
        return "same first author, and a title that was cut short"
    if key.startswith(TITLE_KEY):
        evidence = key.rpartition("|")[2]
        kinds = {abstract_opening(record.paper): "abstract", str(record.paper.year): "year"}
        return f"same title and {kinds.get(evidence, 'first author')}"
    if key.startswith(LOCAL_KEY + HASH_ID_PREFIX):
        return "same text"
    if key.startswith(LOCAL_KEY) and record.paper.has_text:
        return "same id, and text that matches"
    return f"same {_SCHEME_NAMES.get(key.partition(':')[0], 'id')}" if others else ""


def _precedence(records: Sequence[Summary], numbers: list[int], paper: Paper) -> tuple[Any, ...]:
    return not paper.has_text, min(
        (records[at].digest, records[at].format, records[at].side or "") for at in numbers
    )


def _suffixed(name: str, suffix: str) -> str:
    plain = match[1] if (match := SUFFIXED.fullmatch(name)) else name
    return f"{plain[: MAX_ID_LENGTH - len(suffix) - 1]}-{suffix}"


def _merge(records: Sequence[Summary]) -> Paper:
    """The metadata of the paper: each field from the most trusted record that has it."""
    if len(records) == 1 and not records[0].corrections:
        return records[0].paper

    def best(field: str) -> Any:
        def merit(record: Summary) -> tuple[bool, int, bool, int, str]:
            value = getattr(record.paper, field)
            # In bytes, so that "Akdağ" beats the "Akda?" of a copy saved in a narrower encoding.
            size = len(str(value).encode(errors="replace"))
            return bool(value), -record.doubt, not record.is_fetched, size, record.digest

        return getattr(max(records, key=merit).paper, field)

    paper = Paper(
        id=min(records, key=naming_order).paper.id, **{name: best(name) for name in CORRECTABLE}
    )
    every_id = {key for record in records for key in identifier_keys(record.paper)}
    for record in sorted(records, key=naming_order, reverse=True):
        if paper.doi and "doi" in record.corrections:
            every_id.discard(name_key(paper.doi))
        paper = replace(paper, **record.corrections)
    originals = {one for record in records for one in record.paper.originals}
    return replace(
        paper,
        ids=tuple(sorted(every_id - set(identifier_keys(paper)))),
        originals=tuple(sorted(originals, key=lambda one: (one.format, one.fields))),
    )


def citing_records(records: Sequence[Summary]) -> list[bool]:
    """Whose references and citing contexts count. Two full texts would double every context, so
    only the richest does; fragments do, though not twice."""
    whole = [record for record in records if record.paper.has_text]

    def richest(among: list[Summary]) -> Summary | None:
        return max(
            among,
            key=lambda one: (one.linked_contexts, one.citing_contexts, one.references, one.digest),
            default=None,
        )

    text = richest(whole)
    bibliography = None
    if text is not None and not text.references:
        bibliography = richest([record for record in whole if not record.citing_contexts])
    fragments = {one.digest: one for one in records if not one.paper.has_text}
    return [
        one is text or one is bibliography or one is fragments.get(one.digest) for one in records
    ]


def naming_order(record: Summary) -> tuple[Any, ...]:
    """The first record in this order names the paper."""
    paper = record.paper
    return (
        record.is_fetched,  # fetching renames no paper
        paper.id.startswith(HASH_ID_PREFIX),
        not paper.has_text,
        record.format != "paper-lines",
        paper.id != paper.doi,
        paper.id,
        record.doubt,
        record.digest,
    )
