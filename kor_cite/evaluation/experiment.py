"""Run several systems on the same papers and the same folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ceke.gold import fingerprints
from ceke.supervised import Trainer
from citegraph.errors import TrainingError
from citegraph.paper import Paper
from kor.acronyms import spelling
from kor.analysis import Analysis, analyse, in_batches
from kor.arrays import Ints
from kor.candidates import ceke_candidates
from kor.methods.word_graph import Words
from kor.tagging.tagger import load_tagger
from kor_cite.evaluation.metrics import match_key
from kor_cite.extraction.extractor import Extractor, make_setup
from kor_cite.extraction.plan import Plan, check_selection, make_plan
from kor_cite.keywords import OnProgress
from kor_cite.methods import DEFAULT_METHOD, method_named, require_ability
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection

MIN_PAPERS = 5
OUT_OF_FOLD = "out of fold"


@dataclass(frozen=True, eq=False)
class Run:
    """It holds one system's results, in the order of the experiment's papers."""

    results: Sequence[Result]
    seen: int = 0
    """How many of the papers the model had been trained on."""
    trainer: Trainer | None = None


class Experiment:
    """It holds the papers that have keyphrases, in order of id, and analyses them only once."""

    def __init__(
        self,
        papers: Sequence[Paper],
        *,
        cv: int,
        seed: int,
        stored_model: Callable[[str], bytes | None] | None = None,
        on_progress: OnProgress | None = None,
    ) -> None:
        self.papers = sorted(
            (paper for paper in papers if paper.keyphrases), key=lambda paper: paper.id
        )
        self._neighbours = papers
        self._collection: Collection | None = None
        self.cv, self.seed, self._stored_model = cv, seed, stored_model
        self._on_progress = on_progress or (lambda *_: None)
        self._analyses: dict[str, Analysis] = {}
        self.require_papers(max(cv, MIN_PAPERS) if cv else 1)

    def require_papers(self, least: int) -> None:
        distinct = len(set(self._works))
        if distinct < least:
            hint = ", or a smaller `cv`" if distinct >= MIN_PAPERS else ""
            raise TrainingError(
                f"too few papers have authors' keyphrases: {distinct} distinct ones, and this "
                f"needs at least {least}; ingest more{hint}"
            )

    @cached_property
    def folds(self) -> Ints:
        """Return each paper's fold. Versions of one work share theirs."""
        works, work = np.unique(self._works, return_inverse=True)
        return np.random.default_rng(self.seed).permutation(len(works))[work] % max(self.cv, 1)

    @cached_property
    def _works(self) -> list[str]:
        """Return a name for each paper's work.

        Papers that open alike share it, as a preprint and its article do.
        """
        names: dict[int, str] = {}
        openings = fingerprints(self.papers).tolist()
        return [
            names.setdefault(opening, paper.text_hash())
            for opening, paper in zip(openings, self.papers, strict=True)
        ]

    def run(self, label: str, options: Options) -> Run:
        """Extract every paper with one system, fold by fold where `cv` calls for that."""
        method = options.method or DEFAULT_METHOD
        # Subjects are learnt from the other papers in any case, so they need no folds.
        needs_training = options.model is None and not Plan(options, method).learns_subjects
        if self.cv and method_named(method).supervised and needs_training:
            return self._cross_validate(label, method, options)
        if not method_named(method).supervised:
            options = replace(options, features=None, classifier=None)  # those of its rivals
        plan = make_plan(options, self)
        extractor = Extractor.of(plan, lambda: Words.of(self._analysis(options)).frequencies())
        ranker: Any = extractor.ranker
        hides_folds = self.cv and plan.index is not None
        result_of: dict[int, Result] = {}
        for fold in range(self.cv if hides_folds else 1):
            if hides_folds:
                tested = np.flatnonzero(self.folds == fold)
                extractor.ranker = ranker.hiding(self.papers[number].id for number in tested)
            else:
                tested = np.arange(len(self.papers))
            for numbers in in_batches(tested):
                self._on_progress(label, len(result_of), len(self.papers))
                batch_results = extractor.results(self._unlabelled(options, numbers))
                result_of.update(zip(numbers.tolist(), batch_results, strict=True))
        results = [result_of[number] for number in range(len(self.papers))]
        trained_on = getattr(extractor.ranker, "trained_on", None)
        if trained_on is None:
            return Run(results)
        return Run(results, seen=int(np.isin(fingerprints(self.papers), trained_on).sum()))

    # These four make an experiment the `Surroundings` of its own runs.

    def model(self, method: str) -> bytes | None:
        return self._stored_model(method) if self._stored_model else None

    def neighbours(self) -> Sequence[Paper]:
        return self.papers

    def labelled(self) -> Sequence[Paper]:
        return self.papers

    def index(self) -> "Collection":
        from kor_cite.extraction.indexing import index_of

        if self._collection is None:
            self._collection = index_of(self._neighbours)
        return self._collection

    def trainer(self, method: str, options: Options) -> Trainer:
        if options.features or options.classifier is not None:
            require_ability(method, "named_features", "`features` or `classifier`")
        papers = [paper.with_contexts(options.contexts) for paper in self.papers]
        analysis = replace(self._analysis(options), papers=papers)
        trainer: Trainer = (
            method_named(method)
            .load()
            .trainer(analysis, make_setup(options, method), options.features, options.classifier)
        )
        return trainer

    def candidate_keys(self, options: Options) -> list[set[str]]:
        """Return CeKE's candidates of each paper, as the metrics spell them."""
        candidates = ceke_candidates(self._analysis(options))
        keys: list[set[str]] = [set() for _ in self.papers]
        for paper, start, end in zip(
            candidates.paper, candidates.start, candidates.end, strict=True
        ):
            keys[paper].add(match_key(spelling(candidates.analysis, start, end)))
        return keys

    def _cross_validate(self, label: str, method: str, options: Options) -> Run:
        check_selection(options, method)
        self._on_progress(label, 0, self.cv)
        trainer = self.trainer(method, options)
        results: dict[int, Result] = {}
        seen = 0
        for fold in range(self.cv):
            self._on_progress(label, fold, self.cv)
            model = trainer.fit(self.folds != fold)
            extractor = Extractor(model, options, method, OUT_OF_FOLD)
            for numbers in in_batches(np.flatnonzero(self.folds == fold)):
                unlabelled = self._unlabelled(options, numbers)
                results.update(zip(numbers.tolist(), extractor.results(unlabelled), strict=True))
                seen += int(np.isin(fingerprints(unlabelled.papers), model.trained_on).sum())
        return Run([results[number] for number in range(len(self.papers))], seen, trainer)

    def _analysis(self, options: Options) -> Analysis:
        if options.spacy_model not in self._analyses:
            self._analyses[options.spacy_model] = analyse(
                self.papers, load_tagger(options.spacy_model)
            )
        return self._analyses[options.spacy_model]

    def _unlabelled(self, options: Options, numbers: Ints) -> Analysis:
        """Return those papers' analysis without their keyphrases, so no ranker sees the answers."""
        papers = [
            replace(self.papers[number].with_contexts(options.contexts), keyphrases=())
            for number in numbers
        ]
        return self._analysis(options).subset(papers, numbers)
