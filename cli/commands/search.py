"""kor-cite search and keyphrases"""

from typing import Annotated, Any, Literal, get_args

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.terminal import counted, records, say
from kor_cite.highlighting import displayed
from kor_cite.io.output import chosen_format, write_file

Limit = Annotated[int, Option("--limit", "--top", metavar="N", help="At most this many.")]


def search(
    phrase: Annotated[
        list[str], Argument(metavar="PHRASE", help="A keyphrase in any wording, or its acronym.")
    ],
    limit: Limit = 20,
    format: flags.FormatOfOutput = None,
    output: flags.Output = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Find papers by the keyphrases that `extract --all --save` kept.

    \b
    kor-cite search "graph kernels"
    """
    chosen = chosen_format(format, output, get_args(flags.Formats))
    query = " ".join(phrase)
    with kor_cite.Library(db, create=False) as library:
        hits = [hit.to_json() for hit in library.search(query, limit=limit, saved_only=True)]
        if library.search(query, limit=1, offset=limit, saved_only=True):
            say(f"These are the best {limit:,}; --limit shows more.")
        _warn_of_unsaved(library)
        suggestion = None if hits else _suggestion(library, query)
    if chosen in ("table", "csv"):
        hits = [hit | {"title": displayed(hit["title"])} for hit in hits]
    if chosen == "table":
        hits = [hit | {"score": f"{hit['score']:.2f}"} for hit in hits]
    if not hits:
        hint = f' Did you mean "{suggestion}"?' if suggestion else ""
        say(f"No paper has that keyphrase.{hint}")
    if hits or output or chosen != "table":
        columns = ["id", "year", "score", "phrase", "title"]
        if any("decision" in hit for hit in hits):
            columns.append("decision")
        write_file([records(hits, columns, chosen)], output)


def keyphrases(
    by: Annotated[
        Literal["year"] | None, Option(help="Also count the papers of each year.")
    ] = None,
    limit: Limit = 20,
    format: flags.FormatOfOutput = None,
    output: flags.Output = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """List the collection's leading keyphrases, from what `extract --all --save` kept.

    \b
    kor-cite keyphrases --by year
    """
    chosen = chosen_format(format, output, get_args(flags.Formats))
    with kor_cite.Library(db, create=False) as library:
        topics = library.keyphrases(limit=limit, saved_only=True)
        _warn_of_unsaved(library)
    years = sorted({year for topic in topics for year in topic.by_year}) if by else []
    if by and not years:
        say("None of these papers has a year.")
    rows: list[dict[str, Any]] = []
    for topic in topics:
        rows.append({"phrase": topic.phrase, "papers": topic.papers})
        if by and chosen.startswith("json"):
            rows[-1]["by_year"] = topic.by_year
        else:
            rows[-1] |= {str(year): topic.by_year.get(year, 0) for year in years}
    write_file([records(rows, ["phrase", "papers", *map(str, years)], chosen)], output)


def _suggestion(library: "kor_cite.Library", query: str) -> str | None:
    """Return a query close to this one, if there is one that finds a paper."""
    suggestion = library.finder.suggestion(query)
    if suggestion and library.search(suggestion, limit=1, saved_only=True):
        return suggestion
    return None


def _warn_of_unsaved(library: "kor_cite.Library") -> None:
    from kor_cite.library.saved import outdated_note

    outdated = library.saved.outdated_count()
    notes = []
    if unsaved := library.pending()["unsaved"] - outdated:
        notes.append(f"this leaves out {counted(unsaved, 'paper')}")
    if outdated:
        notes.append(outdated_note(outdated))
    if notes:
        say(f"Warning: {', and '.join(notes)}; run `kor-cite extract --all --save`.")
