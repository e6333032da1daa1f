"""Subject indexing with MeSH, and the cost of loading a vocabulary of MeSH's size."""

import os
import re
import resource
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean

import kor_cite
from benchmarks.harness.common import corpus, parser, print_table
from benchmarks.harness.invented_mesh import DESCRIPTORS, descriptors, write_triples, write_xml


def all_gold_f1(corpora: Path, mesh: Path, *, learning: bool) -> dict[int, float]:
    """Return F1 at 5 and 10, in per cent, matching by label.

    With `learning`, the indexed papers are in the collection for the network method to learn from.
    """
    indexed, tested = corpus(corpora, "mesh-train"), corpus(corpora, "mesh-test")
    stripped = [replace(paper, keyphrases=()) for paper in tested]
    results = kor_cite.extract_batch(
        stripped + indexed if learning else stripped,
        method="network" if learning else None,
        vocabulary=mesh,
    )
    pairs = [
        (set(paper.keyphrases), result.terms)
        for paper, result in zip(tested, results, strict=False)
    ]
    return {
        k: 100
        * mean(2 * len(gold.intersection(terms[:k])) / (k + len(gold)) for gold, terms in pairs)
        for k in (5, 10)
    }


def loading_cost(path: Path) -> tuple[float, float]:
    """Return the CPU seconds to read it and have it ready to search, and the peak megabytes."""
    from kor.vocabulary.compiled import Vocabulary  # imports are no part of the figure

    start = time.process_time()
    vocabulary: Vocabulary = kor_cite.read_vocabulary(path)
    vocabulary.named("no such label")
    vocabulary.english.goes_on("no")
    seconds = time.process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_skos(path: Path, words: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n")
        for number, concept in enumerate(descriptors(words, DESCRIPTORS)):
            label, *others = (f'"{text}"@en' for pair in concept.terms for text in pair)
            file.write(
                f"<urn:x:{number}> a s:Concept; s:prefLabel {label}; "
                f"s:broader <urn:x:{number // 9}>; s:altLabel {', '.join(others)} .\n"
            )


def loading_rows(mesh: Path) -> Iterator[list[str]]:
    """Read 30,000 invented concepts with 250,000 labels twice, each time in a new process."""
    words = re.findall(r"[A-Za-z]+", mesh.read_text(encoding="utf-8"))
    writers = {"MeSH XML": write_xml, "MeSH N-Triples": write_triples, "SKOS Turtle": write_skos}
    for form, write in writers.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["KOR_CITE_CACHE"] = folder
            path = Path(folder, "invented")
            write(path, words)
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                (compiling, megabytes), (loading, _) = pool.map(loading_cost, [path, path])
            size = path.stat().st_size / 1e6
        yield [
            form,
            f"{size:,.0f} MB",
            f"{compiling:.0f} s",
            f"{megabytes:.0f} MB",
            f"{loading:.1f} s",
        ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("vocabulary", type=Path, help="the corpora's MeSH headings, as a list")
    options = arguments.parse_args()
    # First, while this process is small: its peak memory counts towards those that it starts.
    header = ["form", "file", "compiles in", "peak memory", "loads again in"]
    print_table("A vocabulary of MeSH's size", header, loading_rows(options.vocabulary))
    print("labels alone:", all_gold_f1(options.corpora, options.vocabulary, learning=False))
    print("learnt:", all_gold_f1(options.corpora, options.vocabulary, learning=True))


if __name__ == "__main__":
    main()
