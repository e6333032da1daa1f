"""Settle which method and model an extraction uses, before any heavy import."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from citegraph.errors import ModelError, OptionError
from citegraph.paper import Paper
from kor_cite.extraction.paper_source import Surroundings
from kor_cite.methods import DEFAULT_METHOD, method_named, require_ability
from kor_cite.options import Options

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection

BUNDLED = "bundled"
STORE = "store"


@dataclass(frozen=True)
class Plan:
    """A plan holds all that another process needs to give the same results."""

    options: Options
    method: str
    source: str | None = None
    """Where a supervised method's model comes from: "bundled", "store" or a file's name."""
    content: bytes | None = None
    collection: Sequence[Paper] = ()
    index: "Collection | None" = None

    @property
    def learns_subjects(self) -> bool:
        """Tell whether the method learns a vocabulary's subjects from `collection`."""
        return method_named(self.method).indexed and self.options.vocabulary is not None

    @cached_property
    def signature(self) -> str:
        """Return a text that changes whenever results could, within one installation."""
        return self.settings + (self.index.signature if self.index else "")

    @cached_property
    def settings(self) -> str:
        """Return a digest of all that results depend on, other than the index."""
        options = [
            getattr(self.options, option.name)
            for option in fields(Options)
            if option.name not in ("method", "model")
        ]
        neighbours: list[object] = [paper.text_hash() for paper in self.collection]
        if self.learns_subjects:
            neighbours += [
                (paper.subjects, paper.keyphrases, paper.decisions) for paper in self.collection
            ]
        code = method_named(self.method).registration or _release()
        described = repr([code, self.method, self.source, options, neighbours])
        return hashlib.sha256(described.encode() + (self.content or b"")).hexdigest()


def make_plan(options: Options, surroundings: Surroundings) -> Plan:
    """Check the options against the method, and gather its model and neighbours.

    A model file comes first, then the store's model, then the bundled one.
    """
    if options.features is not None or options.classifier is not None:
        raise OptionError(
            "`features` and `classifier` change what is learnt: use them to train, or to "
            "evaluate with `cv`"
        )
    plan = Plan(options, options.method or DEFAULT_METHOD, BUNDLED)
    if options.model not in (None, BUNDLED):
        plan = _with_model_file(plan, Path(str(options.model)))
    method = method_named(plan.method)
    check_selection(options, plan.method)
    if not method.supervised:
        if plan.content is not None:
            raise OptionError(f"`model` does not apply to {plan.method}, which learns nothing")
        neighbours = surroundings.neighbours() if method.needs_collection else ()
        if not options.body:
            neighbours = [paper.without_body() for paper in neighbours]
        return replace(plan, source=None, collection=neighbours)
    if plan.learns_subjects:
        if plan.content is not None:
            raise OptionError(f"with `vocabulary`, {plan.method} learns anew and takes no `model`")
        papers = surroundings.labelled() if options.neighbour_keywords else ()
        labelled = [
            paper for paper in papers if paper.subjects or paper.keyphrases or paper.decisions
        ]
        return replace(
            plan,
            collection=[replace(paper.bare(), decisions=paper.decisions) for paper in labelled],
        )
    if method.indexed:
        plan = replace(plan, index=surroundings.index(body=options.body))
    if options.model is None and (content := surroundings.model(plan.method)):
        return replace(plan, source=STORE, content=content)
    return plan


def check_selection(options: Options, method: str) -> None:
    """Refuse `top='auto'` or `absent` for a method that cannot give it."""
    if options.top == "auto":
        require_ability(method, "calibrated", "`top='auto'`")
    if options.absent:
        require_ability(method, "absent", "`absent`")


def read_model_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error


def _with_model_file(plan: Plan, path: Path) -> Plan:
    from ceke.model_file import read_models

    content = read_model_file(path)
    method = plan.options.method or read_models(content, str(path))[1]
    return replace(plan, method=method, source=path.name, content=content)


@cache
def _release() -> str:
    return version("kor-cite")
