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
from citegraph.readers.cleanup.languages import prefer_english
from citegraph.readers.cleanup.printed_references import printed_reference
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.files.xml_records import read_elements, root_name
from citegraph.readers.files.xml_text import Element, all_texts, first_text, text_of
from citegraph.readers.formats.exports.other_fields import ris_pairs
from citegraph.readers.formats.pubmed.medline import medline_title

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
    return read_elements(source, (*names, *_DELETIONS), partial(_record, file=source.name))


def _record(record: Element, *, file: str) -> Paper | list[Problem]:
    if record.tag not in _DELETIONS:
        return _paper(record)
    pmids = (pmid for text in all_texts(record, "PMID") for pmid in identifiers(pmid=text))
    return [Withdrawal(file, _DELETED, id=pmid, format=READER.name) for pmid in pmids]


def _paper(record: Element) -> Paper:
    citation = next(record.iter("MedlineCitation", "BookDocument"), record)
    # Cited and commenting papers have ids too, deeper down.
    listed = all_texts(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
    locations = citation.iterfind("Article/ELocationID[@EIdType='doi']")
    located = [text_of(location) for location in locations if location.get("ValidYN") != "N"]
    doi = find_doi(" ".join(listed + located))
    pmid = identifiers(pmid=first_text(citation, "PMID"))
    pmcid = first_text(record, "*/ArticleIdList/ArticleId[@IdType='pmc']")
    subjects = clean_subjects(all_texts(citation, "MeshHeadingList/MeshHeading/DescriptorName"))
    return Paper(
        id=pmid[0] if pmid else "",
        title=_title(citation),
        abstract=_abstract(citation),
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
    )


def _originals(citation: Element, subjects: tuple[str, ...]) -> tuple[Original, ...]:
    texts = ((tag, first_text(citation, path)) for path, tag in _RIS_TAGS.items())
    kept = [pair for tag, text in texts if text for pair in ris_pairs(tag, text)]
    if subjects:
        kept.append(("KW", "\n".join(subjects)))
    return (Original("ris", (("DP", "MEDLINE"), *kept)),) if kept else ()


def _title(citation: Element) -> str:
    title = first_text(citation, "Article/ArticleTitle", "ArticleTitle", "Book/BookTitle")
    original = first_text(citation, "Article/VernacularTitle", "VernacularTitle")
    return plain_title(clean_text(medline_title(title, original)))


def _abstract(citation: Element) -> str:
    versions = [
        (_abstract_text(abstract), abstract.get("Language"))
        for abstract in citation.findall("Article/Abstract") + citation.findall("Abstract")
    ]
    if not any(text for text, _ in versions):
        other_abstracts = citation.iterfind("OtherAbstract")
        versions = [
            (_abstract_text(abstract), abstract.get("Language")) for abstract in other_abstracts
        ]
    return prefer_english(versions)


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
