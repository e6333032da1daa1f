"""The saved results as people use them: complete, with decisions, and in any format."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.errors import StoreError
from citegraph.paper import Paper
from kor_cite.concepts.parts import Concepts
from kor_cite.extraction.extracting import extract_from
from kor_cite.extraction.plan import BUNDLED
from kor_cite.extraction.running import batches
from kor_cite.extraction.stored_papers import StoredPapers
from kor_cite.io.result_formats import Layout
from kor_cite.io.terms import authority_of
from kor_cite.keywords import OnProgress
from kor_cite.methods import method_named
from kor_cite.options import Options
from kor_cite.result import Result
from storage.store import Store

if TYPE_CHECKING:
    from kor_cite.extraction.saving import Saver


def outdated_note(count: int) -> str:
    papers = "1 paper" if count == 1 else f"{count:,} papers"
    return (
        f"the saved keyphrases of {papers} are out of date: their options, model, citations or "
        "neighbours have changed"
    )


class SavedResults:
    def __init__(self, store: Store, concepts: Concepts, source: StoredPapers) -> None:
        self._store, self._concepts, self._source = store, concepts, source
        self.options = concepts.saved_options
        self.while_saving = concepts.cache.while_saving
        self.unsaved_count = concepts.index.unsaved_count

    def saver(self) -> "Saver":
        """Return what makes a run of `extract_from` save its results."""
        from kor_cite.extraction.saving import Saver

        return Saver(self._store, self._concepts)

    def save_pending(self, on_progress: OnProgress | None = None) -> int:
        """Extract and save the papers with no result or an outdated one. Return how many."""
        self._notice_changed_model_file()
        if not self._store.pending()["unsaved"]:
            return 0
        saver = self.saver()
        unsaved = self._source.choosing(self._store.papers(unsaved=True))
        pairs = extract_from(unsaved, self.options.get(), saver=saver)
        saver.take_over()  # a newly trained model makes the other results outdated too
        done = 0
        total = self._store.pending()["unsaved"]
        for done, _ in enumerate(pairs, 1):
            if on_progress:
                on_progress("Finding keyphrases", done, total)
        return done

    def outdated_count(self) -> int:
        """Count the results whose contexts have changed, or that an unfinished run left behind."""
        return self._store.results.outdated_count()

    def notice_new_models(self, methods: Collection[str]) -> None:
        """Mark the results as outdated if one of the store's new models would give them now."""
        if self.options.model() is None and self.options.method() in methods:
            self._store.results.outdate_all()

    def notice_lost_papers(self) -> None:
        """Mark the results as outdated if their method draws on a collection's other papers."""
        if method_named(self.options.method()).needs_collection:
            self._store.results.outdate_all()

    def require_index(self, *, saved_only: bool) -> None:
        """Make the index of concepts ready. Unless `saved_only`, redo outdated results first."""
        self._notice_changed_model_file()
        if not saved_only and self.outdated_count():
            self.save_pending()
        self._concepts.index.require()

    def pairs(
        self,
        papers: Iterable[Paper] | None = None,
        *,
        only_reviewed: bool = False,
        saved_only: bool = False,
    ) -> Iterator[tuple[Paper, Result]]:
        """Yield stored papers, by default all, with their results as people have reviewed them.

        A paper with no current result is extracted now, or with `saved_only` is left out.
        """
        review = self._concepts.thesaurus.reviewer()
        for paper, unreviewed in self.unreviewed_pairs(papers, saved_only=saved_only):
            result = review(paper, unreviewed)
            yield paper, result.vouched() if only_reviewed else result

    def unreviewed_pairs(
        self, papers: Iterable[Paper] | None, *, saved_only: bool = False
    ) -> Iterator[tuple[Paper, Result]]:
        """Yield stored papers with the method's own results, before any decision or rule."""
        self._notice_changed_model_file()
        for batch in batches(self._store.papers(contexts=False) if papers is None else papers):
            ids = [paper.id for paper in batch]
            results = {
                saved.id: Result.from_line(json.loads(saved.line))
                for saved in self._store.results.saved(ids).values()
                if not saved.is_outdated
            }
            if not saved_only and (unsaved_ids := sorted({*ids} - results.keys())):
                unsaved = self._source.choosing(self._store.named(unsaved_ids))
                for paper, result in extract_from(unsaved, self.options.get(), unreviewed=True):
                    results[paper.id] = result
            yield from ((paper, results[paper.id]) for paper in batch if paper.id in results)

    def layout(self, options: Options | None = None) -> Layout:
        """Return the layout for writing results of these options; by default, the saved ones."""
        authority = authority_of(options or self.options.get())
        return Layout(authority=authority, has_decisions=self._store.reviews.has_decisions())

    def _notice_changed_model_file(self) -> None:
        """Mark the results as outdated if the model file behind them has been written anew."""
        model = self.options.model()
        if model is None or model == BUNDLED:
            return
        from kor_cite.extraction.saving import model_digest

        # The file may have gone, and the store may be read-only.
        with suppress(OSError, StoreError):
            if not self.options.are_by(model_digest(Path(model).read_bytes())):
                self._store.results.outdate_all()
