"""The routes for the map, the trends, the search string and the report, from saved results."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from kor_cite.io.output import table_chunks
from kor_cite.keywords import Keywords
from kor_cite.library import Library
from kor_cite.overview.mapping import MAX_SIZE
from kor_cite.overview.writing.formats import MAP_FORMATS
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


class MapQuery(Drawing):
    format: Literal["json", "html", "graphml", "gexf", "csv"] = "json"


class ReportQuery(Drawing):
    title: str | None = Field(None, max_length=300)


class TrendsQuery(Scope):
    min_count: int | None = Field(None, ge=2, lt=2**31)
    format: Literal["json", "csv", "png", "svg", "pdf"] = "json"


class SearchStringQuery(Scope):
    seed: list[str] = Field(
        [], description="A seed paper's id; repeat it. By default, every paper."
    )
    concept: list[str] = Field([], description="A concept of your own; repeat the parameter.")


def overview_routes(router: APIRouter, library: Library) -> None:
    def with_warning(file: Response) -> Response:
        """Put any warning in a header, since another program's format has no place for it."""
        file.headers.update({f"x-{name}": text for name, text in outdated_warning(library).items()})
        return file

    @router.get("/map", **FILE_ANSWER)
    def topic_map(asked: Annotated[MapQuery, Query()]) -> Response:
        """The map of keyphrases with its topics. The JSON is VOSviewer's."""
        drawn = library.map(**asked.options("format"))
        return with_warning(download([MAP_FORMATS[asked.format](drawn)], f"map.{asked.format}"))

    @router.get("/trends", **FILE_ANSWER)
    def trends(asked: Annotated[TrendsQuery, Query()]) -> Response:
        """The phrases whose share of each year's papers is new, rising or fading."""
        trending = library.trends(**asked.options("format"))
        if asked.format == "json":
            return Json(trending.to_json() | outdated_warning(library))
        if asked.format == "csv":
            return with_warning(
                download(table_chunks(trending.rows(), "csv"), "trends.csv", bom=True)
            )
        from kor_cite.overview.writing.plots import trends_picture

        return with_warning(
            download([trends_picture(trending, asked.format)], f"trends.{asked.format}")
        )

    @router.get("/search-string")
    def search_string(asked: Annotated[SearchStringQuery, Query()]) -> dict[str, Any]:
        """A Boolean query for PubMed, Scopus and Web of Science, and how it fares on the seeds."""
        options = asked.options("seed", "concept")
        proposal = library.search_string(asked.seed, concepts=asked.concept, **options)
        return proposal.to_json() | outdated_warning(library)

    @router.get("/report", **FILE_ANSWER)
    def report(asked: Annotated[ReportQuery, Query()]) -> Response:
        """One HTML file with the topics, the map, the trends and the method."""
        return with_warning(download([library.report(**asked.options())], "report.html"))
