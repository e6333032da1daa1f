"""Every command, and the main pages, on stores of 10,000 and 100,000 papers."""

import contextlib
import shlex
import sys
import tempfile
import time
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

import psutil

import kor_cite
from benchmarks.harness.common import KOR_CITE, Cost, measure, parser, print_table
from benchmarks.harness.generated import generated, write_lines
from benchmarks.harness.serving import request, served

CONTEXTS = 5
# In the order in which they can run.
COMMANDS = """
    ingest papers.jsonl
    ingest one.jsonl
    list
    show p777
    stats
    export
    graph --output out.gexf
    extract --paper-id p777
    extract --all --save --format jsonl
    extract --saved --output out.csv
    search education
    keyphrases --by year
    review p777 --add cheminformatics
    review --everywhere --reject education
    review --output sheet.csv
    review --sheet sheet.csv
    thesaurus --output thesaurus.txt
    thesaurus thesaurus.txt
    map --output map.json
    trends
    search-string
    report
    correct p777 year 1999
    remove p778
    evaluate
"""
TRAINING = "train --cv 2"
PAGES = ("/collection", "/collection?q=machine+learning", "/papers/p777", "/overview", "/trends")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    arguments.add_argument("--no-train", action="store_true")
    arguments.add_argument("--work", type=Path, help="keep the stores in this new folder")
    options = arguments.parse_args()
    # Real abstracts, so that the number of distinct phrases grows as it does for users.
    papers = kor_cite.read_papers(options.corpora / "fields-train.jsonl.xz")
    real = list(islice(papers, max(options.sizes)))
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            folder = Path(options.work or scratch, str(size))
            folder.mkdir(parents=True)
            with contextlib.chdir(folder):
                costs.append(costs_at(real, size, trains=not options.no_train))
    rows = (
        [
            f"`{name}`",
            *(f"{at_size[name].seconds:.2f}" for at_size in costs),
            *(f"{at_size[name].megabytes:.0f}" for at_size in costs),
        ]
        for name in costs[0]
    )
    header = [f"{size:,}: {unit}" for unit in ("s", "MB") for size in options.sizes]
    print_table("Scale", ["command", *header], rows)


def costs_at(real: list[kor_cite.Paper], size: int, *, trains: bool) -> dict[str, Cost]:
    """Build a store of this size in the current folder, and time each command and page on it."""
    write_lines(Path("papers.jsonl"), generated(real, size, contexts=CONTEXTS))
    new = next(generated(real[-1:], size, contexts=CONTEXTS)) | {"id": "new", "title": "New"}
    write_lines(Path("one.jsonl"), [new])
    costs = {}
    store = Path("store.db")

    def run(command: str) -> None:
        costs[command] = measure([KOR_CITE, *shlex.split(command), "--db", store])
        print(size, command, costs[command], file=sys.stderr)

    for line in COMMANDS.strip().splitlines():
        run(line.strip())
    costs |= page_costs(store)
    if trains:
        run(TRAINING)
    print(f"The store of {size:,} takes {store.stat().st_size / size / 1000:.1f} kB a paper.")
    return costs


def page_costs(store: Path) -> dict[str, Cost]:
    """Time each page's first request and the slowest of five more, with the server's memory."""
    costs = {}
    with served(store) as (port, server):
        connection = HTTPConnection("127.0.0.1", port)
        for page in PAGES:
            first, *later = (seconds_to_load(connection, page) for _ in range(6))
            memory = psutil.Process(server).memory_info().rss / 2**20
            costs[f"GET {page}, first"] = Cost(first, memory)
            costs[f"GET {page}, warm"] = Cost(max(later), memory)
    return costs


def seconds_to_load(connection: HTTPConnection, page: str) -> float:
    """Time a page, asking again as a browser would while it says that it is still at work."""
    started = time.perf_counter()
    while True:
        status, content = request(connection, page)
        assert status == 200
        if b'data-refresh="reload"' not in content:
            return time.perf_counter() - started


if __name__ == "__main__":
    main()
