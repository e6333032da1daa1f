"""Extract a whole store and keep the results, redoing only what changed."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from ceke.bundled import bundled_digest
from citegraph.paper import Paper
from kor_cite.concepts.index import Concepts
from kor_cite.extraction.finishing import finished
from kor_cite.extraction.plan import Plan
from kor_cite.extraction.running import BATCH_PAPERS, run
from kor_cite.result import Result
from storage.results import Saved
from storage.store import Store

_LARGEST_BATCH = 1500


class SavingRun:
    """Iterate for each paper and its result. `redone` counts those that had to be computed."""

    def __init__(
        self,
        store: Store,
        concepts: Concepts,
        plan: Plan,
        papers: Iterable[Paper],
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> None:
        self._store, self._concepts, self._plan = store, concepts, plan
        self._stale: dict[str, str] = {}
        self._confirmed: list[str] = []
        self._model = hashlib.sha256(bundled_digest().encode() + (plan.content or b"")).hexdigest()
        self._changes_options = not concepts.saved_options.are(plan.options, self._model)
        self._pairs = run(plan, papers, jobs=jobs, scheduler=scheduler, known=self._still_good)
        self.redone = 0

    def __iter__(self) -> Iterator[tuple[Paper, Result]]:
        return finished(self._saving(), self._plan, self._concepts.reviewer(self._plan.options))

    def take_over(self) -> None:
        """Make this run's options and model the store's. Results by any others become outdated."""
        saved_options = self._concepts.saved_options
        with self._store.together():
            if not saved_options.are(self._plan.options, self._model):
                self._store.results.outdate_all()
            saved_options.put(self._plan.options)
            saved_options.put_model(self._model)

    def _saving(self) -> Iterator[tuple[Paper, Result]]:
        unsaved: list[Saved] = []
        with self._concepts.saving():
            for paper, result in self._pairs:
                if signature := self._stale.pop(paper.id, None):
                    unsaved.append(Saved(paper.id, signature, json.dumps(result.to_line())))
                    self.redone += 1
                # Each commit rewrites much of a large index, so batches grow with it.
                size = min(max(BATCH_PAPERS, self.redone // 10), _LARGEST_BATCH)
                if len(unsaved) >= size or len(self._confirmed) >= _LARGEST_BATCH:
                    self._save(unsaved)
                    unsaved = []
                yield paper, result
        if unsaved or self._confirmed:
            self._save(unsaved)
        self._concepts.update()

    def _save(self, batch: list[Saved]) -> None:
        confirmed, self._confirmed = self._confirmed, []
        with self._concepts.changing():
            self.take_over()
            self._store.results.save(batch, confirmed)

    def _still_good(self, papers: list[Paper]) -> dict[int, Result]:
        saved = self._store.results.saved([paper.id for paper in papers])
        good = {}
        for place, (paper, around) in enumerate(
            zip(papers, self._neighbourhoods(papers), strict=True)
        ):
            signature, old = self._signature(paper, around), saved.get(paper.id)
            if old and old.signature == signature:
                good[place] = Result.from_line(json.loads(old.line))
                if old.is_outdated or self._changes_options:
                    self._confirmed.append(paper.id)
            else:
                self._stale[paper.id] = signature
        return good

    def _neighbourhoods(self, papers: list[Paper]) -> list[str]:
        if self._plan.index is None:
            return [""] * len(papers)
        return self._plan.index.neighbourhoods([paper.id for paper in papers])

    def _signature(self, paper: Paper, neighbourhood: str) -> str:
        paper = paper.with_contexts(self._plan.options.contexts)
        contexts = (*paper.cited_contexts, *paper.citing_contexts)
        parts = [
            self._plan.settings,
            bundled_digest(),
            neighbourhood,
            paper.id,
            paper.title,
            paper.abstract,
            str(len(paper.cited_contexts)),
        ]
        parts += [context.text for context in contexts]
        if self._plan.options.explain:  # explanations name the other papers
            parts += [f"{context.paper_id} {context.section}" for context in contexts]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]
