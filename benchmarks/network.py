"""The network method on whole collections: its gains, what they come from, and its cost."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.accuracy import calibration_error
from benchmarks.harness.common import (
    KOR_CITE,
    corpus,
    measure,
    parser,
    percent,
    print_table,
    side_by_side,
)
from benchmarks.harness.generated import write_lines
from kor_cite import Options, Paper, Result, evaluate, extract_batch, read_papers
from kor_cite.evaluation.metrics import AnswerKey, Tallies
from kor_cite.keywords import Gold

SIZES = (20_000, 200_000)
REFERENCES = 30


class _Scores(NamedTuple):
    present_f1: float
    absent_f1: float
    calibration_error: float


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=["accuracy", "hybrid", "speed", "scale"])
    options = arguments.parse_args()
    parts = {"accuracy": accuracy, "hybrid": hybrid, "speed": speed, "scale": scale}
    parts[options.part](options.corpora)


def accuracy(folder: Path) -> None:
    files = sorted(folder.glob("collections/test/*.jsonl.xz"))
    sets = {path.name.partition(".")[0]: list(read_papers(path)) for path in files}
    rows = []
    for label, keywords, references in (
        ("`boosted`", None, False),
        ("similar text", False, False),
        ("and citations", False, True),
        ("and keywords", True, True),
        ("text and keywords, without citations", True, False),
    ):
        by_set = [_scores(papers, keywords, references) for papers in sets.values()]
        means = _Scores(*np.mean(by_set, axis=0))
        cells = [
            f"{percent(scores.present_f1)} / {percent(scores.absent_f1)}"
            for scores in (*by_set, means)
        ]
        worst_error = max(scores.calibration_error for scores in by_set)
        rows.append([label, *cells, f"{worst_error:.3f}"])
    print_table(
        "F1@5, present / absent", ["evidence", *sets, "mean", "worst calibration error"], rows
    )


def _scores(papers: Sequence[Paper], keywords: bool | None, references: bool) -> _Scores:
    """Score the network method with or without each kind of evidence.

    `keywords=None` scores `boosted` instead.
    """
    given = papers if references else [replace(paper, references=()) for paper in papers]
    method = "boosted" if keywords is None else "network"
    results = list(
        extract_batch(
            given,
            method=method,
            neighbour_keywords=bool(keywords),
            top=10,
            present_only=True,
            absent=True,
        )
    )
    present = [
        replace(result, keyphrases=tuple(keyphrase for keyphrase in result if keyphrase.present))
        for result in results
    ]
    return _Scores(
        _f1(papers, present, "present"),
        _f1(papers, results, "absent"),
        calibration_error(papers, present),
    )


def _f1(papers: Sequence[Paper], results: Sequence[Result], gold: Gold) -> float:
    keys = [AnswerKey(paper, gold, set()) for paper in papers]
    hits = [key.hits(result.phrases) for key, result in zip(keys, results, strict=True)]
    return Tallies.of(hits, np.array([len(key.keys) for key in keys]), 5).macro()["f1"]


def hybrid(folder: Path) -> None:
    rows = []
    for name in ("kdd", "www", "plants-test"):
        systems = [Options(method="hybrid", contexts=kinds) for kinds in ("none", "both")]
        scores = evaluate(corpus(folder, name), systems, cv=10, k=5).scores
        voted = evaluate(corpus(folder, name), ["boosted", "network"], k=5).scores
        rows.append([name, *(percent(score.f1) for score in (*scores, *voted))])
    header = ["corpus", "`hybrid`, no contexts", "`hybrid`", "`boosted`", "`network`"]
    print_table("F1@5 on papers with contexts; `hybrid` in ten folds", header, rows)


def speed(folder: Path) -> None:
    command = [
        KOR_CITE,
        "extract",
        str(folder / "collections/test/ecology.jsonl.xz"),
        "--format=jsonl",
    ]
    costs = side_by_side(
        {name: [*command, f"--method={name}"] for name in ("boosted", "network")}, 3, one_core=True
    )
    rows = ([name, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"] for name, cost in costs.items())
    print_table("ecology", ["method", "s", "MB"], rows)


def scale(folder: Path) -> None:
    real = [*corpus(folder, "fields-dev"), *corpus(folder, "acm-dev")]
    with tempfile.TemporaryDirectory() as scratch:
        costs = {
            size: measure(
                [
                    KOR_CITE,
                    "extract",
                    write_lines(Path(scratch, "papers.jsonl"), _mixed(real, size)),
                    "--method=network",
                    "--format=jsonl",
                ],
                one_core=True,
            )
            for size in SIZES
        }
    rows = (
        [f"{size:,}", f"{cost.seconds:.0f}", f"{cost.megabytes:.0f}"]
        for size, cost in costs.items()
    )
    print_table("Generated papers", ["papers", "s", "MB"], rows)


def _mixed(real: Sequence[Paper], count: int) -> Iterator[dict[str, Any]]:
    """Yield papers with two sentences of a real one and one of another, so none is a duplicate."""
    draw = random.Random(0)
    sentences = [paper.abstract.split(". ") for paper in real]
    for number in range(count):
        base, second = (draw.randrange(len(real)) for _ in range(2))
        yield {
            "id": f"p{number}",
            "title": f"{number} {real[base].title}",
            "abstract": ". ".join(
                draw.choice(sentences[source]) for source in (base, base, second)
            ),
            "keyphrases": real[base].keyphrases,
            # Squared, so that a few works are much cited, and some are outside the collection.
            "references": [f"p{int(2 * count * draw.random() ** 2)}" for _ in range(REFERENCES)],
        }


if __name__ == "__main__":
    main()
