"""Results as people read them in a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from cli.rendering.terminal import printable
from kor_cite import Context, Keyphrase, Paper, Result
from kor_cite.highlighting import displayed
from kor_cite.origins import origin_words

DECIDED = {"accept": "accepted by a person", "add": "added by a person"}


def result_tables(pairs: Iterable[tuple[Paper, Result]], _: object = None) -> Iterator[str]:
    """Yield each result as a heading and a numbered list.

    The second argument is the layout that every writer of results is given, which a table ignores.
    """
    for number, (_, result) in enumerate(pairs):
        if number:
            yield "\n"
        yield printable(f"{result.id}  {displayed(result.title)}").rstrip() + "\n"
        for rank, keyphrase in enumerate(result, 1):
            yield "".join(f"{printable(line)}\n" for line in _lines(rank, keyphrase))
        if not result:
            yield "  (no keyphrases)\n"


def _lines(rank: int, keyphrase: Keyphrase) -> Iterator[str]:
    variants = f" ({'; '.join(keyphrase.variants)})" if keyphrase.variants else ""
    absent = "" if keyphrase.present else f"  [absent] {origin_words(keyphrase)}".rstrip()
    name = keyphrase.phrase + variants
    if concept := keyphrase.concept:
        uri = f" <{concept.uri}>" if concept.uri else ""
        wording = "" if name.casefold() == concept.label.casefold() else f' as "{name}"'
        name = concept.label + uri + wording
    decided = f"  [{DECIDED[keyphrase.decision]}]" if keyphrase.decision else ""
    yield f"{rank:4}  {keyphrase.score:5.3f}  {name}{absent}{decided}"
    indent = " " * 13
    for reason in keyphrase.reasons:
        yield f"{indent}{reason.effect:+.2f}  {reason.text}"
    for context in keyphrase.contexts:
        quoted = quotation(context)
        yield from textwrap.wrap(quoted, 100, initial_indent=indent, subsequent_indent=f"{indent} ")


def quotation(context: Context) -> str:
    """Return a context in quotes, followed by where it comes from."""
    source = ", ".join(
        str(fact) for fact in (context.title, context.year, context.paper_id) if fact
    )
    if context.is_own:
        source = f"this paper, citing {source}" if source else "this paper"
    return f'"{displayed(context.printed)}"' + (f" ({displayed(source)})" if source else "")
