"""The saved results as people use them: complete, with decisions, and in any format."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.extraction.running import batches, run
from kor_cite.io.output import chosen_format
from kor_cite.io.result_formats import FORMATS, Layout, authority_of, write_pairs
from kor_cite.keywords import OnProgress
from kor_cite.library.base import Stored
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary


class Saved(Stored):
    def saved_options(self) -> Options:
        """Those of the last extraction that was saved."""
        return self._concepts.saved_options.get()

    def save_pending(self, *, on_progress: OnProgress | None = None) -> int:
        """Extract and save the papers with no result, as the others were. Gives how many."""
        from kor_cite.extraction.saving import SavingRun

        if not (total := self._store.pending()["unsaved"]):
            return 0
        plan, done = self.lender.plan(self.saved_options()), 0
        for _ in SavingRun(self._store, self._concepts, plan, self._store.papers(unsaved=True)):
            done += 1
            if on_progress:
                on_progress("Finding keyphrases", done, total)
        return done

    def saved_pairs(
        self,
        papers: Iterable[Paper] | None = None,
        *,
        only_reviewed: bool = False,
        saved_only: bool = False,
    ) -> Iterator[tuple[Paper, Result]]:
        """Stored papers, by default all, with their saved results, made now if need be."""
        review, plan = self._concepts.reviewer(), None
        for batch in batches(self._store.papers(contexts=False) if papers is None else papers):
            found = self._saved(batch)
            unsaved = sorted({paper.id for paper in batch} - found.keys())
            if unsaved and not saved_only:
                plan = plan or self.lender.plan(self.saved_options())
                found |= {paper.id: one for paper, one in run(plan, self._store.named(unsaved))}
            for paper in batch:
                if paper.id in found:
                    result = review(paper, found[paper.id])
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
        layout = replace(self.layout(), dspace_field=dspace_field)
        write_pairs(chosen, self.saved_pairs(only_reviewed=only_reviewed), layout, Path(output))

    def add_vocabulary(self, vocabulary: "Vocabulary") -> str:
        """Keep it in the store. Gives the id that `vocabulary` takes."""
        return self._concepts.saved_options.keep(vocabulary)

    def vocabulary(self, id: str) -> "Vocabulary":
        return self._concepts.saved_options.vocabulary(id)

    def vocabularies(self) -> dict[str, str]:
        """The names of those that the store keeps, by id."""
        return self._store.shelf.vocabulary_names()

    def _saved(self, papers: list[Paper]) -> dict[str, Result]:
        saved = self._store.results.saved([paper.id for paper in papers])
        return {name: Result.from_line(json.loads(line)) for name, (_, line) in saved.items()}
