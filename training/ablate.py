"""What each group of features adds to the boosted method, on papers that no forest here has seen.

Each row is one small forest over the shortlist, trained on a quarter of the ACM papers.
"""

from collections.abc import Sequence

import numpy as np

from ceke.boosted.reasons import group_of
from ceke.trees.fitting import Growth, grow
from kor.arrays import group_rank, group_sum
from training.corpora import parser
from training.examples import FOLDS, Rows, prepare, shortlist

GROWTH = Growth(trees=200, depth=7, leaves=63, rate=0.1, min_leaf_rows=200, feature_share=0.3)
GROUPS = {
    "counts, positions and title": ("count", "position", "title", "words"),
    "spelling, grammar and completeness": (
        "length",
        "capitals",
        "digits",
        "grammar",
        "pattern",
        "punctuation",
        "acronym",
        "whole",
    ),
    "lexicon": ("keyphraseness", "rarity", "tfidf", "known words", "cohesion", "surroundings"),
    "KOR's two scores": ("kor position", "kor theme"),
    "KOR's scores and theme vectors": ("kor position", "kor theme", "theme"),
}
# These repeat the sieve's verdict, which has seen every group.
FROM_SIEVE = (
    "standing",
    "rivals",
    "paper.expected",
    "theme.others",
    "acronym.long form",
    "acronym.short form",
)


def main() -> None:
    _, shortlisted = shortlist(prepare(parser(__doc__).parse_args().corpora)[0])
    acm = [one for one in shortlisted if one.batch.corpus == "acm"][::4]
    chosen = acm + [one for one in shortlisted if one.batch.corpus != "acm"]
    ablate([(one.batch.corpus, one.batch.fold, one.rows) for one in chosen])


def ablate(parts: Sequence[tuple[str, int, Rows]]) -> None:
    def rows(corpora: Sequence[str], folds: range = range(FOLDS)) -> Rows:
        return Rows.join(
            [own for corpus, fold, own in parts if corpus in corpora and fold in folds]
        )

    early, late = range(FOLDS // 2), range(FOLDS // 2, FOLDS)
    training = Rows.join([rows(["acm"]), rows(["plants", "unfamiliar"], early)])
    tests = [rows(["dev"]), rows(["extra"]), rows(["plants"], late), rows(["unfamiliar"], late)]

    def report(label: str, left_out: Sequence[str]) -> None:
        columns = {
            name: column
            for name, column in training.columns.items()
            if name not in left_out and group_of(name) not in left_out
        }
        forest = grow(columns, training.labels, GROWTH, weights=training.weights)
        cells = []
        for test in tests:
            best = group_rank(test.paper, forest.predict(test.columns)) < 5
            hits = group_sum(test.paper, test.labels & best, len(test.gold))
            cells.append(f"{100 * np.mean((2 * hits / (5 + test.gold))[test.gold > 0]):.1f}")
        print(f"| {label} | {' | '.join(cells)} |", flush=True)

    print("| features | acm-dev | KDD and WWW extras | plants | plants, unfamiliar |")
    print("| --- | --- | --- | --- | --- |")
    report("all of a candidate's own", FROM_SIEVE)
    for label, groups in GROUPS.items():
        report(f"without {label}", (*FROM_SIEVE, *groups))
    report("with its rivals' scores", ())


if __name__ == "__main__":
    main()
