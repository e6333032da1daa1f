"""How well maps, trends and search strings do on the collections."""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import kor_cite
from benchmarks.harness.common import parser
from kor_cite.overview.search_string.terms import finds, searched
from kor_cite.overview.trends import find_trends

DRAWS, SEEDS, SHUFFLES = 10, 20, 20


def topic_purities(library: kor_cite.Library, titles: set[str]) -> list[float]:
    """Return each topic's purity: the larger of its shares of papers in and out of `titles`."""
    topic_map = library.map()
    sides: list[list[bool]] = [[] for _ in range(len(topic_map.clusters) + 1)]
    for paper, cluster in zip(topic_map.papers, topic_map.paper_clusters, strict=True):
        sides[cluster].append(paper.title in titles)
    return [max(mean(in_titles), 1 - mean(in_titles)) for in_titles in sides[1:]]


def quiet_shuffles(library: kor_cite.Library) -> int:
    """Count the shuffles of the papers' years that give no trend."""
    corpus = library.overviews.corpus({})
    years = [paper.year for paper in corpus.papers]
    quiet = 0
    for seed in range(SHUFFLES):
        random.Random(seed).shuffle(years)
        papers = [
            paper._replace(year=year) for paper, year in zip(corpus.papers, years, strict=True)
        ]
        if not find_trends(replace(corpus, papers=papers)):
            quiet += 1
    return quiet


def search_rates(library: kor_cite.Library, others: list[str]) -> tuple[float, float]:
    """Return the mean share that a search string finds of the non-seeds, and of the `others`."""
    texts = {paper.id: searched(paper) for paper in library.papers()}
    recalls, stray_rates = [], []
    for draw in range(DRAWS):
        seeds = random.Random(draw).sample(sorted(texts), SEEDS)
        groups = library.search_string(seeds).groups
        rest = [text for name, text in texts.items() if name not in seeds]
        recalls.append(_share_found(groups, rest))
        stray_rates.append(_share_found(groups, others))
    return mean(recalls), mean(stray_rates)


def _share_found(groups: Sequence[Sequence[str]], texts: list[str]) -> float:
    """Return the share of the texts that match every group of a query."""
    matches_by_group = [finds(group, texts) for group in groups]
    return sum(map(all, zip(*matches_by_group, strict=True))) / len(texts)


def report(collections: Path, part: str, folder: Path) -> None:
    files = sorted((collections / part).iterdir())
    texts = {file: list(map(searched, kor_cite.read_papers(file))) for file in files}
    for file in files:
        with kor_cite.Library(folder / f"{file.name}.db") as library:
            library.ingest(file)
            others = [text for other in files if other != file for text in texts[other]]
            found, strayed = search_rates(library, others)
            print(
                f"{file.name}: finds {found:.1%}, and {strayed:.1%} of the others; "
                f"{quiet_shuffles(library)} of {SHUFFLES} shuffles have no trend",
                flush=True,
            )
    silicon, media = (collections / f"train/{name}.jsonl.xz" for name in ("silicon", "media"))
    with kor_cite.Library(folder / "mixed.db") as library:
        library.ingest([silicon, media])
        titles = {paper.title for paper in kor_cite.read_papers(silicon)}
        print(f"least pure topic of silicon and media: {min(topic_purities(library, titles)):.1%}")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["train", "test"], default="test")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report(options.corpora / "collections", options.part, Path(scratch))


if __name__ == "__main__":
    main()
