"""Read PubMed XML, from E-utilities or the baseline files: articles, books and chapters."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from citegraph.identifiers import find_doi, identifiers
from citegraph.paper import Original, Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source, Withdrawal
from citegraph.readers.cleanup.additions import plain_title, without_email
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.cleanup.languages import Version, record_language
from citegraph.readers.cleanup.printed_references import printed_reference
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.files.xml_records import read_elements, root_name
from citegraph.readers.files.xml_text import Element, all_texts, first_text, text_of
from citegraph.readers.formats.exports.other_fields import ris_pairs
from citegraph.readers.formats.pubmed.medline import medline_abstract, medline_title

_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_ROOTS = (*_RECORDS, "PubmedArticleSet", "PubmedBookArticleSet")
_OLD_ROOT = "MedlineCitationSet"
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_DELETED = "PubMed has deleted this record"
_TRUNCATION_NOTE = re.compile(r"\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)")
_YEARS = (
    "Article/Journal/JournalIssue/PubDate/Year",
    "Article/Journal/JournalIssue/PubDate/MedlineDate",
    "Article/ArticleDate/Year",
    "ContributionDate/Year",
    "Book/PubDate/Year",
)
_RIS_TAGS = {
    "Article/Journal/JournalIssue/Volume": "VL",
    "Article/Journal/JournalIssue/Issue": "IS",
    "Article/Pagination/MedlinePgn": "SP",
    "Article/Journal/ISOAbbreviation": "J2",
    "Article/Journal/ISSN": "SN",
}


def _recognises(source: Source) -> bool:
    return root_name(source) in (*_ROOTS, _OLD_ROOT)


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    names = ("MedlineCitation",) if root_name(source) == _OLD_ROOT else _RECORDS
    build = partial(_record, file=source.name, language=options.language)
    return read_elements(source, (*names, *_DELETIONS), build)


def _record(record: Element, *, file: str, language: str | None) -> Paper | list[Problem]:
    if record.tag not in _DELETIONS:
        return _paper(record, language)
    pmids = (pmid for text in all_texts(record, "PMID") for pmid in identifiers(pmid=text))
    return [Withdrawal(file, _DELETED, id=pmid, format=READER.name) for pmid in pmids]


def _paper(record: Element, language: str | None) -> Paper:
    citation = next(record.iter("MedlineCitation", "BookDocument"), record)
    # Cited and commenting papers have ids too, deeper down.
    listed = all_texts(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
    locations = citation.iterfind("Article/ELocationID[@EIdType='doi']")
    located = [text_of(location) for location in locations if location.get("ValidYN") != "N"]
    doi = find_doi(" ".join(listed + located))
    pmid = identifiers(pmid=first_text(citation, "PMID"))
    pmcid = first_text(record, "*/ArticleIdList/ArticleId[@IdType='pmc']")
    subjects = clean_subjects(all_texts(citation, "MeshHeadingList/MeshHeading/DescriptorName"))
    title, abstract = _title(citation, language), _abstract(citation, language)
    return Paper(
        id=pmid[0] if pmid else "",
        title=title.text,
        abstract=abstract,
        doi=doi,
        year=find_year(first_text(citation, *_YEARS)),
        venue=first_text(citation, "Article/Journal/Title", "Book/BookTitle") or None,
        authors=tuple(filter(None, _authors(citation))),
        # Lists with other owners, like MeSH headings, come from indexers.
        keyphrases=author_keywords(all_texts(citation, "KeywordList[@Owner='NOTNLM']/Keyword")),
        subjects=subjects,
        ids=(*pmid, *identifiers(doi=doi, pmcid=pmcid)),
        references=tuple(map(_reference, record.iter("Reference"))),
        originals=_originals(citation, subjects),
        language=record_language(title.tag or "", title.text, abstract),
    )


def _originals(citation: Element, subjects: tuple[str, ...]) -> tuple[Original, ...]:
    texts = ((tag, first_text(citation, path)) for path, tag in _RIS_TAGS.items())
    kept = [pair for tag, text in texts if text for pair in ris_pairs(tag, text)]
    if subjects:
        kept.append(("KW", "\n".join(subjects)))
    return (Original("ris", (("DP", "MEDLINE"), *kept)),) if kept else ()


def _title(citation: Element, language: str | None) -> Version:
    title = first_text(citation, "Article/ArticleTitle", "ArticleTitle", "Book/BookTitle")
    original = first_text(citation, "Article/VernacularTitle", "VernacularTitle")
    named = first_text(citation, "Article/Language", "Language")
    text, tag = medline_title(title, original, named, language)
    return Version(plain_title(clean_text(text)), tag)


def _abstract(citation: Element, language: str | None) -> str:
    def versions(*paths: str) -> list[Version]:
        abstracts = (abstract for path in paths for abstract in citation.iterfind(path))
        return [Version(_abstract_text(text), text.get("Language")) for text in abstracts]

    main = versions("Article/Abstract", "Abstract")
    return medline_abstract(main, versions("OtherAbstract"), language)


def _abstract_text(abstract: Element) -> str:
    return clean_abstract(_TRUNCATION_NOTE.sub("", "\n".join(all_texts(abstract, "AbstractText"))))


def _authors(citation: Element) -> Iterator[str]:
    for path in ("Article/AuthorList", "AuthorList", "Book/AuthorList"):
        lists = [names for names in citation.iterfind(path) if names.get("Type") != "editors"]
        for author in (author for names in lists for author in names):
            if author.get("ValidYN") != "N":
                yield _author_name(author)
        if lists:
            return


def _author_name(author: Element) -> str:
    parts = first_text(author, "LastName"), first_text(author, "ForeName", "Initials")
    return ", ".join(filter(None, parts)) or without_email(first_text(author, "CollectiveName"))


def _reference(entry: Element) -> Reference:
    def number(kind: str) -> str:
        return first_text(entry, f"ArticleIdList/ArticleId[@IdType='{kind}']")

    printed = printed_reference(first_text(entry, "Citation"))
    ids = identifiers(pmid=number("pubmed"), doi=number("doi"), pmcid=number("pmc"))
    if not number("doi"):
        ids += printed.ids
    return replace(printed, ids=tuple(dict.fromkeys(ids)))


READER = Reader("pubmed", _recognises, _read)
