"""Browse, search and download the collection."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Query, Request, Response

from citegraph.errors import NothingExtractedError
from kor_cite.concepts.finding import Order
from kor_cite.io.output import json_line, table_chunks
from kor_cite.service.pages.choices import Choices, results_file
from kor_cite.service.pages.paging import PAGE_SIZE, Page, PageNumber
from kor_cite.service.pages.site import Site
from kor_cite.service.responses import download

MOST_FOUND = 2000
_LEADING_SHOWN = 20
_LEADING_DOWNLOADED = 1000
_RULES_SHOWN = 3
Search = Annotated[str, Query(max_length=1000)]


class _Route(NamedTuple):
    verb: str
    path: str
    description: str


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def leading(most: int) -> list[Any]:
        with suppress(NothingExtractedError):
            return library.keyphrases(limit=most, saved_only=True)
        return []

    @router.get("/collection")
    def collection(
        request: Request,
        q: Search = "",
        order: Order | None = None,
        page: PageNumber = 1,
    ) -> Response:
        q = q.strip()
        if not order or (order == "best" and not q):
            order = "best" if q else "newest"
        matches = library.find(q, order=order, most=MOST_FOUND)
        current = Page.of(matches, page)
        shown = {match.id: match for match in current.items}
        papers = list(library.finder.papers_of(list(shown.values())))
        pairs = library.saved.pairs(papers, saved_only=True)
        results = {paper.id: result for paper, result in pairs}
        matched_a_phrase = any(match.phrase for match in matches)
        return site.page(
            request,
            "collection.html",
            q=q,
            order=order,
            page=current.number,
            page_size=PAGE_SIZE,
            count=len(matches),
            is_cut=bool(q) and len(matches) >= MOST_FOUND,
            total=len(library.find(order="newest")),
            rows=[(paper, shown[paper.id], results.get(paper.id)) for paper in papers],
            suggestion=library.finder.suggestion(q) if q and not matches else None,
            is_keyphrase=matched_a_phrase and " OR " not in q and "*" not in q,
            exact=sum(match.ground == "keyphrase" for match in matches),
            rule=library.reviews.rule_on(q) if q else None,
            topics=leading(_LEADING_SHOWN),
            latest_rules=library.decisions()[-_RULES_SHOWN:][::-1],
        )

    @router.get("/download")
    def download_results(
        q: Search = "",
        order: Order = "best",
        format: str = "xlsx",
        only_reviewed: bool = False,
        dspace_field: str = "",
        threshold: str = "",
    ) -> Response:
        papers = library.finder.papers_of(library.find(q, order=order))
        layout = replace(library.saved.layout(), dspace_field=dspace_field.strip() or None)
        pairs = library.saved.pairs(papers, only_reviewed=only_reviewed)
        choices = Choices(threshold=threshold)
        cut_pairs = ((paper, choices.cut(result)) for paper, result in pairs)
        return results_file(cut_pairs, format, layout)

    @router.get("/keyphrases.csv")
    def download_csv() -> Response:
        return results_file(library.saved.pairs(), "csv", library.saved.layout())

    @router.get("/leading.csv")
    def download_leading() -> Response:
        topics = leading(_LEADING_DOWNLOADED)
        years = sorted({year for topic in topics for year in topic.by_year})
        rows = (
            (topic.phrase, topic.papers, *(topic.by_year.get(year, 0) for year in years))
            for topic in topics
        )
        chunks = table_chunks([("phrase", "papers", *years), *rows], "csv")
        return download(chunks, "leading-keyphrases.csv", bom=True)

    @router.get("/papers.jsonl")
    def download_everything() -> Response:
        return download(map(json_line, library.export(awaited=True)), "papers.jsonl")

    @router.get("/api")
    def api_page(request: Request) -> Response:
        routes = [
            _Route(verb.upper(), path, operation.get("description", ""))
            for path, verbs in request.app.openapi()["paths"].items()
            for verb, operation in verbs.items()
            if path.startswith("/v1")
        ]
        return site.page(request, "api.html", routes=sorted(routes, key=lambda route: route.path))
