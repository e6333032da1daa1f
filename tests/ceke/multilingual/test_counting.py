import numpy as np

from ceke.multilingual.counting import Observations, added, observe_language
from ceke.multilingual.lexicon_features import TALLIES
from ceke.multilingual.training import in_phrases
from citegraph.paper import Paper
from kor.languages import language_named

PAPERS = [
    Paper(title="Redes sociales y empleo", keyphrases=("red social", "juventud")),
    Paper(title="La red social del barrio", keyphrases=("Redes sociales",)),
    Paper(title="Una red social sin anuncios", keyphrases=("anuncios",)),
]


def counts(lexicon, tally, phrase):
    found = lexicon[tally](np.array([language_named("es").phrase_key(phrase)], dtype=np.uint64))
    return found.seen[0], found.hits[0]


def lexicon_of(*marks):
    return Observations(in_phrases(PAPERS, "es"), observe_language).lexicon(np.array(marks, bool))


def test_a_lexicon_counts_who_says_a_phrase_and_who_chooses_it():
    lexicon = lexicon_of(1, 1, 1)
    assert lexicon.tallies.keys() == set(TALLIES)
    assert counts(lexicon, "phrase", "red social") == (3, 2)
    assert counts(lexicon, "keyword", "juventud") == (1, 0)


def test_a_paper_that_is_left_out_leaves_no_trace():
    lexicon = lexicon_of(0, 1, 1)
    assert counts(lexicon, "phrase", "red social") == (2, 1)
    assert counts(lexicon, "keyword", "juventud") == (0, 0)


def test_two_lexicons_add_up():
    both = added(lexicon_of(1, 0, 0), lexicon_of(0, 1, 1))
    assert both.papers == 3
    assert counts(both, "phrase", "red social") == (3, 2)
    assert counts(both, "phrase", "otra cosa") == (0, 0)
