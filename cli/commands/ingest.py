"""kor-cite ingest"""

from itertools import count
from typing import Annotated

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.imports import print_changes
from cli.rendering.terminal import Problems, counted, progress


def ingest(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Files, folders or archives; - for stdin.")
    ],
    input_format: flags.InputFormat = None,
    context_words: flags.ContextWords = flags.DEFAULT_CONTEXT_WORDS,
    columns: flags.Columns = None,
    about: flags.About = None,
    encoding: flags.Encoding = None,
    language: Annotated[
        str | None,
        Option(
            metavar="CODE",
            help="Of a record in several languages, take this one and not English, such as pt.",
        ),
    ] = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Store papers, and link them by their citations.

    \b
    kor-cite ingest examples/papers.jsonl
    kor-cite ingest articles/ scopus.csv --db review.db
    kor-cite ingest repository.csv --language pt
    """
    options = flags.read_options(input_format, context_words, columns, about, encoding)
    options["language"] = language
    problems = Problems()
    read = count(1)
    with kor_cite.Library(db) as library, progress() as report:
        done = library.ingest(
            flags.inputs(paths),
            on_record=lambda _: report("Records read", next(read), None),
            **problems.callbacks,
            **options,
        )
        parts = [
            f"{counted(done.added, 'paper')} added",
            f"{done.updated:,} updated",
            f"{done.unchanged:,} unchanged",
        ]
        if done.merged:
            parts.append(f"{done.merged:,} merged with the same paper from another source")
        if done.fragments:
            parts.append(f"{counted(done.fragments, 'record')} of citations alone")
        if done.withdrawn:
            parts.append(f"{done.withdrawn:,} withdrawn")
        total = counted(library.count(), "paper")
    print(f"{', '.join(parts)}, {done.skipped:,} skipped. {library.name} holds {total}.")
    print_changes(done.changes, done.number)
    problems.finish()
