import math
from importlib.util import find_spec
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import spacy
from scipy import sparse

import kor_cite
from kor.candidates import Candidates, kor_candidates
from kor.encoders.loading import load_encoder
from kor.encoders.static import static_vectors
from kor.methods.kor import kor_scores
from kor.methods.pagerank import pagerank

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"


def test_pagerank_of_a_batch_equals_networkx_graph_by_graph():
    random = np.random.default_rng(0)
    graphs = [nx.gnp_random_graph(30, 0.08, seed=1), nx.path_graph(12), nx.empty_graph(3)]
    biases, expected = [], []
    for graph in graphs:
        nx.set_edge_attributes(graph, {edge: random.random() for edge in graph.edges}, "weight")
        biases.append(random.random(len(graph)))
        ranks = nx.pagerank(graph, 0.85, dict(enumerate(biases[-1])), max_iter=500, tol=1e-12)
        expected += ranks.values()
    weights = sparse.block_diag([nx.to_scipy_sparse_array(graph, dtype=float) for graph in graphs])
    paper = np.repeat(np.arange(3), [len(graph) for graph in graphs])
    found = pagerank(sparse.csr_array(weights), np.concatenate(biases), paper)
    assert found == pytest.approx(expected, abs=1e-6)


def test_both_scores_follow_the_equations_of_the_thesis(analysed):
    sentences = [
        ["graph", "kernel"],
        ["kernel", "molecule", "graph"],
        ["protein", "molecule"],
        ["drug"],
    ]
    analysis = analysed(". ".join(map(" ".join, sentences[1:])), title="graph kernel")
    candidates = Candidates.from_spans(analysis, np.arange(8), np.arange(8) + 1)
    word_vectors = static_vectors(analysis)
    words = [word for sentence in sentences for word in sentence]
    vectors = dict(zip(words, word_vectors, strict=True))

    def cosine(left, right):
        return float(left @ right / np.linalg.norm(left) / np.linalg.norm(right))

    def share(*wanted):
        return sum(set(wanted) <= set(sentence) for sentence in sentences) / len(sentences)

    by_position, by_theme = nx.Graph(), nx.Graph()
    for graph in (by_position, by_theme):
        graph.add_nodes_from(vectors)
    for (position, left), (later, right) in combinations(enumerate(words), 2):
        if left != right and later - position < 3:
            weight = by_position.get_edge_data(left, right, {"weight": 0})["weight"]
            by_position.add_edge(left, right, weight=weight + 1)
            lift, alike = (
                share(left, right) / share(left) / share(right),
                cosine(vectors[left], vectors[right]),
            )
            if lift > 1 and alike > 0:
                by_theme.add_edge(left, right, weight=alike * math.log2(lift))
    early = {
        word: sum(1 / position for position, used in enumerate(words, 1) if used == word)
        for word in vectors
    }
    near = {
        word: cosine(vector, vectors["graph"] + vectors["kernel"])
        for word, vector in vectors.items()
    }
    near = {word: value - min(near.values()) for word, value in near.items()}

    assert by_theme.number_of_edges() > 0
    for found, graph, bias in zip(
        kor_scores(candidates, word_vectors, 3), (by_position, by_theme), (early, near), strict=True
    ):
        expected = nx.pagerank(graph, 0.85, bias, max_iter=500, tol=1e-12)
        assert found == pytest.approx(list(expected.values()), abs=1e-5)


def test_bias_mixes_the_two_scores(examples, analysed, spelt):
    paper = examples[0]
    candidates = kor_candidates(analysed(paper.abstract, paper.title), nested_words=False)
    position, theme = kor_scores(candidates, static_vectors(candidates.analysis))
    found = kor_cite.extract(paper.title, paper.abstract, method="kor", bias=0.25, top=100)
    assert [keyphrase.score for keyphrase in found] == pytest.approx(
        sorted(0.25 * position + 0.75 * theme)[::-1], abs=1e-6
    )


def test_the_spacy_component_gives_the_same_phrases_and_leaves_tokens_alone(examples):
    paper = examples[0]
    text = f"{paper.title}\n{paper.abstract}"
    nlp = spacy.blank("en")
    tokens = [token.text for token in nlp(text)]
    nlp.add_pipe("kor", config={"top": 4})
    doc = nlp(text)
    expected = kor_cite.extract(paper.title, paper.abstract, method="kor", top=4).phrases
    assert [keyphrase.phrase for keyphrase in doc._.keyphrases] == expected
    assert {span.text for span in doc.spans["kor"]} >= set(expected)
    assert [token.text for token in doc] == tokens


@pytest.fixture(scope="module")
def encoder(require):
    require(find_spec("spacy_transformers"), "the transformers extra")
    return load_encoder(MINI_LM)


@pytest.mark.transformers
def test_a_contextual_encoder_covers_text_longer_than_its_window(encoder, analysed):
    analysis = analysed("Phosphoenolpyruvate carboxylase binds oxaloacetate. " * 200)
    vectors = encoder(analysis)
    assert vectors.shape == (800, 384)
    assert np.linalg.norm(vectors, axis=1).min() > 1


@pytest.mark.transformers
def test_contextual_vectors_tell_senses_apart(encoder, analysed):
    texts = "the bank lends money", "the bank pays interest", "the bank of the muddy river"
    loan, interest, river = (encoder(analysed(text))[1] for text in texts)
    assert np.linalg.norm(loan - interest) < np.linalg.norm(loan - river)


@pytest.mark.transformers
def test_a_model_records_its_encoder(encoder, library):
    library.train(method="hybrid", cv=0, encoder=MINI_LM)
    assert len(library.extract("example-1", method="hybrid", encoder=MINI_LM)) == 10
    with pytest.raises(
        kor_cite.ModelError, match=f"trained with `encoder='{MINI_LM}'`, not static"
    ):
        library.extract("example-1", method="hybrid")


def test_a_phrase_also_counts_where_it_stands_inside_a_longer_one(analysed, spelt):
    candidates = kor_candidates(
        analysed("The graph kernel is a fast graph kernel."), nested_words=False
    )
    assert dict(zip(spelt(candidates), candidates.counts, strict=True)) == {
        "graph kernel": 2,
        "fast graph kernel": 1,
    }
