"""The neighbours' votes as evidence for phrases that the title or abstract says."""

from dataclasses import dataclass

from ceke.columns import Columns
from ceke.evidence.interface import Proposals, Scoring
from ceke.evidence.neighbours.neighbourhood import Neighbourhood
from ceke.evidence.neighbours.reasons import VoteReasons
from ceke.evidence.phrase_words import containing, words_of
from ceke.evidence.shortlist import Shortlist, shortlist
from kor.acronyms import defined_acronyms
from kor.arrays import group_max, group_rank

# The votes are what the network method adds, so its explanations always tell some.
_RESERVED_REASONS = 2


@dataclass(frozen=True, eq=False)
class PresentFromNeighbours:
    """Proposes the best candidates of each paper that has neighbours or titled references."""

    neighbourhood: Neighbourhood

    def propose(self, scoring: Scoring) -> Proposals:
        best = shortlist(scoring, self.neighbourhood.has_evidence)
        paper, key = best.phrases.paper, best.phrases.key
        columns = best.columns | self.neighbourhood.features(paper, key)
        columns["standing.rank"] = group_rank(paper, best.chance)
        return Proposals(
            paper=paper,
            key=key,
            candidate=best.rows,
            columns=columns | _rival_features(best, columns),
            describe=VoteReasons(self.neighbourhood, paper, key),
            reserved_reasons=_RESERVED_REASONS,
        )


def _rival_features(best: Shortlist, known: Columns) -> Columns:
    """Compare each candidate with those that are a word longer or shorter, or its other form."""
    phrases, size = best.phrases, len(best.rows)
    words = words_of(phrases.analysis.key, phrases.start, phrases.end)
    longer, shorter = containing(phrases.paper, phrases.key, words)
    short, long = defined_acronyms(phrases)
    pairs = {
        "longer": (shorter, longer),
        "shorter": (longer, shorter),
        "long form": (short, long),
        "acronym": (long, short),
    }
    return {
        f"rivals.{kind} {name}": group_max(row, known[name][rival], size, -2)
        for kind, (row, rival) in pairs.items()
        for name in ("standing", "keywords.all", "collection.lift")
    }
