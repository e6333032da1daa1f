"""Build the static word vectors: a truncated SVD of positive PMI between nearby stems."""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from kor.arrays import find, unit_rows
from kor.languages.english import ENGLISH
from kor.languages.english.words import VECTORS_PATH
from kor.text.stems import plain_words
from kor.text.word_vectors import SCALE, WIDTH
from training.corpora import ACM, EXTRA, PLANTS, load, parser

MIN_COUNT = 8
WINDOW = 6
# A word with this share of the text gets a vector of half the length (Arora et al. 2017).
HALF_WEIGHT_SHARE = 1e-3


def main(arguments: list[str] | None = None) -> None:
    flags = parser(__doc__)
    flags.add_argument("--output", type=Path, default=VECTORS_PATH)
    options = flags.parse_args(arguments)
    papers = load(options.corpora, ACM, PLANTS, *EXTRA)
    texts = [f"{paper.title} {paper.abstract}" for paper in papers]
    # Every third context: neighbours overlap, and they are most of the plant-science text.
    texts += [context.text for paper in papers for context in paper.citing_contexts[::3]]
    words = [
        [ENGLISH.word_key(word) for word in plain_words(text) if not word.isdigit()]
        for text in texts
    ]
    text = np.repeat(np.arange(len(words)), [len(keys) for keys in words])
    stream = np.fromiter((key for keys in words for key in keys), dtype=np.uint64)

    keys, counts = np.unique(stream[stream > 0], return_counts=True)
    keys, share = keys[counts >= MIN_COUNT], counts[counts >= MIN_COUNT] / len(stream)
    weight = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + share)
    row = find(keys, stream)
    # Thinning out the commonest words lets the window reach words that tell the topic.
    kept = (row >= 0) & (np.random.default_rng(0).random(len(row)) < weight[row])
    row, text = row[kept], text[kept]

    pairs = sparse.csr_array((len(keys), len(keys)), dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        same = text[distance:] == text[:-distance]
        ends = row[distance:][same], row[:-distance][same]
        pairs += sparse.csr_array((np.ones(same.sum(), np.float32), ends), shape=pairs.shape)
    pairs = (pairs + pairs.T).tocoo()
    totals = pairs.sum(axis=1)
    smoothed = totals**0.75 / (totals**0.75).sum()
    pairs.data = np.maximum(np.log(pairs.data / totals[pairs.row] / smoothed[pairs.col]), 0)

    left, values, _ = randomized_svd(pairs.tocsr(), WIDTH, n_iter=5, random_state=0)
    vectors = unit_rows(left * np.sqrt(values))
    vectors = unit_rows(vectors - vectors.mean(axis=0)) * weight[:, None]
    rounded = np.clip(np.round(vectors * SCALE), -127, 127).astype(np.int8)
    np.savez_compressed(options.output, keys=keys, vectors=rounded)
    print(f"{len(keys)} vectors, {options.output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
