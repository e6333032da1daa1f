"""The contexts as evidence for phrases that the title or abstract says."""

from ceke.evidence.contexts.features import context_features, has_contexts
from ceke.evidence.interface import Proposals, Scoring
from ceke.evidence.shortlist import shortlist
from kor.citation_contexts import find_in_contexts


class PresentFromContexts:
    """Proposes the best candidates of each paper that has contexts."""

    def propose(self, scoring: Scoring) -> Proposals:
        best = shortlist(scoring, has_contexts(scoring.phrases.analysis))
        matches, idf = find_in_contexts(best.phrases), scoring.text.idf[best.rows]
        return Proposals(
            paper=best.phrases.paper,
            key=best.phrases.key,
            candidate=best.rows,
            columns=best.columns | context_features(best.phrases, matches, idf, best.chance),
        )
