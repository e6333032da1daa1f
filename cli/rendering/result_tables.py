"""Results as people read them in a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from cli.rendering.terminal import printable
from kor_cite import Keyphrase, Paper, Result


def result_tables(pairs: Iterable[tuple[Paper, Result]]) -> Iterator[str]:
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
