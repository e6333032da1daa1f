"""kor-cite evaluate"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.flag_names import with_flags
from cli.rendering.reports import evaluation_text
from cli.rendering.terminal import Problems, progress, records, say
from kor_cite import OptionError, Options
from kor_cite.io.output import chosen_format, json_line, write_file
from kor_cite.io.protection import protecting

Many = list[str] | None


def evaluate(
    paths: Annotated[
        Many, Argument(metavar="[PATH...]", help="Files to use in place of the store.")
    ] = None,
    method: Annotated[
        Many, Option(metavar="NAME", help="See below. The first is the baseline.")
    ] = None,
    cv: Annotated[
        int, Option(metavar="N", help="Train supervised methods in N folds; 0 uses their models.")
    ] = 0,
    top: Annotated[
        Many,
        Option("--top", "--k", metavar="K|auto", help="Where to cut the lists.  [default: 5,10]"),
    ] = None,
    threshold: flags.Threshold = None,
    gold: Annotated[
        Literal["present", "all", "candidate", "absent"], Option(help="The keyphrases to find.")
    ] = "present",
    contexts: Annotated[Many, Option(metavar="KIND", help="both, cited, citing or none.")] = None,
    body: flags.Body = True,
    language: flags.Language = None,
    present_only: flags.PresentOnly = False,
    features: Annotated[
        Many, Option(metavar="LIST", help="A set of features, such as core or tfidf,pos.")
    ] = None,
    classifier: Annotated[
        Many,
        Option(
            metavar="NAME",
            help=(
                "In place of Naive Bayes: logistic-regression, random-forest, "
                "gaussian-nb or a class."
            ),
        ),
    ] = None,
    bias: Annotated[
        Many, Option(metavar="B", help="KOR's weight of position against theme.")
    ] = None,
    window: Annotated[Many, Option(metavar="N", help="Tokens in a co-occurrence window.")] = None,
    neighbours: Annotated[Many, Option(metavar="N", help=flags.NEIGHBOURS_HELP)] = None,
    neighbour_keywords: flags.NeighbourKeywords = True,
    encoder: Annotated[
        Many, Option(metavar="NAME", help="Theme vectors: static, scibert or another encoder.")
    ] = None,
    nested_words: flags.NestedWords = False,
    vocabulary: flags.VocabularyFile = None,
    information_gain: Annotated[
        bool, Option("--information-gain", help="Also rank the features.")
    ] = False,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Write the ranked result lines.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the curves as .png, .svg or .pdf.")
    ] = None,
    format: flags.FormatOfOutput = None,
    output: flags.Output = None,
    model: flags.Model = None,
    spacy_model: flags.SpacyModel = Options.spacy_model,
    max_papers: flags.MaxPapers = 20_000,
    seed: flags.Seed = 0,
    input_format: flags.InputFormat = None,
    columns: flags.Columns = None,
    encoding: flags.Encoding = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Score methods against the authors' keyphrases.

    --method, --top, --contexts, --bias, --window, --neighbours, --encoder and --classifier take
    several values, repeated or with commas; repeat --features. Every combination is run.

    \b
    kor-cite evaluate --method boosted,hybrid,kor --cv 10
    kor-cite evaluate --method kor --bias 0,0.4,0.6,1 --plot bias.png
    """
    chosen = chosen_format(format, output, get_args(flags.Formats))
    if plot is not None:
        from kor_cite.evaluation.plots import plot_format

        plot_format(plot)
    cuts = _values("--top", top, lambda cut: cut if cut == "auto" else int(cut))
    shared = Options(
        top="auto" if "auto" in cuts else None,
        threshold=threshold,
        body=body,
        language=language,
        present_only=present_only,
        nested_words=nested_words,
        vocabulary=vocabulary,
        neighbour_keywords=neighbour_keywords,
        model=model,
        spacy_model=spacy_model,
        seed=seed,
    )
    swept = {
        "method": _values("--method", method, str),
        "contexts": _values("--contexts", contexts, str),
        "features": features or [],
        "classifier": _values("--classifier", classifier, str),
        "bias": _values("--bias", bias, float),
        "window": _values("--window", window, int),
        "neighbours": _values("--neighbours", neighbours, int),
        "encoder": _values("--encoder", encoder, str),
    }
    systems = kor_cite.sweep(shared, **{name: values for name, values in swept.items() if values})
    problems = Problems()
    with progress() as report:
        settings: dict[str, Any] = {"cv": cv, "gold": gold, "seed": seed, "on_progress": report}
        settings |= {
            "k": [cut for cut in cuts if cut != "auto"],
            "information_gain": information_gain,
        }
        if paths:
            reading = flags.read_options(input_format, columns=columns, encoding=encoding)
            papers = kor_cite.read_papers(flags.inputs(paths), **reading, **problems.callbacks)
            evaluation = kor_cite.evaluate(papers, systems, **settings)
        else:
            with kor_cite.Library(db, create=False) as library:
                evaluation = library.evaluate(systems, max_papers=max_papers, **settings)

    if chosen == "table":
        write_file([evaluation_text(evaluation)], output)
    elif chosen == "json":
        write_file([json_line(evaluation.to_json())], output)
    else:
        rows = evaluation.rows()
        write_file([records(rows, list(rows[0]), chosen)], output)
    for warning in evaluation.warnings:
        say(f"Warning: {with_flags(warning)}")
    if predictions is not None:
        with protecting([output] if output else []):  # a system's file may get its name
            _write_predictions(evaluation, predictions)
    if plot is not None:
        kor_cite.plot(evaluation, plot)
    problems.finish()


def _values(flag: str, given: Sequence[str] | None, parse: Callable[[str], Any]) -> list[Any]:
    """Parse the values of a flag that may be repeated, or given a list with commas."""
    try:
        return [parse(value.strip()) for listed in given or () for value in listed.split(",")]
    except ValueError:
        kind = "numbers" if parse is float else "whole numbers"
        raise OptionError(f"{flag} takes {kind}, not {','.join(given or ())!r}") from None


def _write_predictions(evaluation: "kor_cite.Evaluation", path: Path) -> None:
    """Write the result lines. A scorer expects one line a paper, so each system gets a file."""
    for system, results in evaluation.predictions.items():
        system_path = path
        if len(evaluation.predictions) > 1:
            name = re.sub(r"[^\w.=,]+", "-", system)
            system_path = path.with_stem(f"{path.stem}.{name}")
            say(f"Predictions of {system}: {system_path}")
        write_file((json_line(result.to_line()) for result in results), system_path)
