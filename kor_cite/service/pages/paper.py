"""The page of one stored paper. Its list, highlights, ticks and downloads are all one result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Request, Response

from citegraph.errors import InputError, NothingExtractedError
from citegraph.paper import Paper
from kor.keyphrase import Keyphrase
from kor.languages.english import ENGLISH
from kor_cite.concepts.decisions import names_of
from kor_cite.extraction.extracting import extract_from
from kor_cite.library import Library
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options
from kor_cite.result import Result
from kor_cite.service.pages.choices import Choices, offered_methods, results_file
from kor_cite.service.pages.site import Site
from kor_cite.service.pages.trying import NOT_READY

_NEIGHBOURS = 6


class _Listing(NamedTuple):
    result: Result
    is_explained: bool


def _listing(library: Library, paper: Paper, options: Options, why: bool) -> _Listing:
    """Find the keyphrases to show for a paper. `why` asks for reasons even where they are slow.

    The collection's own options give the saved list, which is the one that people review.
    """
    method = method_named(options.method or DEFAULT_METHOD)
    saved = None
    if options == library.saved.options.get():
        pairs = library.saved.pairs([paper], saved_only=True)
        saved = next((result for _, result in pairs), None)
    if saved is not None and method.needs_collection and not why:
        return _Listing(saved, is_explained=False)
    if not library.source.is_ready(options):
        raise InputError(NOT_READY)
    [(_, fresh)] = extract_from(library.source.choosing([paper]), replace(options, explain=True))
    return _Listing(fresh if saved is None else _with_reasons(saved, fresh), is_explained=True)


def _with_reasons(saved: Result, explained: Sequence[Keyphrase]) -> Result:
    """Give each saved keyphrase the reasons and contexts of the explained one with its term."""
    by_term = {keyphrase.term: keyphrase for keyphrase in explained}
    keyphrases = []
    for keyphrase in saved:
        source = by_term.get(keyphrase.term, keyphrase)
        keyphrases.append(replace(keyphrase, reasons=source.reasons, contexts=source.contexts))
    return replace(saved, keyphrases=tuple(keyphrases))


def _citing_and_cited(library: Library, paper_id: str) -> tuple[list[str], list[str]]:
    """Return the ids that cite a paper, and those that it cites, with the most contexts first."""
    contexts = {(citing, cited): count for citing, cited, count in library.citations(paper_id)}
    citations = sorted(contexts, key=lambda ends: -contexts[ends])
    return (
        [citing for citing, cited in citations if cited == paper_id],
        [cited for citing, cited in citations if citing == paper_id],
    )


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    @router.get("/papers/{id:path}")
    def paper_page(
        request: Request,
        id: str,
        choices: Annotated[Choices, Depends()],
        why: bool = False,
        format: str = "",
    ) -> Response:
        paper = library.get(id)
        options = choices.over(library.saved.options.get(), library)
        result, is_explained = _listing(library, paper, options, why)
        result = choices.cut(result)
        if format:
            return results_file([(paper, result)], format, library.saved.layout(options))
        citing, cited = _citing_and_cited(library, paper.id)
        quoted = (context.paper_id for keyphrase in result for context in keyphrase.contexts)
        linked_ids = [*citing[:_NEIGHBOURS], *cited[:_NEIGHBOURS], *filter(None, quoted)]
        related = []
        with suppress(NothingExtractedError):
            related = library.related(paper.id, limit=_NEIGHBOURS, saved_only=True)
        extracted_keys = {
            ENGLISH.idea_key(name) for keyphrase in result for name in names_of(keyphrase)
        }
        return site.page(
            request,
            "paper.html",
            paper=paper,
            result=result,
            is_explained=is_explained,
            choices=choices.shown(options),
            view=asdict(choices) | {"why": why or None},
            methods=offered_methods(library),
            vocabularies=library.saved.options.vocabulary_names(),
            citing=citing,
            cited=cited,
            most=_NEIGHBOURS,
            titles={linked.id: linked.title for linked in library.store.titles(linked_ids)},
            related=related,
            found_too=[
                keyword
                for keyword in paper.keyphrases
                if ENGLISH.idea_key(keyword) in extracted_keys
            ],
            following=next(iter(library.listing(limit=1, after=paper.id)), None),
        )
