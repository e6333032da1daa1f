"""What a cap on a paper's contexts costs, on the training papers that have the most of them."""

from dataclasses import replace

from benchmarks.harness.common import parser, percent, print_table
from kor_cite import Paper, evaluate, read_papers

CAPS = (0, 10, 25, 50, 100, None)
MANY = 100
FILES = ("kdd-extra.jsonl", "www-extra.jsonl", "plants-train.jsonl.xz")


def main() -> None:
    folder = parser(__doc__).parse_args().corpora
    all_papers = read_papers([folder / name for name in FILES])
    papers = [
        paper for paper in all_papers if len(paper.cited_contexts + paper.citing_contexts) > MANY
    ]
    rows = (
        [
            "none" if cap is None else cap,
            *(
                percent(
                    evaluate([capped(paper, cap) for paper in papers], gold=gold, k=5).scores[0].f1
                )
                for gold in ("present", "absent")
            ),
        ]
        for cap in CAPS
    )
    print_table(f"{len(papers)} papers with over {MANY} contexts", ["cap", "F1@5", "absent"], rows)


def capped(paper: Paper, cap: int | None) -> Paper:
    return replace(
        paper,
        cited_contexts=paper.cited_contexts[:cap],
        citing_contexts=paper.citing_contexts[:cap],
    )


if __name__ == "__main__":
    main()
