"""Extract keyphrases in memory, with no store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Unpack

from citegraph.lines import paper_from_line
from citegraph.paper import Paper
from kor_cite.extraction.plan import MAX_COLLECTION, make_plan
from kor_cite.extraction.running import run
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.keywords import ExtractOptions, RunOptions, checks_keywords
from kor_cite.options import Options
from kor_cite.result import Result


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
    stored_model: Callable[[str], bytes | None] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[tuple[Paper, Result]]:
    """Each paper with its result. A method that needs neighbours finds them among these papers."""
    stream, held = iter(papers), list[Paper]()

    def collection() -> list[Paper]:
        held.extend(islice(stream, MAX_COLLECTION))
        return held

    plan = make_plan(options, stored_model, collection)
    return run(plan, chain(held, stream), jobs=jobs, scheduler=scheduler)
