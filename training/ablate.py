"""What each part adds to the span scorer: short trainings, each without one of them."""

import argparse
from functools import partial
from pathlib import Path

import torch

from training.corpora import TUNING
from training.folds import Work, in_two_processes
from training.scorer.fitting import fit, new_scorer, tuning_scores

PARTS = {
    "nothing": (),
    "the lexicon": ("rarity", "keyphraseness", "known words", "lexicon of words"),
    "vectors of words, learnt and pretrained": ("word vectors", "word meanings"),
    "the pretrained ones": ("word meanings",),
}


def main(arguments: list[str] | None = None) -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("work", type=Path, help="the folder that training.rankers --work filled")
    flags.add_argument("--passes", type=float, default=0.2)
    options = flags.parse_args(arguments)
    print(f"| without | {' | '.join(name.partition('.')[0] for name in TUNING)} |")
    print("| --- " * (len(TUNING) + 1) + "|")
    row = partial(_row, Work(options.work), options.passes)
    print(*in_two_processes(row, range(len(PARTS))), sep="\n")


def _row(work: Work, passes: float, number: int) -> str:
    torch.set_num_threads(1)
    label, without = list(PARTS.items())[number]
    scores = tuning_scores(fit(new_scorer(work, without), work, passes), work).values()
    return f"| {label} | {' | '.join(f'{f1:.1f} ({loss:.2f})' for f1, loss in scores)} |"


if __name__ == "__main__":
    main()
