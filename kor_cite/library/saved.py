"""The saved results as people use them: complete, with decisions, and in any format."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.concepts.unread import require_read
from kor_cite.extraction.running import batches, run
from kor_cite.io.output import chosen_format
from kor_cite.io.result_formats import FORMATS, Layout, authority_of, write_pairs
from kor_cite.keywords import OnProgress
from kor_cite.library.base import Stored
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary


def outdated_note(count: int) -> str:
    papers = "1 paper" if count == 1 else f"{count:,} papers"
    return (
        f"the saved keyphrases of {papers} are out of date: they were found with other options, "
        "or before the citations changed"
    )


class Saved(Stored):
    def saved_options(self) -> Options:
        """Those of the last extraction that was saved."""
        return self._concepts.saved_options.get()

    def save_pending(self, *, on_progress: OnProgress | None = None) -> int:
        """Extract and save the papers with no result or an outdated one. Gives how many.

        It uses the options of the saved results.
        """
        from kor_cite.extraction.saving import SavingRun

        if not self._store.pending()["unsaved"]:
            return 0
        plan = self.lender.plan(self.saved_options())
        saving = SavingRun(self._store, self._concepts, plan, self._store.papers(unsaved=True))
        saving.take_over()  # a newly trained model makes the other results outdated too
        done, total = 0, self._store.pending()["unsaved"]
        for done, _ in enumerate(saving, 1):
            if on_progress:
                on_progress("Finding keyphrases", done, total)
        return done

    def outdated(self) -> int:
        """Count the saved results that are out of date. `pending` counts them as `unsaved`.

        Their papers' contexts have changed, or a run with other options did not reach them.
        """
        return self._store.results.outdated_count()

    def saved_pairs(
        self,
        papers: Iterable[Paper] | None = None,
        *,
        only_reviewed: bool = False,
        saved_only: bool = False,
    ) -> Iterator[tuple[Paper, Result]]:
        """Stored papers, by default all, with their saved results, made now if need be."""
        review = self._concepts.reviewer()
        for paper, unreviewed in self._unreviewed_pairs(papers, saved_only=saved_only):
            result = review(paper, unreviewed)
            yield paper, result.vouched() if only_reviewed else result

    def layout(self, options: Options | None = None) -> Layout:
        """For writing results from these options; by default, the saved results."""
        authority = authority_of(options or self.saved_options())
        return Layout(authority=authority, has_decisions=self._store.has_decisions())

    def write_results(
        self,
        output: str | os.PathLike[str],
        *,
        format: str | None = None,
        only_reviewed: bool = False,
        dspace_field: str | None = None,
    ) -> None:
        """Every paper with its saved result, in any format of `extract`."""
        chosen = chosen_format(format, Path(output), list(FORMATS))
        self.require_read(output)
        layout = replace(self.layout(), dspace_field=dspace_field)
        write_pairs(chosen, self.saved_pairs(only_reviewed=only_reviewed), layout, Path(output))

    def require_read(self, output: str | os.PathLike[str]) -> None:
        """Refuse an output that is a sheet or thesaurus with work that the store has not read."""
        require_read(Path(output), self._store, self._concepts, self._unreviewed_pairs)

    def add_vocabulary(self, vocabulary: "Vocabulary") -> str:
        """Keep it in the store. Gives the id that `vocabulary` takes."""
        return self._concepts.saved_options.keep(vocabulary)

    def vocabulary(self, id: str) -> "Vocabulary":
        return self._concepts.saved_options.vocabulary(id)

    def vocabularies(self) -> dict[str, str]:
        """The names of those that the store keeps, by id."""
        return self._store.shelf.vocabulary_names()

    def _unreviewed_pairs(
        self, papers: Iterable[Paper] | None, *, saved_only: bool = False
    ) -> Iterator[tuple[Paper, Result]]:
        """Yield the method's own results. An outdated one counts as not saved."""
        plan = None
        for batch in batches(self._store.papers(contexts=False) if papers is None else papers):
            saved = self._store.results.saved([paper.id for paper in batch]).values()
            found = {
                kept.id: Result.from_line(json.loads(kept.line))
                for kept in saved
                if not kept.is_outdated
            }
            unsaved = sorted({paper.id for paper in batch} - found.keys())
            if unsaved and not saved_only:
                plan = plan or self.lender.plan(self.saved_options())
                found |= {paper.id: new for paper, new in run(plan, self._store.named(unsaved))}
            yield from ((paper, found[paper.id]) for paper in batch if paper.id in found)

    def _require_index(self, saved_only: bool) -> None:
        """Make the index of concepts ready. Unless `saved_only`, redo outdated results first."""
        if not saved_only and self.outdated():
            self.save_pending()
        self._concepts.require()
