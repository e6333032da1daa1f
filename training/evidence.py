"""Train the forests over citation contexts and over bodies.

They learn from papers that the scorer, the lexicon and the topics at hand have not seen. Otherwise
those would know the answers too well, and leave the evidence nothing to correct.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ceke.boosted.model import BODY_PATH, CONTEXTS_PATH
from ceke.bundled import DATA
from ceke.evidence.body.source import Body
from ceke.evidence.contexts.source import Contexts
from ceke.evidence.interface import Evidence, Scoring
from ceke.evidence.topics import TOPICS_PATH, Topics
from ceke.evidence.training import Examples, train_forest
from ceke.gold import fingerprints
from ceke.scorer.span_scorer import Scorer
from ceke.scorer.text_scores import TextScores, read_text
from ceke.trees.fitting import Growth
from ceke.trees.forest import Forest
from citegraph.paper import MARKER_CLOSE, MARKER_OPEN, Context, Paper
from kor.analysis import analyse, in_batches
from kor.tagging.tagger import load_tagger
from training.corpora import EXTRA, WHOLE, WHOLE_WITH_MARKS, WITH_CONTEXTS, load, parser
from training.folds import FOLDS, Work

CONTEXTS = Growth(trees=360, depth=6, leaves=24, rate=0.045, min_leaf_rows=100, feature_share=0.25)
BODY = Growth(trees=600, depth=6, leaves=28, rate=0.035, min_leaf_rows=100, feature_share=0.25)
_EXTRA_WEIGHT = 2.0  # only these papers have cited contexts
_CITATION_MARK = re.compile(r"\[\d+(?:, ?\d+)*\]")
_CONTEXT_CHARACTERS, _MOST_CONTEXTS = 200, 60
# One whole paper in so many is shown again with no abstract, and one in so many with no title too.
_WITHOUT_ABSTRACT, _WITHOUT_TITLE = 2, 8


class Unseen(NamedTuple):
    """Papers of one weight, with the number of the lexicon that has not seen them."""

    papers: Sequence[Paper]
    lexicon: int
    weight: float = 1


def main(arguments: list[str] | None = None) -> None:
    flags = parser(__doc__)
    flags.add_argument("work", type=Path, help="the folder that training.rankers --work filled")
    flags.add_argument("--output", type=Path, default=DATA, help="the folder that has topics.npz")
    flags.add_argument("--only", choices=["contexts", "body"])
    options = flags.parse_args(arguments)
    work = Work(options.work)
    with np.load(options.output / TOPICS_PATH.name) as arrays:
        topics = Topics.from_arrays(arrays)
    for path, trainer in ((CONTEXTS_PATH, contexts_forest), (BODY_PATH, body_forest)):
        if options.only in (None, path.stem):
            arrays = trainer(options.corpora, work, topics).to_arrays()
            np.savez_compressed(options.output / path.name, allow_pickle=False, **arrays)


def contexts_forest(corpora: Path, work: Work, topics: Topics) -> Forest:
    groups = []
    for fold in range(FOLDS):
        examples = work.load(f"papers-{fold}")
        for corpus in WITH_CONTEXTS:
            papers = [example.paper for example in examples if example.corpus == corpus]
            groups.append(Unseen(papers, fold, _EXTRA_WEIGHT if corpus in EXTRA else 1))
    cited_in_body = map(_with_citing_contexts, load(corpora, *WHOLE_WITH_MARKS))
    groups += _by_lexicon(work, [paper for paper in cited_in_body if paper.abstract])
    evidence = Evidence(Contexts(topics))
    batches = [
        Examples.of(evidence, Scoring(text), weight) for text, weight in _scored(work, groups)
    ]
    return train_forest(batches, CONTEXTS)


def body_forest(corpora: Path, work: Work, topics: Topics) -> Forest:
    groups = [
        group._replace(papers=[*group.papers, *_with_less(group.papers)])
        for group in _by_lexicon(work, load(corpora, *WHOLE))
    ]
    batches = []
    for text, _ in _scored(work, groups):
        body = Body.read(text, topics)
        batches.append(Examples.of(Evidence(body), Scoring(text, body.whole)))
    return train_forest(batches, BODY)


def _scored(work: Work, groups: Iterable[Unseen]) -> Iterator[tuple[TextScores, float]]:
    """Yield each batch as the stand-in scorer reads it, with its weight."""
    scorer = Scorer(work.load("stand-in"))
    for papers, lexicon_number, weight in groups:
        if papers:
            lexicon = work.load(f"lexicon-{lexicon_number}")
            for numbers in in_batches(np.arange(len(papers)), papers):
                analysis = analyse([papers[number] for number in numbers], load_tagger())
                yield read_text(analysis, scorer, lexicon), weight


def _by_lexicon(work: Work, papers: Sequence[Paper]) -> list[Unseen]:
    """Group papers from outside the folds. Leave out any that the stand-in scorer has seen."""
    fold_of: dict[int, int] = {}
    for fold in range(FOLDS):
        examples = work.load(f"papers-{fold}")
        held_back = [example.paper for example in examples if example.corpus in WITH_CONTEXTS]
        fold_of |= dict.fromkeys(fingerprints(held_back).tolist(), fold)
    seen = set(work.load("fingerprints").tolist()) - fold_of.keys()
    by_lexicon = defaultdict(list)
    for paper, fingerprint in zip(papers, fingerprints(papers).tolist(), strict=True):
        if fingerprint not in seen:
            by_lexicon[fold_of.get(fingerprint, FOLDS)].append(paper)
    return [Unseen(its_papers, number) for number, its_papers in by_lexicon.items()]


def _with_less(papers: Sequence[Paper]) -> Iterator[Paper]:
    """Yield some of the papers as a report or a pasted text would come."""
    for number in range(0, len(papers), _WITHOUT_ABSTRACT):
        paper = replace(papers[number], abstract="")
        yield paper if number % _WITHOUT_TITLE else replace(paper, title="")


def _with_citing_contexts(paper: Paper) -> Paper:
    """Return the paper with the passages round its body's citation marks, in place of the body."""
    text = " ".join(paper.body.split())
    contexts = [
        Context(
            text[max(mark.start() - _CONTEXT_CHARACTERS, 0) : mark.start()]
            + f"{MARKER_OPEN}{mark[0]}{MARKER_CLOSE}"
            + text[mark.end() : mark.end() + _CONTEXT_CHARACTERS]
        )
        for mark in _CITATION_MARK.finditer(text)
    ]
    return replace(paper, body="", citing_contexts=tuple(contexts[:_MOST_CONTEXTS]))


if __name__ == "__main__":
    main()
