"""Keep the results of a run in its store, and tell which of the kept ones need no redoing."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from ceke.bundled import bundled_digest
from citegraph.paper import Paper
from kor_cite.concepts.parts import Concepts
from kor_cite.extraction.plan import Plan
from kor_cite.extraction.running import BATCH_PAPERS
from kor_cite.result import Result
from storage.results import Saved
from storage.store import Store

_LARGEST_BATCH = 1500


def model_digest(content: bytes | None) -> str:
    """Return what stands for the bundled models together with a user's model file, if any."""
    return hashlib.sha256(bundled_digest().encode() + (content or b"")).hexdigest()


class Saver:
    """It serves one run of `extract_from`. `redone` counts the results that had to be computed.

    A result is kept with a signature of all that went into it, and is good while that is the same.
    """

    def __init__(self, store: Store, concepts: Concepts) -> None:
        self._store, self._concepts = store, concepts
        self._new_signatures: dict[str, str] = {}
        self._confirmed_ids: list[str] = []
        self.redone = 0

    def begin(self, plan: Plan) -> None:
        self._plan = plan
        self._model_digest = model_digest(plan.content)
        self._changes_options = not self._is_stores_plan()

    def take_over(self) -> None:
        """Make this run's options and model the store's. Results by any others become outdated."""
        with self._store.together():
            if not self._is_stores_plan():
                self._store.results.outdate_all()
            self._concepts.saved_options.put(self._plan.options)
            self._concepts.saved_options.put_model(self._model_digest)

    def still_good(self, papers: list[Paper]) -> dict[int, Result]:
        """Return the saved results that this run would give again, by their place in the batch."""
        saved = self._store.results.saved([paper.id for paper in papers])
        neighbourhoods = self._neighbourhoods(papers)
        good = {}
        for place, paper in enumerate(papers):
            signature = self._signature(paper, neighbourhoods[place])
            old = saved.get(paper.id)
            if old and old.signature == signature:
                good[place] = Result.from_line(json.loads(old.line))
                if old.is_outdated or self._changes_options:
                    self._confirmed_ids.append(paper.id)
            else:
                self._new_signatures[paper.id] = signature
        return good

    def saving(self, pairs: Iterable[tuple[Paper, Result]]) -> Iterator[tuple[Paper, Result]]:
        """Pass the pairs on, and save the new results a batch at a time."""
        unsaved: list[Saved] = []
        with self._concepts.cache.while_saving():
            for paper, result in pairs:
                if signature := self._new_signatures.pop(paper.id, None):
                    unsaved.append(Saved(paper.id, signature, json.dumps(result.to_line())))
                    self.redone += 1
                # Each commit rewrites much of a large index, so batches grow with it.
                batch_size = min(max(BATCH_PAPERS, self.redone // 10), _LARGEST_BATCH)
                if len(unsaved) >= batch_size or len(self._confirmed_ids) >= _LARGEST_BATCH:
                    self._save(unsaved)
                    unsaved = []
                yield paper, result
        if unsaved or self._confirmed_ids:
            self._save(unsaved)
        self._concepts.index.update()

    def _is_stores_plan(self) -> bool:
        return self._concepts.saved_options.are(self._plan.options, self._model_digest)

    def _save(self, batch: list[Saved]) -> None:
        confirmed_ids, self._confirmed_ids = self._confirmed_ids, []
        with self._concepts.index.changing():
            self.take_over()
            self._store.results.save(batch, confirmed_ids)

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
        # Passages of one citing paper count once.
        parts += [context.paper_id or context.title or "" for context in paper.cited_contexts]
        if stub := paper.stub_of_body():
            parts.append(f"body {stub.digest}")
        if paper.language:
            parts.append(f"language {paper.language}")
        if self._plan.options.explain:  # explanations name the other papers
            parts += [f"{context.paper_id} {context.section}" for context in contexts]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]
