"""The first page: the keyphrases of a pasted text and of files, with nothing stored."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Request, Response

from citegraph.errors import InputError, KorCiteError
from citegraph.identifiers import find_doi
from citegraph.lines import paper_to_line
from citegraph.paper import Paper
from citegraph.readers import Problem
from kor_cite.extraction.extracting import extract_from
from kor_cite.io.reading import read_papers, typed_paper
from kor_cite.io.result_formats import Layout
from kor_cite.io.terms import authority_of
from kor_cite.options import Options
from kor_cite.service.named_files import named_stream
from kor_cite.service.pages.choices import Choices, offered_methods, results_file
from kor_cite.service.pages.kept_files import Kept
from kor_cite.service.pages.site import Site, see
from kor_cite.service.uploads import Files, Text, chosen_files

PAGE_SIZE = 100
_MOST_NOTES = 50
NOT_READY = (
    "the collection is too large to be prepared for that method while you wait; choose it in "
    "Settings, which does that in the background"
)


@dataclass
class _Input:
    """The text and the files that the form sent.

    Reading `papers` counts them and notes problems.
    """

    title: str
    text: str
    """These two are as they were typed, since the form must send them again."""
    files: list[Kept]
    notes: list[str]
    count: int = 0

    @cached_property
    def typed(self) -> Paper:
        return typed_paper(self.text, self.title)

    def papers(self) -> Iterator[Paper]:
        for paper in self._all():
            self.count += 1
            yield paper

    def _all(self) -> Iterator[Paper]:
        if self.typed.has_text:
            yield self.typed
        for kept in self.files:
            with closing(kept.open()) as file:
                yield from read_papers(file, on_problem=self._note, on_warning=self._note)

    def _note(self, problem: Problem) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(str(problem))


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def form_page(
        request: Request, given: _Input, choices: Choices, status: int = 200, **values: Any
    ) -> Response:
        shared = {
            "found": [],
            "page": 1,
            "page_size": PAGE_SIZE,
            "given": given,
            "choices": choices,
        }
        offered = {
            "methods": offered_methods(library),
            "vocabularies": library.saved.options.vocabulary_names(),
        }
        return site.page(request, "extract.html", status, **shared | offered | values)

    def store(given: _Input) -> Response:
        if site.read_only:
            raise HTTPException(403, "this server is read-only, so nothing can be changed")
        files = [kept.open() for kept in given.files]
        if given.typed.has_text:
            files.append(
                named_stream(json.dumps(paper_to_line(given.typed)).encode(), "typed text")
            )
        try:
            return see(f"/jobs/{site.runner.submit({'kind': 'import', 'reading': {}}, files)}")
        finally:
            for file in files:
                file.close()

    @router.get("/")
    def form(request: Request) -> Response:
        return form_page(request, _Input("", "", [], []), Choices().shown(Options()))

    @router.post("/")
    def submit(
        request: Request,
        title: Text = "",
        abstract: Text = "",
        method: Text = "",
        top: Text = "",
        threshold: Text = "",
        vocabulary: Text = "",
        present_only: Text = "",
        no_body: Text = "",
        text_language: Text = "",
        action: Text = "",
        format: Text = "xlsx",
        page: Annotated[int, Form(ge=1, le=10**6)] = 1,
        kept: Annotated[tuple[str, ...], Form()] = (),
        file: Files = (),
    ) -> Response:
        choices = Choices(method, top, threshold, vocabulary, present_only, no_body, text_language)
        given = _gathered(site, title, abstract, kept, file)
        try:
            _require_input(given)
            if action == "add":
                return store(given)
            options = choices.over(Options(), library)
            if not library.source.is_ready(options):
                raise InputError(NOT_READY)
            if action == "download":
                extracted = extract_from(library.source.choosing(given.papers()), options)
                pairs = ((paper, choices.cut(result)) for paper, result in extracted)
                return results_file(pairs, format, Layout(authority=authority_of(options)))
            stream = given.papers()
            papers = list(islice(stream, (page - 1) * PAGE_SIZE, page * PAGE_SIZE))
            for _ in stream:  # to count them, and to hear of every problem
                pass
            explained = extract_from(
                library.source.choosing(papers), replace(options, explain=True)
            )
            shown = [(paper, choices.cut(result)) for paper, result in explained]
        except KorCiteError as error:
            given.notes.append(str(error))
            return form_page(request, given, choices, 422)
        status = 200 if shown else 422
        return form_page(request, given, choices.shown(options), status, found=shown, page=page)


def _gathered(site: Site, title: str, text: str, tokens: tuple[str, ...], uploads: Files) -> _Input:
    """Put together the typed text, the files kept from earlier posts, and the new uploads."""
    earlier = [site.kept_files.get(token) for token in tokens]
    new = [site.kept_files.keep(file) for file in chosen_files(uploads)]
    notes = []
    if None in earlier:
        notes.append("a file from earlier is no longer held; please choose it again")
    by_token = {kept.token: kept for kept in (*earlier, *new) if kept}
    return _Input(title, text, list(by_token.values()), notes)


def _require_input(given: _Input) -> None:
    text = f"{given.title} {given.text}".strip()
    if not text and not given.files:
        raise InputError("paste a title or an abstract, or choose a file")
    if len(text.split(maxsplit=1)) == 1 and find_doi(text):
        raise InputError("that is a DOI; `kor-cite fetch` gets a paper by its DOI")
