"""The registry of methods, and what each can do. A method is imported only when it is used."""

import os
import pkgutil
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from citegraph.errors import OptionError

DEFAULT_METHOD = "boosted"
Ability = Literal["supervised", "calibrated", "absent", "adapts", "named_features"]


@dataclass(frozen=True)
class Method:
    source: Any
    """A callable from `Setup` to `Ranker`, a `Supervised`, or "module:name" of either."""
    supervised: bool = False
    """It can be trained."""
    bundled: bool = False
    """It ships trained."""
    calibrated: bool = False
    """Its scores are probabilities."""
    needs_collection: bool = False
    """It looks at a paper's neighbours."""
    registration: str | None = None
    """New each time that a user's method is registered, since its code may have changed."""
    description: str = ""
    absent: bool = False
    """It proposes phrases that the text lacks."""
    reasons: bool = False
    """It explains its scores."""
    adapts: bool = False
    """Training corrects its bundled model, and is kept only if it is shown to help."""
    named_features: bool = False
    """It takes `features` and `classifier`, and can rank its features by information gain."""
    indexed: bool = False
    """It looks its neighbours up in an index of the whole collection."""
    neighbours: int = 5
    """How many it takes by default."""
    languages: Literal["all", "tagged", "english"] = "tagged"
    """It reads every language that has a stemmer, any that has a tagger, or English alone."""

    def load(self) -> Any:
        return pkgutil.resolve_name(self.source) if isinstance(self.source, str) else self.source


_bayes = partial(Method, supervised=True, reasons=True, named_features=True, languages="english")
METHODS = {
    "boosted": Method(
        "ceke.boosted.method:BOOSTED",
        description="Learnt from the keywords that authors chose; needs nothing but the paper",
        supervised=True,
        bundled=True,
        calibrated=True,
        absent=True,
        reasons=True,
        adapts=True,
        languages="all",
    ),
    "network": Method(
        "ceke.network.method:NETWORK",
        description="Also learns from related papers; the most accurate on a collection",
        supervised=True,
        bundled=True,
        calibrated=True,
        absent=True,
        reasons=True,
        adapts=True,
        languages="all",
        needs_collection=True,
        indexed=True,
        neighbours=30,
    ),
    "hybrid": _bayes(
        "ceke.bayes.methods:HYBRID",
        description="A simple classifier on position, theme, rarity and citation contexts",
        bundled=True,
    ),
    "ceke": _bayes(
        "ceke.bayes.methods:CEKE",
        description="A simple classifier on the text and its citation contexts",
    ),
    "kea": _bayes(
        "ceke.bayes.methods:KEA", description="A simple classifier on rarity and position"
    ),
    "hulth": _bayes(
        "ceke.bayes.methods:HULTH",
        description="A simple classifier on counts, position and grammar",
    ),
    "kor": Method(
        "kor.methods.kor:Kor.build",
        description="Favours phrases that come early and are close to the title's theme",
        reasons=True,
    ),
    "tfidf": Method(
        "kor.methods.tfidf:Tfidf",
        description="Favours words that are common here, rare elsewhere",
        languages="english",  # its counts of other papers are of English ones
    ),
    "textrank": Method(
        "kor.methods.textrank:TextRank", description="Favours words that stand next to many others"
    ),
    "singlerank": Method(
        "kor.methods.singlerank:SingleRank",
        description="Favours words that often stand near others",
    ),
    "positionrank": Method(
        "kor.methods.positionrank:PositionRank",
        description="Favours well-connected words that come early",
    ),
    "expandrank": Method(
        "kor.methods.expandrank:ExpandRank",
        description="Favours words that are well connected here and in similar papers",
        needs_collection=True,
    ),
    "citetextrank": Method(
        "kor.methods.citetextrank:CiteTextRank",
        description="Favours words that are well connected here and in citation contexts",
    ),
    "random": Method(
        "kor.methods.random_choice:RandomChoice",
        description="Noun phrases in random order, as a floor for comparisons",
    ),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise OptionError(f"`method` must be one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name]


def methods_with(ability: Ability) -> list[str]:
    return [name for name, method in METHODS.items() if getattr(method, ability)]


def require_ability(name: str, ability: Ability, asked: str) -> None:
    if not getattr(method_named(name), ability):
        raise lacking(ability, asked)


def lacking(ability: Ability, asked: str) -> OptionError:
    first, *others = methods_with(ability)
    return OptionError(" or ".join([f"{asked} needs `method={first!r}`", *others]))


def register_method(
    name: str,
    build: Any,
    *,
    description: str = "",
    calibrated: bool = False,
    absent: bool = False,
    reasons: bool = False,
    needs_collection: bool = False,
) -> None:
    """Add an unsupervised method: `build(setup)` gives an object with `rank(analysis)`.

    The keywords say what it can do, as the fields of `Method` do.
    """
    if name in METHODS and METHODS[name].registration is None:
        raise OptionError(f"{name} is one of kor-cite's own methods; choose another name")
    if not callable(build):
        raise OptionError(f"give the class of {name}, or a function that builds it from a `Setup`")
    METHODS[name] = Method(
        build,
        registration=os.urandom(8).hex(),
        description=description,
        calibrated=calibrated,
        absent=absent,
        reasons=reasons,
        needs_collection=needs_collection,
    )
