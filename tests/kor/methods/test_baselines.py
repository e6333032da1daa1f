import math

import networkx as nx
import pytest

import kor_cite
from citegraph.paper import Paper

TEXT = "The graph is a network. The network has a protein, and the protein has a gene."
WORDS = {"graph": [2], "network": [5, 7], "protein": [10, 13], "gene": [16]}


def scores(method, **options):
    return {
        keyphrase.phrase: keyphrase.score
        for keyphrase in kor_cite.extract(abstract=TEXT, method=method, **options)
    }


def word_graph(window=10):
    graph = nx.Graph()
    for word, places in WORDS.items():
        for neighbour, neighbour_places in WORDS.items():
            if word < neighbour and (
                count := sum(
                    abs(place - nearby) < window for place in places for nearby in neighbour_places
                )
            ):
                graph.add_edge(word, neighbour, weight=count)
    return graph


def test_textrank_ignores_how_often_words_meet():
    assert scores("textrank", window=7) == pytest.approx(
        nx.pagerank(word_graph(7), weight=None), abs=1e-4
    )


def test_singlerank_weighs_edges_by_count():
    assert scores("singlerank") == pytest.approx(nx.pagerank(word_graph()), abs=1e-4)


def test_positionrank_jumps_to_early_words():
    bias = {word: sum(1 / place for place in places) for word, places in WORDS.items()}
    assert scores("positionrank") == pytest.approx(
        nx.pagerank(word_graph(), personalization=bias), abs=1e-4
    )


def test_tfidf_counts_documents_in_the_evaluated_collection():
    papers = [
        Paper("a", abstract=TEXT, keyphrases=("gene",)),
        Paper("b", abstract="The network is a graph.", keyphrases=("graph",)),
    ]
    found = kor_cite.evaluate(papers, "tfidf").predictions["tfidf"][0]
    expected = {
        "protein": 2 * math.log(3),
        "gene": math.log(3),
        "network": 2 * math.log(1.5),
        "graph": math.log(1.5),
    }
    assert {keyphrase.phrase: keyphrase.score for keyphrase in found} == pytest.approx(
        expected, abs=1e-5
    )


def test_expandrank_borrows_edges_from_similar_papers_only():
    paper = Paper("own", abstract=TEXT)

    def gene(*others):
        found = next(kor_cite.extract_batch([paper, *others], method="expandrank", neighbours=1))
        return {keyphrase.phrase: keyphrase.score for keyphrase in found}["gene"]

    assert (
        gene()
        == gene(Paper("far", abstract="The river has a bridge."))
        == scores("singlerank")["gene"]
    )
    assert gene(Paper("near", abstract="The gene of a graph is a gene.")) > gene()


def test_citetextrank_lifts_what_the_contexts_say():
    assert scores("citetextrank") == scores("singlerank")
    cited = scores("citetextrank", cited_contexts=["the gene of a graph =-=[1]-=- is a gene"])
    assert cited["gene"] > scores("singlerank")["gene"]


def test_random_follows_its_seed():
    assert scores("random", seed=1) == scores("random", seed=1) != scores("random", seed=2)
