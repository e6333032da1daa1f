"""Train the bundled tagger with `spacy train`, on abstracts tagged by a larger spaCy pipeline."""

import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.cli.train import train
from spacy.symbols import IDS
from spacy.tokens import Doc, DocBin

from citegraph.paper import Paper
from kor.languages.english import ENGLISH
from kor.tagging.embedding import LEXEMES_PATH, TAGGER_PATH
from kor.tagging.tagger import ADJECTIVES, NOUNS, BundledTagger, PipelineTagger
from kor.text.tokens import split_tokens
from training.corpora import ACM, DEV, PLANTS, load, parser

ACM_PAPERS = 12_000
HELD_OUT = 200


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--teacher", default="en_core_web_lg")
    arguments.add_argument("--check", action="store_true", help="only measure the agreement")
    options = arguments.parse_args()
    if not options.check:
        papers = random.Random(0).sample(load(options.corpora, ACM), ACM_PAPERS)
        papers += load(options.corpora, PLANTS)
        random.Random(0).shuffle(papers)
        distil(papers, options.teacher)
    share = agreement(load(options.corpora, DEV), options.teacher)
    print(f"agrees with {options.teacher} on noun, adjective or other for {share:.2%} of tokens")


def distil(papers: Sequence[Paper], teacher: str) -> None:
    nlp = spacy.load(teacher, enable=["tok2vec", "tagger"])
    with tempfile.TemporaryDirectory() as folder:
        paths = {}
        for name, part in (("dev", papers[:HELD_OUT]), ("train", papers[HELD_OUT:])):
            docs = nlp.pipe((Doc(nlp.vocab, words=text) for text in _texts(part)), batch_size=64)
            paths[f"paths.{name}"] = f"{folder}/{name}.spacy"
            DocBin(attrs=["TAG"], docs=docs).to_disk(paths[f"paths.{name}"])
        train(Path(__file__).with_suffix(".cfg"), folder, overrides=paths)
        install(Path(folder, "model-best"))


def install(trained: Path) -> None:
    """Keep the weights, without the training words or the paths of the training files."""
    nlp = spacy.load(trained)
    nlp.config["paths"].update(train=None, dev=None)
    shutil.rmtree(TAGGER_PATH, ignore_errors=True)
    nlp.to_disk(TAGGER_PATH, exclude=["vocab", "tokenizer"])
    lexemes = {"stop_words": sorted(nlp.Defaults.stop_words), "symbols": IDS}
    LEXEMES_PATH.write_text(json.dumps(lexemes) + "\n", encoding="utf-8")


def agreement(papers: Sequence[Paper], teacher: str) -> float:
    """Return the share of tokens that both taggers call a noun, an adjective or neither."""
    texts = _texts(papers)
    tokens = [token for text in texts for token in text]
    text = np.repeat(np.arange(len(texts)), [len(words) for words in texts])
    ours, _ = BundledTagger()(tokens, np.arange(len(tokens)), text)
    theirs, _ = PipelineTagger(teacher)(tokens, np.arange(len(tokens)), text)
    same = [np.isin(ours, tags) == np.isin(theirs, tags) for tags in (NOUNS, ADJECTIVES)]
    return float(np.all(same, axis=0).mean())


def _texts(papers: Sequence[Paper]) -> list[list[str]]:
    fields = (text for paper in papers for text in (paper.title, paper.abstract) if text)
    return [[token.lstrip() for token in split_tokens(text, ENGLISH)] for text in fields]


if __name__ == "__main__":
    main()
