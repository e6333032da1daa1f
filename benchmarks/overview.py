"""How well maps, trends and search strings do on the collections."""

import random
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

import kor_cite
from benchmarks.harness.common import parser
from kor_cite.overview.search_string.terms import finds, searched
from kor_cite.overview.trends import find_trends

DRAWS, SEEDS, SHUFFLES = 10, 20, 20


def purest(library: kor_cite.Library, titles: set[str]) -> list[float]:
    """For each topic: the share of its papers on its larger side of `titles`."""
    found = library.map()
    sides: list[list[bool]] = [[] for _ in range(len(found.clusters) + 1)]
    for paper, cluster in zip(found.papers, found.paper_clusters, strict=True):
        sides[cluster].append(paper.title in titles)
    return [max(mean(own), 1 - mean(own)) for own in sides[1:]]


def quiet_shuffles(library: kor_cite.Library) -> int:
    """How many shuffles of the years give no trend."""
    corpus = library.overviews.corpus({})
    years, quiet = [paper.year for paper in corpus.papers], 0
    for seed in range(SHUFFLES):
        random.Random(seed).shuffle(years)
        papers = [one._replace(year=year) for one, year in zip(corpus.papers, years, strict=True)]
        quiet += not find_trends(replace(corpus, papers=papers))
    return quiet


def search_rates(library: kor_cite.Library, others: list[str]) -> tuple[float, float]:
    """The mean share found of its other papers, and of the `others`."""
    texts, rates = {paper.id: searched(paper) for paper in library.papers()}, []
    for draw in range(DRAWS):
        seeds = random.Random(draw).sample(sorted(texts), SEEDS)
        groups = library.search_string(seeds).groups
        rest = [text for name, text in texts.items() if name not in seeds]
        rates.append(
            [
                sum(map(all, zip(*(finds(one, own) for one in groups), strict=True))) / len(own)
                for own in (rest, others)
            ]
        )
    return mean(own for own, _ in rates), mean(other for _, other in rates)


def report(collections: Path, part: str, folder: Path) -> None:
    files = sorted((collections / part).iterdir())
    texts = {file: list(map(searched, kor_cite.read_papers(file))) for file in files}
    for file in files:
        with kor_cite.Library(folder / f"{file.name}.db") as library:
            library.ingest(file)
            others = [text for name, own in texts.items() if name != file for text in own]
            found, strayed = search_rates(library, others)
            print(
                f"{file.name}: finds {found:.1%}, and {strayed:.1%} of the others; "
                f"{quiet_shuffles(library)} of {SHUFFLES} shuffles have no trend",
                flush=True,
            )
    silicon, media = (collections / f"train/{one}.jsonl.xz" for one in ("silicon", "media"))
    with kor_cite.Library(folder / "mixed.db") as library:
        library.ingest([silicon, media])
        titles = {paper.title for paper in kor_cite.read_papers(silicon)}
        print(f"least pure topic of silicon and media: {min(purest(library, titles)):.1%}")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["train", "test"], default="test")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report(options.corpora / "collections", options.part, Path(scratch))


if __name__ == "__main__":
    main()
