"""kor-cite extract"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.result_tables import result_tables
from cli.rendering.terminal import Problems, counted, progress, say, write
from kor_cite import OptionError, Options, Paper, Result
from kor_cite.io.output import formatted
from kor_cite.options import parse_top

Format = Literal["table", "jsonl", "csv", "ris", "bibtex"]


def extract(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH...]", help="Files to read without a store; - for stdin."),
    ] = None,
    paper_id: Annotated[
        list[str] | None, Option(metavar="ID", help="A stored paper; may be repeated.")
    ] = None,
    all_papers: Annotated[bool, Option("--all", help="Every stored paper.")] = False,
    text: Annotated[str | None, Option(help="An abstract.")] = None,
    title: Annotated[str, Option(help="The title that goes with --text.", show_default=False)] = "",
    method: Annotated[
        str | None, Option(metavar="NAME", help=f"{flags.METHOD_NAMES}.  [default: boosted]")
    ] = None,
    top: Annotated[
        str | None, Option(metavar="K|auto", help="How many keyphrases.  [default: 10]")
    ] = None,
    threshold: flags.Threshold = None,
    contexts: flags.Contexts = "both",
    absent: Annotated[
        bool, Option("--absent", help="Add phrases that only the contexts say.")
    ] = False,
    explain: Annotated[
        bool, Option("--explain", help="Give reasons and supporting contexts.")
    ] = False,
    exclude: Annotated[
        Path | None, Option(metavar="FILE", help="Phrases never to list, one a line.")
    ] = None,
    vocabulary: Annotated[
        Path | None, Option(metavar="FILE", help="The only phrases to list.")
    ] = None,
    format: Annotated[
        Format | None, Option(help="By default that of --output's suffix, or table.")
    ] = None,
    output: flags.Output = None,
    bom: Annotated[
        bool, Option("--bom", help="Mark the output as UTF-8, which Excel needs of a CSV file.")
    ] = False,
    save: Annotated[
        bool, Option("--save", help="With --all: keep the results, and redo only what changed.")
    ] = False,
    jobs: Annotated[int, Option(metavar="N", help="Worker processes.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    model: flags.Model = None,
    spacy_model: flags.SpacyModel = Options.spacy_model,
    encoder: flags.Encoder = Options.encoder,
    bias: Annotated[
        float, Option(help="KOR's weight of position against theme, from 0 to 1.")
    ] = Options.bias,
    window: flags.Window = None,
    nested_words: flags.NestedWords = False,
    neighbours: Annotated[
        int, Option(metavar="N", help="Similar papers for expandrank.")
    ] = Options.neighbours,
    seed: flags.Seed = 0,
    input_format: flags.InputFormat = None,
    context_words: flags.ContextWords = 30,
    columns: flags.Columns = None,
    about: flags.About = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Find the keyphrases of files, of a text, or of stored papers.

    \b
    kor-cite extract examples/papers.jsonl --top 5
    kor-cite extract --text "Graph kernels compare molecules by their substructures."
    kor-cite extract --all --format csv --output keyphrases.csv
    """
    is_text = text is not None or bool(title)
    if sum(map(bool, (paths, paper_id, all_papers, is_text))) != 1:
        raise OptionError("name exactly one source: PATH..., --paper-id ID, --all or --text TEXT")
    if save and not all_papers:
        raise OptionError("--save needs --all")
    chosen_format = flags.chosen_format(format, output, get_args(Format))
    options = Options(
        method=method,
        top=parse_top(top),
        threshold=threshold,
        contexts=contexts,
        absent=absent,
        explain=explain,
        exclude=kor_cite.read_phrases(exclude) if exclude else (),
        vocabulary=kor_cite.read_phrases(vocabulary) if vocabulary else None,
        model=model,
        spacy_model=spacy_model,
        encoder=encoder,
        bias=bias,
        window=window,
        nested_words=nested_words,
        neighbours=neighbours,
        seed=seed,
    )
    from kor_cite.extraction.in_memory import extract_pairs
    from kor_cite.io.reading import typed_paper

    problems, total = Problems(), None
    pairs: Iterable[tuple[Paper, Result]]
    with ExitStack() as stack:
        library = None
        if paper_id or all_papers:
            library = stack.enter_context(kor_cite.Library(db, create=False))
        elif "://" in db or Path(db).expanduser().exists():
            with suppress(kor_cite.MissingStoreError):  # a store only lends its model here
                library = stack.enter_context(kor_cite.Library(db, create=False))
        if library and not (paths or is_text):
            chosen = [library.get(name) for name in paper_id] if paper_id else None
            total = len(chosen) if chosen else library.count()
            pairs = library.extract_pairs(
                options, chosen, save=save, jobs=jobs, scheduler=scheduler
            )
        else:
            reading = flags.read_options(input_format, context_words, columns, about)
            papers = (
                kor_cite.read_papers(flags.inputs(paths), **problems.callbacks, **reading)
                if paths
                else [typed_paper(text or "", title)]
            )
            stored = library.stored_model if library else None
            pairs = extract_pairs(
                papers, options, stored_model=stored, jobs=jobs, scheduler=scheduler
            )
        count, used = 0, ""

        def watched() -> Iterator[tuple[Paper, Result]]:
            nonlocal count, used
            for paper, result in pairs:
                count, used = count + 1, _method_and_model(result)
                for warning in result.warnings:
                    problems.warn(warning, result.id)
                if not result and chosen_format == "csv":
                    problems.warn("a paper with no keyphrases has no row", result.id)
                report("Papers", count, total)
                yield paper, result
            if output and paths and not count:
                raise kor_cite.InputError(f"no paper could be read, so {output} was not written")

        with progress(shown=output is not None or not sys.stdout.isatty()) as report:
            if chosen_format == "table":
                chunks = result_tables(result for _, result in watched())
            else:
                chunks = formatted(watched(), chosen_format)
            write(chain("\ufeff" * bom, chunks), output)
    summary = f"{counted(count, 'paper')}{used}."
    if (redone := getattr(pairs, "redone", None)) is not None:
        summary += f" {redone:,} extracted and saved, {count - redone:,} up to date."
    say(summary)
    problems.finish()


def _method_and_model(result: Result) -> str:
    models = {
        None: "",
        "bundled": " with the bundled model",
        "store": " with the store's trained model",
    }
    return f", by {result.method}{models.get(result.model, f' with the model {result.model}')}"
