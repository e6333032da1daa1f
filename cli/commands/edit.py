"""kor-cite correct, split and remove"""

from typing import Annotated

from typer import Argument, Option

import kor_cite
from cli import flags
from cli.rendering.terminal import printable
from kor_cite import OptionError


def correct(
    paper_id: flags.PaperId,
    field: Annotated[
        str, Argument(help="title, abstract, doi, year, venue, authors, keyphrases or subjects.")
    ],
    value: Annotated[
        str | None, Argument(help='Semicolons part authors or keyphrases; "" empties the field.')
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Go back to what the files say.")] = False,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Correct one field of a paper, whatever is ingested later.

    \b
    kor-cite correct example-1 year 2011
    """
    if undo == (value is not None):
        raise OptionError("give either a VALUE or --undo")
    field = field.strip().lower()
    with kor_cite.Library(db, create=False) as library:
        if undo:
            paper = library.correct(paper_id, undo=[field])
        else:
            paper = library.correct(paper_id, undo=[], **{field: value})
    now = getattr(paper, field)
    if isinstance(now, tuple):
        now = "; ".join(now)
    print(printable(f"The {field} of {paper.id}: {now or '(none)'}"))


def split(
    paper_id: flags.PaperId,
    records: Annotated[
        list[int] | None,
        Option("--record", metavar="N", help="A record, as `show` numbers them; may be repeated."),
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Let the records join again.")] = False,
    db: flags.Db = flags.DEFAULT_DB,
) -> None:
    """Undo a merge: make the named records a paper of their own, or else each record one.

    \b
    kor-cite split 10.1234/abc --record 2
    """
    with kor_cite.Library(db, create=False) as library:
        names = library.unsplit(paper_id) if undo else library.split(paper_id, records or ())
    print(printable(f"Now listed as {', '.join(names)}."))


def remove(paper_id: flags.PaperId, db: flags.Db = flags.DEFAULT_DB) -> None:
    """Remove a paper, with the contexts that came from it.

    \b
    kor-cite remove example-1
    """
    with kor_cite.Library(db, create=False) as library:
        print(f"Removed {printable(library.remove(paper_id))}.")
