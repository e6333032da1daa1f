"""The training papers as analysed batches, each with a lexicon that has not seen it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ceke.boosted.features.text import Columns
from ceke.boosted.shortlist import shortlist_features, sieve_features, wide_rows
from ceke.gold import fingerprints, labels
from ceke.lexicon.counting import Observations
from ceke.lexicon.tallies import Lexicon
from ceke.ngrams import Ngrams
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from kor.analysis import Analysis, analyse
from kor.arrays import Bools, Floats, Ints, group_sum
from kor.candidates import Candidates
from kor.tagging.tagger import load_tagger
from training.corpora import ACM, DEV, EXTRA, PLANTS, load

FOLDS = 10
CORPORA = {"acm": (ACM,), "plants": (PLANTS,), "extra": EXTRA, "dev": (DEV,)}
# Plant science is 2% of the papers, and stands for every field but computer science. "unfamiliar"
# is the same papers with a lexicon of computer science alone, as an unseen field would look.
WEIGHTS = {"acm": 1.0, "extra": 2.0, "plants": 3.0, "unfamiliar": 1.5}
SIEVE = Growth(trees=80, depth=6, leaves=40, rate=0.15, min_leaf_rows=100)
_BATCH_SIZE = 1000
_started = time.monotonic()


def log(message: str) -> None:
    print(f"{time.monotonic() - _started:5.0f} s  {message}", flush=True)


@dataclass(frozen=True, eq=False)
class Batch:
    corpus: str
    fold: int
    analysis: Analysis
    lexicon: Lexicon

    def candidates(self) -> tuple[Ngrams, Candidates, Columns]:
        ngrams = Ngrams.of(self.analysis)
        return ngrams, *sieve_features(ngrams, wide_rows(ngrams, self.lexicon), self.lexicon)


@dataclass(frozen=True, eq=False)
class Rows:
    """Labelled candidates. `gold` is each paper's number of keyphrases that are n-grams of it."""

    columns: Columns
    labels: Bools
    log_odds: Floats
    weights: Floats
    paper: Ints
    gold: Floats

    @classmethod
    def of(
        cls, batch: Batch, ngrams: Ngrams, phrases: Candidates, columns: Columns, log_odds: Floats
    ) -> "Rows":
        return cls(
            {name: column.astype(np.float32) for name, column in columns.items()},
            labels(phrases),
            log_odds,
            np.full(len(phrases), WEIGHTS.get(batch.corpus, 1.0)),
            phrases.paper,
            group_sum(ngrams.all.paper, labels(ngrams.all), phrases.paper_count),
        )

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        offsets = np.cumsum([0, *(len(part.gold) for part in parts)])
        return cls(
            {
                name: np.concatenate([part.columns[name] for part in parts])
                for name in parts[0].columns
            },
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.log_odds for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate(
                [part.paper + offset for part, offset in zip(parts, offsets, strict=False)]
            ),
            np.concatenate([part.gold for part in parts]),
        )

    def grow(self, growth: Growth) -> Forest:
        return grow(self.columns, self.labels, growth, log_odds=self.log_odds, weights=self.weights)


@dataclass(frozen=True, eq=False)
class Shortlisted:
    batch: Batch
    phrases: Candidates
    rows: Rows


def prepare(folder: Path) -> tuple[list[Batch], Lexicon]:
    """The batches of every corpus, and the lexicon of all but `dev`."""
    parts = [
        (corpus, fold, analysis)
        for corpus, names in CORPORA.items()
        for fold, analysis in _analysed(folder, names)
    ]
    log("analysed")
    counted = [part for part in parts if part[0] != "dev"]
    observations = Observations(Ngrams.of(analysis) for *_, analysis in counted)
    sizes = [len(analysis.papers) for *_, analysis in counted]
    corpus_of, fold_of = (np.repeat([part[at] for part in counted], sizes) for at in (0, 1))
    whole, without_plants = observations.lexicon(), observations.lexicon(corpus_of != "plants")
    without = [observations.lexicon(fold_of != fold) for fold in range(FOLDS)]
    log("counted")
    batches = [
        Batch(corpus, fold, analysis, whole if corpus == "dev" else without[fold])
        for corpus, fold, analysis in parts
    ]
    batches += [
        Batch("unfamiliar", fold, analysis, without_plants)
        for corpus, fold, analysis in parts
        if corpus == "plants"
    ]
    return batches, whole


def shortlist(batches: Sequence[Batch]) -> tuple[Forest, list[Shortlisted]]:
    """Train the sieve on a part of the papers, and run it over all."""
    sample = [one for one in batches if one.corpus == "acm"][::6]
    sample += [
        one for one in batches if one.corpus in ("plants", "unfamiliar") and one.fold < FOLDS // 2
    ]
    parts = []
    for batch in sample:
        ngrams, phrases, columns = batch.candidates()
        parts.append(Rows.of(batch, ngrams, phrases, columns, np.zeros(len(phrases))))
    rows = Rows.join(parts)
    sieve = grow(rows.columns, rows.labels, SIEVE)
    shortlisted = []
    for batch in batches:
        ngrams, phrases, columns = batch.candidates()
        log_odds = sieve.predict(columns)
        listed, phrases, columns = shortlist_features(phrases, columns, log_odds)
        shortlisted.append(
            Shortlisted(batch, phrases, Rows.of(batch, ngrams, phrases, columns, log_odds[listed]))
        )
    log("shortlisted")
    return sieve, shortlisted


def _analysed(folder: Path, names: Sequence[str]) -> Iterator[tuple[int, Analysis]]:
    papers = load(folder, *names)
    folds = fingerprints(papers) % FOLDS  # so that a paper in two corpora is in one fold
    for fold in range(FOLDS):
        own = [papers[at] for at in np.flatnonzero(folds == fold)]
        for start in range(0, len(own), _BATCH_SIZE):
            yield fold, analyse(own[start : start + _BATCH_SIZE], load_tagger())
