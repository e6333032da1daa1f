"""Europe PMC: abstracts, the authors' keywords, MeSH headings, and open full text."""

import io
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from citegraph.errors import ServiceError
from citegraph.linking import identifier_keys
from citegraph.paper import Paper, Record
from citegraph.readers import ReadOptions, read
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.formats.exports.records import exported_paper, split_authors
from citegraph.services.base import (
    USUAL_ADDRESS_BYTES,
    Found,
    Json,
    Part,
    Search,
    fitting,
    inside,
    named,
    objects,
    query_text,
    text,
)
from citegraph.services.client import Client, Refused
from citegraph.services.query import Field, Operators, Query, Term, require_simple_wildcard

_PAGE_SIZE = 100
_FIELD_PREFIXES: dict[Field, str] = {
    "any": "",
    "title": "TITLE:",
    "abstract": "ABSTRACT:",
    "title and abstract": "TITLE_ABS:",
}


class EuropePmc:
    title = "Europe PMC"
    batch_size = 25

    def __init__(self) -> None:
        self.client = Client(
            "KOR_CITE_EUROPE_PMC", "https://www.ebi.ac.uk/europepmc/webservices/rest", 10
        )

    def takes(self, key: str) -> bool:
        return key.startswith(("doi:", "pmid:", "pmcid:"))

    def look_up(self, keys: Sequence[str]) -> Mapping[str, Found]:
        terms = list(map(_term, keys))
        if len(terms) > 1:
            terms = [f"({term})" if " AND " in term else term for term in terms]
        results, _ = self.search(_search(" OR ".join(terms), _PAGE_SIZE), None)
        # A paper may have a record from each of its sources. The fullest comes last, and stays.
        results.sort(key=_fullness)
        return {
            key: result
            for result in results
            for key in identifier_keys(result.paper)
            if key in keys
        }

    def translate(self, query: Query, limit: int) -> Search:
        text = query_text(query, self.title, _spell_term, Operators())
        return fitting(_search(text, limit), self.client, USUAL_ADDRESS_BYTES)

    def search(self, search: Search, cursor: str | None) -> tuple[list[Found], str | None]:
        paging = {"cursorMark": cursor or "*", "pageSize": min(search.limit, _PAGE_SIZE)}
        page = self.client.json(search.path, {**search.parameters, **paging})
        if not isinstance(page, dict) or not ("resultList" in page or page.get("hitCount") == 0):
            raise ServiceError("its answer has no results")
        results = objects(inside(page, "resultList", "result"))
        next_cursor = text(page, "nextCursorMark") if results else ""
        return list(map(_found, results)), next_cursor or None

    def part(self, part: Part, handle: str, most_contexts: int) -> Paper:
        content = self.client.content(f"/{quote(handle, safe='')}/fullTextXML")
        if content is None:
            return Paper()
        for item in read([io.BytesIO(content)], ReadOptions(input_format="jats")):
            if isinstance(item, Record):
                return item.paper
        raise Refused(f"its full text of {handle} cannot be read")


def _search(query: str, limit: int) -> Search:
    return Search("/search", {"query": query, "resultType": "core", "format": "json"}, limit)


def _spell_term(term: Term) -> str:
    require_simple_wildcard(term)
    return _FIELD_PREFIXES[term.field] + term.spelt()


def _term(key: str) -> str:
    scheme, _, value = key.partition(":")
    if scheme == "doi":
        return 'DOI:"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return f"EXT_ID:{value} AND SRC:MED" if scheme == "pmid" else f"PMCID:PMC{value}"


def _fullness(result: Found) -> tuple[bool, bool, bool]:
    return bool(result.handles), bool(result.paper.abstract), bool(result.paper.keyphrases)


def _author_name(author: Json) -> str:
    given = text(author, "firstName") or text(author, "initials")
    name = ", ".join(filter(None, [text(author, "lastName"), given]))
    return name or text(author, "collectiveName") or text(author, "fullName")


def _found(result: Json) -> Found:
    names = list(map(_author_name, objects(inside(result, "authorList", "author"))))
    listed = inside(result, "keywordList", "keyword")
    keywords = listed if isinstance(listed, list) else []
    medline_id = text(result, "id") if result.get("source") == "MED" else ""
    headings = objects(inside(result, "meshHeadingList", "meshHeading"))
    paper = exported_paper(
        title=text(result, "title"),
        abstract=text(result, "abstractText").replace("</h4>", ": </h4>"),
        doi=text(result, "doi"),
        pmid=text(result, "pmid") or medline_id,
        pmcid=text(result, "pmcid"),
        date=text(result, "pubYear"),
        venue=text(result, "journalInfo", "journal", "title") or text(result, "journalTitle"),
        authors=names or split_authors(text(result, "authorString").rstrip(".")),
        keywords=[keyword for keyword in keywords if isinstance(keyword, str)],
        subjects=clean_subjects(text(heading, "descriptorName") for heading in headings),
    )
    is_open = result.get("isOpenAccess") == "Y" and text(result, "pmcid")
    return Found(named(paper), {"full text": text(result, "pmcid")} if is_open else {})
