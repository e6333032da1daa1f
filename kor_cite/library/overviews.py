"""See the collection as a whole. Papers that have no saved result are extracted first."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from kor_cite.io.output import write_file
from kor_cite.keywords import (
    Keywords,
    MapOptions,
    OnProgress,
    OverviewOptions,
    Years,
    checks_keywords,
)
from kor_cite.library.saved import Saved

if TYPE_CHECKING:
    from kor_cite.overview.corpus import Corpus
    from kor_cite.overview.mapping import TopicMap
    from kor_cite.overview.search_string.proposal import SearchString
    from kor_cite.overview.trends import Trends

DEFAULT_TITLE = "The literature at a glance"


class Overviews(Saved):
    @checks_keywords(MapOptions)
    def map(self, **options: Unpack[MapOptions]) -> "TopicMap":
        """The network of the `size` most prominent phrases, with its topics and their papers."""
        from kor_cite.overview.mapping import make_map

        corpus, own = self._corpus(**options)
        return self._concepts.cached(
            ("map", corpus, *own.items()), lambda: make_map(corpus, self._citations(), **own)
        )

    @checks_keywords(OverviewOptions)
    def trends(
        self, *, min_count: int | None = None, **options: Unpack[OverviewOptions]
    ) -> "Trends":
        """The phrases whose share of each year's papers is clearly rising or fading."""
        from kor_cite.overview.trends import find_trends

        corpus, _ = self._corpus(**options)
        return self._concepts.cached(
            ("trends", corpus, min_count), lambda: find_trends(corpus, min_count=min_count)
        )

    @checks_keywords(OverviewOptions)
    def search_string(
        self,
        seeds: Sequence[str] = (),
        *,
        concepts: Sequence[str] = (),
        **options: Unpack[OverviewOptions],
    ) -> "SearchString":
        """A Boolean query for more papers like the `seeds`, by default all that are stored.

        The query joins `concepts` by AND. Each is a phrase, or several parted by semicolons.
        """
        from kor_cite.overview.search_string.proposal import propose

        self._extract_pending(options.get("on_progress"), options.get("saved_only", False))
        return propose(
            self._store,
            self._concepts,
            seeds,
            concepts,
            options.get("keywords", "ours"),
            options.get("years"),
        )

    @checks_keywords(MapOptions)
    def report(
        self,
        output: str | os.PathLike[str] | None = None,
        *,
        title: str | None = None,
        **options: Unpack[MapOptions],
    ) -> str:
        """One HTML page that needs no other file. It is also written to any `output`."""
        from kor_cite.overview.report import make_report

        corpus, own = self._corpus(**options)
        page = make_report(
            corpus,
            self._citations(),
            title=title or DEFAULT_TITLE,
            options=self.saved_options(),
            rules=len(self._store.store_decisions()),
            is_reviewed=self._store.has_decisions(),
            outdated=self.outdated(),
            **own,
        )
        if output is not None:
            write_file([page], Path(output))
        return page.decode()

    def _corpus(
        self,
        keywords: Keywords = "ours",
        years: Years | None = None,
        on_progress: OnProgress | None = None,
        saved_only: bool = False,
        **others: Any,
    ) -> tuple["Corpus", dict[str, Any]]:
        from kor_cite.overview.corpus import load_corpus, year_range

        question = "corpus", keywords, years is None, year_range(years)
        self._extract_pending(on_progress, saved_only)
        if on_progress:
            on_progress("Relating phrases", 0, 1)
        return self._concepts.cached(
            question, lambda: load_corpus(self._store, self._concepts, keywords, years)
        ), others

    def _extract_pending(self, on_progress: OnProgress | None, saved_only: bool) -> None:
        if not saved_only:
            self.save_pending(on_progress=on_progress)
        self._concepts.require()

    def _citations(self) -> list[tuple[str, str, int]]:
        return self._concepts.cached("citations", self._store.citations)
