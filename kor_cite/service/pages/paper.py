"""One stored paper. Its list, its highlights, its ticks and its downloads are all one result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from citegraph.errors import InputError, NothingExtractedError
from citegraph.paper import Paper
from kor.keyphrase import Keyphrase
from kor.languages.english import ENGLISH
from kor_cite.concepts.decisions import names_of
from kor_cite.extraction.extracting import extract_from
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options
from kor_cite.result import Result
from kor_cite.service.pages.choices import Choices, offered_methods, results_file
from kor_cite.service.pages.site import Site
from kor_cite.service.pages.trying import NOT_READY

_NEIGHBOURS = 6
_SUGGESTED = 5


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def listed(
        paper: Paper, options: Options, why: bool
    ) -> tuple[Result, Sequence[Keyphrase], bool]:
        """The result, any further phrases of its contexts, and whether it has been explained.

        The collection's own options give the saved list, which is the one that people review.
        """
        method = method_named(options.method or DEFAULT_METHOD)
        saved = None
        if options == library.saved.options.get():
            saved = next((one for _, one in library.saved.pairs([paper], saved_only=True)), None)
        if saved is not None and method.needs_collection and not why:
            return saved, (), False
        if not library.source.is_ready(options):
            raise InputError(NOT_READY)
        proposes = method.absent and options.vocabulary is None and not options.absent
        asked = replace(options, explain=True, absent=options.absent or proposes)
        [(_, fresh)] = extract_from(library.source.choosing([paper]), asked)
        more = [one for one in fresh if proposes and not (one.present or one.decision)]
        fresh = replace(fresh, keyphrases=tuple(one for one in fresh if one not in more))
        if saved is None:
            return fresh, more[:_SUGGESTED], True
        told = {one.term: one for one in (*fresh, *more)}
        explained = (
            replace(
                one,
                reasons=told.get(one.term, one).reasons,
                contexts=told.get(one.term, one).contexts,
            )
            for one in saved
        )
        return replace(saved, keyphrases=tuple(explained)), more[:_SUGGESTED], True

    @router.get("/papers/{id:path}")
    def paper_page(
        request: Request,
        id: str,
        choices: Annotated[Choices, Depends()],
        why: bool = False,
        format: str = "",
    ) -> Response:
        paper, options = library.get(id), choices.over(library.saved.options.get(), library)
        result, suggested, is_explained = listed(paper, options, why)
        result = choices.cut(result)
        if format:
            return results_file([(paper, result)], format, library.saved.layout(options))
        edges = sorted(library.citations(paper.id), key=lambda edge: -edge[2])
        citing = [source for source, target, _ in edges if target == paper.id]
        cited = [target for source, target, _ in edges if source == paper.id]
        quoted = (context.paper_id for one in (*result, *suggested) for context in one.contexts)
        linked_ids = [*citing[:_NEIGHBOURS], *cited[:_NEIGHBOURS], *filter(None, quoted)]
        related = []
        with suppress(NothingExtractedError):
            related = library.related(paper.id, limit=_NEIGHBOURS, saved_only=True)
        ours = {ENGLISH.idea_key(name) for one in result for name in names_of(one)}
        return site.page(
            request,
            "paper.html",
            paper=paper,
            result=result,
            suggested=suggested,
            is_explained=is_explained,
            choices=choices.shown(options),
            view=asdict(choices) | {"why": why or None},
            methods=offered_methods(library),
            vocabularies=library.saved.options.vocabulary_names(),
            citing=citing,
            cited=cited,
            most=_NEIGHBOURS,
            titles={other.id: other.title for other in library.store.titles(linked_ids)},
            related=related,
            found_too=[one for one in paper.keyphrases if ENGLISH.idea_key(one) in ours],
            following=next(iter(library.listing(limit=1, after=paper.id)), None),
        )
