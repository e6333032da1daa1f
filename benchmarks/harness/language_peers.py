"""Run a peer over paper lines that name their language. It runs in the peers' own environment.

python benchmarks/harness/language_peers.py yake-1|yake-3|keybert-1|keybert-3 FILE

The number is the most words in a phrase. Each line of output is one paper's phrases, as JSON.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

TOP = 10
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@cache
def _yake(language: str, words: int) -> Any:
    return import_module("yake").KeywordExtractor(lan=language, n=words, top=TOP)


def yake(texts: Sequence[tuple[str, str]], words: int) -> Iterator[list[str]]:
    for text, language in texts:
        yield [phrase for phrase, _ in _yake(language, words).extract_keywords(text)]


def keybert(texts: Sequence[tuple[str, str]], words: int) -> Iterator[list[str]]:
    """Run KeyBERT on the runs of words that no stop word of YAKE's begins or ends."""
    model = import_module("keybert").KeyBERT(MODEL)
    vectorizer = import_module("sklearn.feature_extraction.text").CountVectorizer
    runs_of = vectorizer(ngram_range=(1, words)).build_analyzer()
    for text, language in texts:
        stop_words = _yake(language, words).stopword_set
        runs = [
            run
            for run in runs_of(text)
            if run in text.lower() and stop_words.isdisjoint((run.split()[0], run.split()[-1]))
        ]
        candidates = vectorizer(analyzer={text: runs}.get)
        keywords = model.extract_keywords(text, vectorizer=candidates, top_n=TOP)
        yield [phrase for phrase, _ in keywords]


def main() -> None:
    peer, file = sys.argv[1:]
    name, words = peer.split("-")
    papers = map(json.loads, Path(file).read_bytes().splitlines())
    texts = [(f"{paper['title']}. {paper['abstract']}", paper["language"]) for paper in papers]
    for phrases in {"yake": yake, "keybert": keybert}[name](texts, int(words)):
        print(json.dumps(phrases))


if __name__ == "__main__":
    main()
