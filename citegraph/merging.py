"""One paper from its records: the best of each field, and an id that names no other paper."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from citegraph.cut_titles import is_cut
from citegraph.fullness import cuts_abstract, is_thinner
from citegraph.grouping import LOCAL_KEY, group, key_order
from citegraph.identifiers import name_key
from citegraph.linking import TITLE_KEY, TYPED_ENDING, abstract_opening, identifier_keys
from citegraph.paper import HASH_ID_PREFIX, MAX_ID_LENGTH, Original, Paper, Record
from citegraph.summary import SUFFIXED, Summary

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
    if key.startswith(TITLE_KEY) and key.endswith(TYPED_ENDING):
        return "same title and abstract"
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

    paper = Paper(
        id=min(records, key=naming_order).paper.id,
        **{name: _best_value(records, name) for name in CORRECTABLE},
    )
    every_id = {key for record in records for key in identifier_keys(record.paper)}
    corrections, _ = latest_corrections(records)
    if paper.doi and "doi" in corrections:
        every_id.discard(name_key(paper.doi))
    paper = replace(paper, **corrections)
    return replace(
        paper,
        ids=tuple(sorted(every_id - set(identifier_keys(paper)))),
        originals=_originals(records),
    )


def latest_corrections(records: Sequence[Summary]) -> tuple[dict[str, Any], dict[str, int]]:
    """Return the value that each field was last corrected to on any of the records, and when."""
    values: dict[str, Any] = {}
    times: dict[str, int] = {}
    for record in sorted((record for record in records if record.corrections), key=naming_order):
        for name, value in record.corrections.items():
            time = record.correction_times.get(name, 0)
            if name not in times or time > times[name]:
                values[name], times[name] = value, time
    return values, times


def _best_value(records: Sequence[Summary], field: str) -> Any:
    """Return the field of the most trusted record that is not thinner there than another."""

    def size(record: Summary) -> int:
        # In bytes, so that "Akdağ" beats the "Akda?" of a copy saved in a narrower encoding.
        return len(str(getattr(record.paper, field)).encode(errors="replace"))

    filled = [record for record in records if getattr(record.paper, field)]
    if len({getattr(record.paper, field) for record in filled}) < 2:
        return getattr((filled or records)[0].paper, field)
    ranked = sorted(
        _latest_versions(filled, field),
        key=lambda record: (-record.doubt, not record.is_fetched, size(record), record.digest),
        reverse=True,
    )
    best = ranked[0]
    for other in ranked[1:]:
        if size(other) > size(best) and is_thinner(
            field, best.paper, other.paper, other_is_guessed=other.doubt > max(best.doubt, 0)
        ):
            best = other
    return getattr(best.paper, field)


def _latest_versions(records: Sequence[Summary], field: str) -> list[Summary]:
    """Leave out each record that a person has given again since, in another version.

    Such versions have no id or path that would let one replace the other. They are paper lines,
    if any of them has no id, and the uploads of one name.
    """
    lines = (record for record in records if record.format == "paper-lines")
    has_typed_line = any(record.paper.id.startswith(HASH_ID_PREFIX) for record in lines)
    versions: dict[object, list[Summary]] = defaultdict(list)
    for number, record in enumerate(records):
        if record.format == "paper-lines":
            versions["lines" if has_typed_line else number].append(record)
        elif record.stream and not record.is_fetched:
            versions[record.format, record.stream].append(record)
        else:
            versions[number].append(record)
    return [record for alike in versions.values() for record in _latest(alike, field)]


def _latest(versions: Sequence[Summary], field: str) -> list[Summary]:
    """Return those that arrived last, unless they only cut an earlier one's abstract short."""
    latest: list[Summary] = []
    in_order = sorted(versions, key=lambda record: record.arrived)
    for _, together in groupby(in_order, key=lambda record: record.arrived):
        newer = [
            new
            for new in together
            if field != "abstract" or not any(cuts_abstract(new.paper, old.paper) for old in latest)
        ]
        latest = newer or latest
    return latest


def _originals(records: Sequence[Summary]) -> tuple[Original, ...]:
    """Return them all, but for an item's row that DSpace has exported again since."""
    exported = {
        dict(original.fields).get("id"): record.arrived
        for record in sorted(records, key=lambda record: record.arrived)
        if record.format == "dspace"
        for original in record.paper.originals
    }
    current = {
        original
        for record in records
        for original in record.paper.originals
        if original.format != "dspace"
        or record.arrived >= exported.get(dict(original.fields).get("id"), 0)
    }
    return tuple(sorted(current, key=lambda original: (original.format, original.fields)))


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
