"""A new source of evidence is scored, explained, listed and trained by what is already there."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from ceke.boosted.model import bundled_boosted
from ceke.boosted.ranking import ranking_of
from ceke.evidence.interface import UNJUDGED, Evidence, Proposals
from ceke.evidence.training import Examples, train_forest
from ceke.trees.fitting import Growth
from ceke.trees.forest import Forest
from kor.keyphrase import Reason
from kor.languages.english import ENGLISH
from kor.ranker import Selection
from kor.selection import keyphrases


@dataclass
class Mentions:
    """A source that has seen some phrases of one paper mentioned so many times."""

    counts: dict[str, int]
    reserved_reasons: int = 0
    origin: str = "neighbours"

    def propose(self, scoring):
        key = np.array(list(map(ENGLISH.phrase_key, self.counts)), dtype=np.uint64)
        paper = np.zeros(len(key), dtype=np.intp)
        return Proposals(
            paper=paper,
            key=key,
            candidate=scoring.phrases.find(key, paper),
            columns={"mentions": np.array(list(self.counts.values()))},
            describe=self.describe,
            reserved_reasons=self.reserved_reasons,
            unsaid=self,
        )

    def describe(self, row, effects, values):
        yield Reason(f"{values['mentions']} mentions", effects["mentions"])

    def is_junk(self, chance):
        return np.zeros(len(chance), dtype=bool)

    def spelling(self, row):
        return list(self.counts)[row]

    def found_in(self, row):
        return (self.origin,)

    def passages(self, rows):
        return [()] * len(rows)


def stump(few, many):
    """Return a forest that adds `many` above five mentions, and `few` otherwise."""
    threshold, value = np.array([[5]], np.float32), np.array([[0, few, many]], np.float32)
    return Forest(("mentions",), np.zeros((1, 1), np.int16), threshold, value)


SOURCE = Mentions({"zebra": 1, "graph kernels": 9, "molecules": 2, "cheminformatics": 7})


@pytest.fixture
def scoring(analysed):
    title, gold = "Graph kernels for molecules", ("Molecule", "zebras")
    return bundled_boosted().score(analysed("They predict toxicity.", title, keyphrases=gold))


def rows_of(scoring, *phrases):
    keys = np.array(list(map(ENGLISH.phrase_key, phrases)), dtype=np.uint64)
    return scoring.phrases.find(keys, np.zeros(len(keys), dtype=np.intp))


def test_each_forest_adds_its_log_odds_to_the_proposed_candidates_alone(scoring):
    expected = scoring.log_odds.copy()
    expected[rows_of(scoring, "graph kernels", "molecules")] += [2 + 0.5, -1 + 0.25]
    scoring.add(Evidence(SOURCE, [stump(-1, 2), stump(0.25, 0.5)]))
    assert scoring.log_odds == pytest.approx(expected)


def explain(scoring, rows):
    return ranking_of(scoring, scoring.text.scores.word_class).explain(rows)


def listed(scoring, *evidence, **selection):
    for piece in evidence:
        scoring.add(piece)
    ranking = ranking_of(scoring, scoring.text.scores.word_class)
    [found] = keyphrases(ranking, Selection(**selection))
    return found


def test_a_phrase_that_is_no_candidate_takes_its_place_in_the_list_by_the_forests_score(scoring):
    found = listed(scoring, Evidence(SOURCE, [stump(4, 7)]), explain=True)
    absent = [keyphrase for keyphrase in found if not keyphrase.present]
    assert [keyphrase.phrase for keyphrase in absent] == ["cheminformatics", "zebra"]
    assert absent[0].score == pytest.approx(1 / (1 + math.exp(-UNJUDGED - 7)), abs=1e-6)
    assert absent[0].reasons == (Reason("7 mentions", 7),)
    assert (absent[0].found_in, absent[0].spans) == (("neighbours",), ())
    scores = [keyphrase.score for keyphrase in found]
    assert scores == sorted(scores, reverse=True)
    assert found[-1].present


def test_present_only_leaves_absent_phrases_out_and_absent_adds_them_after_the_list(scoring):
    evidence = Evidence(Mentions({"zebra": 9, "yak": 1, "gnu": 1}), [stump(-9, 9)])
    assert all(keyphrase.present for keyphrase in listed(scoring, evidence, present_only=True))
    found = listed(scoring, evidence, top=2, absent=True)
    assert [keyphrase.present for keyphrase in found] == [False, True, False, False]
    assert {keyphrase.phrase for keyphrase in found[2:]} == {"yak", "gnu"}
    found = listed(scoring, evidence, top=1, absent=True, present_only=True)
    assert [keyphrase.phrase for keyphrase in found] == ["Graph kernels", "zebra"]


def test_a_sources_reasons_compete_with_the_base_scorers(scoring):
    rows = rows_of(scoring, "toxicity", "graph kernels")
    before = explain(scoring, rows)
    scoring.add(Evidence(SOURCE, [stump(-1, 9)]))
    assert explain(scoring, rows) == [before[0], (Reason("9 mentions", 9), *before[1][:3])]


@pytest.mark.parametrize(("reserved", "is_told"), [(0, False), (1, True)])
def test_a_weak_reason_is_told_only_if_it_has_a_reserved_place(scoring, reserved, is_told):
    scoring.add(Evidence(replace(SOURCE, reserved_reasons=reserved), [stump(0, 0.0625)]))
    [reasons] = explain(scoring, rows_of(scoring, "graph kernels"))
    assert (Reason("9 mentions", 0.06) in reasons) == is_told


def test_a_phrase_that_two_sources_propose_is_listed_once_and_names_both(scoring):
    first = Evidence(Mentions({"zebras": 9}, origin="cited contexts"), [stump(0, 3)])
    second = Evidence(Mentions({"zebra": 9}), [stump(0, 1)])
    [zebra] = [keyphrase for keyphrase in listed(scoring, first, second) if not keyphrase.present]
    assert zebra.found_in == ("cited contexts", "neighbours")
    assert zebra.score == pytest.approx(1 / (1 + math.exp(-UNJUDGED - 3)), abs=1e-6)


@pytest.mark.parametrize("log_odds", [-3, 9])
def test_another_spelling_of_a_phrase_that_the_paper_says_is_never_absent(analysed, log_odds):
    scoring = bundled_boosted().score(analysed("We study co-clustering.", "Sparse co-clustering"))
    evidence = Evidence(Mentions({"coclustering": 9}), [stump(0, log_odds)])
    found = listed(scoring, evidence, absent=True)
    assert all(keyphrase.present for keyphrase in found)
    assert [keyphrase.phrase for keyphrase in found].count("co-clustering") == 1


@pytest.mark.parametrize("selection", [{"stops_early": True}, {"top": 1, "absent": True}])
@pytest.mark.parametrize("log_odds", [1, 4])
def test_nor_is_it_absent_where_the_papers_spelling_is_too_unlikely_to_be_listed(
    analysed, selection, log_odds
):
    scoring = bundled_boosted().score(analysed("They ease a data set's use.", "Graph kernels"))
    scoring.log_odds[rows_of(scoring, "data set")] = -2.5
    found = listed(scoring, Evidence(Mentions({"dataset": 9}), [stump(0, log_odds)]), **selection)
    assert all(keyphrase.present for keyphrase in found)


def test_two_spellings_of_an_absent_phrase_are_listed_once(scoring):
    evidence = Evidence(Mentions({"data sets": 1, "dataset": 9}), [stump(0, 1)])
    found = listed(scoring, evidence)
    assert [keyphrase.phrase for keyphrase in found if not keyphrase.present] == ["dataset"]


def test_examples_are_labelled_by_stems_whether_or_not_the_paper_says_them(scoring):
    assert Examples.of(Evidence(SOURCE), scoring).is_keyphrase.tolist() == [1, 0, 1, 0]


def test_the_trainer_corrects_log_odds_towards_the_weighted_share_of_keyphrases():
    def batch(is_keyphrase, weight):
        mentions = {"mentions": np.tile([1, 9], 100)}
        return Examples(
            np.zeros(200, int),
            np.zeros(200, np.uint64),
            mentions,
            np.tile(is_keyphrase, 100),
            np.full(200, -1.0),
            weight,
        )

    growth = Growth(100, depth=1, leaves=2, rate=0.3, min_leaf_rows=5, feature_share=1, penalty=0)
    forest = train_forest([batch([False, True], 3), batch([True, False], 1)], growth)
    odds = np.exp(-1 + forest.predict({"mentions": np.array([1, 9])}))
    assert odds == pytest.approx([1 / 3, 3], rel=0.01)
