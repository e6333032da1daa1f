"""The `evaluate` use case."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import product
from typing import Any, Unpack, get_args

import numpy as np

from citegraph.errors import OptionError, TrainingError
from kor.arrays import Ints
from kor_cite.evaluation.experiment import Experiment, Run
from kor_cite.evaluation.metrics import MRR_DEPTH, AnswerKey, Tallies, paired_test
from kor_cite.evaluation.report import Difference, Evaluation, Score
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.keywords import ExtractOptions, Gold, OnProgress, checks_keywords
from kor_cite.methods import DEFAULT_METHOD, lacking, method_named
from kor_cite.options import Options, require_whole

MAX_FOLDS = 100
MAX_K = 1000
Systems = str | Options | Sequence[str | Options] | Mapping[str, Options]

_GOLD_WORDS = {
    "present": "keyphrases that occur in the title or abstract; papers with none are left out",
    "all": "all of each paper's keyphrases",
    "absent": (
        "keyphrases that do not occur in the title or abstract; papers with none are left out"
    ),
    "candidate": (
        "keyphrases that are CeKE candidates; papers with none count in micro figures only"
    ),
}


@checks_keywords(ExtractOptions)
def evaluate(
    papers: Iterable[PaperLike],
    methods: Systems = DEFAULT_METHOD,
    *,
    cv: int = 0,
    k: int | Sequence[int] | None = None,
    gold: Gold = "present",
    information_gain: bool = False,
    on_progress: OnProgress | None = None,
    stored_model: Callable[[str], bytes | None] | None = None,
    **options: Unpack[ExtractOptions],
) -> Evaluation:
    """Score methods on the papers that have keyphrases. The first method is the baseline.

    A method is a name, which takes the shared `options`, or `Options` of its own; a mapping gives
    each its label. Under `cv`, supervised methods are trained fold by fold. `k`, or `top`, is
    where lists are cut for scoring.
    """
    if k is None and (top := options.get("top")) != "auto":
        k, options["top"] = top, None
    shared = Options(**options)
    systems = _systems(methods, shared)
    cuts = _cuts(k, systems.values())
    require_folds(cv)
    if gold not in get_args(Gold):
        raise OptionError(f"`gold` must be one of {', '.join(get_args(Gold))}")
    labelled = list(as_papers(papers))
    if any(own.vocabulary is not None for own in systems.values()):
        labelled = [replace(one, keyphrases=(*one.keyphrases, *one.subjects)) for one in labelled]
    experiment = Experiment(
        labelled,
        cv=cv,
        seed=shared.seed,
        stored_model=stored_model,
        on_progress=on_progress,
    )
    runs = {
        label: experiment.run(label, deep_enough(own, cuts, gold)) for label, own in systems.items()
    }
    evaluation = summarise(experiment, runs, next(iter(systems.values())), cuts, gold)
    if not information_gain:
        return evaluation
    gains = {}
    for label, own in systems.items():
        if method_named(own.method or DEFAULT_METHOD).named_features:
            trainer: Any = runs[label].trainer or experiment.trainer(str(own.method), own)
            gains[label] = trainer.information_gains()
    if not gains:
        raise lacking("named_features", "`information_gain`")
    return replace(evaluation, information_gain=gains)


@checks_keywords(ExtractOptions)
def sweep(base: Options, **values: Sequence[Any]) -> list[Options]:
    """Every combination of the values, such as `sweep(Options(method="kor"), bias=[0, 0.6, 1])`."""
    return [
        replace(base, **dict(zip(values, own, strict=True))) for own in product(*values.values())
    ]


def require_folds(cv: int) -> None:
    if cv != 0:
        require_whole("cv", cv, 2, MAX_FOLDS, also=", or 0 for no cross-validation")


def deep_enough(options: Options, cuts: Sequence[int | None], gold: Gold) -> Options:
    """Lists as long as the largest cut, unless a threshold or the model ends them."""
    proposes = method_named(options.method or DEFAULT_METHOD).absent
    options = replace(options, absent=options.absent or (gold == "absent" and proposes))
    if options.threshold is not None or options.top is not None:
        return options
    return replace(options, top=max([MRR_DEPTH, *filter(None, cuts)]))


def summarise(
    experiment: Experiment,
    runs: Mapping[str, Run],
    options: Options,
    cuts: Sequence[int | None],
    gold: Gold,
) -> Evaluation:
    papers = experiment.papers
    candidates = (
        experiment.candidate_keys(options) if gold == "candidate" else [set()] * len(papers)
    )
    keys = [AnswerKey(paper, gold, own) for paper, own in zip(papers, candidates, strict=True)]
    counted = [at for at, key in enumerate(keys) if key.keys or gold == "candidate"]
    sizes = np.array([len(keys[at].keys) for at in counted], dtype=int)
    if not sizes.any():
        total = sum(len(paper.keyphrases) for paper in papers)
        raise TrainingError(
            f"none of the {total} keyphrases of {len(papers)} papers is {gold} gold"
        )
    folds = experiment.folds[counted] if experiment.cv else None
    hits = {
        label: [keys[at].hits(run.results[at].terms) for at in counted]
        for label, run in runs.items()
    }
    tallies = {
        (label, cut): Tallies.of(own, sizes, cut) for label, own in hits.items() for cut in cuts
    }
    baseline = next(iter(runs))
    differences = []
    for (label, cut), own in tallies.items():
        if label != baseline:
            gaps = own.f1 - tallies[baseline, cut].f1
            differences.append(
                Difference(label, baseline, cut, float(gaps.mean()), *paired_test(gaps))
            )
    depth = range(1, max([MRR_DEPTH, *filter(None, cuts)]) + 1)
    return Evaluation(
        protocol=_protocol(experiment, len(counted), options, gold),
        papers=len(counted),
        scores=[_score(label, cut, own, folds) for (label, cut), own in tallies.items()],
        differences=differences,
        curves=[
            _score(label, k, Tallies.of(own, sizes, k))
            for label, own in hits.items()
            for k in depth
        ],
        predictions={label: run.results for label, run in runs.items()},
        information_gain={},
        warnings=[
            f"{label}: its model was trained on {run.seen} of these {len(papers)} papers, "
            "so its figures are too high"
            for label, run in runs.items()
            if run.seen
        ],
    )


def _score(label: str, k: int | None, tallies: Tallies, folds: Ints | None = None) -> Score:
    spread = {}
    if folds is not None:
        by_fold = [
            tallies.among(folds == fold).macro() for fold in np.unique(folds[tallies.gold > 0])
        ]
        if len(by_fold) > 1:
            spread = {
                f"{name}_sd": float(np.std([own[name] for own in by_fold], ddof=1))
                for name in ("precision", "recall", "f1")
            }
    return Score(label, k, **tallies.macro(), **tallies.micro(), **spread)


def _cuts(k: int | Sequence[int] | None, systems: Iterable[Options]) -> list[int | None]:
    asked = [] if k is None else list(k) if isinstance(k, Iterable) else [k]
    for cut in asked:
        require_whole("k", cut, 1, MAX_K)
    whole = [None] if any(own.threshold is not None or own.top == "auto" for own in systems) else []
    return [*sorted(set(map(int, asked))), *whole] or [5, 10]


def _systems(methods: Systems, shared: Options) -> dict[str, Options]:
    if isinstance(methods, Mapping):
        return dict(methods)
    listed = [methods] if isinstance(methods, str | Options) else methods
    systems = [replace(shared, method=one) if isinstance(one, str) else one for one in listed]
    if not systems:
        raise OptionError("name at least one method")

    def label(own: Options) -> str:
        same = [other for other in systems if other.method == own.method]
        differing = [
            f"{one.name}={_spelt(getattr(own, one.name))}"
            for one in fields(Options)
            if any(getattr(other, one.name) != getattr(own, one.name) for other in same)
        ]
        return " ".join([own.method or DEFAULT_METHOD, *differing])

    return {label(own): own for own in systems}


def _spelt(value: object) -> str:
    return (
        "default" if value is None else ",".join(value) if isinstance(value, tuple) else str(value)
    )


def _protocol(experiment: Experiment, counted: int, options: Options, gold: Gold) -> str:
    training = "Models are used as they stand."
    if experiment.cv:
        training = (
            f"Supervised methods: {experiment.cv}-fold cross-validation by paper, seed "
            f"{experiment.seed}."
        )
    cut = "" if options.threshold is None else f" Lists end at a score of {options.threshold}."
    return (
        f"{counted} of {len(experiment.papers)} labelled papers. Gold: "
        f"{_GOLD_WORDS[gold]}. Phrases "
        f"match on Porter stems; precision at k divides by k. {training}{cut}"
    )
