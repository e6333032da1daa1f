"""kor-cite cited-for"""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, get_args

from typer import Option

import kor_cite
from cli import flags
from cli.rendering.result_tables import quotation
from cli.rendering.terminal import counted, printable, records, say
from kor_cite.highlighting import displayed
from kor_cite.io.output import chosen_format, json_line, write_file

if TYPE_CHECKING:
    from kor_cite import CitedFor, CitedPhrase

_INDENT = " " * 6


def cited_for(
    paper_id: flags.PaperId,
    top: Annotated[
        int | None,
        Option(metavar="K", help="List this many. By default up to ten that have enough support."),
    ] = None,
    format: flags.FormatOfOutput = None,
    output: flags.Output = None,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """List what other papers cite a paper for.

    \b
    kor-cite cited-for example-1
    """
    chosen = chosen_format(format, output, get_args(flags.Formats))
    with kor_cite.Library(db, create=False) as library:
        found = library.cited_for(paper_id, top=top)
    if chosen == "table":
        write_file((f"{printable(line).rstrip()}\n" for line in _lines(found)), output)
    elif chosen == "csv":
        rows = [_row(found.id, rank, cited) for rank, cited in enumerate(found.phrases, 1)]
        write_file([records(rows, _COLUMNS, "csv")], output)
    else:
        write_file([json_line(found.to_line())], output)
    for warning in found.warnings:
        say(f"Warning: {warning}.")


def _lines(found: "CitedFor") -> Iterator[str]:
    yield f"{found.id}  {displayed(found.title)}"
    yield f"Cited in {_support(found.passages, found.citing_papers)}."
    for rank, cited in enumerate(found.phrases, 1):
        keyphrase = cited.keyphrase
        variants = f" ({'; '.join(keyphrase.variants)})" if keyphrase.variants else ""
        unsaid = "" if keyphrase.present else f"  [not in its {found.text_searched}]"
        yield ""
        yield f"{rank:4}  {keyphrase.phrase}{variants}{unsaid}"
        support = _support(len(cited.passages), cited.citing_papers)
        yield _INDENT + ", ".join(filter(None, [support, cited.period]))
        quoted = quotation(cited.passages[0].excerpt())
        yield from textwrap.wrap(quoted, 100, initial_indent=_INDENT, subsequent_indent=_INDENT)


def _support(passages: int, papers: int) -> str:
    return counted(passages, "passage") + (f" from {counted(papers, 'paper')}" if papers else "")


_COLUMNS = (
    *("id", "rank", "phrase", "score", "present", "passages", "citing_papers"),
    *("first_year", "last_year", "quotation", "source_id", "source_title"),
)


def _row(paper_id: str, rank: int, cited: "CitedPhrase") -> dict[str, object]:
    quoted = cited.passages[0]
    cells = (
        *(paper_id, rank, cited.phrase, cited.keyphrase.score),
        *(str(cited.keyphrase.present).lower(), len(cited.passages), cited.citing_papers or None),
        *(min(cited.years, default=None), max(cited.years, default=None)),
        *(quoted.text, quoted.context.paper_id, displayed(quoted.context.title or "")),
    )
    return dict(zip(_COLUMNS, cells, strict=True))
