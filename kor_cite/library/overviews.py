"""See the collection as a whole. Papers that have no saved result are extracted first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from citegraph.errors import NothingExtractedError
from citegraph.paper import Paper
from kor_cite.concepts.parts import Concepts
from kor_cite.extraction.extracting import extract_from
from kor_cite.extraction.given_papers import GivenPapers
from kor_cite.keywords import MapOptions, OverviewOptions, QueryOptions
from kor_cite.library.saved import SavedResults
from kor_cite.options import DEFAULT_TOP, Options
from kor_cite.result import Result
from storage.store import Store

if TYPE_CHECKING:
    from kor_cite.overview.corpus import Corpus
    from kor_cite.overview.mapping import TopicMap
    from kor_cite.overview.mentions import Mentions
    from kor_cite.overview.search_string.result import SearchString
    from kor_cite.overview.trends import Trends

DEFAULT_TITLE = "The literature at a glance"


class Overviews:
    def __init__(self, store: Store, concepts: Concepts, saved: SavedResults) -> None:
        self._store, self._concepts, self._saved = store, concepts, saved
        self._cache = concepts.cache

    def map(self, options: MapOptions) -> "TopicMap":
        from kor_cite.overview.mapping import make_map

        corpus = self.corpus(options)
        drawing = _drawing_options(options)
        question = "map", corpus, *drawing.items()
        return self._cache.get(question, lambda: make_map(corpus, self._citations(), **drawing))

    def trends(self, min_count: int | None, options: OverviewOptions) -> "Trends":
        from kor_cite.overview.trends import find_trends

        corpus = self.corpus(options)
        if on_progress := options.get("on_progress"):
            on_progress("Counting mentions", 0, 1)
        question = "trends", corpus, min_count
        return self._cache.get(
            question, lambda: find_trends(corpus, self.mentions(corpus), min_count=min_count)
        )

    def mentions(self, corpus: "Corpus") -> "Mentions":
        """Read every title and abstract for the phrases that could have a trend."""
        from kor_cite.overview.mentions import find_mentions
        from kor_cite.overview.trends import testable_concepts

        return find_mentions(self._store, self._concepts, corpus, testable_concepts(corpus))

    def search_string(
        self, seeds: Sequence[str], query: QueryOptions, options: OverviewOptions
    ) -> "SearchString":
        from kor_cite.overview.search_string.proposal import Request, propose

        given = Options(vocabulary=query.get("vocabulary")).concepts
        self._make_ready(options)
        vocabulary = given or self._saved.options.get().concepts
        request = Request(seeds, query.get("concepts", ()), query.get("add", ()), vocabulary)
        keywords, years = options.get("keywords", "ours"), options.get("years")
        return propose(self._store, self._concepts, request, keywords, years, self._ten_best)

    def _ten_best(self, papers: Sequence[Paper]) -> dict[str, Result]:
        """Return each paper's ten best phrases by id, if the saved lists may have stopped early.

        A query needs the lesser terms that a list of tags is better without.
        """
        saved = self._saved.options.get()
        if (saved.top, saved.threshold, saved.vocabulary) != (None, None, None):
            return {}
        options = Options(top=DEFAULT_TOP, exclude=saved.exclude, language=saved.language)
        return {paper.id: result for paper, result in extract_from(GivenPapers(papers), options)}

    def report(
        self, title: str | None, seeds: Sequence[str], query: QueryOptions, options: MapOptions
    ) -> bytes:
        """Return the report. It has a search string if any seeds or concepts are given."""
        from kor_cite.overview.provenance import find_provenance
        from kor_cite.overview.report import make_report

        corpus = self.corpus(options)
        try:
            topic_map = self.map(options)
        except NothingExtractedError:
            topic_map = None
        wants_query = seeds or any(query.values())
        return make_report(
            (title or "").strip() or DEFAULT_TITLE,
            corpus,
            find_provenance(self._store, self._concepts, corpus),
            topic_map=topic_map,
            trends=self.trends(None, options),
            search_string=self.search_string(seeds, query, options) if wants_query else None,
        )

    def corpus(self, options: OverviewOptions) -> "Corpus":
        """Return which papers have which concepts, among the years and keywords asked for."""
        from kor_cite.overview.corpus import load_corpus, year_range

        keywords, years = options.get("keywords", "ours"), options.get("years")
        question = "corpus", keywords, years is None, year_range(years)
        self._make_ready(options)
        if on_progress := options.get("on_progress"):
            on_progress("Relating phrases", 0, 1)
        return self._cache.get(
            question, lambda: load_corpus(self._store, self._concepts, keywords, years)
        )

    def _make_ready(self, options: OverviewOptions) -> None:
        if not options.get("saved_only"):
            self._saved.save_pending(options.get("on_progress"))
        self._concepts.index.require()

    def _citations(self) -> list[tuple[str, str, int]]:
        return self._cache.get("citations", self._store.citations)


def _drawing_options(options: MapOptions) -> dict[str, Any]:
    """Return the options that shape a map, without those that choose its papers."""
    choosing = OverviewOptions.__annotations__
    return {name: value for name, value in options.items() if name not in choosing}
