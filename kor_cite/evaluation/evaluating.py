"""The `evaluate` use case."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import product
from typing import Any, Unpack, get_args

import numpy as np
from numpy.typing import NDArray

from citegraph.errors import OptionError, TrainingError
from kor.arrays import Ints
from kor_cite.evaluation.experiment import Experiment, Run
from kor_cite.evaluation.metrics import MRR_DEPTH, AnswerKey, Tallies, paired_test
from kor_cite.evaluation.report import Difference, Evaluation, LanguageScore, Score
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.keywords import ExtractOptions, Gold, OnProgress, checks_keywords
from kor_cite.methods import DEFAULT_METHOD, lacking, method_named
from kor_cite.options import Options, require_whole

MAX_FOLDS = 100
MAX_K = 1000
_SIFTED_DEPTH = 5
Systems = str | Options | Sequence[str | Options] | Mapping[str, Options]

_GOLD_WORDS = {
    "present": (
        "keyphrases that occur in the title or abstract, and only such phrases are scored; "
        "papers with none are left out"
    ),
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
    top = options.get("top")
    if k is None and top != "auto":
        k = top
        options["top"] = None
    shared = Options(**options)
    systems = _systems(methods, shared)
    cuts = _cuts(k, systems.values())
    require_folds(cv)
    if gold not in get_args(Gold):
        raise OptionError(f"`gold` must be one of {', '.join(get_args(Gold))}")
    labelled = list(as_papers(papers))
    if any(system.vocabulary is not None for system in systems.values()):
        labelled = [
            replace(paper, keyphrases=(*paper.keyphrases, *paper.subjects)) for paper in labelled
        ]
    experiment = Experiment(
        labelled,
        cv=cv,
        seed=shared.seed,
        stored_model=stored_model,
        on_progress=on_progress,
    )
    runs = {
        label: experiment.run(label, deep_enough(system, cuts, gold, experiment.has_bodies))
        for label, system in systems.items()
    }
    evaluation = summarise(experiment, runs, next(iter(systems.values())), cuts, gold)
    if not information_gain:
        return evaluation
    gains = {}
    for label, system in systems.items():
        if method_named(system.method or DEFAULT_METHOD).named_features:
            trainer: Any = runs[label].trainer or experiment.trainer(str(system.method), system)
            gains[label] = getattr(trainer, "english", trainer).information_gains()
    if not gains:
        raise lacking("named_features", "`information_gain`")
    return replace(evaluation, information_gain=gains)


@checks_keywords(ExtractOptions)
def sweep(base: Options, **values: Sequence[Any]) -> list[Options]:
    """Return `base` with every combination of the values.

    An example is `sweep(Options(method="kor"), bias=[0, 0.6, 1])`.
    """
    return [
        replace(base, **dict(zip(values, combination, strict=True)))
        for combination in product(*values.values())
    ]


def require_folds(cv: int) -> None:
    if cv != 0:
        require_whole("cv", cv, 2, MAX_FOLDS, also=", or 0 for no cross-validation")


def deep_enough(
    options: Options, cuts: Sequence[int | None], gold: Gold, has_bodies: bool
) -> Options:
    """Return options whose lists reach the largest cut, unless a threshold or `top` ends them.

    Present gold scores only present phrases, so no absent one takes a place in the list. Against
    absent gold, a method that can propose absent phrases is asked for a full list of them too.
    """
    can_propose_absent = method_named(options.method or DEFAULT_METHOD).absent
    if gold == "absent" and can_propose_absent:
        options = replace(options, absent=True, present_only=True)
    elif gold != "all":
        options = replace(options, present_only=True)
    if options.threshold is not None or options.top is not None:
        return options
    # Scoring passes over a body's own phrases, or over all the others, so it needs a longer list.
    is_sifted = has_bodies and options.body and gold in ("present", "absent")
    return replace(options, top=_depth(cuts) * (_SIFTED_DEPTH if is_sifted else 1))


def _depth(cuts: Sequence[int | None]) -> int:
    return max([MRR_DEPTH, *filter(None, cuts)])


def summarise(
    experiment: Experiment,
    runs: Mapping[str, Run],
    options: Options,
    cuts: Sequence[int | None],
    gold: Gold,
) -> Evaluation:
    """Score each run at each cut, and compare it with the first run."""
    papers = experiment.papers
    candidates = (
        experiment.candidate_keys(options) if gold == "candidate" else [set()] * len(papers)
    )
    languages = experiment.languages(options)
    answers = [
        AnswerKey(paper, gold, keys, code)
        for paper, keys, code in zip(papers, candidates, languages.tolist(), strict=True)
    ]
    counted = [place for place, answer in enumerate(answers) if answer.keys or gold == "candidate"]
    gold_counts = np.array([len(answers[place].keys) for place in counted], dtype=int)
    if not gold_counts.any():
        total = sum(len(paper.keyphrases) for paper in papers)
        raise TrainingError(
            f"none of the {total} keyphrases of {len(papers)} papers is {gold} gold"
        )
    folds = experiment.folds[counted] if experiment.cv else None
    hits = {
        label: [answers[place].hits(run.results[place].terms) for place in counted]
        for label, run in runs.items()
    }
    tallies = {
        (label, cut): Tallies.of(hits[label], gold_counts, cut) for label in runs for cut in cuts
    }
    baseline = next(iter(runs))
    differences = []
    for label, cut in tallies:
        if label != baseline:
            gaps = tallies[label, cut].f1 - tallies[baseline, cut].f1
            low, high, p_value = paired_test(gaps)
            differences.append(
                Difference(label, baseline, cut, float(gaps.mean()), low, high, p_value)
            )
    return Evaluation(
        protocol=_protocol(experiment, len(counted), options, gold),
        papers=len(counted),
        scores=[_score(label, cut, tallies[label, cut], folds) for label, cut in tallies],
        differences=differences,
        curves=[
            _score(label, k, Tallies.of(hits[label], gold_counts, k))
            for label in runs
            for k in range(1, _depth(cuts) + 1)
        ],
        predictions={label: run.results for label, run in runs.items()},
        information_gain={},
        warnings=[
            f"{label}: its model was trained on {run.seen} of these {len(papers)} papers, "
            "so its figures are too high"
            for label, run in runs.items()
            if run.seen
        ]
        + _refusals(runs),
        by_language=_by_language(tallies, languages[counted]),
    )


def _refusals(runs: Mapping[str, Run]) -> list[str]:
    """Say how many papers each system left without keyphrases for a stated cause."""
    causes = Counter(
        (label, warning)
        for label, run in runs.items()
        for result in run.results
        if not result
        for warning in result.warnings
    )
    return [
        f"{label} scores 0 on {count} of the papers: {warning}"
        for (label, warning), count in causes.items()
    ]


def _by_language(
    tallies: Mapping[tuple[str, int | None], Tallies], languages: NDArray[np.str_]
) -> list[LanguageScore]:
    """Score each language's papers apart, the commonest language first, unless all are English."""
    has_gold = next(iter(tallies.values())).gold > 0
    counts = Counter(languages[has_gold].tolist())
    if counts.keys() == {"en"}:
        return []
    return [
        LanguageScore(code, papers, _score(label, cut, of_system.among(languages == code)))
        for code, papers in counts.most_common()
        for (label, cut), of_system in tallies.items()
    ]


def _score(label: str, k: int | None, tallies: Tallies, folds: Ints | None = None) -> Score:
    spread = {}
    if folds is not None:
        by_fold = [
            tallies.among(folds == fold).macro() for fold in np.unique(folds[tallies.gold > 0])
        ]
        if len(by_fold) > 1:
            spread = {
                f"{name}_sd": float(np.std([figures[name] for figures in by_fold], ddof=1))
                for name in ("precision", "recall", "f1")
            }
    return Score(label, k, **tallies.macro(), **tallies.micro(), **spread)


def _cuts(k: int | Sequence[int] | None, systems: Iterable[Options]) -> list[int | None]:
    """Return the lengths at which lists are scored. None is a whole list that ends by itself."""
    asked = []
    if k is not None:
        asked = list(k) if isinstance(k, Iterable) else [k]
    for cut in asked:
        require_whole("k", cut, 1, MAX_K)
    cuts: list[int | None] = [*sorted(set(map(int, asked)))]
    if any(system.threshold is not None or system.top == "auto" for system in systems):
        cuts.append(None)
    return cuts or [5, 10]


def _systems(methods: Systems, shared: Options) -> dict[str, Options]:
    """Return each system's options under its label."""
    if isinstance(methods, Mapping):
        return dict(methods)
    listed = [methods] if isinstance(methods, str | Options) else methods
    systems = [
        replace(shared, method=given) if isinstance(given, str) else given for given in listed
    ]
    if not systems:
        raise OptionError("name at least one method")
    return {_label(system, systems): system for system in systems}


def _label(system: Options, systems: Sequence[Options]) -> str:
    """Name a system by its method, and by the options in which that method's systems differ."""
    rivals = [rival for rival in systems if rival.method == system.method]
    words = [system.method or DEFAULT_METHOD]
    for option in fields(Options):
        value = getattr(system, option.name)
        if any(getattr(rival, option.name) != value for rival in rivals):
            words.append(f"{option.name}={_spelt(value)}")
    return " ".join(words)


def _spelt(value: object) -> str:
    if value is None:
        return "default"
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _protocol(experiment: Experiment, counted: int, options: Options, gold: Gold) -> str:
    training = "Models are used as they stand."
    if experiment.cv:
        training = (
            f"Supervised methods: {experiment.cv}-fold cross-validation by paper, seed "
            f"{experiment.seed}."
        )
    cut = "" if options.threshold is None else f" Lists end at a score of {options.threshold}."
    is_english = (experiment.languages(options) == "en").all()
    stems = "Porter stems" if is_english else "stems in each paper's language"
    body = ""
    if experiment.has_bodies and gold in ("present", "absent"):
        body = " A phrase that only the body says counts as absent."
    return (
        f"{counted} of {len(experiment.papers)} labelled papers. Gold: "
        f"{_GOLD_WORDS[gold]}.{body} Phrases "
        f"match on {stems}; precision at k divides by k. {training}{cut}"
    )
