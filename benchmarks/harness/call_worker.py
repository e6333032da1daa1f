"""Print the mean seconds of a warm call, on papers that the warming did not see.

python benchmarks/harness/call_worker.py yake|kor-cite FILE
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

WARMING, TIMED = 100, 500


def main() -> None:
    name, file = sys.argv[1:]
    papers = [json.loads(line) for line in Path(file).read_bytes().splitlines()[: WARMING + TIMED]]
    if name == "yake":
        extract = import_module("yake").KeywordExtractor(lan="en", n=3, top=10).extract_keywords
        calls = [[f"{paper['title']}. {paper['abstract']}"] for paper in papers]
    else:
        extract = import_module("kor_cite").extract
        calls = [[paper["title"], paper["abstract"]] for paper in papers]
    for arguments in calls[:WARMING]:
        extract(*arguments)
    started = time.perf_counter()
    for arguments in calls[WARMING:]:
        extract(*arguments)
    print((time.perf_counter() - started) / TIMED)


if __name__ == "__main__":
    main()
