"""Which records are the same paper, and the best of each.

Every choice here depends on the set of records alone, never on the order they came in.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citegraph.identifiers import name_key
from citegraph.linking import (
    TITLE_KEY,
    abstract_opening,
    identifier_keys,
    paper_keys,
    surname,
    title_words,
)
from citegraph.paper import HASH_ID_PREFIX, Paper, Record

# Lower is better: the user's own lines, publishers' metadata, then text guessed from a layout.
_DOUBT = {"paper-lines": -1, "pdf": 2, "text": 2} | dict.fromkeys(
    ["tei", "parscit", "citeseerx", "citeseerx-tables", "oai-pmh", "s2orc", "kdd-www"], 1
)
# Many databases write these formats, so two files are two sources rather than two versions.
_SHARED_FORMATS = {"ris", "bibtex", "csl-json", "table"}
# These spread one paper over a metadata, an abstract and a full-text file.
_SPLIT_FORMATS = {"s2orc", "s2-datasets", "s2-graph-api"}


@dataclass(frozen=True)
class Summary:
    """A record without its references and contexts."""

    format: str
    paper: Paper
    digest: str
    references: int
    citing_contexts: int
    linked_contexts: int

    @classmethod
    def of(cls, record: Record, digest: str) -> "Summary":
        paper, citing = record.paper, record.paper.citing_contexts
        linked = sum(context.reference is not None or bool(context.paper_id) for context in citing)
        bare = replace(paper, references=(), cited_contexts=(), citing_contexts=())
        return cls(record.format, bare, digest, len(paper.references), len(citing), linked)

    @cached_property
    def keys(self) -> list[str]:
        return paper_keys(self.paper)


def version_key(record: Record, digest: str) -> str:
    """A record replaces the stored one that has the same key."""
    paper, variant = record.paper, ""
    if not paper.has_text:
        variant = digest
    elif record.format in _SHARED_FORMATS:
        variant = str(Path(record.file).resolve())
    elif record.format in _SPLIT_FORMATS:
        variant = str([bool(part) for part in (paper.title, paper.abstract, paper.references)])
    return f"{record.format}|{name_key(paper.id)}|{variant}"


def group(records: Sequence[Summary]) -> list[list[int]]:
    """The records of each paper. A shared identifier joins; a shared title only when
    nothing among all that share it tells them apart."""
    holders = defaultdict(list)
    for number, record in enumerate(records):
        for key in record.keys:
            holders[key].append(number)
    groups = [[number] for number in range(len(records))]
    shared = (key for key, numbers in holders.items() if len(numbers) > 1)
    for key in sorted(shared, key=lambda key: (key.startswith(TITLE_KEY), key)):
        for numbers in _meaning_the_same(key, holders[key], records):
            parts = sorted({id(groups[at]): groups[at] for at in numbers}.values(), key=len)
            if key.startswith(TITLE_KEY) and _differ(
                [[records[at] for at in part] for part in parts]
            ):
                continue
            largest = parts.pop()
            for part in parts:
                largest += part
                for number in part:
                    groups[number] = largest
    return list({id(members): members for members in groups}.values())


def merge_each(groups: Sequence[Sequence[Summary]]) -> list[Paper]:
    """The paper of each group. Different papers that claim one id each get a suffix."""
    papers = list(map(_merge, groups))
    claims = Counter(paper.id for paper in papers)
    return [
        paper if claims[paper.id] == 1 else replace(paper, id=f"{paper.id}-{paper.text_hash()}")
        for paper in papers
    ]


def titles_agree(titles: set[frozenset[str]]) -> bool:
    """Whether they all share most of the shortest one's words. An empty title agrees with any."""
    known = set(filter(None, titles))
    return not known or 2 * len(frozenset.intersection(*known)) > min(map(len, known))


def _meaning_the_same(key: str, holders: list[int], records: Sequence[Summary]) -> list[list[int]]:
    """Two spreadsheets may both number their rows from 1, so a local id needs titles that agree."""
    if not key.startswith("id:"):
        return [holders]
    titles = {at: frozenset(title_words(records[at].paper.title)) for at in holders}
    if titles_agree(set(titles.values())):
        return [holders]
    return [[at for at in holders if titles[at] == title] for title in set(titles.values())]


def _merge(records: Sequence[Summary]) -> Paper:
    """The metadata of the paper: each field from the most trusted record that has it."""
    if len(records) == 1:
        return records[0].paper

    def best(field: str) -> Any:
        def merit(record: Summary) -> tuple[bool, int, int, str]:
            value = getattr(record.paper, field)
            # In bytes, so that "Akdağ" beats the "Akda?" of a copy saved in a narrower encoding.
            size = len(str(value).encode(errors="replace"))
            return bool(value), -_DOUBT.get(record.format, 0), size, record.digest

        return getattr(max(records, key=merit).paper, field)

    fields = ("title", "abstract", "doi", "year", "venue", "authors", "keyphrases")
    paper = Paper(
        id=min(records, key=_naming_order).paper.id, **{name: best(name) for name in fields}
    )
    every_id = {key for record in records for key in identifier_keys(record.paper)}
    originals = {one for record in records for one in record.paper.originals}
    return replace(
        paper,
        ids=tuple(sorted(every_id - set(identifier_keys(paper)))),
        originals=tuple(sorted(originals, key=lambda one: (one.format, one.fields))),
    )


def citing_records(records: Sequence[Summary]) -> list[bool]:
    """Whose references and citing contexts count. Two full texts would double every context, so
    only the richest does; fragments always do."""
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
    return [not one.paper.has_text or one is text or one is bibliography for one in records]


def _naming_order(record: Summary) -> tuple[bool, bool, bool, bool, str]:
    paper = record.paper
    return (
        paper.id.startswith(HASH_ID_PREFIX),
        not paper.has_text,
        record.format != "paper-lines",
        paper.id != paper.doi,
        paper.id,
    )


def _differ(parts: list[list[Summary]]) -> bool:
    """Whether some fact that several of the parts state has no value that they all accept."""
    stated = defaultdict(list)
    for part in parts:
        for name, values in _facts(part).items():
            stated[name].append(values)
    disputed = {name for name, values in stated.items() if not set.intersection(*values)}
    if len(stated.get("abstract", ())) == len(parts) and "abstract" not in disputed:
        disputed -= {
            "year",
            "author",
        }  # parsers get these wrong more often than two abstracts agree
    return bool(disputed - {"abstract"})


def _facts(records: list[Summary]) -> dict[str, set[object]]:
    facts: dict[str, set[object]] = defaultdict(set)
    for record in records:
        paper = record.paper
        for key in identifier_keys(paper):
            scheme, _, value = key.partition(":")
            if scheme == "id" and not value.startswith(HASH_ID_PREFIX):
                facts[f"id in {record.format}"].add(value)
            elif scheme not in ("id", "s2"):  # a paper has an s2 hash for each of its PDFs
                facts[scheme].add(value)
        if paper.year:
            facts["year"] |= {paper.year, paper.year + 1}  # online one year, in print the next
        if paper.authors:
            facts["author"] |= set(map(surname, paper.authors))
        if opening := abstract_opening(paper):
            facts["abstract"].add(opening)
    return facts
