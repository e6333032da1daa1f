"""The floor for ingest: `json.loads` and `executemany` into two tables with no index or check."""

import json
import sqlite3
import sys
from itertools import islice
from pathlib import Path


def main() -> None:
    connection = sqlite3.connect(sys.argv[2])
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("CREATE TABLE papers (id, title, abstract, year, keyphrases)")
    connection.execute("CREATE TABLE contexts (citing, cited, text)")
    with Path(sys.argv[1]).open() as file:
        while papers := [json.loads(line) for line in islice(file, 1000)]:
            with connection:
                connection.executemany(
                    "INSERT INTO papers VALUES (?, ?, ?, ?, ?)",
                    (
                        (
                            paper["id"],
                            paper["title"],
                            paper["abstract"],
                            paper["year"],
                            json.dumps(paper["keyphrases"]),
                        )
                        for paper in papers
                    ),
                )
                connection.executemany(
                    "INSERT INTO contexts VALUES (?, ?, ?)",
                    (
                        (paper["id"], context["paper_id"], context["text"])
                        for paper in papers
                        for context in paper["citing_contexts"]
                    ),
                )
    connection.close()


if __name__ == "__main__":
    main()
