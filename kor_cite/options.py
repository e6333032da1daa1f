"""The options of an extraction, which the library, the command line and the service share."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, get_args

from citegraph.errors import OptionError
from citegraph.paper import ContextKinds
from kor_cite.keywords import VocabularyLike
from kor_cite.methods import method_named

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary

DEFAULT_TOP = 10
FETCHED_CONTEXTS = 100
MAX_WINDOW = 100
MAX_NEIGHBOURS = 100


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each option has the meaning of the command-line flag of the same name."""

    method: str | None = None
    language: str | None = None
    """An ISO 639-1 code. None means each paper's own."""
    top: int | Literal["auto"] | None = None
    """None means up to 10 that are worth having, or with a `threshold` all that pass it."""
    threshold: float | None = None
    contexts: ContextKinds = "both"
    explain: bool = False
    absent: bool = False
    present_only: bool = False
    body: bool = True
    exclude: Sequence[str] = ()
    vocabulary: VocabularyLike | None = None
    """It may be a file, what `read_vocabulary` returned, or a list of phrases."""
    label_language: str | None = None
    model: str | os.PathLike[str] | None = None
    """A model file, or "bundled" to pass over the store's own model."""
    spacy_model: str = "bundled"
    encoder: str = "static"
    window: int | None = None
    bias: float = 0.6
    nested_words: bool = False
    neighbours: int | None = None
    """None leaves it to the method."""
    neighbour_keywords: bool = True
    seed: int = 0
    features: Sequence[str] | None = None
    """It applies only to training and cross-validation, as does `classifier`."""
    classifier: Any = None

    def __post_init__(self) -> None:
        if self.method is not None:
            method_named(self.method)
        if self.language is not None:
            object.__setattr__(self, "language", _language(self.language))
        if self.top not in (None, "auto"):
            require_whole("top", self.top, 1, also=", or auto")
        if self.threshold is not None:
            require_share("threshold", self.threshold)
        if self.contexts not in get_args(ContextKinds):
            raise OptionError("`contexts` must be both, cited, citing or none")
        if self.window is not None:
            require_whole("window", self.window, 2, MAX_WINDOW)
        require_share("bias", self.bias)
        if self.neighbours is not None:
            require_whole("neighbours", self.neighbours, 1, MAX_NEIGHBOURS)
        require_whole("seed", self.seed, 0, 2**32 - 1)
        if self.exclude is not None:
            object.__setattr__(self, "exclude", _phrases("exclude", self.exclude))
        if self.vocabulary is not None:
            object.__setattr__(self, "vocabulary", _vocabulary(self.vocabulary))
        if self.label_language is not None:
            if self.concepts is None:
                raise OptionError("`label_language` needs `vocabulary`")
            self.concepts.language(self.label_language)
        if self.features is not None:
            names = self.features.split(",") if isinstance(self.features, str) else self.features
            object.__setattr__(self, "features", tuple(names))

    @property
    def concepts(self) -> "Vocabulary | None":
        """Return the vocabulary in its compiled form, if there is one."""
        given: Any = self.vocabulary
        return _compiled_list(given) if isinstance(given, tuple) else given


def _language(given: object) -> str:
    """Return the code of a language that can be read, given a code, a tag or a name."""
    from citegraph.language_codes import require_language
    from kor.languages import language_named

    return language_named(require_language(given)).code


def _vocabulary(given: Any) -> "Vocabulary | tuple[str, ...]":
    from kor.vocabulary.compiled import Vocabulary
    from kor_cite.vocabularies import read_vocabulary

    if isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.isfile(given)):  # noqa: PTH113
        return read_vocabulary(given)
    return given if isinstance(given, Vocabulary) else _phrases("vocabulary", given)


@lru_cache(maxsize=4)
def _compiled_list(phrases: tuple[str, ...]) -> "Vocabulary":
    from kor.vocabulary.compiled import Vocabulary

    return Vocabulary.of_phrases(filter(None, map(str.strip, phrases)))


def _phrases(name: str, given: object) -> tuple[str, ...]:
    # A string would pass for its letters, and a pandas table for its column names.
    if isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "columns"):
        phrases = tuple(given)
        if all(isinstance(phrase, str) for phrase in phrases):
            return phrases
    raise OptionError(f"{name} takes a list of phrases; `read_phrases` reads a file")


def require_whole(
    keyword: str, value: object, least: int, most: float = math.inf, also: str = ""
) -> None:
    """Refuse a value that is no whole number in the range. `also` names what else is allowed."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return
    allowed = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
    raise OptionError(f"`{keyword}` must be a whole number {allowed}{also}, not {value!r}")


def require_share(keyword: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise OptionError(f"`{keyword}` must be a number from 0 to 1, not {value!r}")


def parse_top(text: str | None) -> int | Literal["auto"] | None:
    if text is None:
        return None
    if text.strip().lower() == "auto":
        return "auto"
    try:
        return int(text)
    except ValueError:
        raise OptionError(
            f"`top` must be a whole number of 1 or more, or auto, not {text!r}"
        ) from None
