"""Store, extract, train and search; the other use cases come from the classes it builds on."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from citegraph.errors import NothingExtractedError
from citegraph.lines import paper_to_line
from citegraph.merging import needing_marks
from citegraph.paper import Paper, Record
from citegraph.readers import Input, ReadOptions
from kor_cite.concepts.decisions import taught
from kor_cite.concepts.index import Hit, Topic
from kor_cite.concepts.related import Related, relatedness
from kor_cite.extraction.finishing import finished
from kor_cite.extraction.plan import MAX_COLLECTION, read_model_file
from kor_cite.extraction.running import run
from kor_cite.io.ingestion import Ingested, ingest
from kor_cite.io.reading import OnProblem, PaperLike, as_papers, read_items
from kor_cite.keywords import (
    EvaluateOptions,
    ExtractOptions,
    ReadingOptions,
    TrainOptions,
    checks_keywords,
)
from kor_cite.library.editing import Editing
from kor_cite.library.finding import Finding
from kor_cite.library.history import History
from kor_cite.library.overviews import Overviews
from kor_cite.library.reviewing import Reviewing
from kor_cite.methods import DEFAULT_METHOD
from kor_cite.options import Options, require_whole
from kor_cite.result import Result
from storage.store import Labels, Listed

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection
    from kor_cite.evaluation.evaluating import Systems
    from kor_cite.evaluation.report import Evaluation
    from kor_cite.training import Training

TRAINING_PAPERS = 5000


class Library(Editing, History, Finding, Reviewing, Overviews):
    """A collection of papers in a database: a path, or an SQLAlchemy URL."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @checks_keywords(ReadingOptions)
    def ingest(
        self,
        inputs: Input | Iterable[Input],
        *,
        on_problem: OnProblem | None = None,
        on_warning: OnProblem | None = None,
        on_record: Callable[[Record], object] | None = None,
        **options: Unpack[ReadingOptions],
    ) -> Ingested:
        """Store the papers of files, folders and archives. A broken record is skipped and counted.

        `options` are `input_format`, `context_words`, `columns`, `about` and `encoding`.
        """
        items = read_items(inputs, ReadOptions(**options))
        return ingest(
            self._store, items, on_problem=on_problem, on_warning=on_warning, on_record=on_record
        )

    def add(self, papers: Iterable[PaperLike]) -> Ingested:
        """Store `Paper`s or paper lines."""
        return ingest(self._store, (Record("paper-lines", one) for one in as_papers(papers)))

    def get(self, id: str) -> Paper:
        """By any of its ids, with its cited and citing contexts."""
        return self._store.get(id)

    def remove(self, id: str) -> str:
        """Gives the id that the paper was listed under."""
        return self._store.remove(id)

    def export(self, *, awaited: bool = False) -> Iterator[dict[str, Any]]:
        """Paper lines that give the same papers and decisions in another store."""
        marked, rules = needing_marks(self._store.lookalikes()), self._store.store_decisions()
        for paper in chain(self.papers(), self.awaited() if awaited else ()):
            if rules:  # the first line carries those of the whole store
                paper, rules = replace(paper, decisions=(*paper.decisions, *rules)), []
            yield paper_to_line(replace(paper, apart=True) if paper.id in marked else paper)

    def papers(self) -> Iterator[Paper]:
        return self._store.papers()

    def awaited(self) -> Iterator[Paper]:
        """The citations and keyphrases of each id whose title and abstract have not come yet."""
        return self._store.papers(awaited=True)

    def count(self) -> int:
        return self._store.count()

    def pending(self) -> dict[str, int]:
        """Papers with no current result (`unsaved`), and citing ids with no paper (`awaited`)."""
        return self._store.pending()

    def listing(self, *, limit: int = 100, offset: int = 0, after: str = "") -> list[Listed]:
        """A page of ids, titles and years, in order of id. `after` pages faster than `offset`."""
        require_whole("limit", limit, 1, 2**31)
        require_whole("offset", offset, 0, 2**31)
        return self._store.listing(limit=limit, offset=offset, after=after)

    def titles(self, ids: Iterable[str]) -> dict[str, str]:
        return {one.id: one.title for one in self._store.titles(list(ids))}

    def files(self, ids: Iterable[str]) -> dict[str, list[str]]:
        """The files that each paper came from, by the id that it is listed under."""
        return self._store.files(list(ids))

    def stats(self) -> dict[str, Any]:
        return {**self._store.stats(), "models": self.model_names()}

    def citations(self, id: str | None = None) -> list[tuple[str, str, int]]:
        """The citing id, cited id and number of contexts of every citation, or of one paper's."""
        return self._store.citations(id)

    def graph(self) -> Any:
        """The citation network, as a `networkx.DiGraph`."""
        from citegraph.network import citation_graph

        return citation_graph(self._store.papers(contexts=False), self.citations())

    def index(self) -> "Collection":
        """The network method's index, brought up to date."""
        return self.lender.index()

    def suits_network(self) -> bool:
        """Whether `method="network"` is likely to do better here than the default."""
        return self._store.has_neighbourhoods()

    @checks_keywords(ExtractOptions)
    def extract(self, id: str, **options: Unpack[ExtractOptions]) -> Result:
        """`options` are those of `Options`. The store's trained model is used if there is one."""
        return next(self.extract_batch([self.get(id)], **options))

    @checks_keywords(ExtractOptions)
    def extract_batch(
        self, papers: Iterable[PaperLike | str], **options: Unpack[ExtractOptions]
    ) -> Iterator[Result]:
        """For papers from anywhere, with this store's models."""
        given = as_papers(papers, may_be_empty=True)
        return (result for _, result in self.extract_pairs(Options(**options), given))

    @checks_keywords(ExtractOptions)
    def extract_all(
        self,
        *,
        save: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
        **options: Unpack[ExtractOptions],
    ) -> Iterator[Result]:
        """Stream a result for every paper, in order of id. `save` keeps them, for search."""
        pairs = self.extract_pairs(Options(**options), save=save, jobs=jobs, scheduler=scheduler)
        return (result for _, result in pairs)

    def extract_pairs(
        self,
        options: Options,
        papers: Iterable[Paper] | None = None,
        *,
        save: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterable[tuple[Paper, Result]]:
        """Each of the papers, by default all that are stored, with its result."""
        plan = self.lender.plan(options)
        if papers is not None or not save:
            pairs = run(
                plan, self.papers() if papers is None else papers, jobs=jobs, scheduler=scheduler
            )
            return finished(pairs, plan, self._concepts.reviewer(options))
        from kor_cite.extraction.saving import SavingRun

        return SavingRun(self._store, self._concepts, plan, self.papers(), jobs, scheduler)

    @checks_keywords(TrainOptions)
    def train(
        self, *, max_papers: int = TRAINING_PAPERS, **options: Unpack[TrainOptions]
    ) -> "Training":
        """`kor_cite.train` on a seeded sample of the labelled papers, keeping the models."""
        from kor_cite.training import train

        training = train(map(taught, self._labelled(max_papers, options, "decisions")), **options)
        self._keep_models(training.to_bytes(), "the new model")
        return training

    def import_model(self, path: str | os.PathLike[str]) -> list[str]:
        """Keep the models of a file in this store, and give their methods."""
        return self._keep_models(read_model_file(Path(path)), str(path))

    @checks_keywords(EvaluateOptions)
    def evaluate(
        self,
        methods: "Systems" = DEFAULT_METHOD,
        *,
        max_papers: int = MAX_COLLECTION,
        **options: Unpack[EvaluateOptions],
    ) -> "Evaluation":
        """`kor_cite.evaluate` on a seeded sample of the labelled papers, with stored models."""
        from kor_cite.evaluation.evaluating import evaluate

        listed = (
            methods.values()
            if isinstance(methods, Mapping)
            else [methods]
            if isinstance(methods, Options)
            else methods
        )
        vocabularies = (
            options.get("vocabulary"),
            *(getattr(one, "vocabulary", None) for one in listed),
        )
        more: list[Labels] = ["subjects"] if any(one is not None for one in vocabularies) else []
        return evaluate(
            self._labelled(max_papers, options, *more),
            methods,
            stored_model=self._store.shelf.model,
            **options,
        )

    def model_names(self) -> list[str]:
        """The methods that have a model in this store."""
        return self._store.shelf.model_names()

    def stored_model(self, method: str) -> bytes | None:
        return self._store.shelf.model(method)

    def saved_results(self) -> Iterator[Result]:
        """Stream the saved results. As in `search`, those that are out of date are redone first."""
        self._require_index(saved_only=False)
        return (result for _, result in self.saved_pairs(saved_only=True))

    def search(
        self, phrase: str, *, limit: int = 20, offset: int = 0, saved_only: bool = False
    ) -> list[Hit]:
        """Papers with that concept in any wording, then those with a longer phrase holding it.

        Results that are out of date are redone first, unless `saved_only`.
        """
        require_whole("limit", limit, 1, 2**31)
        require_whole("offset", offset, 0, 2**31)
        self._require_index(saved_only)
        return self._concepts.search(phrase, limit, offset)

    def keyphrases(self, *, limit: int = 20, saved_only: bool = False) -> list[Topic]:
        """The collection's leading concepts, with their number of papers in each year."""
        require_whole("limit", limit, 1, 2**31)
        self._require_index(saved_only)
        return self._concepts.leading(limit)

    def related(self, id: str, *, limit: int = 10, saved_only: bool = False) -> list[Related]:
        """Papers that share keyphrases with this one, cite it or are cited by it."""
        name, citations = self._store.canonical_id(id), self.citations(id)
        try:
            self._require_index(saved_only)
        except NothingExtractedError:
            if not citations:
                raise
        best = relatedness(name, self._store.index.sharing(name), citations)[:limit]
        listed = {one.id: one for one in self._store.titles([one.id for one in best])}
        return [one._replace(**listed[one.id]._asdict()) for one in best if one.id in listed]

    def _labelled(self, most: int, options: ExtractOptions, *having: Labels) -> list[Paper]:
        require_whole("max_papers", most, 1)
        return self._store.sample(most, having=("keyphrases", *having), seed=options.get("seed", 0))

    def _keep_models(self, content: bytes, name: str) -> list[str]:
        from ceke.model_file import write_models
        from kor_cite.training import checked_models

        models = checked_models(content, name)
        self._store.shelf.put_models(
            {method: write_models([one], method) for method, one in models.items()}
        )
        return list(models)
