"""The counts of passages that reasons quote."""

import numpy as np

from ceke.columns import Columns
from kor.arrays import Ints
from kor.citation_contexts import ContextMatches


def passage_counts(matches: ContextMatches, paper: Ints, rows: Ints) -> Columns:
    """Count the cited and the citing passages that hold these phrases. `paper` is by phrase."""
    passages, papers = matches.passages, int(paper.max(initial=0)) + 1
    facts: Columns = {}
    for kind, is_of_kind in (("cited", passages.is_cited), ("citing", ~passages.is_cited)):
        facts[f"{kind} passages"] = matches.contexts_holding(is_of_kind[matches.context])[rows]
        facts[f"all {kind}"] = matches.per_paper(papers, is_of_kind)[paper[rows]]
    facts["citing papers"] = np.array([_citing_papers(matches, row) for row in rows.tolist()])
    return facts


def _citing_papers(matches: ContextMatches, row: int) -> int:
    """Count the papers whose passages say the phrase, or return 0 if any of them is not known."""
    passages, numbers = matches.passages, matches.context[matches.of_phrase(row)]
    cited = [passages.contexts[number] for number in numbers if passages.is_cited[number]]
    sources = {context.paper_id or context.title for context in cited}
    return 0 if None in sources else len(sources)
