import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citegraph.paper import Context
from kor.candidates import ceke_candidates, kor_candidates
from kor.citation_contexts import find_in_contexts
from kor.languages.english import ENGLISH
from kor.text.keys import SpanKeys, SpreadIndex
from kor.text.tokens import split_tokens
from kor.text.words import mend


def test_hyphenated_words_and_abbreviations_are_single_tokens():
    tokens = split_tokens(
        "A state-of-the-art C++ tool (Fig. 2), e.g. for E. coli's 3.5 genes.", ENGLISH
    )
    assert [token.strip() for token in tokens] == [
        *("A", "state-of-the-art", "C++", "tool", "(", "Fig.", "2", ")", ",", "e.g.", "for"),
        *("E.", "coli", "'s", "3.5", "genes", "."),
    ]


@given(st.text())
def test_tokens_add_up_to_the_text(text):
    assert "".join(split_tokens(text, ENGLISH)) == text.rstrip()


@pytest.mark.parametrize(
    ("phrase", "variant"),
    [
        ("Markov Chains", "markov-chain"),
        ("sparse matrices", "sparse matrix"),
        ("analyses", "analysis"),
        ("viruses", "virus"),
        ("optimisation", "optimization"),
        ("personalised", "personalized"),
        ("behaviour", "behavior"),
        ("naïve Bayes", "naive bayes"),
        ("classiﬁer", "classifier"),
    ],
)
def test_inflections_and_spellings_share_a_stem(phrase, variant):
    assert ENGLISH.stemmed(phrase) == ENGLISH.stemmed(variant)


def test_span_keys_equal_phrase_keys():
    words = ["hidden", "Markov", "models", "help"]
    keys = SpanKeys(np.array([ENGLISH.word_key(word) for word in words], dtype=np.uint64))
    assert keys(np.array([1, 0]), np.array([3, 4])).tolist() == [
        ENGLISH.phrase_key("markov model"),
        ENGLISH.phrase_key(" ".join(words)),
    ]


@pytest.mark.parametrize(
    ("split", "whole"),
    [
        ("algo-\nrithm", "algorithm"),
        ("clas- \r\n  sification", "classification"),
        ("high-\ndimensional", "high-dimensional"),
        ("anti-\nHIV", "anti-HIV"),
        ("net\u00adwork", "network"),
    ],
)
def test_a_word_split_at_a_line_end_is_one_word(split, whole, analysed):
    assert mend(split, ENGLISH) == whole
    assert (
        analysed(f"the {split} works").key.tolist() == analysed(f"the {whole} works").key.tolist()
    )


def test_ceke_candidates_are_short_runs_that_end_in_a_noun(analysed, spelt):
    found = spelt(
        ceke_candidates(analysed("We propose a fast sparse matrix algorithm, which is new."))
    )
    assert sorted(found) == sorted(
        [
            *("matrix", "sparse matrix", "fast sparse matrix"),
            *("algorithm", "matrix algorithm", "sparse matrix algorithm"),
        ]
    )


def test_kor_candidates_follow_the_pattern_and_its_filters(analysed, spelt):
    analysis = analysed("In recent years, the user's search history gave 20 highly relevant pages.")
    phrases = ["user's search history", "highly relevant pages"]
    assert spelt(kor_candidates(analysis, nested_words=False)) == phrases
    assert set(spelt(kor_candidates(analysis, nested_words=True))) == {
        *phrases,
        *("user", "search", "history", "relevant", "pages"),
    }


def test_positions_count_tokens_from_one_through_both_fields(analysed):
    assert analysed("A low-rank fit.", title="Sparse graphs").position.tolist() == [
        1,
        2,
        3,
        4,
        4,
        5,
    ]


def test_phrases_are_found_in_contexts_but_not_across_punctuation(analysed, spelt):
    contexts = tuple(
        map(Context, ["Graph kernels =-=[1]-=- beat a graph. Kernel tricks", "no graph-kernel"])
    )
    candidates = ceke_candidates(analysed("We study the graph kernel.", cited_contexts=contexts))
    matches = find_in_contexts(candidates)
    row = spelt(candidates).index("graph kernel")
    assert matches.context[matches.row == row].tolist() == [0, 1]
    assert matches.to_marker[matches.row == row].tolist() == [1, 999]


@given(st.sets(st.integers(0, 2**32 - 2)), st.lists(st.integers(0, 2**32 - 2)))
def test_the_spread_index_finds_what_a_list_does(keys, others):
    keys = sorted(keys)
    found = SpreadIndex(np.array(keys, dtype=np.uint32))(np.array(keys + others, dtype=np.uint32))
    assert found.tolist() == [keys.index(key) if key in keys else -1 for key in keys + others]
