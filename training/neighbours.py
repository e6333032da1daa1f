"""Build the network method's two forests, on collections that are each on one topic."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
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
from ceke.evidence.neighbours.profiles import profiles_of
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
    parts = [one for own in in_two_processes(partial(examples, work), range(FOLDS)) for one in own]
    present = train_forest([part.present for part in parts], PRESENT)
    absent = train_forest([part.absent for part in parts], ABSENT)
    arrays = nested("present", present.to_arrays()) | nested("absent", absent.to_arrays())
    np.savez_compressed(options.output / NETWORK_PATH.name, allow_pickle=False, **arrays)


def deal_collections(corpora: Path, work: Work) -> None:
    """Each goes to the fold whose lexicon has not seen it."""
    fold_of = {one.paper.id: fold for fold in range(FOLDS) for one in work.load(f"papers-{fold}")}
    sources, by_source = {}, defaultdict(list)
    for name in (FIELDS, BIOMED):
        for paper, source in with_sources(corpora, name):
            sources[paper.id] = source
            if name == FIELDS:
                by_source[source].append(paper)
    largest = sorted(by_source.values(), key=len, reverse=True)
    collections = [own[: _SIZES[at % len(_SIZES)]] for at, own in enumerate(largest)]
    collections += [list(read_papers(one)) for one in sorted(corpora.glob("collections/train/*"))]
    biomed = [paper.with_contexts("none") for paper in read_papers(corpora / BIOMED)]
    collections += [
        [one for one in biomed if sources[one.id] == name]
        for name in sorted({sources[one.id] for one in biomed})
    ]
    dealt = defaultdict(list)
    for papers in collections:
        folds = {fold_of[paper.id] for paper in papers if paper.id in fold_of}
        if len(folds) == 1:  # a source on many topics is in every fold
            dealt[folds.pop()].append([paper for paper in papers if paper.id in fold_of])
    for fold in range(FOLDS):
        work.save(f"collections-{fold}", dealt[fold])


def examples(work: Work, fold: int) -> list[_BatchExamples]:
    return [one for papers in work.load(f"collections-{fold}") for one in _rows(work, fold, papers)]


def _rows(work: Work, fold: int, papers: list[Paper]) -> Iterator[_BatchExamples]:
    lexicon, scorer = work.load(f"lexicon-{fold}"), bundled_boosted().scorer
    part_of = fingerprints(papers) % len(_KNOWN_SHARES)
    batches = []
    for part in range(len(_KNOWN_SHARES)):
        for own in filter(len, in_batches(np.flatnonzero(part_of == part))):
            text = read_text(analyse([papers[at] for at in own], load_tagger()), scorer, lexicon)
            batches.append((part, text, profiles_of(text)))
    collection = Collection([one for *_, profiles in batches for one in profiles])
    parts = dict(zip((paper.id for paper in papers), part_of, strict=True))
    part_of = np.array([parts[one.id] for one in collection.profiles])
    draws = np.random.default_rng(0).random(collection.size)
    has_references, asked = any(paper.references for paper in papers), 0
    for part, text, profiles in batches:
        if (asked := asked + len(profiles)) > _ASKED + len(profiles) and not has_references:
            break
        # Counted out of fold: a paper subtracted from its own collection would give itself away.
        votes = Votes(collection, (part_of != part) & (draws < _KNOWN_SHARES[part]))
        scoring = Scoring(text)
        neighbours = collection.neighbours(profiles, METHODS["network"].neighbours)
        neighbourhood = Neighbourhood(scoring.phrases.analysis, neighbours, votes)
        yield _BatchExamples(
            Examples.of(Evidence(PresentFromNeighbours(neighbourhood)), scoring),
            Examples.of(Evidence(AbsentFromNeighbours(neighbourhood)), scoring),
        )


if __name__ == "__main__":
    main()
