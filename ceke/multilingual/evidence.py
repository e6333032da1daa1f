"""Correct a paper's best candidates by how often its body and its citation contexts say them.

These features are counts, which mean the same in any language. No corpus has bodies or contexts
with keywords in another language, so their forests learn from English papers.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ceke.columns import Columns
from ceke.evidence.wording import times
from ceke.multilingual.phrases import Phrases
from citegraph.paper import Paper
from kor.analysis import analyse
from kor.arrays import Bools, Floats, group_max, group_min, group_sum, ratio
from kor.candidates import Candidates, sorted_unique
from kor.citation_contexts import find_in_contexts
from kor.languages.detection import language_of_text
from kor.tagging.tagger import load_tagger

_PARTS_OF_BODY = 10
_OPENING_WORDS = 600
_SAMPLED_CONTEXTS = 3


class Source(NamedTuple):
    applies_to: Callable[[Paper, str], bool]
    """Whether a paper that is read in the language with this code has such evidence."""
    counts: Callable[[Candidates], Columns]
    """The column "said" is how often the source says each candidate."""
    wording: Callable[[int], str]
    """It puts that count into words."""


def judged(
    source: Source, candidates: Candidates, log_odds: Floats, is_best: Bools
) -> tuple[Bools, Columns]:
    """Mark the candidates that the source has a say in, and return their features."""
    analysis = candidates.analysis
    applies = [source.applies_to(paper, analysis.language.code) for paper in analysis.papers]
    rows = is_best & np.array(applies, dtype=bool)[candidates.paper]
    if not rows.any():
        return rows, {}
    best = candidates.subset(rows)
    columns = source.counts(best)
    said, chance = columns["said"], np.exp(np.minimum(log_odds[rows], 0))
    length = best.end - best.start
    # A word is said far more often than a phrase, so each is compared with its own kind.
    kind = 2 * best.paper + (length > 1)
    usual = ratio(
        *(group_sum(kind, part, 2 * best.paper_count) for part in (chance * said, chance))
    )
    return rows, columns | {
        "said.of usual": ratio(said, usual[kind]),
        "said.of most": ratio(said, group_max(kind, said, 2 * best.paper_count)[kind]),
        "said.usual": usual[kind],
        "standing": log_odds[rows],
        "length": length,
        "count": best.counts,
    }


def _has_body(paper: Paper, _code: str) -> bool:
    return bool(paper.body)


def _body_counts(best: Candidates) -> Columns:
    head, size = best.analysis, len(best)
    is_wanted = np.bincount(best.paper, minlength=best.paper_count) > 0
    bodies = [
        Paper(title="", abstract=paper.body if wanted else "")
        for paper, wanted in zip(head.papers, is_wanted, strict=True)
    ]
    body = Phrases(analyse(bodies, load_tagger(), head.language))
    runs, analysis = body.candidates, body.analysis
    row = best.find_signed(runs.signed_key, runs.paper)[runs.owner]
    row, starts, ends = row[row >= 0], runs.starts[row >= 0], runs.ends[row >= 0]
    words = np.maximum(np.diff(analysis.paper_starts), 1)[best.paper]
    place = starts - analysis.paper_starts[best.paper[row]]
    parts = sorted_unique(row * _PARTS_OF_BODY + _PARTS_OF_BODY * place // words[row])
    said = np.bincount(row, minlength=size)
    is_edge = body.is_edge
    return {
        "said": said,
        "said.density": said / words,
        "said.whole": ratio(group_sum(row, is_edge[starts] & is_edge[ends], size), said),
        "said.early": group_sum(row, place < _OPENING_WORDS, size),
        "said.first": group_min(row, place / words[row], size, 1),
        "said.parts": np.bincount(parts // _PARTS_OF_BODY, minlength=size),
    }


def _has_contexts(paper: Paper, code: str) -> bool:
    """Tell whether its contexts are in its language. Those in another would say only its names."""
    return any(language_of_text(text, code) == code for text in _samples_of_contexts(paper))


def _samples_of_contexts(paper: Paper) -> Iterator[str]:
    # A paper's citing contexts are sentences of its body, which has counted them already.
    for contexts in (paper.cited_contexts, () if paper.body else paper.citing_contexts):
        if contexts:
            yield " ".join(context.text for context in contexts[:_SAMPLED_CONTEXTS])


def _context_counts(best: Candidates) -> Columns:
    matches = find_in_contexts(best)
    contexts = np.bincount(matches.passages.paper, minlength=best.paper_count)[best.paper]
    said = matches.contexts_holding()
    return {
        "said": said,
        "said.share": ratio(said, contexts),
        "said.whole": ratio(matches.count(matches.stands_alone), matches.count()),
        "contexts": contexts,
    }


def _in_body(count: int) -> str:
    return f"the body says it {times(count)}" if count else "the body never says it"


def _in_contexts(count: int) -> str:
    return f"it is in {count or 'none'} of the citation contexts"


SOURCES = {
    "body": Source(_has_body, _body_counts, _in_body),
    "contexts": Source(_has_contexts, _context_counts, _in_contexts),
}
