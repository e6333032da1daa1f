"""Compare each candidate's first score with those of the paper's other candidates."""

import numpy as np

from ceke.columns import Columns
from ceke.multilingual.lexicon_keys import cognate_candidate_keys
from ceke.multilingual.phrases import Phrases
from ceke.multilingual.text_features import content_words
from kor.arrays import Bools, Floats, distinct, group_max, group_min, group_sum, probability
from kor.text.keys import mix


def rival_features(phrases: Phrases, log_odds: Floats) -> Columns:
    """`log_odds` runs over candidates."""
    candidates, analysis = phrases.candidates, phrases.analysis
    size, paper, chance = len(candidates), candidates.paper, probability(log_odds)
    occurrence, rival, is_inside = candidates.overlaps
    row, other = candidates.owner[occurrence], candidates.owner[rival]
    holds = np.roll(is_inside, len(is_inside) // 2)

    def best(pairs: Bools) -> Floats:
        return group_max(row[pairs], chance[other[pairs]], size)

    longer, shorter, crossing = best(is_inside), best(holds), best(~is_inside & ~holds)
    # By occurrence: the best of the phrases that overlap it, and their sum.
    strongest = group_max(occurrence, chance[other], len(candidates.owner))
    together = group_sum(occurrence, chance[other], len(candidates.owner))
    firsts, stem = distinct(mix(analysis.key, analysis.paper))
    candidate, word = content_words(phrases)
    of_stem = group_sum(stem[word], chance[candidate], len(firsts))[stem[word]] - chance[candidate]
    expected = group_sum(paper, chance, candidates.paper_count)[paper]
    sentence = analysis.sentence[candidates.starts]
    words, of_occurrence = np.bincount(analysis.sentence), chance[candidates.owner]
    others = group_sum(sentence, of_occurrence, len(words))[sentence] - of_occurrence
    richness = candidates.sum_over_occurrences(others / words[sentence]) / candidates.counts
    firsts, wording = distinct(mix(cognate_candidate_keys(phrases)["phrase"], paper))
    return {
        "paper.expected": expected,
        "sentence.richness": richness,
        "rivals.other wordings": group_sum(wording, chance, len(firsts))[wording] - chance,
        "rivals.best longer": longer,
        "rivals.best shorter": shorter,
        "rivals.best crossing": crossing,
        "rivals.over longer": chance / (chance + longer),
        "rivals.over shorter": chance / (chance + shorter),
        "rivals.over any": chance / (chance + np.maximum.reduce([longer, shorter, crossing])),
        "rivals.where freest": group_min(candidates.owner, strongest, size, 1),
        "rivals.share": chance
        / (chance + candidates.sum_over_occurrences(together) / candidates.counts),
        "rivals.most for a word": group_max(candidate, of_stem, size),
        "rivals.least for a word": group_min(candidate, of_stem, size, np.inf),
    }
