"""Subject indexing with MeSH, and the time to load a vocabulary of MeSH's size."""

import os
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

import kor_cite
from benchmarks.harness.common import corpus, parser


def all_gold_f1(corpora: Path, mesh: Path, *, learning: bool) -> dict[int, float]:
    """In per cent, at 5 and 10, by label."""
    indexed, tested = corpus(corpora, "mesh-train"), corpus(corpora, "mesh-test")
    stripped = [replace(paper, keyphrases=()) for paper in tested]
    results = kor_cite.extract_batch(
        stripped + indexed * learning,
        method="network" if learning else None,
        vocabulary=mesh,
    )
    pairs = [
        (set(paper.keyphrases), found.terms) for paper, found in zip(tested, results, strict=False)
    ]
    return {
        k: 100
        * mean(2 * len(gold.intersection(terms[:k])) / (k + len(gold)) for gold, terms in pairs)
        for k in (5, 10)
    }


def loading_seconds(mesh: Path) -> list[float]:
    """Seconds to load 30,000 invented concepts with 250,000 labels: at first, and again."""
    words = mesh.read_text().replace(",", "").split()
    draw, seconds = random.Random(0), []

    def labels(count: int) -> str:
        return ", ".join(f'"{" ".join(draw.sample(words, 3))}"@en' for _ in range(count))

    with tempfile.TemporaryDirectory() as folder:
        os.environ["KOR_CITE_CACHE"], path = folder, Path(folder, "large.ttl")
        path.write_text(
            "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
            + "".join(
                f"<urn:x:{n}> a s:Concept; s:prefLabel {labels(1)}; s:broader <urn:x:{n // 9}>; "
                f"s:altLabel {labels(7 + (n % 3 == 0))} .\n"
                for n in range(30_000)
            )
        )
        kor_cite.extract("Load the models")
        for _ in range(2):
            start = time.perf_counter()
            vocabulary = kor_cite.read_vocabulary(path)
            vocabulary.named("no such label")
            seconds.append(time.perf_counter() - start)
    return seconds


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("vocabulary", type=Path, help="the corpora's MeSH headings, as a list")
    options = arguments.parse_args()
    print("labels alone:", all_gold_f1(options.corpora, options.vocabulary, learning=False))
    print("learnt:", all_gold_f1(options.corpora, options.vocabulary, learning=True))
    print("seconds to compile, and to load:", loading_seconds(options.vocabulary))


if __name__ == "__main__":
    main()
