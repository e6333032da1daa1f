"""The pages of the map with its topics, the trends, and the search string."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Annotated, Any, NamedTuple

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
    """The controls of an overview's page, as typed."""

    keywords: Keywords = "ours"
    first: str = ""
    last: str = ""
    size: str = ""
    min_count: str = ""
    resolution: str = ""

    def scope(self) -> dict[str, Any]:
        """Return the options that choose the phrases and the papers."""
        first = number(self.first, int, "years", 1000, 2100)
        last = number(self.last, int, "years", 1000, 2100)
        if first and last and first > last:
            raise OptionError("`years` must not end before it begins")
        years = f"{first or ''}-{last or ''}" if first or last else None
        return {"keywords": self.keywords, "years": years}

    def drawing(self) -> dict[str, Any]:
        """Return the `scope`, with the options that shape the map."""
        return self.scope() | {
            "size": number(self.size, int, "size", 2, MAX_SIZE),
            "min_count": number(self.min_count, int, "min_count", 1, 100_000),
            "resolution": number(self.resolution, float, "resolution", 0.01, 100) or 1.0,
        }


class _Answer(NamedTuple):
    overview: Any
    """The map, the trends or the search string, or None if there is none to show."""
    options: dict[str, Any]
    """The options that the page's downloads repeat."""


_NO_ANSWER = _Answer(None, {})


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def page(
        request: Request,
        template: str,
        view: View,
        work: Callable[[], _Answer],
        **values: Any,
    ) -> Response:
        """Show what `work` returns, or why it failed, or that it is still running."""
        answer: _Answer | None = None
        problem = None
        status = 200
        is_empty = not library.listing(limit=1)
        try:
            if not is_empty:
                answer = site.patiently(str(request.url), work)
        except NothingExtractedError as error:
            # The page has a note and a button of its own for papers with no keyphrases yet.
            problem = None if "extract_all" in str(error) else str(error)
            answer = _NO_ANSWER
        except (OptionError, UnknownPaperError) as error:
            problem = str(error)
            status = 422
            answer = _NO_ANSWER
        overview, options = answer or _NO_ANSWER
        state = {"is_empty": is_empty, "is_waiting": answer is None and not is_empty}
        shown = {"found": overview, "options": options, "problem": problem, "view": asdict(view)}
        return site.page(request, template, status, **state | shown | values)

    @router.get("/overview")
    def topic_map(request: Request, view: Annotated[View, Depends()]) -> Response:
        def work() -> _Answer:
            return _Answer(library.map(**view.drawing(), saved_only=True), view.drawing())

        return page(request, "map.html", view, work)

    @router.get("/trends")
    def trends(request: Request, view: Annotated[View, Depends()]) -> Response:
        def work() -> _Answer:
            return _Answer(library.trends(**view.scope(), saved_only=True), view.scope())

        return page(request, "trends.html", view, work)

    @router.get("/search-string")
    def search_string(
        request: Request, view: Annotated[View, Depends()], seed: Many = (), concept: Many = ()
    ) -> Response:
        seeds = [line.strip() for text in seed for line in text.splitlines() if line.strip()]
        concepts = [typed.strip() for typed in concept if typed.strip()]

        def work() -> _Answer:
            proposal = library.search_string(
                seeds, concepts=concepts, **view.scope(), saved_only=True
            )
            return _Answer(proposal, {})

        values: dict[str, Any] = {"seeds": seeds, "concepts": concepts, "databases": DATABASES}
        values["seed_titles"] = [seed.title for seed in library.store.titles(seeds[:1000])]
        return page(request, "search_string.html", view, work, **values)
