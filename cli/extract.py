"""kor-cite extract"""

import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.terminal import Problems, Progress, counted, printable, progress, say, write
from kor_cite import Keyphrase, OptionError, Options, Paper, Result
from kor_cite.options import parse_top
from kor_cite.output import formatted

Pairs = Iterable[tuple[Paper, Result]]
_BY_SUFFIX = {".jsonl": "jsonl", ".csv": "csv", ".ris": "ris", ".bib": "bibtex"}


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
        Literal["table", "jsonl", "csv", "ris", "bibtex"] | None,
        Option(help="By default that of --output's suffix, or table."),
    ] = None,
    output: flags.Output = None,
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
    from kor_cite.extracting import extract_pairs
    from kor_cite.reading import typed_paper

    problems, total = Problems(), None
    pairs: Pairs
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
                kor_cite.read_papers(flags.inputs(paths), on_problem=problems, **reading)
                if paths
                else [typed_paper(text or "", title)]
            )
            stored = library.stored_model if library else None
            pairs = extract_pairs(
                papers, options, stored_model=stored, jobs=jobs, scheduler=scheduler
            )
        tally = _Tally()
        with progress(shown=output is not None or not sys.stdout.isatty()) as report:
            watched = tally.watch(pairs, report, total)
            chosen_format = format or _BY_SUFFIX.get((output or Path()).suffix.lower(), "table")
            write(
                _tables(watched) if chosen_format == "table" else formatted(watched, chosen_format),
                output,
            )
        tally.report(getattr(pairs, "redone", None))
    problems.finish()


class _Tally:
    """One summary at the end, rather than a warning for each paper."""

    def __init__(self) -> None:
        self._count = 0
        self._used = ""
        self._warnings: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)

    def watch(
        self, pairs: Pairs, report: Progress, total: int | None
    ) -> Iterator[tuple[Paper, Result]]:
        for paper, result in pairs:
            self._count += 1
            self._used = _method_and_model(result)
            for warning in result.warnings:
                self._warnings[warning] += 1
                self._examples[warning] = [*self._examples[warning], result.id][:3]
            report("Papers", self._count, total)
            yield paper, result

    def report(self, redone: int | None) -> None:
        for warning, count in self._warnings.items():
            more = f" and {count - 3:,} more" if count > 3 else ""
            say(f"Warning: {warning} ({', '.join(self._examples[warning])}{more})")
        saved = (
            ""
            if redone is None
            else f" {redone:,} extracted and saved, {self._count - redone:,} up to date."
        )
        say(f"{counted(self._count, 'paper')}{self._used}.{saved}")


def _method_and_model(result: Result) -> str:
    models = {
        None: "",
        "bundled": " with the bundled model",
        "store": " with the store's trained model",
    }
    return f", by {result.method}{models.get(result.model, f' with the model {result.model}')}"


def _tables(pairs: Pairs) -> Iterator[str]:
    for number, (_, result) in enumerate(pairs):
        yield "\n" * bool(number) + printable(f"{result.id}  {result.title}").rstrip() + "\n"
        for rank, keyphrase in enumerate(result, 1):
            yield "".join(f"{printable(line)}\n" for line in _lines(rank, keyphrase))
        if not result:
            yield "  (no keyphrases)\n"


def _lines(rank: int, keyphrase: Keyphrase) -> Iterator[str]:
    variants = f" ({'; '.join(keyphrase.variants)})" if keyphrase.variants else ""
    absent = "" if keyphrase.present else "  [absent]"
    yield f"{rank:4}  {keyphrase.score:5.3f}  {keyphrase.phrase}{variants}{absent}"
    indent = " " * 13
    for reason in keyphrase.reasons:
        yield f"{indent}{reason.effect:+.2f}  {reason.text}"
    for context in keyphrase.contexts:
        source = f" ({context.paper_id})" if context.paper_id else ""
        quoted = f'"{context.printed}"{source}'
        yield from textwrap.wrap(quoted, 100, initial_indent=indent, subsequent_indent=f"{indent} ")
