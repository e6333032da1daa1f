"""Generated papers for the speed and scale benchmarks, cut from real sentences."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kor_cite import Paper

CONTEXT_LENGTH = 400


def generated(real: Sequence[Paper], count: int, *, contexts: int = 0) -> Iterator[dict[str, Any]]:
    """Yield paper lines made from real papers. Each context cites another, drawn at random."""
    draw = random.Random(0)
    for number in range(count):
        base = real[number % len(real)]
        yield {
            "id": f"p{number}",
            "title": f"{base.title} {number}",
            "abstract": base.abstract,
            "year": 2000 + number % 25,
            "keyphrases": base.keyphrases,
            "citing_contexts": [
                {"text": passage(real, draw), "paper_id": f"p{draw.randrange(count)}"}
                for _ in range(contexts)
            ],
        }


def passage(real: Sequence[Paper], draw: random.Random) -> str:
    """Cut a stretch from a random abstract, and put a citation's marker in its middle."""
    text = draw.choice(real).abstract
    start = draw.randrange(max(len(text) - CONTEXT_LENGTH, 1))
    middle, end = start + CONTEXT_LENGTH // 2, start + CONTEXT_LENGTH
    return f"{text[start:middle]} =-=[1]-=- {text[middle:end]}"


def write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return path
