"""kor-cite fetch"""

from typing import Annotated

import typer
from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.imports import print_changes
from cli.rendering.terminal import Problems, counted, progress, say
from kor_cite.options import FETCHED_CONTEXTS


def fetch(
    ids: Annotated[
        list[str] | None,
        Argument(
            metavar="[ID|FILE...]",
            help="DOIs, PMIDs, PMCIDs or arXiv ids, or a .txt, .csv or .xlsx of them.",
        ),
    ] = None,
    query: Annotated[
        str | None,
        Option(metavar="TEXT", help="Search for papers: by words, or a query of search-string."),
    ] = None,
    all_papers: Annotated[
        bool, Option("--all", help="Complete the stored papers that lack an abstract or citations.")
    ] = False,
    source: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Only semantic-scholar, openalex or europe-pmc; may be repeated."
        ),
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="At most this many papers; 100 for a query.")
    ] = None,
    max_contexts: Annotated[
        int, Option(metavar="N", help="At most this many citing sentences for a paper.")
    ] = FETCHED_CONTEXTS,
    refresh: Annotated[
        bool, Option("--refresh", help="Ask again for what was fetched before.")
    ] = False,
    encoding: flags.Encoding = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Get papers, with the sentences that cite them, from public web services.

    \b
    kor-cite fetch 10.1038/35002501 dois.txt
    kor-cite fetch --query "black silicon" --limit 200
    kor-cite fetch --all
    """
    with kor_cite.Library(db, create=not all_papers) as library, progress() as report:
        done = library.fetch(
            ids or (),
            query=query,
            all=all_papers,
            source=source,
            limit=limit,
            max_contexts=max_contexts,
            refresh=refresh,
            encoding=encoding,
            on_progress=report,
        )
        total = counted(library.count(), "paper")
    problems = Problems()
    for problem in done.problems:
        problems.callbacks["on_problem"](problem)
    for warning in done.warnings:
        problems.warn(warning.cause, warning.place)
    for name in done.missing:
        say(f"Not found: {name}")
    for name in done.unfinished:
        say(f"Not found yet: {name}")
    for service, cause in done.failures.items():
        say(f"{service} left some undone: {cause}. The same command goes on from here.")
    counts = (done.papers, "paper"), (done.abstracts, "abstract"), (done.contexts, "context")
    requests = counted(sum(done.requests.values()), "request")
    held = ", ".join(counted(count, noun) for count, noun in counts)
    print(f"{held}, after {requests}. {library.name} holds {total}.")
    print_changes(done.changes, done.number)
    problems.finish()
    if done.missing or done.failures:
        raise typer.Exit(1)
