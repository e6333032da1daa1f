"""Keep the lexicons of a user's own keywords beside the English model, in one saved model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ceke.lexicon.tallies import Lexicon
from ceke.model_file import SavedModel, damaged, nested, under
from ceke.supervised import Model, Supervised, load_model
from kor.arrays import Keys
from kor.languages import is_readable
from kor.ranker import Setup

_FOLDER = "languages"


@dataclass(frozen=True, eq=False)
class OwnLexicons:
    """Holds what `train` counted in the papers that are not in English."""

    by_language: Mapping[str, Lexicon] = field(default_factory=dict)
    trained_on: Keys = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))
    """The `fingerprints` of those papers."""

    def added_to(self, saved: SavedModel) -> SavedModel:
        if not self.by_language:
            return saved
        arrays = {"trained_on": self.trained_on}
        for code, lexicon in self.by_language.items():
            arrays |= nested(code, lexicon.to_arrays())
        return replace(saved, arrays=saved.arrays | nested(_FOLDER, arrays))


def load_with_lexicons(
    method: Supervised, saved: SavedModel, setup: Setup, name: str
) -> tuple[Model, OwnLexicons]:
    """Load the model for English from the file called `name`, and any lexicons beside it."""
    arrays = under(_FOLDER, saved.arrays)
    if not arrays:
        return load_model(method, saved, setup, name), OwnLexicons()
    from ceke.multilingual.lexicon_features import TALLIES

    try:
        codes = sorted({key.partition("/")[0] for key in arrays} - {"trained_on"})
        lexicons = {code: Lexicon.from_arrays(under(code, arrays)) for code in codes}
        own = OwnLexicons(lexicons, arrays["trained_on"].astype(np.uint64, casting="no").ravel())
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(name, f"its lexicons of other languages are unfit ({error})") from error
    for code, lexicon in lexicons.items():
        if not is_readable(code) or lexicon.tallies.keys() != set(TALLIES):
            raise damaged(name, f"its lexicon for {code!r} is not one that this kor-cite knows")
    rest = {key: array for key, array in saved.arrays.items() if not key.startswith(f"{_FOLDER}/")}
    bundled = method.bundled()
    if rest or bundled is None:
        return load_model(method, replace(saved, arrays=rest), setup, name), own
    return method.load(bundled, setup), own
