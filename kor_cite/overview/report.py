"""The `report` use case: a collection's size, topics, map, trends and method, on one page."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from citegraph.errors import NothingExtractedError
from kor_cite.methods import DEFAULT_METHOD
from kor_cite.options import DEFAULT_TOP, Options
from kor_cite.overview.corpus import Corpus
from kor_cite.overview.mapping import make_map
from kor_cite.overview.trends import find_trends
from kor_cite.overview.writing.pages import report_page

_LEADING = 20


def make_report(
    corpus: Corpus,
    citations: Iterable[tuple[str, str, int]],
    *,
    title: str,
    options: Options,
    rules: int,
    is_reviewed: bool,
    outdated: int,
    **map_options: Any,
) -> bytes:
    """Return the report as HTML. `options` are those behind the saved results."""
    try:
        topic_map, no_map = make_map(corpus, citations, **map_options), ""
    except NothingExtractedError:
        topic_map, no_map = None, "The papers share too few phrases for a map or for topics."
    leading: list[int] = (-corpus.prominence).argsort(kind="stable")[:_LEADING].tolist()
    leading = sorted(leading, key=lambda concept: -corpus.counts[concept])
    return report_page(
        topic_map,
        find_trends(corpus),
        title=title,
        years=Counter(paper.year for paper in corpus.papers if paper.year),
        papers=len(corpus.papers),
        keywords=corpus.keywords,
        no_map=no_map,
        leading=list(zip(corpus.names(leading), corpus.counts[leading].tolist(), strict=True)),
        method=options.method or DEFAULT_METHOD,
        top=options.top or (options.threshold is None and DEFAULT_TOP),
        vocabulary=options.concepts and (options.concepts.title or "a controlled list"),
        rules=rules,
        is_reviewed=is_reviewed,
        outdated=outdated,
    )
