"""Extract keyphrases in memory, with no store."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Unpack

from citegraph.lines import paper_from_line
from citegraph.paper import Paper
from kor_cite.extraction.finishing import finished
from kor_cite.extraction.plan import MAX_COLLECTION, make_plan
from kor_cite.extraction.running import batches, run
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.keywords import ExtractOptions, RunOptions, checks_keywords
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from ceke.network.collection import Collection
    from kor_cite.extraction.lending import Lender

_SPOOLED_IN_MEMORY = 2**26


@checks_keywords(RunOptions)
def extract(
    title: str = "",
    abstract: str = "",
    *,
    cited_contexts: Sequence[Any] = (),
    citing_contexts: Sequence[Any] = (),
    id: str | None = None,
    **options: Unpack[RunOptions],
) -> Result:
    """The keyphrases of one paper. `options` are those of `Options`."""
    line = {"id": id, "title": title, "abstract": abstract}
    contexts = {"cited_contexts": cited_contexts, "citing_contexts": citing_contexts}
    return next(extract_batch([paper_from_line(line | contexts, require_text=False)], **options))


@checks_keywords(ExtractOptions)
def extract_batch(
    papers: Iterable[PaperLike],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Unpack[ExtractOptions],
) -> Iterator[Result]:
    """Stream one result for each `Paper` or paper line, in order. Far faster than one at a time."""
    pairs = extract_pairs(as_papers(papers), Options(**options), jobs=jobs, scheduler=scheduler)
    return (result for _, result in pairs)


def extract_pairs(
    papers: Iterable[Paper],
    options: Options,
    *,
    lender: "Lender | None" = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[tuple[Paper, Result]]:
    """Each paper with its result. A method that needs neighbours finds them among these papers."""
    stream, held = iter(papers), list[Paper]()

    def collection() -> list[Paper]:
        held.extend(islice(stream, MAX_COLLECTION))
        return held

    def labelled() -> list[Paper]:
        stored = lender.labelled() if lender else ()
        known = {(one.id, one.title) for one in stored}
        return [*stored, *(one for one in collection() if (one.id, one.title) not in known)]

    def index() -> "Collection":
        from kor_cite.extraction.indexing import index_of

        nonlocal stream
        first_pass, stream = _twice(stream)
        return index_of(first_pass, lender.index() if lender else None)

    plan = make_plan(options, lender.model if lender else None, collection, index, labelled)
    pairs = run(plan, chain(held, stream), jobs=jobs, scheduler=scheduler)
    if lender is None:
        return finished(pairs, plan)
    review = lender.concepts.reviewer(options)
    # Only the store's own rules apply to papers from elsewhere.
    return finished(pairs, plan, lambda paper, result: review(paper.bare(), result))


def _twice(papers: Iterator[Paper]) -> tuple[Iterator[Paper], Iterator[Paper]]:
    """The second pass reads what the first spooled, so that memory does not hold every paper."""
    spool = tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY)  # noqa: SIM115

    def first() -> Iterator[Paper]:
        for batch in batches(papers):
            pickle.dump(batch, spool)
            yield from batch

    def second() -> Iterator[Paper]:
        with spool:
            end = spool.tell()
            spool.seek(0)
            while spool.tell() < end:
                yield from pickle.load(spool)

    return first(), second()
