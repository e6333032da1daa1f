"""Train and evaluate on a store's labelled papers, and keep the models in it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.concepts.decisions import taught
from kor_cite.extraction.plan import read_model_file
from kor_cite.keywords import EvaluateOptions, TrainOptions
from kor_cite.library.saved import SavedResults
from kor_cite.options import Options, require_whole
from storage.store import Labels, Store

if TYPE_CHECKING:
    from kor_cite.evaluation.evaluating import Systems
    from kor_cite.evaluation.report import Evaluation
    from kor_cite.training import Training


class Models:
    def __init__(self, store: Store, saved: SavedResults) -> None:
        self._store, self._saved = store, saved

    def names(self) -> list[str]:
        """Return the methods that have a model in this store."""
        return self._store.assets.model_names()

    def train(self, max_papers: int, options: TrainOptions) -> "Training":
        """Learn from the authors' keyphrases as people have amended them, and keep the models."""
        from kor_cite.training import train

        papers = self._sample(max_papers, options.get("seed", 0), ["keyphrases", "decisions"])
        training = train(map(taught, papers), **options)
        self._keep(training.to_bytes(), "the new model")
        return training

    def import_file(self, path: Path) -> list[str]:
        """Keep the models of a file, and return their methods."""
        return self._keep(read_model_file(path), str(path))

    def evaluate(
        self, systems: "Systems", max_papers: int, options: EvaluateOptions
    ) -> "Evaluation":
        from kor_cite.evaluation.evaluating import evaluate

        labels: list[Labels] = ["keyphrases"]
        if options.get("vocabulary") is not None or _any_has_vocabulary(systems):
            labels.append("subjects")
        papers = self._sample(max_papers, options.get("seed", 0), labels)
        return evaluate(papers, systems, stored_model=self._store.assets.model, **options)

    def _sample(self, max_papers: int, seed: int, labels: list[Labels]) -> list[Paper]:
        require_whole("max_papers", max_papers, 1)
        return self._store.sample(max_papers, having=labels, seed=seed)

    def _keep(self, content: bytes, name: str) -> list[str]:
        from ceke.model_file import write_models
        from kor_cite.training import checked_models

        models = checked_models(content, name)
        files = {method: write_models([model], method) for method, model in models.items()}
        with self._store.together():
            self._store.assets.put_models(files)
            self._saved.notice_new_models(files)
        return list(models)


def _any_has_vocabulary(systems: "Systems") -> bool:
    if isinstance(systems, Options):
        return systems.vocabulary is not None
    listed = systems.values() if isinstance(systems, Mapping) else systems
    return any(isinstance(system, Options) and system.vocabulary is not None for system in listed)
