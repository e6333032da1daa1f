"""Extract keyphrases in memory, with no store."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from citegraph.errors import InputError
from citegraph.lines import paper_from_line
from kor.keyphrase import Span
from kor_cite.extraction.extracting import extract_from
from kor_cite.extraction.given_papers import GivenPapers
from kor_cite.io.pasted_spans import with_spans_in
from kor_cite.io.reading import PaperLike, as_papers, pasted_document
from kor_cite.keywords import ExtractOptions, RunOptions, checks_keywords
from kor_cite.options import Options
from kor_cite.result import Result

Table = TypeVar("Table")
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
    """Return the keyphrases of one paper. `options` are those of `Options`.

    A lone text that is too long for a title is read as an abstract, or as a whole document
    if it is longer still. So is a long `abstract`. Spans name and index the argument as it came.
    """
    line = {"id": id, "title": title, "abstract": abstract}
    contexts = {"cited_contexts": cited_contexts, "citing_contexts": citing_contexts}
    paper = paper_from_line(line | contexts, require_text=False)
    text, own_title = (paper.abstract, paper.title) if paper.abstract else (paper.title, "")
    if document := pasted_document(text, own_title):
        whole = replace(paper, title=document.title, abstract=document.abstract, body=document.body)
        result = next(extract_batch([whole], **options))
        field = "abstract" if paper.abstract else "title"
        return with_spans_in(text, field, whole, result, has_own_title=bool(own_title.strip()))
    if paper.abstract or not _is_prose(paper.title):
        return next(extract_batch([paper], **options))
    result = next(extract_batch([replace(paper, title="", abstract=paper.title)], **options))
    keyphrases = tuple(
        replace(
            keyphrase, spans=tuple(Span("title", span.start, span.end) for span in keyphrase.spans)
        )
        for keyphrase in result
    )
    return replace(result, keyphrases=keyphrases, title=paper.title, abstract="")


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
    source = GivenPapers(as_papers(papers, may_be_empty=True))
    pairs = extract_from(source, Options(**options), jobs=jobs, scheduler=scheduler)
    return (result for _, result in pairs)


@checks_keywords(RunOptions)
def extract_table(
    table: Table, *, columns: Mapping[str, str] = {}, **options: Unpack[RunOptions]
) -> Table:
    """Return a pandas or Polars table with `extracted_keyphrases` and `keyphrase_scores` added.

    `keyphrase_present` and `keyphrase_found_in` mark the phrases that the paper does not say.
    A vocabulary adds `concept_labels` and `concept_uris`. `columns` names a field's column where
    it has none of the usual names, as in `{"abstract": "Body"}`.
    """
    from kor_cite.io.frames import with_results

    if not hasattr(table, "columns"):
        raise InputError(f"a DataFrame is expected, not a {type(table).__name__}")
    rows: Any = table
    results = list(extract_batch(as_papers(rows, may_be_empty=True, columns=columns), **options))
    has_vocabulary = options.get("vocabulary") is not None
    extended: Table = with_results(table, results, has_vocabulary=has_vocabulary)
    return extended
