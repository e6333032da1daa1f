"""Features that compare a candidate with the others of its paper."""

import numpy as np

from ceke.columns import NEVER, Columns
from kor.acronyms import defined_acronyms
from kor.arrays import Floats, distinct, group_max, group_min, group_rank, group_sum
from kor.candidates import Candidates
from kor.text.keys import mix


def rival_features(phrases: Candidates, chance: Floats) -> Columns:
    """Compare each candidate's `chance`, its probability so far, with its rivals'."""
    paper, papers, size = phrases.paper, phrases.paper_count, len(phrases)
    occurrence, other, inside = phrases.overlaps
    # The second half of the pairs mirrors the first, so this marks where the other lies inside.
    around, owner = np.roll(inside, len(inside) // 2), phrases.owner
    columns: Columns = {
        "standing": chance,  # its probability after the forests before this one
        "standing.rank": group_rank(paper, chance),
        "standing.of best": chance / group_max(paper, chance, papers)[paper],
        "paper.expected": group_sum(paper, chance, papers)[paper],
    }
    for name, kind in (("longer", inside), ("shorter", around), ("overlapping", ~inside & ~around)):
        best = group_max(owner[occurrence[kind]], chance[owner[other[kind]]], size)
        columns[f"rivals.{name}"] = best
        columns[f"rivals.{name} share"] = best / (best + chance)
    contested = group_sum(occurrence, chance[owner[other]], len(owner))
    columns["rivals.least"] = group_min(owner, contested, size, NEVER)
    columns["rivals.mean"] = phrases.sum_over_occurrences(contested) / phrases.counts

    # For each of its words: the chances of the paper's other candidates that have that word.
    row, word = phrases.words
    _, same = distinct(mix(phrases.analysis.key[word], paper[row]))
    shared = np.bincount(same, weights=chance[row])[same] - chance[row]
    columns["rivals.words most"] = group_max(row, shared, size)
    columns["rivals.words least"] = group_min(row, shared, size, NEVER)
    columns["rivals.head"] = shared[word == phrases.end[row] - 1]

    short, long = defined_acronyms(phrases)
    columns["acronym.long form"] = group_max(short, chance[long], size)
    columns["acronym.short form"] = group_max(long, chance[short], size)
    return columns
