"""The span scorer's inputs for every training paper, as flat arrays on disk."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ceke.gold import labels
from ceke.ngrams import Ngrams
from ceke.scorer.inputs import scorer_inputs
from ceke.scorer.word_classes import UNKNOWN, word_classes
from kor.analysis import analyse
from kor.arrays import Ints, group_sum, ranges
from kor.tagging.tagger import load_tagger
from training.corpora import TUNING, WITH_CONTEXTS
from training.folds import FOLDS, Work, in_two_processes

Arrays = dict[str, NDArray[Any]]
_TAGGED_BATCHES = 4  # one in so many, since tagging is slow and word classes are easy to learn
# The arrays that run over each unit. Indexes count within a paper.
_UNITS = {
    "words": ("numbers", "traits", "word_values", "first_use", "word_class"),
    "candidates": ("values", "label"),
    "occurrences": ("starts", "ends", "owner"),
}
_BY_PAPER = (*_UNITS, "weight", "gold", "has_contexts", "tuning_corpus")


def write_examples(work: Work) -> None:
    """Save the arrays of every fold and of the tuning papers, and the names of the columns."""
    columns_by_fold = in_two_processes(partial(_write, work), range(FOLDS + 1))
    work.save("columns", columns_by_fold[FOLDS])


def _tuning_number(corpus: str) -> int:
    return TUNING.index(corpus) if corpus in TUNING else len(TUNING)


def _write(work: Work, fold: int) -> list[str]:
    """Save one fold's arrays, and return the names of the candidates' columns."""
    lexicon, vocabularies = work.load(f"lexicon-{fold}"), work.load("vocabularies")
    parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
    columns: list[str] = []
    for number, examples in enumerate(work.batches(fold)):
        analysis = analyse([example.paper for example in examples], load_tagger())
        every = Ngrams.plausible(analysis).all
        inputs = scorer_inputs(every, lexicon, vocabularies)
        phrases, columns, size = inputs.phrases, list(inputs.columns), len(examples)
        first_word, paper = analysis.paper_starts, phrases.paper[phrases.owner]
        first_row = np.searchsorted(phrases.paper, np.arange(size + 1))
        is_tagged = number % _TAGGED_BATCHES == 0
        arrays: dict[str, tuple[Any, type]] = {
            "numbers": (inputs.numbers, np.uint16),
            "traits": (inputs.traits, np.uint8),
            "word_values": (inputs.word_values, np.float16),
            "first_use": (inputs.first_use - first_word[analysis.paper], np.int16),
            "word_class": (
                word_classes(analysis) if is_tagged else [UNKNOWN] * len(analysis),
                np.int8,
            ),
            "values": (inputs.values, np.float16),
            "label": (labels(phrases), bool),
            "starts": (phrases.starts - first_word[paper], np.int16),
            "ends": (phrases.ends - first_word[paper], np.int16),
            "owner": (phrases.owner - first_row[paper], np.int16),
            "words": (np.diff(first_word), np.int64),
            "candidates": (np.diff(first_row), np.int64),
            "occurrences": (np.bincount(paper, minlength=size), np.int64),
            "weight": ([example.weight for example in examples], np.float32),
            "gold": (group_sum(every.paper, labels(every), size), np.int64),
            "has_contexts": ([example.corpus in WITH_CONTEXTS for example in examples], bool),
            "tuning_corpus": (
                [_tuning_number(example.corpus) for example in examples],
                np.int8,
            ),
        }
        for name, (values, kind) in arrays.items():
            parts[name].append(np.ascontiguousarray(values, dtype=kind))
    for name, batches in parts.items():
        np.save(work.folder / f"{name}-{fold}.npy", np.concatenate(batches))
    return columns


class Fold:
    """The saved arrays of one fold, mapped from disk."""

    def __init__(self, work: Work, fold: int) -> None:
        names = (*_BY_PAPER, *(name for unit in _UNITS.values() for name in unit))
        self.arrays: Arrays = {
            name: np.asarray(np.load(work.folder / f"{name}-{fold}.npy", mmap_mode="r"))
            for name in names
        }
        self._ends = {unit: np.cumsum(self.arrays[unit]) for unit in _UNITS}

    def __len__(self) -> int:
        return len(self.arrays["weight"])

    def pick(self, papers: Ints) -> Arrays:
        """Return the part of each array that belongs to these papers."""
        picked = {name: self.arrays[name][papers] for name in _BY_PAPER}
        for unit, names in _UNITS.items():
            ends = self._ends[unit][papers]
            _, rows = ranges(ends - picked[unit], ends)
            picked |= {name: self.arrays[name].take(rows, axis=0) for name in names}
        return picked


def batch_of(parts: list[Arrays]) -> Arrays:
    """Join parts into a batch whose indexes count through it, and add each unit's paper."""
    batch = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    paper = {unit: np.repeat(np.arange(len(batch[unit])), batch[unit]) for unit in _UNITS}
    word, row = (np.cumsum(batch[unit]) - batch[unit] for unit in ("words", "candidates"))
    return batch | {
        "word_paper": paper["words"],
        "paper": paper["candidates"],
        "first_use": batch["first_use"] + word[paper["words"]],
        "starts": batch["starts"] + word[paper["occurrences"]],
        "ends": batch["ends"] + word[paper["occurrences"]],
        "owner": batch["owner"] + row[paper["occurrences"]],
    }
