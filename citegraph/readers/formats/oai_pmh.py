"""Read OAI-PMH responses with Dublin Core records.

`dc:subject` does not say whose its terms are, so it gives subjects and no keyphrases.
`dc:relation` does not say who cites whom, so it gives no references.
"""

import re
from collections.abc import Iterator
from functools import partial

from citegraph.errors import InputError
from citegraph.identifiers import find_doi, identifiers
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.additions import plain_title, without_email
from citegraph.readers.cleanup.descriptions import abstract_among
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.cleanup.languages import (
    Version,
    chosen_version,
    english_score,
    is_english_tag,
    language_of_side,
    record_language,
)
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.cleanup.typed_subjects import typed_subjects
from citegraph.readers.files.xml_records import has_tag, read_elements, root_name
from citegraph.readers.files.xml_text import XML_LANG, Element, all_texts, first_text, text_of
from citegraph.readers.formats.exports.record_types import thesis_originals

_NAMESPACE = "openarchives.org/OAI/2.0"
_PREFIX = re.compile(r"""metadataPrefix=["']([\w.-]+)""")
_DUBLIN_CORE = re.compile(r"purl\.org/dc/|<dc:")
_TIME_OF_DAY = re.compile(r"\d[T ]\d\d:\d\d")


def _recognises(source: Source) -> bool:
    root = root_name(source)
    # Harvesters keep the records and drop the response round them.
    is_harvested = root is not None and _NAMESPACE in source.head and has_tag(source, "record")
    return root == "OAI-PMH" or is_harvested


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    if has_tag(source, "metadata") and not _DUBLIN_CORE.search(source.head):
        prefix = _PREFIX.search(source.head)
        kind = f"{prefix[1]}, not Dublin Core" if prefix else "not Dublin Core"
        raise InputError(f"its records are {kind}; harvest with metadataPrefix=oai_dc")
    return read_elements(source, ("record",), partial(_paper, language=options.language))


def _paper(record: Element, language: str | None) -> Paper | None:
    if record.find("header[@status='deleted']") is not None:
        return None
    oai_name = first_text(record, "header/identifier")
    repository, _, local_name = oai_name.removeprefix("oai:").partition(":")
    repository = repository.lower()
    doi = next(filter(None, map(find_doi, _dois(record))), None)
    arxiv_ids = identifiers(arxiv=local_name) if repository == "arxiv.org" else ()
    pmc_ids = identifiers(pmcid=local_name) if repository.startswith("pubmedcentral") else ()
    dates = all_texts(record, "metadata//issued") or _publication_dates(record)
    subjects = all_texts(record, "metadata//subject")
    if repository.startswith("citeseerx"):
        paper_id = local_name
        subjects = []  # a machine cut its subjects out of the PDF
        # Full dates are those of the crawl and of the last change.
        dates = [date for date in dates if len(date) == 4]
    elif arxiv_ids:
        paper_id = arxiv_ids[0]
    elif pmc_ids:
        paper_id = pmc_ids[0].replace("pmcid:", "PMC")
    else:
        paper_id = doi or (oai_name if oai_name.startswith("oai:") else "")
    oai_ids = identifiers(id=oai_name) if oai_name != paper_id else ()
    titles = [(clean_text(text), tag) for text, tag in _tagged(record, "title")]
    descriptions = _tagged(record, "abstract") or _tagged(record, "description")
    names = (without_email(clean_text(name)) for name in all_texts(record, "metadata//creator"))
    terms = (
        term for text in subjects for term in typed_subjects(text, is_alone=len(subjects) == 1)
    )
    named = first_text(record, "metadata//language")
    title = _title(titles, named, language)
    abstract = abstract_among(descriptions, [text for text, _ in titles], language)
    return Paper(
        id=paper_id,
        title=plain_title(title.text),
        abstract=abstract,
        doi=doi,
        year=min(filter(None, map(find_year, dates)), default=None),
        authors=tuple(filter(None, names)),
        subjects=clean_subjects(terms),
        ids=(*identifiers(doi=doi), *arxiv_ids, *pmc_ids, *oai_ids),
        originals=thesis_originals(all_texts(record, "metadata//type")),
        language=record_language(language_of_side(title, len(titles), named), title.text, abstract),
    )


def _publication_dates(record: Element) -> list[str]:
    """Return the dates that may be that of publication.

    DSpace lists the moments of deposit and of release, with their time of day, before the date of
    issue. Other repositories give a time to their only date, which is that of publication.
    """
    dates = [date for date in all_texts(record, "metadata//date") if "embargo" not in date.lower()]
    days = [date for date in dates if find_year(date) and not _TIME_OF_DAY.search(date)]
    if days or len(dates) == 1:
        return days or dates
    return [date for date in dates if "T00:00:00" in date]


def _dois(record: Element) -> Iterator[str]:
    """Yield the identifiers that may be DOIs.

    A publisher's address is left out, since it can hold a DOI with more path after it.
    """
    for text in all_texts(record, "metadata//identifier"):
        if not text.startswith("http") or "doi.org/" in text:
            yield text


def _tagged(record: Element, name: str) -> list[tuple[str, str | None]]:
    """Return the texts of a field, each with its language tag."""
    elements = record.iterfind(f"metadata//{name}")
    return [(text, element.get(XML_LANG)) for element in elements if (text := text_of(element))]


def _title(titles: list[tuple[str, str | None]], named: str, language: str | None) -> Version:
    if len(titles) > 1:
        (first_title, first_tag), *other_titles = titles
        # The first title is in the record's language, though it may show no sign of that.
        if not english_score(first_title, first_tag) and named and not is_english_tag(named):
            titles = [(first_title, named), *other_titles]
    return chosen_version(titles, language)


READER = Reader("oai-pmh", _recognises, _read)
