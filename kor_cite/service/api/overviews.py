"""The routes for the map, the trends, the search string and the report, from saved results."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from kor_cite.io.output import table_chunks
from kor_cite.keywords import Keywords
from kor_cite.library import Library
from kor_cite.overview.mapping import MAX_SIZE
from kor_cite.overview.trend_data import TrendData
from kor_cite.overview.writing.drawing import Colouring, Look
from kor_cite.overview.writing.formats import map_content
from kor_cite.service.api.concepts import FILE_ANSWER
from kor_cite.service.responses import Json, download, outdated_warning


class Scope(BaseModel):
    model_config = ConfigDict(extra="forbid")

    keywords: Keywords = "ours"
    years: str | None = Field(None, max_length=20, examples=["2010-2020"])

    def options(self, *excluded: str) -> dict[str, Any]:
        """Return the fields, except the `excluded` ones, as options for the library."""
        return self.model_dump(exclude=set(excluded)) | {"saved_only": True}


class Drawing(Scope):
    size: int | None = Field(None, ge=2, le=MAX_SIZE)
    min_count: int | None = Field(None, ge=1, lt=2**31)
    resolution: float = Field(1.0, ge=0.01, le=100)
    seed: int = Field(0, ge=0, lt=2**32)


Width = Annotated[float | None, Field(ge=60, le=300, description="A picture's, in millimetres.")]
TrendFormat = Literal["json", "csv", "png", "svg", "pdf"]
_SHARE = r"(?:0|1|[01]\.[0-9]{1,6})"


class MapQuery(Drawing):
    format: Literal["json", "html", "graphml", "gexf", "csv", "svg", "pdf", "png"] = "json"
    colour: Colouring = "topic"
    width: Width = None
    window: str = Field(
        "0 0 1 1",
        pattern=rf"^{_SHARE}(?: {_SHARE}){{3}}$",
        description="The left, top, right and bottom of a picture, as shares of the whole map.",
    )
    lit: str = Field(
        "",
        pattern=r"^(?:[0-9]{1,4}(?: [0-9]{1,4}){0,999})?$",
        description="The places, from 0, of the phrases that stand out in a picture.",
    )

    def look(self) -> Look:
        window = list(map(float, self.window.split()))
        return Look(self.colour, self.width, window, list(map(int, self.lit.split())))


class ReportQuery(Drawing):
    title: str | None = Field(None, max_length=300)
    paper_id: list[str] = Field([], description="A seed of its search string; repeat it.")
    concept: list[str] = Field([], description="A concept of its search string; repeat it.")
    add: list[str] = Field([], description="`block = term`, to add to its search string.")


class TrendsQuery(Scope):
    min_count: int | None = Field(None, ge=2, lt=2**31)
    format: TrendFormat = "json"
    width: Width = None


class TopicTrendsQuery(Drawing):
    format: TrendFormat = "json"
    width: Width = None


class SearchStringQuery(Scope):
    seed: list[str] = Field(
        [], description="A seed paper's id; repeat it. By default, every paper."
    )
    concept: list[str] = Field([], description="A concept of your own; repeat the parameter.")
    add: list[str] = Field([], description="`block = term`, to add just that; repeat it.")
    format: Literal["json", "csv"] = "json"


def overview_routes(router: APIRouter, library: Library) -> None:
    def with_warning(file: Response) -> Response:
        """Put any warning in a header, since another program's format has no place for it."""
        file.headers.update({f"x-{name}": text for name, text in outdated_warning(library).items()})
        return file

    def trends_answer(trending: TrendData, format: TrendFormat, width: float | None) -> Response:
        if format == "json":
            return Json(trending.to_json() | outdated_warning(library))
        if format == "csv":
            chunks = table_chunks(trending.rows(), "csv")
            return with_warning(download(chunks, "trends.csv", bom=True))
        from kor_cite.overview.writing.plots import trends_picture

        return with_warning(download([trends_picture(trending, format, width)], f"trends.{format}"))

    @router.get("/map", **FILE_ANSWER)
    def topic_map(asked: Annotated[MapQuery, Query()]) -> Response:
        """The map of keyphrases with its topics, as data or a figure. The JSON is VOSviewer's."""
        drawn = library.map(**asked.options("format", *Look._fields))
        content = map_content(drawn, asked.format, asked.look())
        return with_warning(download([content], f"map.{asked.format}"))

    @router.get("/trends", **FILE_ANSWER)
    def trends(asked: Annotated[TrendsQuery, Query()]) -> Response:
        """The phrases whose share of each year's papers is new, rising or fading."""
        trending = library.trends(**asked.options("format", "width"))
        return trends_answer(trending, asked.format, asked.width)

    @router.get("/topic-trends", **FILE_ANSWER)
    def topic_trends(asked: Annotated[TopicTrendsQuery, Query()]) -> Response:
        """The map's topics whose share of each year's papers is rising or fading."""
        drawn = library.map(**asked.options("format", "width"))
        return trends_answer(drawn.trends, asked.format, asked.width)

    @router.get("/search-string", **FILE_ANSWER)
    def search_string(asked: Annotated[SearchStringQuery, Query()]) -> Response:
        """A Boolean query for PubMed, Scopus and Web of Science, and how it fares on the seeds."""
        options = asked.options("seed", "concept", "format")
        proposal = library.search_string(asked.seed, concepts=asked.concept, **options)
        if asked.format == "json":
            return Json(proposal.to_json() | outdated_warning(library))
        chunks = table_chunks(proposal.rows(), "csv")
        return with_warning(download(chunks, "search-string.csv", bom=True))

    @router.get("/report", **FILE_ANSWER)
    def report(asked: Annotated[ReportQuery, Query()]) -> Response:
        """One HTML file with the topics, the map, the trends and the method."""
        options = asked.options("paper_id", "concept")
        page = library.report(seeds=asked.paper_id, concepts=asked.concept, **options)
        return with_warning(download([page], "report.html"))
