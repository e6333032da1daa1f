"""Ingest, look-up and training on generated stores of 10,000 and 100,000 papers."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import KOR_CITE, Command, Cost, corpus, measure, parser, print_table
from benchmarks.generated import generated, write_lines

SIZES = (10_000, 100_000)
CONTEXTS = 30


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--repeats", type=int, default=3)
    arguments.add_argument("--no-train", action="store_true")
    options = arguments.parse_args()
    real = corpus(options.corpora, "acm-dev")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = {
            size: write_lines(folder / f"{size}.jsonl", generated(real, size, contexts=CONTEXTS))
            for size in SIZES
        }
        stores = {size: folder / f"{size}.db" for size in SIZES}
        runs: dict[tuple[str, int], list[Cost]] = {}

        def run(name: str, size: int, command: Command) -> None:
            runs.setdefault((name, size), []).append(measure(command))

        for size in SIZES * options.repeats:
            for old in (*folder.glob("bare.db*"), *folder.glob(f"{size}.db*")):
                old.unlink()
            run(
                "bare insert",
                size,
                [
                    sys.executable,
                    Path(__file__).with_name("bare_ingest.py"),
                    files[size],
                    folder / "bare.db",
                ],
            )
            run("ingest", size, [KOR_CITE, "ingest", files[size], "--db", stores[size]])
        for number, size in enumerate(SIZES * 5):
            new = write_lines(
                folder / "new.jsonl",
                [
                    next(generated(real, size, contexts=CONTEXTS))
                    | {"id": f"new{number}", "title": f"New {number}"}
                ],
            )
            run("add one paper", size, [KOR_CITE, "ingest", new, "--db", stores[size]])
            run(
                "extract --paper-id",
                size,
                [KOR_CITE, "extract", "--paper-id", "p777", "--db", stores[size]],
            )
        for size in () if options.no_train else SIZES:
            run("train --cv 2", size, [KOR_CITE, "train", "--cv", "2", "--db", stores[size]])
        disk = stores[SIZES[-1]].stat().st_size / SIZES[-1]

    rows = []
    for name in dict.fromkeys(name for name, _ in runs):
        small, large = (median(cost.seconds for cost in runs[name, size]) for size in SIZES)
        peaks = (f"{max(cost.megabytes for cost in runs[name, size]):.0f}" for size in SIZES)
        rows.append([name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}", *peaks])
    print_table(
        "Scale", ["command", "10,000: s", "100,000: s", "ratio", "10,000: MB", "100,000: MB"], rows
    )
    print(f"\nThe store takes {disk / 1000:.1f} kB a paper.")


if __name__ == "__main__":
    main()
