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
                            one["id"],
                            one["title"],
                            one["abstract"],
                            one["year"],
                            json.dumps(one["keyphrases"]),
                        )
                        for one in papers
                    ),
                )
                connection.executemany(
                    "INSERT INTO contexts VALUES (?, ?, ?)",
                    (
                        (one["id"], own["paper_id"], own["text"])
                        for one in papers
                        for own in one["citing_contexts"]
                    ),
                )
    connection.close()


if __name__ == "__main__":
    main()
