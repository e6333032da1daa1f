"""The neighbours' votes as evidence for phrases that the title or abstract says."""

from dataclasses import dataclass

from ceke.evidence.interface import Proposals, Scoring
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.reasons import VoteReasons
from ceke.evidence.shortlist import shortlist
from kor.arrays import group_rank

# The votes are what the network method adds, so its explanations always tell some.
_RESERVED_REASONS = 2


@dataclass(frozen=True, eq=False)
class PresentFromNeighbours:
    """Proposes the best candidates of each paper that has neighbours or titled references."""

    neighbourhood: Neighbourhood

    def propose(self, scoring: Scoring) -> Proposals:
        best = shortlist(scoring, self.neighbourhood.has_evidence)
        paper, key = best.phrases.paper, best.phrases.key
        rank = {"standing.rank": group_rank(paper, best.chance)}
        return Proposals(
            paper=paper,
            key=key,
            candidate=best.rows,
            columns=best.columns | rank | self.neighbourhood.features(paper, key),
            describe=VoteReasons(self.neighbourhood, paper, key),
            reserved_reasons=_RESERVED_REASONS,
        )
