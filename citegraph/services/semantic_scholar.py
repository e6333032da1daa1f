"""Semantic Scholar's Graph API: metadata, and the sentences in which papers cite each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from citegraph.errors import ServiceError
from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.formats.semantic_scholar.fields import (
    described_paper,
    external_ids,
    sentence_contexts,
)
from citegraph.services.base import (
    USUAL_ADDRESS_BYTES,
    Found,
    Json,
    Part,
    Search,
    best_name,
    fitting,
    named,
    objects,
    query_text,
    text,
)
from citegraph.services.client import Client, KeyHeader, Refused
from citegraph.services.query import (
    Operators,
    Query,
    Term,
    Untranslatable,
    Words,
    require_simple_wildcard,
)

_PREFIXES = {
    "doi": "DOI:",
    "pmid": "PMID:",
    "pmcid": "PMCID:",
    "arxiv": "ARXIV:",
    "corpusid": "CorpusId:",
    "s2": "",
}
_FIELDS = "title,abstract,externalIds,year,venue,authors,citationCount,referenceCount"
_NEIGHBOUR_FIELDS = "contexts,title,year,externalIds"
_PAGE_SIZE, _LEAST_PAGE_SIZE = 1000, 100
_REACH = 9999  # how far into a list of references or citations the service will page
_RANKED, _BULK = "/paper/search", "/paper/search/bulk"
_RANKED_PAGE_SIZE, _RANKED_REACH = 100, 999  # offset plus limit must be under 1,000
_OPERATORS = Operators(both=" + ", either=" | ", but_not=" + -")
_CONTEXTS_A_CITING_PAPER = 5


class SemanticScholar:
    title = "Semantic Scholar"
    batch_size = 500

    def __init__(self) -> None:
        address = "https://api.semanticscholar.org/graph/v1"
        self.client = Client("KOR_CITE_SEMANTIC_SCHOLAR", address, 1, KeyHeader("x-api-key"))

    def takes(self, key: str) -> bool:
        return key.partition(":")[0] in _PREFIXES

    def look_up(self, keys: Sequence[str]) -> Mapping[str, Found]:
        ids = [
            _PREFIXES[scheme] + value for scheme, _, value in (key.partition(":") for key in keys)
        ]
        try:
            answer = self.client.json("/paper/batch", {"fields": _FIELDS}, {"ids": ids})
        except Refused as error:
            if "no valid paper ids" in str(error).lower():
                return {}
            if len(keys) == 1 or "size" not in str(error).lower():
                raise
            return {**self.look_up(keys[::2]), **self.look_up(keys[1::2])}
        # Only their order ties the answers to the questions.
        if not isinstance(answer, list) or len(answer) != len(keys):
            raise ServiceError("it did not give one answer for each id")
        return {
            key: _found(fields)
            for key, fields in zip(keys, answer, strict=True)
            if isinstance(fields, dict)
        }

    def translate(self, query: Query, limit: int) -> Search:
        """Use the ranked search for plain words if it reaches far enough, and else the bulk one.

        The ranked search has no operators, and finds nothing for a word with a hyphen.
        """
        text = query_text(query, self.title, _spell_term, _OPERATORS)
        if isinstance(query, Words) and limit <= _RANKED_REACH:
            search = Search(_RANKED, {"query": text, "fields": _FIELDS}, limit)
        else:  # the bulk search is not ranked, so the most cited come first
            text = text.replace("+", " ") if isinstance(query, Words) else text
            asked = {"query": text, "fields": _FIELDS, "sort": "citationCount:desc"}
            search = Search(_BULK, asked, limit)
        return fitting(search, self.client, USUAL_ADDRESS_BYTES)

    def search(self, search: Search, cursor: str | None) -> tuple[list[Found], str | None]:
        if search.path == _BULK:
            page = self._search_page(search, {"token": cursor} if cursor else {})
            return list(map(_found, objects(page.get("data")))), text(page, "token") or None
        offset = int(cursor or 0)
        size = min(_RANKED_PAGE_SIZE, search.limit, _RANKED_REACH - offset)
        try:
            page = self._search_page(search, {"offset": offset, "limit": size})
        except Refused as error:
            if offset and "not available" in str(error):  # its total is only an estimate
                return [], None
            raise
        # Its `next` may point past the last result or past its own limit, so we do the counting.
        total = page["total"] if isinstance(page.get("total"), int) else _RANKED_REACH
        has_more = "next" in page and offset + size < min(total, _RANKED_REACH)
        next_cursor = str(offset + size) if has_more else None
        return list(map(_found, objects(page.get("data")))), next_cursor

    def _search_page(self, search: Search, paging: Json) -> Json:
        page = self.client.json(search.path, {**search.parameters, **paging})
        if not isinstance(page, dict):
            raise ServiceError("it did not answer the search")
        return page

    def part(self, part: Part, handle: str, most_contexts: int) -> Paper:
        if part == "references":
            return self._references(handle)
        return self._citations(handle, most_contexts)

    def _references(self, handle: str) -> Paper:
        references: list[Reference] = []
        contexts: list[Context] = []
        for item in self._items(handle, "references"):
            reference = _reference(item.get("citedPaper") or {})
            sentences = sentence_contexts(item.get("contexts"), None)
            if reference.title or reference.ids:
                sentences = tuple(
                    replace(context, reference=len(references)) for context in sentences
                )
                references.append(reference)
            contexts += sentences
        return Paper(references=tuple(references), citing_contexts=tuple(contexts))

    def _citations(self, handle: str, most: int) -> Paper:
        contexts: dict[Context, None] = {}
        without_context: dict[Reference, None] = {}
        for item in self._items(handle, "citations"):
            citing = _reference(item.get("citingPaper") or {})
            sentences = sentence_contexts(item.get("contexts"), best_name(citing.ids))
            for context in sentences[:_CONTEXTS_A_CITING_PAPER]:
                contexts[replace(context, title=citing.title or None, year=citing.year)] = None
            if not sentences and citing.title and len(without_context) < most:
                without_context[citing] = None
            if len(contexts) >= most:
                break
        return Paper(cited_contexts=tuple(contexts)[:most], cited_by=tuple(without_context))

    def _items(self, handle: str, kind: str) -> Iterator[Json]:
        """Yield the paper's "references" or "citations", page by page."""
        offset, size = 0, _PAGE_SIZE
        while offset < _REACH:
            asked = {
                "fields": _NEIGHBOUR_FIELDS,
                "offset": offset,
                "limit": min(size, _REACH - offset),
            }
            try:
                page = self.client.json(f"/paper/{quote(handle, safe=':')}/{kind}", asked)
            except Refused:  # as a page over 10 MB is
                if size == _LEAST_PAGE_SIZE:
                    raise
                size = _LEAST_PAGE_SIZE
                continue
            if not isinstance(page, dict) or "data" not in page:
                raise Refused(f"it gave no list of {kind}")
            items, next_offset = objects(page.get("data")), page.get("next")
            yield from items
            if not items or not isinstance(next_offset, int) or next_offset <= offset:
                return
            offset = next_offset


def _spell_term(term: Term) -> str:
    if term.field not in ("any", "title and abstract"):
        raise Untranslatable(f"it cannot search the {term.field} alone")
    require_simple_wildcard(term)
    return term.spelt()


def _paper(fields: Json) -> Paper:
    ids = external_ids({"corpusid": fields.get("corpusId")}, fields.get("externalIds"))
    return described_paper("", fields, ids or identifiers(s2=fields.get("paperId")))


def _found(fields: Json) -> Found:
    handle = text(fields, "paperId")
    counts: dict[Part, object] = {
        "references": fields.get("referenceCount"),
        "citations": fields.get("citationCount"),
    }
    return Found(
        named(_paper(fields)),
        {part: handle for part, count in counts.items() if handle and count != 0},
    )


def _reference(fields: Json) -> Reference:
    paper = _paper(fields)
    return Reference(paper.title, paper.authors, paper.year, paper.ids)
