"""A fixed vector for each word form, from a pretrained encoder. It helps with rare words.

The scorer learns a linear map of them, which is added into its own table when it is exported.
"""

from collections import Counter

import numpy as np
import torch

from kor.arrays import Floats, unit_rows
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words
from training.folds import FOLDS, Work

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_WIDTH, _SPREAD = 96, 0.3
_WORDS_AT_ONCE = 512


def write_meanings(work: Work, encoder: str = ENCODER) -> None:
    """Save forms by `_WIDTH`: the principal components of each form's commonest spelling."""
    uses = Counter[str]()
    for fold in range(FOLDS):
        for example in work.load(f"papers-{fold}"):
            text = f"{example.paper.title} {example.paper.abstract}"
            uses.update(set(plain_words(text.lower())))
    words = sorted(uses, key=lambda word: (uses[word], word))
    vocabulary = work.load("vocabularies")["form"]
    numbers = vocabulary(np.array(list(map(ENGLISH.form_key, words)), dtype=np.uint64)).tolist()
    commonest = {number: word for number, word in zip(numbers, words, strict=True) if number}
    known = sorted(commonest, key=lambda number: len(commonest[number]))
    vectors = _encoded([commonest[number] for number in known], encoder)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_WIDTH:]
    meanings = np.zeros((len(vocabulary.keys) + 1, _WIDTH), dtype=np.float32)
    meanings[known] = vectors * (_SPREAD / vectors.std())
    work.save("meanings", meanings)


def _encoded(words: list[str], encoder: str) -> Floats:
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    parts = []
    for at in range(0, len(words), _WORDS_AT_ONCE):
        batch = tokenizer(words[at : at + _WORDS_AT_ONCE], padding=True, return_tensors="pt")
        with torch.no_grad():
            hidden = model(**batch).last_hidden_state * batch.attention_mask[..., None]
        parts.append(hidden.sum(dim=1).numpy())
    return unit_rows(np.concatenate(parts))
