"""With no `top` and no `threshold`, a list ends where its phrases are no longer worth having."""

import numpy as np
import pytest

import kor_cite
from ceke.ngrams import Ngrams
from kor.ranker import Ranking, Selection
from kor.selection import keyphrases

TEXT = """Art museums in Chile. Art, context, social inclusion, ticket prices, visitors, e-commerce,
electronic commerce, STEMI, ST-segment elevation myocardial infarction, SOC, sectors."""


@pytest.fixture
def listed(analysed, spelt):
    candidates = Ngrams.plausible(analysed(TEXT)).all
    phrases = [phrase.lower() for phrase in spelt(candidates)]

    def list_of(scores, **selection):
        ranking = Ranking(
            candidates,
            np.array([scores.get(phrase, 0) for phrase in phrases]),
            merge_related=True,
            junk=np.array([phrase not in scores for phrase in phrases]),
            is_generic=np.array([phrase == "context" for phrase in phrases]),
        )
        [found] = keyphrases(ranking, Selection(**selection))
        return [keyphrase.phrase.lower() for keyphrase in found]

    return list_of


def test_it_ends_at_unlikely_phrases_but_top_fills(listed):
    scores = {"chile": 0.6, "social inclusion": 0.2, "ticket prices": 0.02}
    assert listed(scores, stops_early=True) == ["chile", "social inclusion"]
    assert listed(scores, top=3) == list(scores)


def test_a_text_with_no_likely_phrase_still_gets_its_best(listed):
    scores = {"ticket prices": 0.05, "visitors": 0.04, "chile": 0.001}
    assert listed(scores, stops_early=True) == ["ticket prices", "visitors"]


def test_a_generic_word_needs_a_higher_score_than_a_real_term(listed):
    scores = {"chile": 0.7, "context": 0.25, "art museums": 0.15}
    assert listed(scores, stops_early=True) == ["chile", "art museums"]
    assert listed(scores | {"context": 0.6}, stops_early=True) == list(scores)


@pytest.mark.parametrize(
    ("part", "whole", "kept"),
    [
        (0.5, 0.3, ["art museums"]),
        (0.6, 0.15, ["art"]),
        (0.6, 0.25, ["art", "art museums"]),
        (0.8, 0.5, ["art", "art museums"]),
    ],
)
def test_a_phrase_and_its_part_are_both_kept_only_if_each_is_likely_by_itself(
    listed, part, whole, kept
):
    assert listed({"art": part, "art museums": whole}, stops_early=True) == kept


@pytest.mark.parametrize(
    ("short", "long", "is_one"),
    [
        ("e-commerce", "electronic commerce", True),
        ("stemi", "st-segment elevation myocardial infarction", True),
        ("soc", "social inclusion", False),
    ],
)
def test_a_loose_abbreviation_is_not_listed_beside_its_long_form(listed, short, long, is_one):
    assert listed({long: 0.5, short: 0.3}, stops_early=True) == (
        [long] if is_one else [long, short]
    )


def test_only_methods_with_probabilities_stop_early(examples):
    def lengths(method, **options):
        return [
            len(result) for result in kor_cite.extract_batch(examples, method=method, **options)
        ]

    assert lengths("kor") == lengths("kor", top=10)
    assert sum(lengths("boosted")) < sum(lengths("boosted", top=10))
    assert all(
        keyphrase.score >= 0.05
        for result in kor_cite.extract_batch(examples)
        for keyphrase in result
    )


def test_a_chemical_name_that_the_title_has_and_the_text_repeats_is_kept():
    result = kor_cite.extract(
        "Copper uptake by poly(vinyl chloride) microplastics",
        "We measured how poly(vinyl chloride) microplastics adsorb copper. Aged poly(vinyl "
        "chloride) held more copper.",
    )
    assert "poly(vinyl chloride)" in result.phrases
