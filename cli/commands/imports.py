"""kor-cite imports"""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.imports import print_changes
from cli.rendering.terminal import counted, records, say
from kor_cite import DecisionsAtStakeError, OptionError
from kor_cite.io.output import write_file

if TYPE_CHECKING:
    from kor_cite import Import

_NAMED_PAPERS = 3


def imports(
    number: Annotated[
        int | None, Argument(metavar="[NUMBER]", help="List the papers of this import.")
    ] = None,
    undo: Annotated[
        int | None, Option(metavar="NUMBER", help="Make the store what it would be without it.")
    ] = None,
    yes: Annotated[
        bool, Option("--yes", help="Undo it even if people's decisions go with its papers.")
    ] = False,
    format: flags.Format = "table",
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """List past ingests, uploads and fetches, or undo one.

    \b
    kor-cite imports
    kor-cite imports --undo 2
    """
    if number is not None and undo is not None:
        raise OptionError("give either a NUMBER to list, or --undo NUMBER")
    with kor_cite.Library(db, create=False) as library:
        if undo is not None:
            _undo(library, undo, yes)
        elif number is not None:
            papers = [paper._asdict() for paper in library.imported(number)]
            write_file([records(papers, ["id", "year", "title"], format)])
        else:
            rows = [_row(library, entry, format) for entry in library.imports()]
            if rows or format != "table":
                write_file([records(rows, ["number", "time", "from", "records", "papers"], format)])
            else:
                say("The store has no import that can be undone.")


def _undo(library: "kor_cite.Library", number: int, is_sure: bool) -> None:
    try:
        done = library.undo_import(number, discard_decisions=is_sure)
    except DecisionsAtStakeError as error:
        if not sys.stdin.isatty():
            raise
        say(f"Warning: {error.stake}.")
        if not typer.confirm("Undo it all the same?", err=True):
            raise typer.Exit(1) from None
        done = library.undo_import(number, discard_decisions=True)
    parts = [f"{counted(done.removed, 'paper')} removed"]
    if done.restored:
        parts.append(f"{done.restored:,} brought back")
    if done.decisions:
        parts.append(f"{counted(done.decisions, 'decision')} discarded")
    total = counted(library.count(), "paper")
    print(f"Import {number} is undone: {', '.join(parts)}. {library.name} holds {total}.")
    print_changes(done.changes)


def _row(library: "kor_cite.Library", entry: "Import", format: str) -> dict[str, Any]:
    names = [paper.id for paper in library.imported(entry.number)]
    if format in ("json", "jsonl"):
        return entry.to_json() | {"papers": names}
    source = _and_more(entry.files, entry.file_count) or "a program"
    if entry.kind == "fetch":
        source = f'fetch of "{entry.about}"' if entry.about else f"fetch from {source}"
    outcomes = [f"{count:,} {name}" for name, count in entry.outcomes.items()]
    if not entry.is_finished:
        outcomes.append("not finished")
    return {
        "number": entry.number,
        "time": entry.time.astimezone().strftime("%Y-%m-%d %H:%M"),
        "from": source,
        "records": ", ".join(outcomes),
        "papers": _and_more(names[:_NAMED_PAPERS], len(names)),
    }


def _and_more(names: Sequence[str], count: int) -> str:
    """List the names, and say how many of `count` they leave out."""
    more = f" and {count - len(names):,} more" if count > len(names) else ""
    return ", ".join(names) + more
