"""The routes for what a paper is cited for, the passages that cite it, and their papers."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query

from kor_cite.cited_for.passages import Passage
from kor_cite.cited_for.results import CitedForLine, CitingPaper
from kor_cite.cited_for.summary import MOST_PHRASES
from kor_cite.library import Library
from kor_cite.service.api.schemas import Limit, Offset
from kor_cite.service.responses import Json

Item = TypeVar("Item")


def citation_routes(router: APIRouter, library: Library) -> None:
    @router.get("/papers/{id:path}/cited-for", response_model=CitedForLine)
    def cited_for(id: str, top: Annotated[int | None, Query(ge=1, le=MOST_PHRASES)] = None) -> Json:
        """What other papers cite this one for."""
        return Json(library.cited_for(id, top=top).to_line())

    @router.get("/papers/{id:path}/passages")
    def passages(
        id: str,
        phrase: Annotated[str, Query(max_length=1000)] = "",
        source: Annotated[str, Query(description="The citing paper's id, or else its title.")] = "",
        limit: Limit = 100,
        offset: Offset = 0,
    ) -> dict[str, Any]:
        """A page of the passages that cite it: all, or those with a phrase or from one paper."""
        found = library.passages(id, phrase=phrase, source=source)
        return _page("passages", found, limit, offset, _passage_json)

    @router.get("/papers/{id:path}/citing-papers")
    def citing_papers(id: str, limit: Limit = 100, offset: Offset = 0) -> dict[str, Any]:
        """A page of the papers that cite it, whether they are stored or not."""
        return _page("papers", library.citing_papers(id), limit, offset, CitingPaper._asdict)


def _page(
    name: str, items: Sequence[Item], limit: int, offset: int, as_json: Callable[[Item], Any]
) -> dict[str, Any]:
    shown = list(map(as_json, items[offset : offset + limit]))
    return {"total": len(items), "limit": limit, "offset": offset, name: shown}


def _passage_json(passage: Passage) -> dict[str, Any]:
    context = passage.context
    return {
        "text": passage.text,
        "mention": passage.mention,
        "phrase_places": passage.phrase_places,
        "paper_id": context.paper_id,
        "title": context.title,
        "year": context.year,
        "section": context.section,
    }
