import subprocess
import sys

import numpy as np
import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc

from kor.languages.english import ENGLISH
from kor.tagging import model as tagger_model
from kor.tagging.embedding import TAGGER_PATH
from kor.text.tokens import split_tokens


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(TAGGER_PATH, exclude=["vocab", "tokenizer"])


@pytest.fixture(scope="module")
def model():
    return tagger_model.TaggerModel(TAGGER_PATH)


def test_the_fast_model_tags_as_spacy_does(nlp, examples, monkeypatch):
    monkeypatch.setattr(tagger_model, "_MAX_KNOWN_TOKENS", 50)
    fast = tagger_model.TaggerModel(TAGGER_PATH)
    for papers in (examples, examples[:1], examples[1:]):
        texts = [
            [token.strip() for token in split_tokens(paper.abstract, ENGLISH)] for paper in papers
        ]
        tokens = [token for text in texts for token in text]
        found = fast(
            tokens, np.arange(len(tokens)), np.repeat(range(len(texts)), list(map(len, texts)))
        )
        docs = [Doc(nlp.vocab, words=text) for text in texts]
        expected = np.concatenate(nlp.get_pipe("tagger").predict(docs))
        assert found.tolist() == expected.tolist()


@given(st.lists(st.text(min_size=1), min_size=1))
@example(["agent", "Agent", "X", "A", "NUM", "eightchr", "Markov-16", "x" * 99, "y" * 100, "İ"])
def test_any_token_gets_the_vector_that_spacy_gives_it(nlp, model, tokens):
    embed = nlp.get_pipe("tagger").model.get_ref("tok2vec").get_ref("embed")
    (expected,) = embed.predict([Doc(nlp.vocab, words=tokens)])
    assert model.embedded(tokens) == pytest.approx(expected, abs=1e-4)


def test_the_default_method_does_not_import_spacy():
    program = "import sys, kor_cite; kor_cite.extract('Graph kernels'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "kor.tagging.tagger" in done.stdout.split()
    assert "spacy" not in done.stdout.split()
