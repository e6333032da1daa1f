"""Build the network method's two forests, on collections that are each on one topic."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ceke.boosted.model import bundled_boosted
from ceke.bundled import DATA
from ceke.evidence.interface import Evidence, Scoring
from ceke.evidence.neighbours.absent import AbsentFromNeighbours
from ceke.evidence.neighbours.collection import Collection
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.present import PresentFromNeighbours
from ceke.evidence.neighbours.profiles import Profile, profiles_of
from ceke.evidence.neighbours.votes import Votes
from ceke.evidence.training import Examples, train_forest
from ceke.gold import fingerprints
from ceke.model_file import nested
from ceke.network.model import NETWORK_PATH
from ceke.scorer.text_scores import read_text
from ceke.trees.fitting import Growth
from citegraph.paper import Paper
from kor.analysis import analyse, in_batches
from kor.tagging.tagger import load_tagger
from kor_cite import METHODS, read_papers
from training.corpora import BIOMED, FIELDS, parser, with_sources
from training.folds import FOLDS, Work, in_two_processes

PRESENT = Growth(trees=260, depth=6, leaves=32, rate=0.06, min_leaf_rows=200, feature_share=0.3)
ABSENT = Growth(trees=260, depth=6, leaves=32, rate=0.06, min_leaf_rows=200, feature_share=0.3)
# For each part of a collection, the share of the other parts' papers whose keywords are known.
_KNOWN_SHARES = (1, 0, 1, 0, 1, 0.3, 1, 0)
# Users' collections are of every size, so the sources without references are cut to these in turn.
_SIZES = (3000, 60, 1000, 300, 2000, 150)
_ASKED = 900  # papers of such a source whose phrases become examples


class _Batch(NamedTuple):
    part: int
    scoring: Scoring
    profiles: list[Profile]


class _BatchExamples(NamedTuple):
    present: Examples
    absent: Examples


def main(arguments: list[str] | None = None) -> None:
    flags = parser(__doc__)
    flags.add_argument("work", type=Path, help="the folder that training.rankers --work filled")
    flags.add_argument("--output", type=Path, default=DATA)
    options = flags.parse_args(arguments)
    work = Work(options.work)
    deal_collections(options.corpora, work)
    by_fold = in_two_processes(partial(examples, work), range(FOLDS))
    parts = list(chain.from_iterable(by_fold))
    present = train_forest([part.present for part in parts], PRESENT)
    absent = train_forest([part.absent for part in parts], ABSENT)
    arrays = nested("present", present.to_arrays()) | nested("absent", absent.to_arrays())
    np.savez_compressed(options.output / NETWORK_PATH.name, allow_pickle=False, **arrays)


def deal_collections(corpora: Path, work: Work) -> None:
    """Save each collection with the fold whose lexicon has not seen it."""
    fold_of = {
        example.paper.id: fold for fold in range(FOLDS) for example in work.load(f"papers-{fold}")
    }
    dealt = defaultdict(list)
    for papers in _collections(corpora):
        folds = {fold_of[paper.id] for paper in papers if paper.id in fold_of}
        if len(folds) == 1:  # a source on many topics is in every fold
            dealt[folds.pop()].append([paper for paper in papers if paper.id in fold_of])
    for fold in range(FOLDS):
        work.save(f"collections-{fold}", dealt[fold])


def _collections(corpora: Path) -> Iterator[list[Paper]]:
    source_of, by_source = {}, defaultdict(list)
    for name in (FIELDS, BIOMED):
        for paper, source in with_sources(corpora, name):
            source_of[paper.id] = source
            if name == FIELDS:
                by_source[source].append(paper)
    largest_first = sorted(by_source.values(), key=len, reverse=True)
    for papers, size in zip(largest_first, cycle(_SIZES)):
        yield papers[:size]
    for path in sorted(corpora.glob("collections/train/*")):
        yield list(read_papers(path))
    # Read again, since `with_sources` leaves the references out.
    biomed = [paper.with_contexts("none") for paper in read_papers(corpora / BIOMED)]
    for source in sorted({source_of[paper.id] for paper in biomed}):
        yield [paper for paper in biomed if source_of[paper.id] == source]


def examples(work: Work, fold: int) -> list[_BatchExamples]:
    """Return the examples of all the collections of a fold."""
    collections = work.load(f"collections-{fold}")
    return [batch for papers in collections for batch in _examples_of(work, fold, papers)]


def _examples_of(work: Work, fold: int, papers: list[Paper]) -> Iterator[_BatchExamples]:
    """Split a collection into parts, and let the other parts' keywords vote on each."""
    lexicon, scorer = work.load(f"lexicon-{fold}"), bundled_boosted().scorer
    part_of_paper = fingerprints(papers) % len(_KNOWN_SHARES)
    batches = []
    for part in range(len(_KNOWN_SHARES)):
        for numbers in filter(len, in_batches(np.flatnonzero(part_of_paper == part), papers)):
            analysis = analyse([papers[number] for number in numbers], load_tagger())
            text = read_text(analysis, scorer, lexicon)
            batches.append(_Batch(part, Scoring(text), profiles_of(text)))
    collection = Collection([profile for batch in batches for profile in batch.profiles])
    part_of_id = dict(zip((paper.id for paper in papers), part_of_paper, strict=True))
    part_of_row = np.array([part_of_id[profile.id] for profile in collection.profiles])
    draws = np.random.default_rng(0).random(collection.size)
    has_references, asked = any(paper.references for paper in papers), 0
    for part, scoring, profiles in batches:
        if asked > _ASKED and not has_references:
            break
        asked += len(profiles)
        # Counted out of fold: a paper subtracted from its own collection would give itself away.
        votes = Votes(collection, (part_of_row != part) & (draws < _KNOWN_SHARES[part]))
        neighbours = collection.neighbours(profiles, METHODS["network"].neighbours)
        neighbourhood = Neighbourhood(scoring.phrases.analysis, neighbours, votes)
        yield _BatchExamples(
            Examples.of(Evidence(PresentFromNeighbours(neighbourhood)), scoring),
            Examples.of(Evidence(AbsentFromNeighbours(neighbourhood)), scoring),
        )


if __name__ == "__main__":
    main()
