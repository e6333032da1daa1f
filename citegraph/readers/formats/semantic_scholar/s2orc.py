"""Read paragraphs with citation spans: S2ORC 2019 and 2020, doc2json, CORD-19 and unarXive."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from citegraph.errors import InputError
from citegraph.identifiers import find_doi, identifier, identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.passages import Mention
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.cleanup.latex import latex_to_text
from citegraph.readers.formats.semantic_scholar.fields import (
    Bibliography,
    Json,
    author_names,
    described_paper,
    external_ids,
    first_record,
    is_keyword_list,
    items_of,
    read_objects,
    text_of,
    with_running_text,
)

# Best first: a parse of the source has the links exactly, and a parse of the PDF guesses them.
_PARSES = ("jats_parse", "latex_parse", "pdf_parse", "grobid_parse")
_TELLING_KEYS = {
    *_PARSES,
    "bib_entries",
    "s2_pdf_hash",
    "has_pdf_parse",
    "outbound_citations",
    "s2_url",
}
_NOT_PROSE = {"figure", "table", "caption", "listing", "picture"}
_PLACEHOLDER = re.compile(
    r"\{\{\w+:([\w-]+)\}\}|\b(?:(?:FIG|TAB|SEC|EQ|FOOT|BIB)REF|INLINEFORM|DISPLAYFORM)\d+\b"
)
_NUMBER = re.compile(r"\b\d{1,3}\b")
_MAX_LATEX_LENGTH = 10_000
_SYMBOL = re.compile(r"[A-Za-z0-9]{1,10}")


def _recognises(source: Source) -> bool:
    record = first_record(source)
    has_paragraphs = isinstance(record.get("body_text"), list)
    return "paper_id" in record and (has_paragraphs or not _TELLING_KEYS.isdisjoint(record))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_objects(source, partial(_papers, words=options.context_words), "S2ORC")


def _papers(record: Json, words: int) -> Iterator[Paper]:
    metadata = record.get("metadata") or record
    parses = [record[name] for name in _PARSES if record.get(name)] or [record]
    parse = next((parse for parse in parses if _has_mentions(parse)), parses[0])
    abstracts = (_abstract(part.get("abstract")) for part in (metadata, *parses))
    fields = {**metadata, "abstract": next(filter(None, abstracts), "")}
    if "authors_parsed" in metadata or isinstance(metadata.get("authors"), str):
        fields |= _arxiv_fields(fields)
    paper_id = _paper_id(record)
    paper = described_paper(paper_id, fields, external_ids(metadata, record.get("identifiers")))
    entries = parse.get("bib_entries") or {}
    references = tuple(map(_reference, entries.values())) or tuple(
        Reference(ids=identifiers(corpusid=cited))
        for cited in items_of(record.get("outbound_citations"))
    )
    paper = with_running_text(paper, list(_running_text(parse)))
    if not (paper.has_text or paper_id or paper.doi):
        raise InputError("it has no title, abstract or identifier")
    bibliography = Bibliography(list(entries), _printed_numbers(parse))
    contexts = tuple(_contexts(parse, bibliography, words))
    yield replace(paper, references=references, citing_contexts=contexts)


def _paper_id(record: Json) -> str:
    name = str(record.get("paper_id") or "")
    if re.fullmatch(r"PMC\d+", name):
        return name
    # doc2json's id is a file name up to its first dot, so a number there means nothing.
    is_file_name = "header" in record or "pdf_parse" in record
    schemes = ("s2",) if is_file_name else ("s2", "corpusid", "arxiv")
    return next(filter(None, (identifier(scheme, name) for scheme in schemes)), "")


def _abstract(value: object) -> str:
    if isinstance(value, str):
        return text_of(value).strip()
    paragraphs = [value] if isinstance(value, dict) else items_of(value)
    parts = (
        (text_of(paragraph.get("text")), text_of(paragraph.get("section")))
        for paragraph in paragraphs
    )
    texts = dict.fromkeys(text for text, section in parts if not is_keyword_list(text, section))
    return _PLACEHOLDER.sub("…", "\n".join(texts)).strip()


def _arxiv_fields(metadata: Json) -> Json:
    """Return the fields of arXiv's record, which unarXive keeps with its LaTeX and no year."""
    names = [" ".join(reversed(name[:2])) for name in items_of(metadata.get("authors_parsed"))]
    versions = items_of(metadata.get("versions"))
    return {
        "title": _without_latex(text_of(metadata.get("title"))),
        "abstract": _without_latex(metadata["abstract"]),
        "authors": names or re.split(r", (?:and )?| and ", text_of(metadata.get("authors"))),
        "year": versions[0].get("created") if versions else metadata.get("year"),
    }


def _without_latex(text: str) -> str:
    if ("\\" not in text and text.count("$") < 2) or len(text) > _MAX_LATEX_LENGTH:
        return text
    with suppress(ValueError):
        return latex_to_text(text)
    return text


def _reference(entry: Json) -> Reference:
    raw = " ".join(text_of(entry.get("raw_text") or entry.get("bib_entry_raw")).split())
    ids = external_ids(
        {"corpusid": entry.get("link") or entry.get("links")},
        entry.get("other_ids"),
        entry.get("ids"),
        {"arxiv": [link.get("id") for link in items_of(entry.get("contained_arXiv_ids"))[:1]]},
    )
    if not ids:
        links = [text_of(link.get("url")) for link in items_of(entry.get("contained_links"))]
        ids = identifiers(doi=find_doi(" ".join([*links, raw])))
    return Reference(
        title=clean_text(text_of(entry.get("title"))),
        authors=author_names(entry.get("authors")),
        year=find_year(entry.get("year")),
        ids=ids,
        raw=raw,
    )


def _has_mentions(parse: Json) -> bool:
    paragraphs = items_of(parse.get("body_text"))
    return bool(parse.get("bib_entries")) and any(
        paragraph.get("cite_spans") for paragraph in paragraphs
    )


def _printed_numbers(parse: Json) -> dict[str, int]:
    """Return the number that the text prints for each key of the bibliography that has one."""
    return {
        span.get("ref_id"): int(number[0])
        for paragraph in items_of(parse.get("body_text"))
        for span in items_of(paragraph.get("cite_spans"))
        if (number := _NUMBER.search(text_of(span.get("mention"))))
    }


def _running_text(parse: Json) -> Iterator[tuple[str, str]]:
    """Yield the section's name and the text of each paragraph."""
    stand_in = partial(_stand_in, parse.get("ref_entries") or {})
    for paragraph in items_of(parse.get("body_text")):
        if paragraph.get("content_type") not in _NOT_PROSE:
            section = clean_text(text_of(paragraph.get("section")).partition(":::")[0])
            text = text_of(paragraph.get("text"))
            yield _PLACEHOLDER.sub(stand_in, section), _PLACEHOLDER.sub(stand_in, text)


def _contexts(parse: Json, bibliography: Bibliography, words: int) -> Iterator[Context]:
    formulas = parse.get("ref_entries") or {}
    for paragraph in items_of(parse.get("body_text")) + items_of(parse.get("back_matter")):
        if paragraph.get("cite_spans") and paragraph.get("content_type") not in _NOT_PROSE:
            text, mentions = _printed(paragraph, bibliography, formulas)
            # CORD-19 writes "Organism ::: Methods" for a subsection.
            section = clean_text(text_of(paragraph.get("section")).partition(":::")[0])
            yield from bibliography.contexts(text, mentions, section, words)


def _printed(
    paragraph: Json, bibliography: Bibliography, formulas: Json
) -> tuple[str, list[Mention]]:
    """Return a paragraph's text without the placeholders of a LaTeX parse, and its mentions."""
    text = text_of(paragraph["text"])
    stand_in = partial(_stand_in, formulas)
    pieces: list[str] = []
    mentions: list[Mention] = []
    copied_up_to = length = 0
    for span in sorted(paragraph["cite_spans"], key=lambda span: (span["start"], -span["end"])):
        start, end, key = span["start"], span["end"], span.get("ref_id")
        if not 0 <= start < end <= len(text):
            continue
        if start < copied_up_to:  # one mention of several papers, as in "1-3"
            mentions.append(bibliography.mention(mentions[-1].start, mentions[-1].end, key))
            continue
        before = _PLACEHOLDER.sub(stand_in, text[copied_up_to:start])
        is_lost = _PLACEHOLDER.fullmatch(text[start:end].strip())
        mention = bibliography.label(key) if is_lost else text[start:end]
        pieces += (before, mention)
        copied_up_to = end
        length += len(before) + len(mention)
        mentions.append(bibliography.mention(length - len(mention), length, key))
    return "".join(pieces) + _PLACEHOLDER.sub(stand_in, text[copied_up_to:]), mentions


def _stand_in(formulas: Json, placeholder: re.Match[str]) -> str:
    """Return the text that replaces a placeholder.

    That is a plain symbol, as in "k-means", or else a mark that is no word and so joins no phrase.
    """
    latex = text_of(formulas.get(placeholder[1], {}).get("latex")).strip()
    return latex if _SYMBOL.fullmatch(latex) else "…"


READER = Reader("s2orc", _recognises, _read)
