"""The registry of methods. Each is imported only when it is used."""

import os
import pkgutil
from dataclasses import dataclass
from typing import Any

from citegraph.errors import OptionError

DEFAULT_METHOD = "boosted"


@dataclass(frozen=True)
class Method:
    """`source` is a callable from `Setup` to `Ranker`, or for a supervised method a `Supervised`,
    or "module:name" of either."""

    source: Any
    supervised: bool = False
    bundled: bool = False
    calibrated: bool = False
    needs_collection: bool = False
    registration: str | None = None
    """New each time that a user's method is registered, since its code may have changed."""

    def load(self) -> Any:
        return pkgutil.resolve_name(self.source) if isinstance(self.source, str) else self.source


METHODS = {
    "boosted": Method(
        "ceke.boosted.adapted:BOOSTED", supervised=True, bundled=True, calibrated=True
    ),
    "hybrid": Method("ceke.bayes.methods:HYBRID", supervised=True, bundled=True),
    "ceke": Method("ceke.bayes.methods:CEKE", supervised=True),
    "kea": Method("ceke.bayes.methods:KEA", supervised=True),
    "hulth": Method("ceke.bayes.methods:HULTH", supervised=True),
    "kor": Method("kor.methods.kor:Kor.build"),
    "tfidf": Method("kor.methods.tfidf:Tfidf"),
    "textrank": Method("kor.methods.textrank:TextRank"),
    "singlerank": Method("kor.methods.singlerank:SingleRank"),
    "positionrank": Method("kor.methods.positionrank:PositionRank"),
    "expandrank": Method("kor.methods.expandrank:ExpandRank", needs_collection=True),
    "citetextrank": Method("kor.methods.citetextrank:CiteTextRank"),
    "random": Method("kor.methods.random_choice:RandomChoice"),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise OptionError(f"--method must be one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name]


def register_method(name: str, build: Any) -> None:
    """Add an unsupervised method: `build(setup)` gives an object with `rank(analysis)`."""
    if name in METHODS and METHODS[name].registration is None:
        raise OptionError(f"{name} is one of kor-cite's own methods; choose another name")
    if not callable(build):
        raise OptionError(f"give the class of {name}, or a function that builds it from a `Setup`")
    METHODS[name] = Method(build, registration=os.urandom(8).hex())
