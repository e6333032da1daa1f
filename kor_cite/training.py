"""The `train` use case: cross-validate, then fit on everything."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ceke.model_file import SavedModel, write_models
from citegraph.errors import OptionError
from kor_cite.evaluation.evaluating import deep_enough, require_folds, summarise
from kor_cite.evaluation.experiment import MIN_PAPERS, Experiment, OnProgress
from kor_cite.evaluation.report import Evaluation
from kor_cite.extraction.plan import BUNDLED
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.methods import DEFAULT_METHOD, METHODS, method_named
from kor_cite.options import Options

UNTOUCHED, ADAPTED = "boosted (bundled)", "boosted (adapted)"
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Training:
    """`adapted` says whether an adapted boosted model beat the bundled one; None if not tried."""

    evaluation: Evaluation | None
    papers: int
    adapted: bool | None
    default: str
    models: dict[str, SavedModel] = field(repr=False)

    def to_bytes(self) -> bytes:
        """A model file, for `model=` or `--model`."""
        return write_models(list(self.models.values()), self.default)


def train(
    papers: Iterable[PaperLike],
    *,
    cv: int = 10,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Training:
    """Train one supervised `method`, or by default both `hybrid` and an adapted `boosted`."""
    own = Options(**options)
    require_folds(cv)
    systems = _systems(own, cv)
    experiment = Experiment(list(as_papers(papers)), cv=cv, seed=own.seed, on_progress=on_progress)
    experiment.require_papers(MIN_PAPERS)
    cuts: list[int | None] = [5] if own.threshold is None else [None]
    runs = {
        label: experiment.run(label, deep_enough(one, cuts, "present"))
        for label, one in systems.items()
        if cv
    }
    evaluation = summarise(experiment, runs, own, cuts, "present") if cv else None

    adapted = None
    if evaluation is not None and ADAPTED in systems:
        gain = next(one for one in evaluation.differences if one.system == ADAPTED)
        # The bootstrap alone is too hopeful on a handful of papers, so the t-test must agree.
        adapted = gain.low > 0 and gain.p_value < _SIGNIFICANCE
    models = {}
    for label, one in systems.items():
        if label != UNTOUCHED and (label != ADAPTED or adapted):
            trainer = (runs[label].trainer if cv else None) or experiment.trainer(
                str(one.method), one
            )
            models[str(one.method)] = trainer.fit(
                np.ones(len(experiment.papers), dtype=bool)
            ).saved()
    return Training(
        evaluation, len(experiment.papers), adapted, own.method or DEFAULT_METHOD, models
    )


def _systems(options: Options, cv: int) -> dict[str, Options]:
    method = options.method
    if method is not None and not method_named(method).supervised:
        trainable = ", ".join(name for name, one in METHODS.items() if one.supervised)
        raise OptionError(f"{method} needs no training; --method must be one of {trainable}")
    if options.classifier is not None:
        raise OptionError(
            "only Naive Bayes models can be saved; try other classifiers with evaluate"
        )
    if method not in (None, DEFAULT_METHOD):
        return {str(method): options}
    if method == DEFAULT_METHOD and not cv:
        raise OptionError(
            "boosted needs --cv 2 or more: its adaptation is kept only if it is shown to help"
        )
    boosted = replace(options, method=DEFAULT_METHOD, encoder=Options.encoder)
    if method is None:
        boosted = replace(boosted, features=None)
    systems = {UNTOUCHED: replace(boosted, model=BUNDLED), ADAPTED: boosted} if cv else {}
    return systems | ({} if method else {"hybrid": replace(options, method="hybrid")})
