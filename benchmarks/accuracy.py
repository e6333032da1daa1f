"""The default method's accuracy, gain from contexts, absent phrases, calibration and adaptation."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import kor_cite
from benchmarks import peers
from benchmarks.harness.common import corpus, parser, percent, print_table
from kor_cite import Options, Paper, Result, evaluate
from kor_cite.evaluation.metrics import AnswerKey

WITH_CONTEXTS = ("kdd", "www", "plants-test")
BINS = 10


def main() -> None:
    arguments = parser(__doc__)
    peers.add_environment_option(arguments)
    arguments.add_argument("--no-peers", action="store_true")
    options = arguments.parse_args()
    folder = options.corpora
    names = "fields-test", *WITH_CONTEXTS, "inspec-test", "fields-dev", "acm-dev"
    sets = {name: corpus(folder, name) for name in names}
    rows = []
    for name, papers in sets.items():
        systems = {
            "boosted": Options(),
            "none": Options(contexts="none"),
            "hybrid": Options(method="hybrid"),
        }
        evaluation, automatic = evaluate(papers, systems), evaluate(papers, top="auto")
        absent = (
            percent(evaluate(papers, gold="absent").score("boosted").f1)
            if name in WITH_CONTEXTS
            else ""
        )
        scores = [evaluation.score(*cut) for cut in (("boosted", 5), ("boosted", 10), ("none", 5))]
        error = calibration_error(papers, evaluation.predictions["boosted"])
        more_cells = [
            percent(automatic.scores[0].f1),
            absent,
            f"{error:.3f}",
            percent(evaluation.score("hybrid").f1),
        ]
        rows.append([name, *(percent(score.f1) for score in scores), *more_cells])
    header = [
        "F1@5",
        "F1@10",
        "F1@5, no contexts",
        "F1, `--top auto`",
        "absent F1@5",
        "calibration error",
        "bundled hybrid, F1@5",
    ]
    print_table("The bundled models", ["corpus", *header], rows)

    if not options.no_peers:
        rows = [
            [peer, peers.scores(options.peers, peer, folder, names[0])]
            for peer in ("yake", "keybert")
        ]
        print_table(f"F1@5, F1@10 on {names[0]}", ["package", names[0]], rows)

    together = [paper for name in WITH_CONTEXTS for paper in sets[name]]
    [gain] = evaluate(together, [Options(contexts="none"), Options()], k=5).differences
    print(
        f"\nContexts add {100 * gain.difference:.2f} (95% interval {100 * gain.low:.2f} "
        f"to {100 * gain.high:.2f})."
    )

    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "inspec.model")
        model.write_bytes(
            kor_cite.train(corpus(folder, "inspec-train"), method="boosted").to_bytes()
        )
        adapted = evaluate(sets["inspec-test"], model=model).score("boosted", 10)
    print(f"After training on inspec-train, F1@10 on inspec-test is {percent(adapted.f1)}.")


def calibration_error(papers: Sequence[Paper], results: Sequence[Result]) -> float:
    """Return the mean gap between score and hit rate, in ten bins, over each paper's top ten."""
    keys = {paper.id: AnswerKey(paper, "all", set()) for paper in papers}
    listed = [
        (keyphrase.score, keys[result.id].hits([keyphrase.phrase])[0])
        for result in results
        for keyphrase in result[:10]
    ]
    score, hit = np.array(listed).T
    gaps = np.bincount(np.minimum(score * BINS, BINS - 1).astype(int), weights=score - hit)
    return float(np.abs(gaps).sum() / len(score))


if __name__ == "__main__":
    main()
