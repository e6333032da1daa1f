"""Read saved answers of Semantic Scholar's Graph API: papers, searches, citations, references."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from citegraph.errors import InputError
from citegraph.identifiers import identifier, identifiers, name_key
from citegraph.paper import Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.formats.semantic_scholar.fields import (
    Json,
    described_paper,
    external_ids,
    first_record,
    items_of,
    read_objects,
    sentence_contexts,
)

_ITEM_KEYS = {"paperId", "citingPaper", "citedPaper"}
_IDS_IN_FILE_NAMES = {
    scheme: re.compile(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", re.I)
    for scheme, pattern in {
        "corpusid": r"corpus_?id(?:%3A|[-_:= ])?(\d+)",
        "s2": r"([0-9a-f]{40})",
        "arxiv": r"arxiv(?:%3A|[-_:= ])?(\d{4}\.\d{4,5})(?:v\d+)?",
        "pmid": r"pmid(?:%3A|[-_:= ])?(\d+)",
        "pmcid": r"pmc(?:id)?(?:%3A|[-_:= ])?(\d+)",
    }.items()
}
_WHICH_PAPER = (
    "its citations are left out, because it does not say which paper it is about; "
    'name that paper, as in `about="CorpusID:123"`'
)


def _recognises(source: Source) -> bool:
    record = first_record(source)
    items = record.get("data")
    if not isinstance(items, list):
        return not _ITEM_KEYS.isdisjoint(record)
    if not items:
        return "offset" in record or "total" in record
    return isinstance(items[0], dict) and not _ITEM_KEYS.isdisjoint(items[0])


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    about = _typed_id(options.about) if options.about else _id_in_file_name(source.name)
    has_citations = False

    def papers(record: Json) -> Iterator[Paper]:
        nonlocal has_citations
        for item in items_of(record["data"]) if "data" in record else [record]:
            if "citingPaper" in item or "citedPaper" in item:
                has_citations = True
                is_citing = "citingPaper" in item
                fields = item["citingPaper" if is_citing else "citedPaper"] or {}
                yield from _neighbour(fields, _context_texts(item), about, is_citing=is_citing)
            else:
                yield from _with_neighbours(item)

    yield from read_objects(source, papers, "the Graph API")
    if has_citations and about is None:
        yield Problem(source.name, _WHICH_PAPER)


def _typed_id(typed: str) -> str:
    """Return the id of the paper that the user named with `about`."""
    typed = typed.strip()
    if typed.isdecimal():
        raise InputError(
            f"`about={typed!r}` is ambiguous; write CorpusID:{typed}, PMID:{typed}, "
            f"or id:{typed} for an id of your own"
        )
    key = identifier("s2", typed) or identifier("arxiv", typed) or name_key(typed)
    return typed if key.startswith("id:") else key.removeprefix("doi:")


def _id_in_file_name(name: str) -> str | None:
    ids = {
        identifier(scheme, value)
        for scheme, pattern in _IDS_IN_FILE_NAMES.items()
        for value in pattern.findall(PurePath(name).name)
    }
    return ids.pop() if len(ids) == 1 else None


def _context_texts(item: Json) -> list[object]:
    with_intent = items_of(item.get("contextsWithIntent"))
    return items_of(item.get("contexts")) or [entry.get("context") for entry in with_intent]


def _paper(fields: Json) -> Paper | None:
    ids = external_ids({"corpusid": fields.get("corpusId")}, fields.get("externalIds"), fields)
    ids += identifiers(s2=fields.get("paperId"))
    paper_id = next((name for name in ids if name.startswith(("corpusid:", "s2:"))), "")
    paper = described_paper(paper_id, fields, ids)
    return paper if paper_id or paper.has_text else None


def _with_neighbours(fields: Json) -> Iterator[Paper]:
    paper = _paper(fields)
    if paper is None:
        raise InputError('a paper needs a "paperId" or a "title"')
    if not paper.has_text and not (fields.get("citations") or fields.get("references")):
        raise InputError("it has no title or abstract; ask the API for fields=title,abstract")
    yield paper
    for name in ("citations", "references"):
        for neighbour in items_of(fields.get(name)):
            yield from _neighbour(neighbour, [], paper.id, is_citing=name == "citations")


def _neighbour(
    fields: Json, texts: list[object], about: str | None, *, is_citing: bool
) -> Iterator[Paper]:
    """Yield the paper at the other end of a citation from `about`, and then the citation.

    The citation is a separate fragment, so that the same paper on another page of the answer does
    not replace it. `is_citing` says that the neighbour cites `about`.
    """
    paper = _paper(fields)
    # Without an id, a cited title is only what was parsed from the bibliography, and often junk.
    is_paper = paper is not None and (is_citing or fields.get("paperId") or fields.get("corpusId"))
    if paper and is_paper and paper.has_text:
        yield paper
    if about is None:
        return
    if paper and is_paper:
        contexts = sentence_contexts(texts, about)
        if contexts and is_citing:
            yield Paper(id=paper.id, citing_contexts=contexts)
        elif contexts:
            yield Paper(id=paper.id, cited_contexts=contexts)
        else:
            citing, cited = (paper.id, about) if is_citing else (about, paper.id)
            yield Paper(id=citing, references=(Reference(ids=(name_key(cited),)),))
        return
    contexts = sentence_contexts(texts, None)
    if paper:
        reference = Reference(paper.title, paper.authors, paper.year, paper.ids)
        contexts = tuple(replace(context, reference=0) for context in contexts)
        yield Paper(id=about, references=(reference,), citing_contexts=contexts)
    elif contexts and is_citing:
        yield Paper(id=about, cited_contexts=contexts)
    elif contexts:
        yield Paper(id=about, citing_contexts=contexts)


READER = Reader("s2-graph-api", _recognises, _read)
