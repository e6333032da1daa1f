"""The pages that go through all of a paper's passages, and all the papers that cite it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from kor_cite.cited_for.stored import chosen_passages, citing_papers, own_passages, stored_titles
from kor_cite.service.pages.paging import Page, PageNumber
from kor_cite.service.pages.site import Site


def add_routes(router: APIRouter, site: Site) -> None:
    library, store = site.library, site.library.store

    @router.get("/passages/{id:path}")
    def passages(
        request: Request,
        id: str,
        phrase: Annotated[str, Query(max_length=1000)] = "",
        source: str = "",
        own: bool = False,
        page: PageNumber = 1,
    ) -> Response:
        paper = library.get(id)
        found = own_passages(paper) if own else chosen_passages(store, paper, phrase, source)
        shown = Page.of(found, page)
        return site.page(
            request,
            "passages.html",
            paper=paper,
            page=shown,
            view={"own": "true"} if own else {"phrase": phrase.strip(), "source": source},
            titles=stored_titles(store, (passage.context.paper_id for passage in shown.items)),
        )

    @router.get("/citing-papers/{id:path}")
    def citing(request: Request, id: str, page: PageNumber = 1) -> Response:
        paper = library.get(id)
        shown = Page.of(citing_papers(store, paper), page)
        return site.page(request, "citing_papers.html", paper=paper, page=shown)
