"""The corpora that bundled parts may be built from. No test file is named here."""

import argparse
from pathlib import Path

from citegraph.errors import InputError
from citegraph.paper import Paper
from citegraph.readers import Problem, read

ACM = "acm-train.jsonl.xz"
PLANTS = "plants-train.jsonl.xz"
EXTRA = ("kdd-extra.jsonl", "www-extra.jsonl")
DEV = "acm-dev.jsonl"


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    return arguments


def load(folder: Path, *names: str) -> list[Paper]:
    papers = []
    for item in read([folder / name for name in names]):
        if isinstance(item, Problem):
            raise InputError(str(item))
        papers.append(item[1])
    return papers
