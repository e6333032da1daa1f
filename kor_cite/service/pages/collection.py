"""Browse, search and download the collection."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from citegraph.errors import NothingExtractedError
from kor_cite.concepts.finding import Order
from kor_cite.io.output import json_line, table_chunks
from kor_cite.service.pages.choices import Choices, results_file
from kor_cite.service.pages.site import Site
from kor_cite.service.responses import download

PAGE_SIZE = 25
MOST_FOUND = 2000
_LEADING, _MOST_LEADING = 20, 1000
Search = Annotated[str, Query(max_length=1000)]


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def leading(most: int) -> list[Any]:
        with suppress(NothingExtractedError):
            return library.keyphrases(limit=most)
        return []

    @router.get("/collection")
    def collection(
        request: Request,
        q: Search = "",
        order: Order | None = None,
        page: Annotated[int, Query(ge=1, le=10**7)] = 1,
    ) -> Response:
        q = q.strip()
        order = order if order and (q or order != "best") else "best" if q else "newest"
        found = library.find(q, order=order, most=MOST_FOUND)
        page = min(page, max(-(-len(found) // PAGE_SIZE), 1))
        shown = {one.id: one for one in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]}
        papers = list(library.finder.papers_of(list(shown.values())))
        results = {paper.id: one for paper, one in library.saved.pairs(papers, saved_only=True)}
        phrases = any(one.phrase for one in found)
        return site.page(
            request,
            "collection.html",
            q=q,
            order=order,
            page=page,
            page_size=PAGE_SIZE,
            count=len(found),
            is_cut=bool(q) and len(found) >= MOST_FOUND,
            total=len(library.find(order="newest")),
            rows=[(paper, shown[paper.id], results.get(paper.id)) for paper in papers],
            suggestion=library.finder.suggestion(q) if q and not found else None,
            is_keyphrase=phrases and " OR " not in q and "*" not in q,
            exact=sum(one.ground == "keyphrase" for one in found),
            rule=library.reviews.rule_on(q) if q else None,
            topics=leading(_LEADING),
            latest_rules=library.decisions()[:-4:-1],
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
        pairs, choices = (
            library.saved.pairs(papers, only_reviewed=only_reviewed),
            Choices(threshold=threshold),
        )
        return results_file(((paper, choices.cut(one)) for paper, one in pairs), format, layout)

    @router.get("/keyphrases.csv")
    def download_csv() -> Response:
        return results_file(library.saved.pairs(), "csv", library.saved.layout())

    @router.get("/leading.csv")
    def download_leading() -> Response:
        topics = leading(_MOST_LEADING)
        years = sorted({year for topic in topics for year in topic.by_year})
        rows = ((*one[:2], *(one.by_year.get(year, 0) for year in years)) for one in topics)
        chunks = table_chunks([("phrase", "papers", *years), *rows], "csv")
        return download(chunks, "leading-keyphrases.csv", bom=True)

    @router.get("/papers.jsonl")
    def download_everything() -> Response:
        return download(map(json_line, library.export(awaited=True)), "papers.jsonl")

    @router.get("/api")
    def api_page(request: Request) -> Response:
        routes = [
            (verb.upper(), path, operation.get("description", ""))
            for path, verbs in request.app.openapi()["paths"].items()
            for verb, operation in verbs.items()
            if path.startswith("/v1")
        ]
        return site.page(request, "api.html", routes=sorted(routes, key=lambda one: one[1]))
