"""Extract keyphrases in memory, with no store."""

import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from citegraph.errors import InputError
from citegraph.lines import paper_from_line
from citegraph.paper import Paper
from kor.keyphrase import Span
from kor_cite.extraction.finishing import finished
from kor_cite.extraction.plan import MAX_COLLECTION, make_plan
from kor_cite.extraction.running import batches, run
from kor_cite.io.reading import PaperLike, as_papers
from kor_cite.keywords import ExtractOptions, RunOptions, checks_keywords
from kor_cite.options import Options
from kor_cite.result import Result

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection
    from kor_cite.extraction.lending import Lender

Table = TypeVar("Table")
_SPOOLED_IN_MEMORY = 2**26
_LONGEST_TITLE = 35  # in words
_SENTENCE_BREAK = re.compile(r"[a-z)]{3}\.\s+[A-Z]")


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
    """The keyphrases of one paper. `options` are those of `Options`.

    A lone text that is too long for a title is read as an abstract. Its spans still say "title".
    """
    line = {"id": id, "title": title, "abstract": abstract}
    contexts = {"cited_contexts": cited_contexts, "citing_contexts": citing_contexts}
    paper = paper_from_line(line | contexts, require_text=False)
    if paper.abstract or not _is_prose(paper.title):
        return next(extract_batch([paper], **options))
    found = next(extract_batch([replace(paper, title="", abstract=paper.title)], **options))
    keyphrases = tuple(
        replace(one, spans=tuple(Span("title", span.start, span.end) for span in one.spans))
        for one in found
    )
    return replace(found, keyphrases=keyphrases, title=paper.title, abstract="")


def _is_prose(text: str) -> bool:
    has_sentences = text.rstrip().endswith(".") and _SENTENCE_BREAK.search(text)
    return bool(has_sentences) or len(text.split(None, _LONGEST_TITLE)) > _LONGEST_TITLE


@checks_keywords(ExtractOptions)
def extract_batch(
    papers: Iterable[PaperLike | str],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Unpack[ExtractOptions],
) -> Iterator[Result]:
    """Stream one result for each `Paper`, paper line, abstract or row of a table, in order.

    An empty one gets an empty result. It is far faster than one at a time.
    """
    given = as_papers(papers, may_be_empty=True)
    pairs = extract_pairs(given, Options(**options), jobs=jobs, scheduler=scheduler)
    return (result for _, result in pairs)


@checks_keywords(RunOptions)
def extract_table(
    table: Table, *, columns: Mapping[str, str] = {}, **options: Unpack[RunOptions]
) -> Table:
    """A pandas or Polars table, with `extracted_keyphrases` and `keyphrase_scores` added.

    A vocabulary adds `concept_labels` and `concept_uris`. `columns` names a field's column where
    it has none of the usual names, as in `{"abstract": "Body"}`.
    """
    from kor_cite.io.frames import with_columns

    if not hasattr(table, "columns"):
        raise InputError(f"a DataFrame is expected, not a {type(table).__name__}")
    rows: Any = table
    results = list(extract_batch(as_papers(rows, may_be_empty=True, columns=columns), **options))
    added: dict[str, list[list[Any]]] = {
        "extracted_keyphrases": [one.phrases for one in results],
        "keyphrase_scores": [[one.score for one in own] for own in results],
    }
    if options.get("vocabulary") is not None:
        added["concept_labels"] = [one.terms for one in results]
        added["concept_uris"] = [
            [one.concept and one.concept.uri for one in own] for own in results
        ]
    extended: Table = with_columns(table, added)
    return extended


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
