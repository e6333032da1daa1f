"""OpenAlex: metadata, abstracts, references and citing papers. Its keywords are a machine's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any
from urllib.parse import quote

from citegraph.errors import ServiceError
from citegraph.identifiers import OPENALEX_KEY, pasted_key
from citegraph.linking import identifier_keys
from citegraph.paper import Paper, Reference
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.formats.exports.records import exported_paper
from citegraph.services.base import Found, Json, Part, Search, fitting, inside, named, objects, text
from citegraph.services.client import Client, KeyHeader, Refused
from citegraph.services.query import (
    Group,
    Native,
    Operators,
    Query,
    Term,
    Untranslatable,
    Words,
    spell,
    terms_of,
)
from citegraph.services.query_syntax import plain_text

_BRIEF = "id,doi,ids,title,publication_year"
_FIELDS = (
    f"{_BRIEF},primary_location,authorships,abstract_inverted_index,referenced_works,cited_by_count"
    ",mesh"
)
_PAGE_SIZE, _MOST_PAGES = 100, 100
_ADDRESS_BYTES = 4094
_FILTER_LENGTH = 3500  # escaped, and leaving room for the rest of the address
# A wildcard cannot start a word, and a * needs three letters before it.
_EARLY_WILDCARD = re.compile(r"(?<![\w*])(?:\w{0,2}\*|\?)")
# Any other character might be read as part of a filter's syntax.
_PLAIN_DOI = re.compile(r"[a-z0-9./_()-]+")


class OpenAlex:
    title = "OpenAlex"
    batch_size = 100

    def __init__(self) -> None:
        self.client = Client(
            "KOR_CITE_OPENALEX",
            "https://api.openalex.org",
            10,
            KeyHeader("Authorization", "Bearer "),
        )

    def takes(self, key: str) -> bool:
        return key.startswith(("doi:", "pmid:", "pmcid:", "arxiv:", OPENALEX_KEY))

    def look_up(self, keys: Sequence[str]) -> Mapping[str, Found]:
        """Ask for plain DOIs in batches, through a filter, and for any other id by itself."""
        by_key: dict[str, Found] = {}
        doi_batches: list[list[str]] = [[]]
        for key in keys:
            name = key.replace("arxiv:", "doi:10.48550/arxiv.") if key.startswith("arxiv:") else key
            if name.startswith("doi:") and _PLAIN_DOI.fullmatch(doi := name.removeprefix("doi:")):
                if len(quote("|".join([*doi_batches[-1], doi]), safe="")) > _FILTER_LENGTH:
                    doi_batches.append([])
                doi_batches[-1].append(doi)
            elif work := self.client.json(f"/works/{_path(name)}", {"select": _FIELDS}):
                by_key[key] = _found(work)
        for dois in filter(None, doi_batches):
            works = self._works({"filter": f"doi:{'|'.join(dois)}", "select": _FIELDS})
            for result in map(_found, works):
                for key in set(identifier_keys(result.paper)).intersection(keys):
                    if key not in by_key or not by_key[key].paper.abstract:
                        by_key[key] = result
        return dict(zip(by_key, self._with_titles(list(by_key.values())), strict=True))

    def translate(self, query: Query, limit: int) -> Search:
        if isinstance(query, Native):
            asked = {"search": query.text_for(self.title)}
        elif isinstance(query, Words):
            asked = {"search": plain_text(query.text)}
        else:
            asked = _boolean_search(query)
        search = Search("/works", asked | {"select": _FIELDS}, limit)
        return fitting(search, self.client, _ADDRESS_BYTES)

    def search(self, search: Search, cursor: str | None) -> tuple[list[Found], str | None]:
        size = min(search.limit, _PAGE_SIZE)
        works, next_cursor = self._page(search.parameters, cursor or "*", size)
        return self._with_titles(list(map(_found, works))), next_cursor

    def part(self, part: Part, handle: str, most_contexts: int) -> Paper:
        works = self._works({"filter": f"cites:{handle}", "select": _BRIEF})
        return Paper(cited_by=tuple(map(_reference, islice(works, most_contexts))))

    def _with_titles(self, results: list[Found]) -> list[Found]:
        """Fetch the titles and identifiers of the papers' references.

        A work lists its references by OpenAlex's ids alone, which few other records have.
        """
        citing = dict.fromkeys(_short_id(paper) for paper, _ in results if paper.references)
        known: dict[str, Reference] = {}
        if citing_ids := "|".join(filter(None, citing)):
            works = self._works({"filter": f"cited_by:{citing_ids}", "select": _BRIEF})
            with suppress(Refused):  # the papers are worth having without them
                known = {key: cited for cited in map(_reference, works) for key in cited.ids}
        titled = []
        for paper, handles in results:
            references = tuple(known.get(cited.ids[0], cited) for cited in paper.references)
            titled.append(Found(replace(paper, references=references), handles))
        return titled

    def _works(self, query: Mapping[str, str]) -> Iterator[Json]:
        """Yield the works of every page, up to a limit, or until a cursor comes round again."""
        used: set[str] = set()
        cursor: str | None = "*"
        while cursor and cursor not in used and len(used) < _MOST_PAGES:
            used.add(cursor)
            works, cursor = self._page(query, cursor, _PAGE_SIZE)
            yield from works

    def _page(
        self, query: Mapping[str, str], cursor: str, size: int
    ) -> tuple[list[Json], str | None]:
        page = self.client.json("/works", {**query, "per_page": size, "cursor": cursor})
        if not isinstance(page, dict) or "results" not in page:
            raise ServiceError("its answer has no results")
        works, total = objects(page["results"]), inside(page, "meta", "count")
        is_last = not works or total == len(works)
        next_cursor = "" if is_last else text(page, "meta", "next_cursor")
        return works, next_cursor or None


def _boolean_search(query: Term | Group) -> dict[str, str]:
    """Return the parameters for a query with operators.

    OpenAlex's usual search is of stems and refuses wildcards, and only a filter can name a field.
    """
    terms = list(terms_of(query))
    field, *other_fields = {term.field for term in terms}
    if other_fields:
        raise Untranslatable("it searches for all of a query's terms in the same fields")
    if early := next((term for term in terms if _EARLY_WILDCARD.search(term.text)), None):
        raise Untranslatable(f"it needs three letters before the wildcard of {early.spelt()}")
    if fuzzy := next(filter(_is_too_fuzzy, terms), None):
        raise Untranslatable(f"it needs three letters and at most ~2, unlike {fuzzy.spelt()}")
    kind = "search.exact" if any(term.has_wildcard for term in terms) else "search"
    text = spell(query, Term.spelt, Operators())
    if field == "any":
        return {kind: text}
    return {"filter": f"{field.replace(' ', '_')}.{kind}:{text}"}


def _is_too_fuzzy(term: Term) -> bool:
    is_fuzzy_word = bool(term.distance) and " " not in term.text
    return is_fuzzy_word and (len(term.text) < 3 or term.distance not in ("~0", "~1", "~2"))


def _path(key: str) -> str:
    if key.startswith(OPENALEX_KEY):
        return "W" + quote(key.removeprefix(OPENALEX_KEY), safe="")
    # A client would take "/../" for a step back up the path.
    return quote(key.replace("pmcid:", "pmcid:PMC"), safe=":" if "/." in key else ":/")


def _short_id(paper: Paper) -> str:
    """Return the paper's OpenAlex id in its short form, such as "W123", or "" if it has none."""
    numbers = (
        key.removeprefix(OPENALEX_KEY)
        for key in identifier_keys(paper)
        if key.startswith(OPENALEX_KEY)
    )
    return next((f"W{number}" for number in numbers), "")


def _paper(work: Json) -> Paper:
    authorships, headings = objects(work.get("authorships")), objects(work.get("mesh"))
    paper = exported_paper(
        title=text(work, "title") or text(work, "display_name"),
        abstract=_abstract(work.get("abstract_inverted_index")),
        doi=text(work, "doi"),
        date=text(work, "publication_year"),
        venue=text(work, "primary_location", "source", "display_name"),
        authors=(text(authorship, "author", "display_name") for authorship in authorships),
        subjects=clean_subjects(text(heading, "descriptor_name") for heading in headings),
    )
    addresses = text(work, "id"), text(work, "ids", "pmid"), text(work, "ids", "pmcid")
    ids = filter(None, map(pasted_key, addresses))
    cited = (pasted_key(str(address)) for address in work.get("referenced_works") or ())
    references = tuple(Reference(ids=(key,)) for key in cited if key)
    return named(replace(paper, keyphrases=(), references=references), *ids)


def _found(work: Json) -> Found:
    paper = _paper(work)
    is_cited = work.get("cited_by_count") != 0 and _short_id(paper)
    return Found(paper, {"citations": _short_id(paper)} if is_cited else {})


def _reference(work: Json) -> Reference:
    paper = _paper(work)
    return Reference(paper.title, (), paper.year, tuple(identifier_keys(paper)))


def _abstract(index: Any) -> str:
    """Rebuild an abstract from its inverted index, which lists the positions of each word."""
    if not isinstance(index, dict):
        return ""
    placed = [(position, word) for word, positions in index.items() for position in positions or ()]
    return " ".join(word for _, word in sorted(placed))
