"""The corpora that bundled parts may be built from. No test file is named here."""

import argparse
import json
import lzma
from collections.abc import Iterator
from pathlib import Path

from citegraph.lines import paper_from_line
from citegraph.paper import Paper

ACM = "acm-train.jsonl.xz"
FIELDS = "fields-train.jsonl.xz"
PLANTS = "plants-train.jsonl.xz"
BIOMED = "biomed-train.jsonl.xz"
EXTRA = ("kdd-extra.jsonl", "www-extra.jsonl")
WITH_CONTEXTS = (PLANTS, BIOMED, *EXTRA)
WHOLE_WITH_MARKS = ("whole/krapivin-train.jsonl.xz", "whole/semeval-train.jsonl.xz")
WHOLE = (*WHOLE_WITH_MARKS, "whole/plants-train.jsonl.xz", "whole/trials-train.jsonl.xz")
DEV = "acm-dev.jsonl"
TUNING = ("fields-dev.jsonl", DEV)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    return arguments


def training_names(folder: Path) -> list[str]:
    collections = sorted(folder.glob("collections/train/*.jsonl.xz"))
    return [*WITH_CONTEXTS, ACM, FIELDS, *(str(path.relative_to(folder)) for path in collections)]


def with_sources(folder: Path, name: str) -> Iterator[tuple[Paper, str]]:
    """Yield each paper with the export that it came from, whose papers are on one topic."""
    opener = lzma.open if name.endswith(".xz") else open
    with opener(folder / name, "rt", encoding="utf-8") as file:
        for line in map(json.loads, file):
            line.pop("references", None)
            for context in line.get("citing_contexts", ()):
                if isinstance(context, dict):
                    context.pop("reference", None)
            yield paper_from_line(line), line.get("source") or name


def load(folder: Path, *names: str) -> list[Paper]:
    return [paper for name in names for paper, _ in with_sources(folder, name)]
