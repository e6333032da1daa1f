"""Candidates that should not fill the end of a list, however few better ones a paper has.

The forests see stems, so "evaluated" inherits the chances of "evaluation". A reader does not.
"""

import numpy as np

from ceke.boosted.features.text import Columns
from ceke.ngrams import is_nominal
from kor.arrays import Bools, Floats
from kor.candidates import Candidates
from kor.tagging.tagger import tag_numbers
from kor.text.stems import word_key
from kor.text.words import Gap, Shape

# Above these probabilities the model's own judgement stands.
_UNLIKELY, _DOUBTFUL, _UNSURE = 0.05, 0.12, 0.25
# In many abstracts, and almost never a keyphrase ("paper", "results") or seldom one ("model").
_STOCK_PAPERS, _STOCK_RATE, _BLAND_RATE = 1000, 0.004, 0.01
# Contexts are not tagged, so only the lexicon tells a lone keyword from a verb or a surname.
_LONE_WORD_USES, _LONE_WORD_RATE = 3, 0.03
_HOPELESS = 0.005
_RARE_ENDING = -0.5  # the log of how much less often than expected a word ends a keyphrase
_VERBS = tag_numbers("VB", "VBP", "VBZ", "VBD", "VBN", "RB")
_GERUND, _DETERMINER, _PRONOUN = tag_numbers("VBG", "DT", "PRP$")
_ET, _BY, _AND = map(word_key, ("et", "by", "and"))


def is_junk(phrases: Candidates, columns: Columns, chance: Floats) -> Bools:
    is_new, is_word = columns["keyphraseness.assigned"] == 0, columns["length"] == 1
    # The "ontology" of "ontology-based" has its compound's tag, and is a noun all the same.
    is_token = columns["whole.splits end"] == 0
    leads_on = is_token & (columns["whole.right"] == 0)
    # "Transjugular intrahepatic" and "Cretaceous Wessex" only ever lead on to their noun.
    ends_badly = (
        (columns["grammar.noun head"] == 0)
        | (columns["capitals.last"] > 0)
        | (columns["known words.last word"] < _RARE_ENDING)
    )
    is_cut_short = leads_on & is_new & ends_badly & (columns["length.tokens"] > 1)
    is_verb = is_word & is_token & _always(phrases, _acts_as_verb(phrases))
    is_modifier = is_word & leads_on & (columns["grammar.adjective first"] == 1)
    may_be_author = is_new & (columns["length.tokens"] <= 2) & _always(phrases, _as_author(phrases))
    is_filler = is_word & ((columns["whole.right"] == 0) | _is_common(columns, _BLAND_RATE))
    junk: Bools = (
        (phrases.sum_over_occurrences(_before_et_al(phrases)) > 0)
        | ((chance < _UNSURE) & (is_verb | is_cut_short))
        | ((chance < _DOUBTFUL) & (is_modifier | may_be_author | _is_common(columns, _STOCK_RATE)))
        | ((chance < _UNLIKELY) & (is_filler | ~columns["grammar.noun phrase"]))
    )
    return junk


def is_absent_junk(columns: Columns, chance: Floats) -> Bools:
    is_doubtful_word = (columns["length"] == 1) & (
        (columns["keyphraseness.assigned"] < _LONE_WORD_USES)
        | (columns["keyphraseness.assigned rate"] < _LONE_WORD_RATE)
    )
    junk: Bools = (chance < _HOPELESS) | (
        (is_doubtful_word | _is_common(columns, _STOCK_RATE)) & (chance < _UNLIKELY)
    )
    return junk


def _is_common(columns: Columns, rate: float) -> Bools:
    return (columns["rarity"] >= _STOCK_PAPERS) & (columns["keyphraseness"] < rate)


def _always(phrases: Candidates, holds: Bools) -> Bools:
    always: Bools = phrases.sum_over_occurrences(holds) == phrases.counts
    return always


def _acts_as_verb(phrases: Candidates) -> Bools:
    """For each occurrence. "Evaluating the model" has an object; "for clustering" has none."""
    analysis, ends = phrases.analysis, phrases.ends
    opens_object = np.append(
        is_nominal(analysis) | np.isin(analysis.tag, [_DETERMINER, _PRONOUN]), False
    )
    has_object = opens_object[ends] & (analysis.gap[ends] == Gap.SPACE)
    tag = analysis.tag[ends - 1]
    acts: Bools = np.isin(tag, _VERBS) | ((tag == _GERUND) & has_object)
    return acts


def _before_et_al(phrases: Candidates) -> Bools:
    analysis, ends = phrases.analysis, phrases.ends
    cited: Bools = (np.pad(analysis.key, (0, 1))[ends] == _ET) & (
        analysis.shape[ends - 1] != Shape.LOWER
    )
    return cited


def _as_author(phrases: Candidates) -> Bools:
    """For each occurrence: "by Ross", "Ross's", "Ross (1999)", "Ross, Kay" or "Kay and Ross"."""
    analysis, starts, ends = phrases.analysis, phrases.starts, phrases.ends
    key, after = np.pad(analysis.key, (0, 2)), analysis.gap[ends]
    is_name = np.pad((analysis.shape == Shape.CAPITALISED) & ~analysis.in_title, (0, 2))
    is_number = np.pad(np.isin(analysis.shape, [Shape.NUMBER, Shape.WITH_DIGITS]), (0, 1))
    is_cited = (
        (key[starts - 1] == _BY)
        | (after == Gap.POSSESSIVE)
        | (np.isin(after, [Gap.OPENING, Gap.COMMA]) & (is_number[ends] | is_name[ends]))
        | ((key[ends] == _AND) & is_name[ends + 1])
        | ((key[starts - 1] == _AND) & is_name[starts - 2])
    )
    named: Bools = is_cited & is_name[starts] & is_name[ends - 1]
    return named
