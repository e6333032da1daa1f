"""The pages for people, rendered on the server."""

from itertools import chain, islice
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Query, UploadFile
from fastapi.responses import HTMLResponse, StreamingResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from citegraph.errors import KorCiteError, NothingExtractedError
from citegraph.identifiers import find_doi
from citegraph.paper import Paper
from citegraph.readers import Problem
from kor.text.stems import stemmed
from kor_cite.io.reading import read_papers, typed_paper
from kor_cite.io.result_formats import FORMATS
from kor_cite.keywords import ExtractOptions
from kor_cite.library import Library
from kor_cite.methods import DEFAULT_METHOD, METHODS, method_named
from kor_cite.result import Result
from kor_cite.service.api.schemas import NOTHING_SAVED
from kor_cite.service.highlighting import runs, slider
from kor_cite.service.limits import within_limits
from kor_cite.service.uploads import named_stream

_TOP = 15
_PAPERS_OF_A_FILE = 10
_PAGE_SIZE = 25
_NEIGHBOURS = 6
_TREND_YEARS = 25

_templates = Environment(
    loader=PackageLoader("kor_cite.service"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"runs": runs, "slider": slider, "stemmed": stemmed, "METHODS": METHODS}
_templates.filters["paper_url"] = lambda name: f"/papers/{quote(name, safe='')}"
_templates.filters["doi_url"] = lambda name: (
    f"https://doi.org/{quote(doi)}" if (doi := find_doi(name)) else ""
)


def render(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(
        _templates.get_template(template).render(values).encode(errors="replace"), status
    )


def page_routes(library: Library) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def methods() -> list[str]:
        trained = library.model_names()
        return [
            name
            for name, one in METHODS.items()
            if one.bundled or not one.supervised or name in trained
        ]

    def extracted(papers: list[Paper], method: str) -> list[Result]:
        options: ExtractOptions = {
            "method": method,
            "top": _TOP,
            "explain": True,
            "absent": method_named(method).absent,
        }
        return list(library.extract_batch(within_limits(papers), **options))

    def form_page(status: int = 200, **values: Any) -> HTMLResponse:
        blank = {"title": "", "abstract": "", "method": DEFAULT_METHOD, "found": [], "notes": []}
        return render("extract.html", status, methods=methods(), **blank | values)

    @router.get("/")
    def form() -> HTMLResponse:
        return form_page()

    @router.post("/")
    def submit(
        title: Annotated[str, Form()] = "",
        abstract: Annotated[str, Form()] = "",
        method: Annotated[str, Form()] = DEFAULT_METHOD,
        file: UploadFile | None = None,
    ) -> HTMLResponse:
        notes: list[Problem | str] = []
        typed: dict[str, Any] = {
            "title": title,
            "abstract": abstract,
            "method": method,
            "notes": notes,
        }
        try:
            papers = [typed_paper(abstract, title)]
            if file is not None and file.filename:
                stream = named_stream(file.file.read(), file.filename)
                read = read_papers(stream, on_problem=notes.append, on_warning=notes.append)
                papers = list(islice(read, _PAPERS_OF_A_FILE + 1))
                if papers:  # so that another method can be tried without choosing the file again
                    typed |= {"title": papers[0].title, "abstract": papers[0].abstract}
                if papers[_PAPERS_OF_A_FILE:]:
                    notes.append(
                        f"These are the file's first {_PAPERS_OF_A_FILE} papers; "
                        "`kor-cite extract` does them all."
                    )
            elif not papers[0].has_text:
                return form_page(
                    422, **typed | {"notes": ["Paste a title or an abstract, or choose a file."]}
                )
            papers = papers[:_PAPERS_OF_A_FILE]
            found = list(zip(papers, extracted(papers, method), strict=True))
        except (KorCiteError, HTTPException) as error:
            notes.append(getattr(error, "detail", str(error)))
            return form_page(getattr(error, "status_code", 422), **typed)
        return form_page(200 if found else 422, found=found, **typed)

    @router.get("/papers/{id:path}")
    def paper_page(id: str, method: str = DEFAULT_METHOD) -> HTMLResponse:
        paper = library.get(id)
        [result] = extracted([paper], method)
        edges = sorted(library.citations(paper.id), key=lambda edge: -edge[2])
        citing = [source for source, target, _ in edges if target == paper.id]
        cited = [target for source, target, _ in edges if source == paper.id]
        quoted = [
            context.paper_id for one in result for context in one.contexts if context.paper_id
        ]
        try:
            related = library.related(paper.id, limit=_NEIGHBOURS)
        except NothingExtractedError:
            related = []
        return render(
            "paper.html",
            paper=paper,
            result=result,
            method=method,
            methods=methods(),
            citing=citing,
            cited=cited,
            most=_NEIGHBOURS,
            titles=library.titles([*citing[:_NEIGHBOURS], *cited[:_NEIGHBOURS], *quoted]),
            related=related,
            ours={stemmed(phrase) for one in result for phrase in (one.phrase, *one.variants)},
        )

    @router.get("/collection")
    def collection(q: str = "", page: Annotated[int, Query(ge=1, le=10**7)] = 1) -> HTMLResponse:
        paging: dict[str, Any] = {"limit": _PAGE_SIZE + 1, "offset": (page - 1) * _PAGE_SIZE}
        advice, topics = None, []
        papers: list[Any] = [] if q.strip() else library.listing(**paging)
        try:
            topics = library.keyphrases(limit=_TOP)
            papers = library.search(q, **paging) if q.strip() else papers
        except NothingExtractedError:
            advice = NOTHING_SAVED
        years = [year for topic in topics for year in topic.by_year]
        return render(
            "collection.html",
            q=q.strip(),
            page=page,
            papers=papers[:_PAGE_SIZE],
            has_more=len(papers) > _PAGE_SIZE,
            total=library.count(),
            topics=topics,
            years=range(min(years), max(years) + 1)[-_TREND_YEARS:] if years else (),
            advice=advice,
        )

    @router.get("/keyphrases.csv")
    def download() -> StreamingResponse:
        # The byte order mark is how Excel knows that it is UTF-8.
        chunks = chain(["\ufeff"], FORMATS["csv"].write(library.saved_pairs(), library.layout()))
        headers = {"Content-Disposition": 'attachment; filename="keyphrases.csv"'}
        return StreamingResponse(chunks, media_type="text/csv", headers=headers)

    return router
