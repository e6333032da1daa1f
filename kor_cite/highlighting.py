"""Cut a text into plain and highlighted runs, for pages and notebooks."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from citegraph.tags import displayed, displayed_pieces
from kor.keyphrase import Keyphrase

__all__ = ["Run", "displayed", "notebook_html", "runs"]


class Run(NamedTuple):
    text: str
    score: float | None = None


def runs(text: str, field: str, keyphrases: Iterable[Keyphrase]) -> list[Run]:
    """The runs have no tags or entities. Where phrases overlap, the better one wins."""
    marked: list[tuple[int, int, float]] = []
    for keyphrase in keyphrases:
        for span in (span for span in keyphrase.spans if span.field == field):
            at = bisect(marked, span.start, key=lambda mark: mark[0])
            if all(
                end <= span.start or span.end <= start
                for start, end, *_ in marked[max(at - 1, 0) : at + 1]
            ):
                marked.insert(at, (span.start, span.end, keyphrase.score))
    cuts = [offset for start, end, _ in marked for offset in (start, end)]
    scores = [score for *_, marked_score in marked for score in (None, marked_score)]
    pieces = displayed_pieces(text, cuts)
    return [Run(*run) for run in zip(pieces, [*scores, None], strict=True)]


def notebook_html(
    title: str, abstract: str, keyphrases: Sequence[Keyphrase], warnings: Sequence[str]
) -> str:
    def marked(text: str, field: str) -> str:
        return "".join(
            escape(text) if score is None else f'<mark title="{score:.2f}">{escape(text)}</mark>'
            for text, score in runs(text, field, keyphrases)
        )

    heading = f"<strong>{marked(title, 'title')}</strong>" if abstract else marked(title, "title")
    paragraphs = heading * bool(title), marked(abstract, "abstract"), *map(escape, warnings)
    items = "".join(
        f"<li>{escape(one.term)} <small>{one.score:.2f}</small></li>" for one in keyphrases
    )
    # The classes keep a notebook from reading dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"{''.join(f'<p>{one}</p>' for one in paragraphs if one)}<ol>{items}</ol></div>"
    )
