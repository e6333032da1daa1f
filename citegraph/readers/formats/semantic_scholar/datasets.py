"""Read Semantic Scholar's datasets `s2orc`, `s2orc_v2`, `citations`, `papers` and `abstracts`."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.identifiers import find_doi, identifier, identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.formats.semantic_scholar.fields import (
    Bibliography,
    Json,
    described_paper,
    external_ids,
    first_record,
    items_of,
    plain_key,
    read_objects,
    sentence_contexts,
    text_of,
    with_running_text,
)

_TELLING_KEYS = {"externalids", "openaccessinfo", "content", "bibliography"}
_OTHER_DATASETS = {"vector": "embeddings", "model": "tldrs", "primary": "paper-ids"}
_YEAR = re.compile(r"(?<![\d./:–-])(?:1[6-9]|20)\d\d(?![\d/–-]|\.\d)")


class _Span(NamedTuple):
    start: int
    end: int
    attributes: Json


class _Annotated:
    """An annotated text is one long string, with spans that say what its parts are."""

    def __init__(self, part: Json | None) -> None:
        self.text = text_of((part or {}).get("text"))
        annotations = (part or {}).get("annotations") or {}
        self._encoded = {plain_key(kind): spans for kind, spans in annotations.items()}
        self._decoded: dict[str, list[_Span]] = {}

    def spans(self, kind: str) -> list[_Span]:
        if kind not in self._decoded:
            value = self._encoded.get(kind) or []
            # Some releases write offsets as strings, and some repeat a span.
            spans = {
                (int(span["start"]), int(span["end"]), str(span.get("attributes"))): span
                for span in items_of(json.loads(value) if isinstance(value, str) else value)
            }
            self._decoded[kind] = [
                _Span(start, end, spans[start, end, attributes].get("attributes") or {})
                for start, end, attributes in sorted(spans)
                if 0 <= start < end <= len(self.text)
            ]
        return self._decoded[kind]

    def inside(self, kind: str, outer: _Span) -> list[_Span]:
        spans = self.spans(kind)
        first, last = bisect_left(spans, (outer.start,)), bisect_left(spans, (outer.end,))
        return [span for span in spans[first:last] if span.end <= outer.end]

    def last_before(self, kind: str, position: int) -> _Span | None:
        spans = self.spans(kind)
        index = bisect_right(spans, position, key=lambda span: span.start)
        return spans[index - 1] if index else None

    def texts(self, kind: str, outer: _Span | None = None) -> list[str]:
        spans = self.inside(kind, outer) if outer else self.spans(kind)
        return [self.text[span.start : span.end] for span in spans]

    def names(self, kind: str, outer: _Span | None = None) -> tuple[str, ...]:
        """Return the authors' names, without the address and affiliation that their spans hold."""
        names = []
        for author in self.inside(kind, outer) if outer else self.spans(kind):
            if family := self.texts(f"{kind}lastname", author):
                names.append(clean_text(" ".join(self.texts(f"{kind}firstname", author) + family)))
        return tuple(dict.fromkeys(names))


def _recognises(source: Source) -> bool:
    record = first_record(source)
    if "citingcorpusid" in record:
        return True
    is_bare = record.keys() <= {"corpusid", "abstract", "updated"}
    is_known = is_bare or not _TELLING_KEYS.isdisjoint(record) or _other_dataset(record) is not None
    return "corpusid" in record and is_known


def _other_dataset(record: Json) -> str | None:
    """Return the name of the record's dataset, if it is one that is not read."""
    if "title" in record or "abstract" in record:
        return None
    return next((name for key, name in _OTHER_DATASETS.items() if key in record), None)


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    if name := _other_dataset(first_record(source)):
        raise InputError(
            f"Semantic Scholar's {name} dataset is not read; "
            "use papers, abstracts, citations or s2orc"
        )
    convert = partial(_papers, words=options.context_words)
    return read_objects(source, convert, "Semantic Scholar's datasets")


def _papers(record: Json, words: int) -> Iterator[Paper]:
    if "citingcorpusid" in record:
        yield from _citation(record)
        return
    paper_id = identifier("corpusid", record.get("corpusid"))
    if paper_id is None:
        raise InputError('a record needs a "corpusid" that is a number')
    open_access = record.get("openaccessinfo") or {}
    ids = external_ids(record.get("externalids"), open_access.get("externalids"))
    ids += identifiers(s2=text_of(record.get("url")).rpartition("/")[2])
    if not (record.get("content") or record.get("body")):
        yield described_paper(paper_id, record, ids)
        return
    body = _Annotated(record.get("content") or record["body"])
    back = _Annotated(record["bibliography"]) if record.get("bibliography") else body
    fields = {
        "title": next(iter(body.texts("title")), "").rstrip(" *∗†‡"),
        "abstract": "\n".join(dict.fromkeys(body.texts("abstract"))),
        "authors": list(body.names("author")),
        "venue": next(iter(body.texts("venue")), ""),
    }
    fields |= {name: record[name] for name in fields if record.get(name)}
    entries = back.spans("bibentry")
    bibliography = Bibliography([str(entry.attributes.get("id", "")) for entry in entries])
    running_text = (
        (section, body.text[span.start : span.end]) for section, span in _paragraphs(body)
    )
    yield replace(
        with_running_text(described_paper(paper_id, fields, ids), list(running_text)),
        references=tuple(_reference(back, entry) for entry in entries),
        citing_contexts=tuple(_contexts(body, bibliography, words)),
    )


def _citation(record: Json) -> Iterator[Paper]:
    """Yield a fragment of the paper at whichever end of the citation is known."""
    citing = identifier("corpusid", record["citingcorpusid"])
    cited = identifier("corpusid", record.get("citedcorpusid"))
    if citing is None:
        if cited and (contexts := sentence_contexts(record.get("contexts"), None)):
            yield Paper(id=cited, cited_contexts=contexts)
    elif contexts := sentence_contexts(record.get("contexts"), cited):
        yield Paper(id=citing, citing_contexts=contexts)
    elif cited:
        yield Paper(id=citing, references=(Reference(ids=(cited,)),))


def _reference(back: _Annotated, entry: _Span) -> Reference:
    raw = " ".join(back.text[entry.start : entry.end].split())
    title = clean_text(next(iter(back.texts("bibtitle", entry)), ""))
    # The entry runs its fields together, so a DOI in the text may have a tail; trust the match.
    ids = identifiers(corpusid=entry.attributes.get("matched_paper_id"))
    ids += external_ids(entry.attributes)
    year = _YEAR.search(raw.replace(title, ""))
    return Reference(
        title=title,
        authors=back.names("bibauthor", entry),
        year=find_year(year and year[0]),
        ids=ids or identifiers(doi=find_doi(raw)),
        raw=raw,
    )


def _paragraphs(body: _Annotated) -> Iterator[tuple[str, _Span]]:
    """Yield each paragraph that is in no figure or table, after the name of its section."""
    end = 0
    for paragraph in body.spans("paragraph"):
        floats = (body.last_before(kind, paragraph.start) for kind in ("figure", "table"))
        overlaps_previous = paragraph.start < end
        if overlaps_previous or any(span and span.end > paragraph.start for span in floats):
            continue
        end = paragraph.end
        heading = body.last_before("sectionheader", paragraph.start)
        yield clean_text(body.text[heading.start : heading.end][:200]) if heading else "", paragraph


def _contexts(body: _Annotated, bibliography: Bibliography, words: int) -> Iterator[Context]:
    for section, paragraph in _paragraphs(body):
        start, end = paragraph.start, paragraph.end
        mentions = [
            bibliography.mention(
                span.start - start, span.end - start, span.attributes.get("ref_id")
            )
            for span in body.inside("bibref", paragraph)
        ]
        yield from bibliography.contexts(body.text[start:end], mentions, section, words)


READER = Reader("s2-datasets", _recognises, _read)
