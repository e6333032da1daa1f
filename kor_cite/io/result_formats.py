"""Write results for scripts, spreadsheets, reference managers and repositories."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from citegraph.errors import InputError, OptionError
from citegraph.paper import Paper
from citegraph.readers.base import Caveat, Problem
from citegraph.writers.terms import Authority, Term
from kor.keyphrase import Keyphrase
from kor_cite.io.output import Chunks, chosen_format, json_line, table_chunks, write_file
from kor_cite.options import Options
from kor_cite.result import Result

Pairs = Iterable[tuple[Paper, Result]]
Rows = Iterator[Sequence[object]]
_CONCEPT_COLUMNS = ("concept.label", "concept.uri")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a format must know before its first row."""

    authority: Authority | None = None
    """Set under a vocabulary."""
    has_decisions: bool = False
    dspace_field: str | None = None
    on_warning: Callable[[Problem], object] = lambda _: None


def authority_of(options: Options) -> Authority | None:
    if (vocabulary := options.concepts) is None:
        return None
    return Authority(vocabulary.title, vocabulary.uri, vocabulary.language(options.label_language))


def _lines(pairs: Pairs, layout: Layout) -> Chunks:
    return (json_line(result.to_line()) for _, result in pairs)


def _phrase_rows(pairs: Pairs, layout: Layout) -> Rows:
    concepts, decisions = layout.authority is not None, layout.has_decisions
    header = ("id", "title", "rank", "phrase", "score", "present")
    yield (*header, *_CONCEPT_COLUMNS * concepts, *["decision"] * decisions)
    for _, result in pairs:
        if not result:
            layout.on_warning(Caveat(result.id, "a paper with no keyphrases has no row"))
        for rank, one in enumerate(result, 1):
            row = (result.id, result.title, rank, one.phrase, one.score, str(one.present).lower())
            yield (*row, *_concept_cells(one) * concepts, *[one.decision] * decisions)


def _concept_cells(keyphrase: Keyphrase) -> tuple[str, str]:
    concept = keyphrase.concept
    return (concept.label, concept.uri or "") if concept else ("", "")


def _paper_rows(pairs: Pairs, layout: Layout) -> Rows:
    """Beside `author_keywords`, no reader takes our `keyphrases` for the authors'."""
    concepts, decisions = layout.authority is not None, layout.has_decisions
    header = ("id", "title", "year", "doi", "keyphrases", *_CONCEPT_COLUMNS * concepts)
    yield (*header, *["reviewed"] * decisions, "author_keywords", "authors", "venue", "abstract")
    for paper, result in pairs:
        cells = list(map(_concept_cells, result))
        lists = [
            result.phrases,
            *([one[at] for one in cells] for at in range(2 * concepts)),
            *[[one.term for one in result if one.decision]] * decisions,
            paper.keyphrases,
            paper.authors,
        ]
        joined = ("; ".join(one) if any(one) else "" for one in lists)
        yield paper.id, paper.title, paper.year, paper.doi, *joined, paper.venue, paper.abstract


def _dspace_rows(pairs: Pairs, layout: Layout) -> Rows:
    from citegraph.writers.repositories import dspace

    field, columns = layout.dspace_field or dspace.DEFAULT_FIELD, None
    dspace.require_field(field)
    for paper, result in pairs:
        if not (items := dspace.items(paper)):
            layout.on_warning(Caveat(paper.id, "a paper that DSpace did not export has no row"))
        for item in items:
            if columns is None:
                columns = dspace.header(item, field, (layout.authority or Authority()).language)
                yield columns
            yield dspace.row(item, columns, _terms(result))
    if columns is None:
        raise InputError(
            "no paper has a DSpace item id; export the collection's metadata from DSpace as CSV, "
            "and read the papers from that file"
        )


def _table(
    rows: Callable[[Pairs, Layout], Rows], kind: str, pairs: Pairs, layout: Layout
) -> Chunks:
    return table_chunks(rows(pairs, layout), kind)


def _for_managers(format: str, pairs: Pairs, layout: Layout) -> Chunks:
    from citegraph.writers.bibtex import bibtex_record
    from citegraph.writers.keys import CitationKeys
    from citegraph.writers.ris import ris_record

    record, keys = ris_record if format == "ris" else bibtex_record, CitationKeys()
    for paper, result in pairs:
        linked = [one for one in _terms(result) if one.uri]
        notes = {
            "concepts": "; ".join(one.text for one in linked),
            "concept URIs": " ".join(one.uri or "" for one in linked),
            "reviewed keywords": "; ".join(one.term for one in result if one.decision),
        }
        yield record(paper, result.terms, keys, {name: one for name, one in notes.items() if one})


def _markup(format: str, pairs: Pairs, layout: Layout) -> Chunks:
    from citegraph.writers.repositories import markup

    wrapper, record = markup.ARTICLES, markup.jats_article
    if format != "jats":
        wrapper, record = markup.RECORDS, markup.dublin_core_record
    authority = layout.authority or Authority()
    records = (record(paper, _terms(result), authority) for paper, result in pairs)
    return chain([wrapper.opening], records, [wrapper.closing])


def _terms(result: Result) -> list[Term]:
    return [
        Term(
            one.term,
            one.concept is not None,
            one.concept.uri if one.concept else None,
            one.decision,
        )
        for one in result
    ]


class Format(NamedTuple):
    write: Callable[[Pairs, Layout], Chunks]
    suffix: str
    description: str


FORMATS = {
    "xlsx": Format(partial(_table, _paper_rows, "xlsx"), "xlsx", "Excel, a row a paper"),
    "paper-csv": Format(partial(_table, _paper_rows, "csv"), "csv", "CSV, a row a paper"),
    "csv": Format(partial(_table, _phrase_rows, "csv"), "csv", "CSV, a row a keyphrase"),
    "ris": Format(partial(_for_managers, "ris"), "ris", "RIS, for Zotero or EndNote"),
    "bibtex": Format(partial(_for_managers, "bibtex"), "bib", "BibTeX"),
    "dspace": Format(partial(_table, _dspace_rows, "csv"), "csv", "DSpace batch edit"),
    "dublin-core": Format(partial(_markup, "dublin-core"), "xml", "Dublin Core XML"),
    "jats": Format(partial(_markup, "jats"), "xml", "JATS XML"),
    "jsonl": Format(_lines, "jsonl", "JSON lines"),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise OptionError(f"`format` must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]


def write_results(
    papers: Iterable[Paper],
    results: Iterable[Result],
    output: str | os.PathLike[str],
    *,
    format: str | None = None,
    options: Options | None = None,
    dspace_field: str | None = None,
) -> None:
    """Write each paper with its result. `options` are the extraction's, and name its vocabulary."""
    pairs = list(zip(papers, results, strict=True))
    found = [one for _, result in pairs for one in result]
    unnamed = Authority() if any(one.concept for one in found) else None
    layout = Layout(
        authority=(options and authority_of(options)) or unnamed,
        has_decisions=any(one.decision for one in found),
        dspace_field=dspace_field,
    )
    chosen = chosen_format(format, Path(output), list(FORMATS))
    write_file(format_named(chosen).write(pairs, layout), Path(output))
