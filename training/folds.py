"""Deal the training papers into folds by source, and count a lexicon without each fold.

Papers of one source are alike. A lexicon that has seen a paper's source looks twice as good as it
will be on a user's topic, and the network would learn to trust it too much.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ceke.gold import fingerprints
from ceke.lexicon.counting import Counted, Observations, lexicon_of
from ceke.ngrams import Ngrams
from ceke.scorer.inputs import VOCABULARIES, Vocabulary
from citegraph.paper import Paper
from kor.analysis import analyse
from kor.arrays import find
from kor.candidates import sorted_unique
from kor.frequencies import short_keys
from kor.tagging.tagger import load_tagger
from training.corpora import ACM, EXTRA, TUNING, WITH_CONTEXTS, training_names, with_sources

FOLDS = 8
BATCH_PAPERS = 500
# These span many topics, so they are dealt paper by paper.
_BROAD = {ACM, *EXTRA, "chulalongkorn"}
# A source of more papers than this weighs only the square root of its excess.
_FULL_WEIGHT_PAPERS = 4000
_MIN_SEEN = {"phrase": 6, "word": 3, "word pair": 3}
_VOCABULARY_SIZES = {"form": 30_000, "key": 20_000, "ending": 3000}
T = TypeVar("T")


@dataclass(frozen=True)
class Example:
    paper: Paper
    corpus: str
    weight: float


@dataclass(frozen=True)
class Work:
    """A folder for what one step leaves to the next. Fold number `FOLDS` is the tuning papers."""

    folder: Path

    def save(self, name: str, value: object) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=5))

    def load(self, name: str) -> Any:
        return pickle.loads((self.folder / f"{name}.pickle").read_bytes())

    def batches(self, fold: int) -> Iterator[list[Example]]:
        examples = self.load(f"papers-{fold}")
        return (examples[at : at + BATCH_PAPERS] for at in range(0, len(examples), BATCH_PAPERS))


def in_two_processes(step: Callable[[int], T], folds: Iterable[int]) -> list[T]:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        return list(pool.map(step, folds))


def deal(corpora: Path, work: Work) -> None:
    """A paper that comes twice is kept once, and one that is also a tuning paper not at all."""
    tuning = [
        Example(paper, name, 1) for name in TUNING for paper, _ in with_sources(corpora, name)
    ]
    seen = set(fingerprints([one.paper for one in tuning]).tolist())
    papers = []
    for name in training_names(corpora):
        for paper, source in with_sources(corpora, name):
            opening = int(fingerprints([paper])[0])
            if paper.keyphrases and opening not in seen:
                seen.add(opening)
                own = paper if name in WITH_CONTEXTS else paper.with_contexts("none")
                papers.append((replace(own, authors=()), name, source, opening))
    sizes = Counter(source for _, _, source, _ in papers)
    loads, fold_of = [0] * FOLDS, {}
    for source, size in sizes.most_common():
        if source not in _BROAD:
            fold_of[source] = loads.index(min(loads))
            loads[fold_of[source]] += size
    folds: list[list[Example]] = [[] for _ in range(FOLDS)]
    for paper, name, source, opening in papers:
        weight = 1 if source in _BROAD else min(1, _FULL_WEIGHT_PAPERS / sizes[source]) ** 0.5
        folds[fold_of.get(source, opening % FOLDS)].append(Example(paper, name, weight))
    if not all(folds):
        raise ValueError(f"the corpora have too few sources to fill {FOLDS} folds")
    for fold, examples in enumerate([*folds, tuning]):
        work.save(f"papers-{fold}", examples)
    work.save("fingerprints", np.array([opening for *_, opening in papers], dtype=np.uint64))


def count_lexicons(work: Work) -> None:
    """Saves the lexicon without each fold, that of all as number `FOLDS`, and the vocabularies."""
    sizes, words = zip(*in_two_processes(partial(_count, work), range(FOLDS)), strict=True)
    vocabularies = {}
    for name in VOCABULARIES:
        uses = sum((own[name] for own in words), Counter[int]())
        common = sorted(key for key, _ in uses.most_common(_VOCABULARY_SIZES[name]))
        vocabularies[name] = Vocabulary(np.array(common, dtype=np.uint32))
    work.save("vocabularies", vocabularies)
    parts: list[Counted] = [work.load(f"counts-{fold}") for fold in range(FOLDS)]
    total: Counted = {}
    for name in parts[0]:
        keys = np.sort(np.concatenate([part[name][0] for part in parts]))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
        counts = np.zeros((len(keys), 3), dtype=np.float32)
        for part in parts:
            counts[np.searchsorted(keys, part[name][0])] += part[name][1]
        worthy = (counts[:, 0] >= _MIN_SEEN.get(name, 1)) | (counts[:, 1] > 0)
        total[name] = keys[worthy], counts[worthy]
    work.save(f"lexicon-{FOLDS}", lexicon_of(sum(sizes), total, _MIN_SEEN))
    for fold, part in enumerate(parts):
        rest: Counted = {}
        for name, (keys, counts) in total.items():
            own = np.vstack([part[name][1], np.zeros((1, 3), dtype=np.float32)])
            rest[name] = keys, counts - own[find(part[name][0], keys)]
        work.save(f"lexicon-{fold}", lexicon_of(sum(sizes) - sizes[fold], rest, _MIN_SEEN))


def _count(work: Work, fold: int) -> tuple[int, dict[str, Counter[int]]]:
    words = {name: Counter[int]() for name in VOCABULARIES}

    def ngrams() -> Iterator[Ngrams]:
        for examples in work.batches(fold):
            analysis = analyse([one.paper for one in examples], load_tagger())
            for name, uses in words.items():
                pairs = sorted_unique(analysis.paper * 2**32 + short_keys(getattr(analysis, name)))
                keys, counts = np.unique(pairs % 2**32, return_counts=True)
                uses.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))
            yield Ngrams.plausible(analysis)

    observations = Observations(ngrams())
    work.save(f"counts-{fold}", observations.count())
    return observations.papers, words
