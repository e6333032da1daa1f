"""Run one peer over paper lines and print result lines. It runs in the peers' own environment.

python benchmarks/harness/peer_worker.py yake|keybert|pytextrank FILE...
"""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

TOP = 10
FIELDS = ("title", "abstract", "body")
Lists = Iterator[Iterable[str]]


def yake(texts: Sequence[str]) -> Lists:
    extractor = import_module("yake").KeywordExtractor(lan="en", n=3, top=TOP)
    for text in texts:
        yield [phrase for phrase, _ in extractor.extract_keywords(text)]


def keybert(texts: Sequence[str]) -> Lists:
    """Run KeyBERT on noun phrases, which suit it far better than its default n-grams."""
    model = import_module("keybert").KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    nlp = import_module("spacy").load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
    vectorizer = import_module("sklearn.feature_extraction.text").CountVectorizer
    matcher = import_module("spacy.matcher").Matcher(nlp.vocab)
    noun = {"POS": {"IN": ["NOUN", "PROPN"]}, "OP": "+"}
    matcher.add("phrase", [[{"POS": "ADJ", "OP": "*"}, noun]], greedy="LONGEST")
    phrases = {
        doc.text: [span.text.lower() for span in matcher(doc, as_spans=True)]
        for doc in nlp.pipe(texts)
    }
    lists = model.extract_keywords(
        list(texts), vectorizer=vectorizer(analyzer=phrases.get), top_n=TOP
    )
    for keywords in lists:
        yield [phrase for phrase, _ in keywords]


def pytextrank(texts: Sequence[str]) -> Lists:
    import_module("pytextrank")
    nlp = import_module("spacy").load("en_core_web_sm")
    nlp.add_pipe("textrank")
    for doc in nlp.pipe(texts):
        yield [phrase.text for phrase in doc._.phrases[:TOP]]


PEERS = {"yake": yake, "keybert": keybert, "pytextrank": pytextrank}


def main() -> None:
    peer, *files = sys.argv[1:]
    papers = [json.loads(line) for file in files for line in Path(file).read_bytes().splitlines()]
    texts = [". ".join(filter(None, map(paper.get, FIELDS))) for paper in papers]
    with redirect_stdout(sys.stderr):  # PyTextRank prints as it is imported
        lists = list(PEERS[peer](texts))
    for paper, phrases in zip(papers, lists, strict=True):
        print(
            json.dumps(
                {"id": paper["id"], "keyphrases": [{"phrase": phrase} for phrase in phrases]}
            )
        )


if __name__ == "__main__":
    main()
