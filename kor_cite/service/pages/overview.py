"""The map with its topics, the trends, and the search string."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from citegraph.errors import NothingExtractedError, OptionError, UnknownPaperError
from kor_cite.keywords import Keywords
from kor_cite.overview.mapping import MAX_SIZE
from kor_cite.overview.search_string.syntax import DATABASES
from kor_cite.service.pages.choices import number
from kor_cite.service.pages.site import Site

Many = Annotated[tuple[str, ...], Query()]


@dataclass(frozen=True)
class View:
    """As typed."""

    keywords: Keywords = "ours"
    first: str = ""
    last: str = ""
    size: str = ""
    min_count: str = ""
    resolution: str = ""

    def scope(self) -> dict[str, Any]:
        ends = [number(one, int, "years", 1000, 2100) for one in (self.first, self.last)]
        if all(ends) and ends[0] > ends[1]:
            raise OptionError("`years` must not end before it begins")
        years = "-".join(str(one or "") for one in ends) if any(ends) else None
        return {"keywords": self.keywords, "years": years}

    def drawing(self) -> dict[str, Any]:
        return self.scope() | {
            "size": number(self.size, int, "size", 2, MAX_SIZE),
            "min_count": number(self.min_count, int, "min_count", 1, 100_000),
            "resolution": number(self.resolution, float, "resolution", 0.01, 100) or 1.0,
        }


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def page(
        request: Request,
        template: str,
        view: View,
        work: Callable[[], tuple[Any, Any]],
        **values: Any,
    ) -> Response:
        """`work` gives what was found, and the options that the page's downloads repeat."""
        answer, problem, status = None, None, 200
        is_empty = not library.listing(limit=1)
        try:
            answer = None if is_empty else site.patiently(str(request.url), work)
        except NothingExtractedError as error:
            problem = None if "extract_all" in str(error) else str(error)
            answer = None, {}
        except (OptionError, UnknownPaperError) as error:
            problem, status, answer = str(error), 422, (None, {})
        found, options = answer or (None, {})
        state = {"is_empty": is_empty, "is_waiting": answer is None and not is_empty}
        shown = {"found": found, "options": options, "problem": problem, "view": asdict(view)}
        return site.page(request, template, status, **state | shown | values)

    @router.get("/overview")
    def topic_map(request: Request, view: Annotated[View, Depends()]) -> Response:
        def work() -> tuple[Any, Any]:
            return library.map(**view.drawing(), saved_only=True), view.drawing()

        return page(request, "map.html", view, work)

    @router.get("/trends")
    def trends(request: Request, view: Annotated[View, Depends()]) -> Response:
        def work() -> tuple[Any, Any]:
            return library.trends(**view.scope(), saved_only=True), view.scope()

        return page(request, "trends.html", view, work)

    @router.get("/search-string")
    def search_string(
        request: Request, view: Annotated[View, Depends()], seed: Many = (), concept: Many = ()
    ) -> Response:
        seeds = [line.strip() for text in seed for line in text.splitlines() if line.strip()]
        concepts = [one.strip() for one in concept if one.strip()]

        def work() -> tuple[Any, Any]:
            return library.search_string(
                seeds, concepts=concepts, **view.scope(), saved_only=True
            ), {}

        values: dict[str, Any] = {"seeds": seeds, "concepts": concepts, "databases": DATABASES}
        values["seed_titles"] = [seed.title for seed in library.store.titles(seeds[:1000])]
        return page(request, "search_string.html", view, work, **values)
