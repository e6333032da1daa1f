"""The use cases over a store. Ranking is imported only by those that rank."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from citegraph.errors import NothingExtractedError, OptionError
from citegraph.lines import paper_from_line, paper_to_line
from citegraph.merging import CORRECTABLE, needing_marks
from citegraph.paper import Paper, Record
from citegraph.readers import Input, ReadOptions
from kor_cite.extraction.plan import MAX_COLLECTION, Plan, make_plan, read_model_file
from kor_cite.extraction.running import run
from kor_cite.io.ingestion import Ingested, ingest
from kor_cite.io.reading import OnProblem, PaperLike, as_papers, read_items
from kor_cite.keywords import (
    EvaluateOptions,
    ExtractOptions,
    OnProgress,
    ReadingOptions,
    TrainOptions,
    checks_keywords,
)
from kor_cite.methods import DEFAULT_METHOD
from kor_cite.options import FETCHED_CONTEXTS, Options, require_whole
from kor_cite.result import Result
from storage.results import Hit, Topic
from storage.store import Listed, Store
from storage.writing.editing import Origin

if TYPE_CHECKING:
    from ceke.network.collection import Collection
    from kor_cite.evaluation.evaluating import Systems
    from kor_cite.evaluation.report import Evaluation
    from kor_cite.extraction.indexing import StoredIndex
    from kor_cite.fetching.fetch import Fetched, Ids
    from kor_cite.searching import Related
    from kor_cite.training import Training

__all__ = ["Ingested", "Library"]

TRAINING_PAPERS = 5000


class Library:
    """A collection of papers in a database: a path, or an SQLAlchemy URL."""

    def __init__(self, db: str | os.PathLike[str] = "kor-cite.db", *, create: bool = True) -> None:
        self._store = Store(db, create=create)
        self.name = self._store.name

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

    def fetch(
        self,
        ids: "Ids" = (),
        *,
        query: str | None = None,
        all: bool = False,
        source: str | Sequence[str] | None = None,
        limit: int | None = None,
        max_contexts: int = FETCHED_CONTEXTS,
        refresh: bool = False,
        encoding: str | None = None,
        on_progress: OnProgress | None = None,
    ) -> "Fetched":
        """Get papers with their citations from web services. Nothing else here uses the network.

        Give `ids` or files of them, a `query`, or `all` to complete the stored papers.
        """
        from kor_cite.fetching.fetch import fetch

        return fetch(
            self._store,
            ids,
            query=query,
            all=all,
            source=source,
            limit=limit,
            max_contexts=max_contexts,
            refresh=refresh,
            encoding=encoding,
            on_progress=on_progress,
        )

    def get(self, id: str) -> Paper:
        """By any of its ids, with its cited and citing contexts."""
        return self._store.get(id)

    def remove(self, id: str) -> str:
        """Gives the id that the paper was listed under."""
        return self._store.remove(id)

    def records(self, id: str) -> list[Origin]:
        """What the paper was merged from, and why."""
        return self._store.origins(id)

    def own_ids(self, paper: Paper) -> list[str]:
        """Those of its further ids that name no other paper."""
        shared = self._store.shared_ids(paper.ids)
        return [name for name in paper.ids if name not in shared]

    def correct(self, id: str, /, *, undo: Sequence[str] = (), **fields: Any) -> Paper:
        """Give fields values that outlive every ingest, or `undo` that. They are a paper line's."""
        undo = [undo] if isinstance(undo, str) else undo
        if wrong := {*fields, *undo} - set(CORRECTABLE):
            raise OptionError(f"{min(wrong)!r} cannot be corrected; only {', '.join(CORRECTABLE)}")
        given = paper_from_line(fields, require_text=False)
        if fields.get("doi") and not given.doi:
            raise OptionError(f"{fields['doi']!r} is not a DOI")
        if cause := given.length_problem():
            raise OptionError(cause)
        values = {name: getattr(given, name) for name in fields}
        return self.get(self._store.correct(id, values, undo))

    def split(self, id: str, records: Sequence[int] = ()) -> list[str]:
        """Make these records, numbered as `records` gives them, a paper of their own; with none,
        make each record one. It outlives every ingest. Gives the ids of the papers."""
        return self._store.split(id, records)

    def unsplit(self, id: str) -> list[str]:
        return self._store.unsplit(id)

    def export(self, *, awaited: bool = False) -> Iterator[dict[str, Any]]:
        """Paper lines that give the same papers in another store."""
        marked = needing_marks(self._store.lookalikes())
        for paper in chain(self.papers(), self.awaited() if awaited else ()):
            yield paper_to_line(replace(paper, apart=True) if paper.id in marked else paper)

    def papers(self) -> Iterator[Paper]:
        return self._store.papers()

    def awaited(self) -> Iterator[Paper]:
        """The citations and keyphrases of each id whose title and abstract have not come yet."""
        return self._store.papers(awaited=True)

    def count(self) -> int:
        return self._store.count()

    def pending(self) -> dict[str, int]:
        """Papers with no saved result (`unsaved`), and citing ids with no paper yet (`awaited`)."""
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

    def _plan(self, options: Options) -> Plan:
        return make_plan(
            options,
            self._store.model,
            lambda: self._store.sample(MAX_COLLECTION, labelled=False, contexts=False),
            self.index,
        )

    def index(self) -> "Collection":
        """The network method's index, brought up to date."""
        return self._index()

    @cached_property
    def _index(self) -> "StoredIndex":
        from kor_cite.extraction.indexing import StoredIndex

        return StoredIndex(self._store.profiles)

    def suits_network(self) -> bool:
        """Whether `method="network"` is likely to do better here than the default."""
        return self._store.has_neighbourhoods()

    @checks_keywords(ExtractOptions)
    def extract(self, id: str, **options: Unpack[ExtractOptions]) -> Result:
        """`options` are those of `Options`. The store's trained model is used if there is one."""
        return next(self.extract_batch([self.get(id)], **options))

    @checks_keywords(ExtractOptions)
    def extract_batch(
        self, papers: Iterable[PaperLike], **options: Unpack[ExtractOptions]
    ) -> Iterator[Result]:
        """For papers from anywhere, with this store's models."""
        return (result for _, result in self.extract_pairs(Options(**options), as_papers(papers)))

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
        if papers is not None or not save:
            chosen = self.papers() if papers is None else papers
            return run(self._plan(options), chosen, jobs=jobs, scheduler=scheduler)
        from kor_cite.extraction.saving import SavingRun

        return SavingRun(self._store, self._plan(options), jobs, scheduler)

    @checks_keywords(TrainOptions)
    def train(
        self, *, max_papers: int = TRAINING_PAPERS, **options: Unpack[TrainOptions]
    ) -> "Training":
        """`kor_cite.train` on a seeded sample of the labelled papers, keeping the models."""
        from kor_cite.training import train

        training = train(self._labelled(max_papers, options), **options)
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

        return evaluate(
            self._labelled(max_papers, options), methods, stored_model=self._store.model, **options
        )

    def model_names(self) -> list[str]:
        """The methods that have a model in this store."""
        return self._store.model_names()

    def stored_model(self, method: str) -> bytes | None:
        return self._store.model(method)

    def saved_results(self) -> Iterator[Result]:
        self._require_results()
        return (Result.from_line(json.loads(line)) for line in self._store.results.lines())

    def search(self, phrase: str, *, limit: int = 20, offset: int = 0) -> list[Hit]:
        """Papers with that keyphrase in any inflection, then those with a longer one holding it."""
        from kor.text.stems import stemmed

        require_whole("limit", limit, 1, 2**31)
        self._require_results()
        return self._store.results.search(stemmed(phrase), limit=limit, offset=offset)

    def keyphrases(self, *, limit: int = 20) -> list[Topic]:
        """The collection's leading keyphrases, with their number of papers in each year."""
        require_whole("limit", limit, 1, 2**31)
        self._require_results()
        return self._store.results.leading(limit)

    def related(self, id: str, *, limit: int = 10) -> list["Related"]:
        """Papers that share keyphrases with this one, cite it or are cited by it."""
        from kor_cite.searching import relatedness

        name = self._store.canonical_id(id)
        best = relatedness(name, self._store.results.sharing(name), self.citations(name))[:limit]
        if not best:
            self._require_results()
        listed = {one.id: one for one in self._store.titles([one.id for one in best])}
        return [one._replace(**listed[one.id]._asdict()) for one in best if one.id in listed]

    def _require_results(self) -> None:
        if not self._store.results.exist():
            raise NothingExtractedError("no keyphrases are saved yet; run `extract_all(save=True)`")

    def _labelled(self, most: int, options: ExtractOptions) -> list[Paper]:
        require_whole("max_papers", most, 1)
        return self._store.sample(most, labelled=True, seed=options.get("seed", 0))

    def _keep_models(self, content: bytes, name: str) -> list[str]:
        from ceke.model_file import read_models, write_models

        models, _ = read_models(content, name)
        self._store.put_models(
            {method: write_models([one], method) for method, one in models.items()}
        )
        return list(models)
