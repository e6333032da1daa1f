import numpy as np
import pytest

from ceke.ngrams import Ngrams
from kor.ranker import Ranking, Selection
from kor.selection import best_length, keyphrases


@pytest.fixture
def listed(analysed, spelt):
    def list_in_order(text, wanted, top=10):
        candidates = Ngrams.of(analysed(text)).all
        scores = np.array(
            [
                1 - wanted.index(phrase) / 100 if phrase in wanted else 0
                for phrase in spelt(candidates)
            ]
        )
        ranking = Ranking(candidates, scores, merge_related=True)
        found = keyphrases(ranking, Selection(top=top, threshold=0.5))[0]
        return [(keyphrase.phrase, *keyphrase.variants) for keyphrase in found]

    return list_in_order


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        ("We train support vector machines (SVMs).", "support vector machines", "SVMs"),
        ("We use LDA (latent Dirichlet allocation) here.", "latent Dirichlet allocation", "LDA"),
        ("Leaves make abscisic acid (ABA).", "abscisic acid", "ABA"),
        ("The quality of service fell, so QoS matters.", "quality of service", "QoS"),
    ],
)
def test_an_acronym_and_its_long_form_are_one_entry(listed, text, long, short):
    assert listed(text, [long, short]) == [(long, short)]
    assert listed(text, [short, long]) == [(short, long)]


def test_spelling_variants_are_one_entry_and_the_list_still_fills(listed):
    text = "A data set is a dataset, and e-mail is email, not spam."
    assert listed(text, ["data set", "dataset", "e-mail", "email", "spam"], top=3) == [
        ("data set", "dataset"),
        ("e-mail", "email"),
        ("spam",),
    ]


def test_pieces_of_one_phrase_do_not_fill_the_list(listed):
    pieces = ["hidden Markov model", "Markov model", "hidden Markov", "Markov", "model"]
    found = listed("We fit a hidden Markov model to speech.", [*pieces, "speech"])
    assert found[0] == ("hidden Markov model",)
    assert found[-1] == ("speech",)
    assert len(found) <= 3


def test_its_own_words_do_not_displace_a_phrase(listed):
    wanted = ["flow", "algorithm", "flow algorithm"]
    assert listed("A flow algorithm.", wanted) == [(phrase,) for phrase in wanted]


def test_the_automatic_length_maximises_expected_f1():
    # 2 * 1.7 / (2 + 1.9) beats 2 * 0.9 / (1 + 1.9) and 2 * 1.8 / (3 + 1.9).
    assert best_length(np.array([0.9, 0.8, 0.1, 0.1]), 1.9) == 2


@pytest.mark.parametrize(("chance", "length"), [(0.1, 1), (0.3, 2)])
def test_a_part_of_a_listed_phrase_must_be_likely(analysed, spelt, chance, length):
    candidates = Ngrams.of(analysed("A hidden Markov model.")).all
    chances = {"hidden Markov model": 0.9, "Markov model": chance}
    scores = np.array([chances.get(phrase, 0) for phrase in spelt(candidates)])
    ranking = Ranking(candidates, scores, merge_related=True)
    assert len(keyphrases(ranking, Selection(top=5, threshold=0.05))[0]) == length
