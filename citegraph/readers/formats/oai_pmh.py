"""OAI-PMH responses with Dublin Core records.

`dc:subject` does not say whose its terms are, so it gives subjects and no keyphrases.
`dc:relation` does not say who cites whom, so it gives no references.
"""

import re
from collections.abc import Iterator

from citegraph.errors import InputError
from citegraph.identifiers import find_doi, identifiers
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.additions import plain_title, without_email
from citegraph.readers.cleanup.descriptions import abstract_among
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.cleanup.languages import english_score, is_english_tag, prefer_english
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.cleanup.typed_subjects import typed_subjects
from citegraph.readers.files.xml_records import has_tag, read_elements, root_name
from citegraph.readers.files.xml_text import XML_LANG, Element, all_texts, first_text, text_of

_NAMESPACE = "openarchives.org/OAI/2.0"
_PREFIX = re.compile(r"""metadataPrefix=["']([\w.-]+)""")
_DUBLIN_CORE = re.compile(r"purl\.org/dc/|<dc:")
_TIME_OF_DAY = re.compile(r"\d[T ]\d\d:\d\d")


def _recognises(source: Source) -> bool:
    root = root_name(source)
    # Harvesters keep the records and drop the response round them.
    harvested = root is not None and _NAMESPACE in source.head and has_tag(source, "record")
    return root == "OAI-PMH" or harvested


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    if has_tag(source, "metadata") and not _DUBLIN_CORE.search(source.head):
        prefix = _PREFIX.search(source.head)
        kind = f"{prefix[1]}, not Dublin Core" if prefix else "not Dublin Core"
        raise InputError(f"its records are {kind}; harvest with metadataPrefix=oai_dc")
    return read_elements(source, ("record",), _paper)


def _paper(record: Element) -> Paper | None:
    if record.find("header[@status='deleted']") is not None:
        return None
    name = first_text(record, "header/identifier")
    repository, _, local = name.removeprefix("oai:").partition(":")
    repository = repository.lower()
    doi = next(filter(None, map(find_doi, _dois(record))), None)
    arxiv = identifiers(arxiv=local) if repository == "arxiv.org" else ()
    pmc = identifiers(pmcid=local) if repository.startswith("pubmedcentral") else ()
    dates = all_texts(record, "metadata//issued") or _publication_dates(record)
    subjects = all_texts(record, "metadata//subject")
    if repository.startswith("citeseerx"):
        own, subjects = local, []  # a machine cut its subjects out of the PDF
        # Full dates are those of the crawl and of the last change.
        dates = [date for date in dates if len(date) == 4]
    elif arxiv or pmc:
        own = arxiv[0] if arxiv else pmc[0].replace("pmcid:", "PMC")
    else:
        own = doi or (name if name.startswith("oai:") else "")
    titles = [(clean_text(text), tag) for text, tag in _tagged(record, "title")]
    descriptions = _tagged(record, "abstract") or _tagged(record, "description")
    names = (without_email(clean_text(name)) for name in all_texts(record, "metadata//creator"))
    terms = (
        term for text in subjects for term in typed_subjects(text, is_alone=len(subjects) == 1)
    )
    return Paper(
        id=own,
        title=plain_title(_title(record, titles)),
        abstract=abstract_among(descriptions, [text for text, _ in titles]),
        doi=doi,
        year=min(filter(None, map(find_year, dates)), default=None),
        authors=tuple(filter(None, names)),
        subjects=clean_subjects(terms),
        ids=(*identifiers(doi=doi), *arxiv, *pmc, *identifiers(id=name if own != name else "")),
    )


def _publication_dates(record: Element) -> list[str]:
    """DSpace lists the moments of deposit and of release, with their time of day, before the date
    of issue. Other repositories give a time to their one date, which is that of publication."""
    dates = [date for date in all_texts(record, "metadata//date") if "embargo" not in date.lower()]
    days = [date for date in dates if find_year(date) and not _TIME_OF_DAY.search(date)]
    if days or len(dates) == 1:
        return days or dates
    return [date for date in dates if "T00:00:00" in date]


def _dois(record: Element) -> Iterator[str]:
    """Identifiers that are DOIs; a publisher's address can hold a DOI with more path after it."""
    for text in all_texts(record, "metadata//identifier"):
        if not text.startswith("http") or "doi.org/" in text:
            yield text


def _tagged(record: Element, name: str) -> list[tuple[str, str | None]]:
    """A field's texts, each with its language tag."""
    found = record.iterfind(f"metadata//{name}")
    return [(text, one.get(XML_LANG)) for one in found if (text := text_of(one))]


def _title(record: Element, titles: list[tuple[str, str | None]]) -> str:
    if len(titles) > 1 and not english_score(*titles[0]):
        # The first title is in the record's language, though it may show no sign of that.
        language = first_text(record, "metadata//language")
        if language and not is_english_tag(language):
            titles = [(titles[0][0], language), *titles[1:]]
    return prefer_english(titles)


READER = Reader("oai-pmh", _recognises, _read)
