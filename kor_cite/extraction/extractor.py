"""A loaded method that turns batches of papers into results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ceke.lexicon.tallies import bundled_lexicon
from ceke.model_file import SavedModel, read_models
from ceke.supervised import Model, Supervised, load_model
from citegraph.errors import ModelError
from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.arrays import Keys
from kor.frequencies import Frequencies
from kor.keyphrase import Keyphrase
from kor.languages.detection import language_of
from kor.languages.english import ENGLISH
from kor.ranker import Ranker, Ranking, Selection, Setup
from kor.selection import keyphrases
from kor.tagging.tagger import load_tagger
from kor.vocabulary.listing import ConceptLister, Scored, said_concepts
from kor_cite.extraction.plan import STORE, Plan
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import DEFAULT_TOP, Options
from kor_cite.result import Result

NOT_ENGLISH = "the text does not seem to be English, the only language that kor-cite knows"
NONE_INDEXED = (
    "no paper has subjects or keywords from the vocabulary to learn from, so only the concepts "
    "that the text says are listed"
)


class Extractor:
    """It analyses a batch of papers, has its method rank their phrases, and cuts the lists."""

    def __init__(
        self,
        ranker: Ranker,
        options: Options,
        method: str,
        source: str | None = None,
        indexed: Sequence[Paper] | None = None,
    ) -> None:
        """With `indexed`, the vocabulary's concepts are learnt from those papers."""
        self.ranker, self._options, self._method, self._source = ranker, options, method, source
        self._tagger = load_tagger(options.spacy_model)
        self._selection = _selection(options, method)
        self._vocabulary = options.concepts
        self._indexer = None
        self._warnings: tuple[str, ...] = ()
        if self._vocabulary is not None and indexed is not None:
            from ceke.subjects.indexer import SubjectIndexer

            self._indexer = SubjectIndexer.of(indexed, self._vocabulary, self._read)
            self._warnings = () if self._indexer else (NONE_INDEXED,)

    @classmethod
    def of(cls, plan: Plan, frequencies: Callable[[], Frequencies] | None = None) -> "Extractor":
        """Load the plan's method and model. `frequencies` replaces the bundled lexicon's."""
        method = method_named(plan.method)
        if plan.learns_subjects:
            # Subjects are learnt from the labelled papers, and the bundled default scores the text.
            default, setup = method_named(DEFAULT_METHOD).load(), make_setup(plan.options)
            ranker = default.load(default.bundled(), setup)
            return cls(ranker, plan.options, plan.method, plan.source, plan.collection)
        setup = replace(
            make_setup(plan.options, plan.method, plan.collection, frequencies), index=plan.index
        )
        ranker = (
            _load_model(method.load(), plan, setup) if method.supervised else method.load()(setup)
        )
        return cls(ranker, plan.options, plan.method, plan.source)

    def __call__(self, papers: Sequence[Paper]) -> list[Result]:
        papers = [paper.with_contexts(self._options.contexts) for paper in papers]
        return self.results(analyse(papers, self._tagger))

    def results(self, analysis: Analysis) -> list[Result]:
        lists = self._lists(_checked(self.ranker.rank(analysis), self._method))
        results = []
        for paper, listed in zip(analysis.papers, lists, strict=True):
            warnings = self._warnings
            if language_of(paper) != "en":
                warnings += (NOT_ENGLISH,)
            results.append(
                Result(
                    paper.id,
                    self._method,
                    tuple(listed),
                    paper.title,
                    self._source,
                    warnings,
                    abstract=paper.abstract,
                )
            )
        return results

    def _lists(self, ranking: Ranking) -> list[list[Keyphrase]]:
        if self._vocabulary is None:
            return keyphrases(ranking, self._selection)
        lister = ConceptLister(self._vocabulary, self._options.label_language, self._selection)
        said = said_concepts(ranking, self._vocabulary)
        if self._indexer is None:
            return lister.with_absent(ranking, lister.lists(ranking, said))
        return lister.lists(ranking, self._indexer(ranking.candidates.analysis, said))

    def _read(self, papers: Sequence[Paper]) -> tuple[Analysis, list[list[Scored]]]:
        assert self._vocabulary is not None
        analysis = analyse(papers, self._tagger)
        return analysis, said_concepts(self.ranker.rank(analysis), self._vocabulary)


def _selection(options: Options, method: str) -> Selection:
    has_no_limit = options.top is None and options.threshold is None
    top = DEFAULT_TOP if has_no_limit else options.top
    return Selection(
        top=None if top == "auto" else top,
        auto=top == "auto",
        # Only probabilities can tell where a list stops being worth having.
        stops_early=has_no_limit and method_named(method).calibrated,
        threshold=options.threshold,
        exclude=_keys(options.exclude) if options.exclude else None,
        explain=options.explain,
        absent=options.absent,
        present_only=options.present_only,
    )


def _checked(ranking: object, method: str) -> Ranking:
    """Return the ranking if it is sound. A user's method may err in ways that would hardly show."""
    if not isinstance(ranking, Ranking):
        raise ModelError(f"{method}'s `rank` must return a Ranking, not {type(ranking).__name__}")
    scores, size = np.asarray(ranking.scores, dtype=np.float64), len(ranking.candidates)
    if scores.shape != (size,):
        raise ModelError(f"{method} gave scores of shape {scores.shape} for {size} candidates")
    if not np.isfinite(scores).all():
        raise ModelError(f"{method} gave a score that is NaN or infinite")
    return replace(ranking, scores=scores)


def make_setup(
    options: Options,
    method: str = DEFAULT_METHOD,
    collection: Sequence[Paper] = (),
    frequencies: Callable[[], Frequencies] | None = None,
) -> Setup:
    return Setup(
        tagger=load_tagger(options.spacy_model),
        encoder=options.encoder,
        window=options.window,
        bias=options.bias,
        nested_words=options.nested_words,
        neighbours=options.neighbours or method_named(method).neighbours,
        neighbour_keywords=options.neighbour_keywords,
        seed=options.seed,
        vocabulary=_keys(()) if options.concepts is None else options.concepts.stems,
        frequencies=frequencies or (lambda: bundled_lexicon().frequencies()),
        collection=lambda: collection,
    )


def _keys(phrases: Sequence[str]) -> Keys:
    return np.array(sorted(set(map(ENGLISH.signed_key, phrases))), dtype=np.uint64)


def _load_model(method: Supervised, plan: Plan, setup: Setup) -> Model:
    name = "the store's model" if plan.source == STORE else str(plan.source)
    saved = None
    if plan.content is not None:
        models, default = read_models(plan.content, name)
        saved = models.get(plan.method)
        if saved is None and plan.method != default:
            raise ModelError(f"{name} holds no {plan.method} model, only {' and '.join(models)}")
    if saved is not None:
        _require_same_analysis(saved, plan.options, name)
        return load_model(method, saved, setup, name)
    saved = method.bundled()
    if saved is None:
        raise ModelError(
            f"{plan.method} has no model yet; ingest papers that have keyphrases, then run "
            f"`train(method={plan.method!r})`"
        )
    if plan.content is None and plan.options.encoder != Options.encoder:
        raise ModelError(
            f"the bundled {plan.method} model uses the static vectors; `encoder` needs "
            "`method='kor'`, or a model from "
            f"`train(method='hybrid', encoder={plan.options.encoder!r})`"
        )
    return method.load(saved, setup)


def _require_same_analysis(saved: SavedModel, options: Options, name: str) -> None:
    for keyword, trained, asked in (
        ("spacy_model", saved.tagger, options.spacy_model),
        ("encoder", saved.encoder, options.encoder),
    ):
        if trained not in (None, asked):
            raise ModelError(
                f"{name} was trained with `{keyword}={trained!r}`, not {asked}; pass that, or "
                "train it again"
            )
