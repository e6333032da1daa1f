"""Copy spaCy's stop words for the languages besides English: `python -m training.stop_words`.

They ship as a file, because importing spaCy takes a second, and a model must keep the lists that
it was trained with.
"""

import json
from importlib import import_module

from kor.languages import STEMMERS
from kor.languages.assembling import STOP_WORDS_PATH

_SPACY_CODES = {"no": "nb", "nn": "nb", "bs": "hr"}
_NOT_IN_SPACY = ("eo", "st", "yi")


def main() -> None:
    lists = {}
    for code in sorted(STEMMERS.keys() - {"en", *_NOT_IN_SPACY}):
        module = import_module(f"spacy.lang.{_SPACY_CODES.get(code, code)}.stop_words")
        lists[code] = " ".join(sorted(word for word in module.STOP_WORDS if len(word.split()) == 1))
    STOP_WORDS_PATH.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
