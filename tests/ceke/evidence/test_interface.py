"""A new source of evidence is scored, explained, listed and trained by what is already there."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from ceke.boosted.model import bundled_boosted
from ceke.evidence.absent import absent_keyphrases, merged_lists
from ceke.evidence.explaining import explain
from ceke.evidence.interface import NO_CANDIDATE, Evidence, Proposals, Spelling
from ceke.evidence.training import Examples, train_forest
from ceke.trees.fitting import Growth
from ceke.trees.forest import Forest
from kor.keyphrase import Keyphrase, Reason
from kor.languages.english import ENGLISH
from kor.ranker import Selection


@dataclass
class Mentions:
    """A source that has seen some phrases of one paper mentioned so many times."""

    counts: dict[str, int]
    reserved_reasons: int = 0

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
            absent=self,
        )

    def describe(self, row, effects, values):
        yield Reason(f"{values['mentions']} mentions", effects["mentions"])

    def shortlist(self, chance, selection):
        return np.arange(len(chance))

    def spellings(self, rows):
        return [Spelling(list(self.counts)[row]) for row in rows]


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


def test_a_phrase_that_is_no_candidate_is_listed_with_the_forests_score(scoring):
    judgement = scoring.add(Evidence(SOURCE, [stump(-1, 2)]))
    assert (judgement.proposals.candidate == NO_CANDIDATE).tolist() == [True, False, False, True]
    [listed] = absent_keyphrases(judgement, Selection(explain=True), 1)
    assert [keyphrase.phrase for keyphrase in listed] == ["cheminformatics", "zebra"]
    assert listed[0].score == pytest.approx(1 / (1 + math.exp(-2)), abs=1e-6)
    assert listed[0].reasons == (Reason("7 mentions", 2),)
    assert not listed[0].present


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


def test_merged_lists_hold_each_spelling_once_and_stop_at_top():
    first = [Keyphrase("co-clustering", 0.5), Keyphrase("graphs", 0.1)]
    second = [Keyphrase("coclustering", 0.7), Keyphrase("matrices", 0.3)]
    assert merged_lists([[first], [second]], Selection(top=2)) == [second]


def test_examples_are_labelled_by_stems_whether_or_not_the_paper_says_them(scoring):
    assert Examples.of(Evidence(SOURCE), scoring).is_keyphrase.tolist() == [1, 0, 1, 0]


def test_the_trainer_corrects_log_odds_towards_the_weighted_share_of_keyphrases():
    def batch(is_keyphrase, weight):
        mentions = {"mentions": np.tile([1, 9], 100)}
        return Examples(
            np.zeros(200, int), mentions, np.tile(is_keyphrase, 100), np.full(200, -1.0), weight
        )

    growth = Growth(100, depth=1, leaves=2, rate=0.3, min_leaf_rows=5, feature_share=1, penalty=0)
    forest = train_forest([batch([False, True], 3), batch([True, False], 1)], growth)
    odds = np.exp(-1 + forest.predict({"mentions": np.array([1, 9])}))
    assert odds == pytest.approx([1 / 3, 3], rel=0.01)
