"""Make a paper from an exported record: find its identity, and split and clean its authors."""

import re
from collections.abc import Iterable, Sequence

from citegraph.identifiers import find_doi, identifiers
from citegraph.paper import Original, Paper, Reference
from citegraph.readers.cleanup.additions import plain_title, without_email
from citegraph.readers.cleanup.fields import clean_keywords, clean_text, find_year, split_abstract
from citegraph.readers.cleanup.languages import record_language

_INITIALS = r"(?:[A-ZÀ-ÞĀ-Ž]{1,4}\.?|(?>(?:[- ]?[A-ZÀ-ÞĀ-Ž][a-z]?\.|[- ]?[A-Z](?=-))+)[A-Z]?)"
INITIALS = re.compile(rf"(?!Jr|Sr){_INITIALS}")
FAMILY_AND_INITIALS = re.compile(
    rf"([^\W\d][^,.\d]{{1,50}}?(?: Jr\.)?) (?!Jr|Sr)({_INITIALS})(?: (?:Jr\.?|Sr\.?|\d\w\w|II+))?"
)
_NO_AUTHOR = re.compile(
    r"\[?(?:anonymous|no author name available|others|et al\.?|\.\.\.)\]?", re.I
)
# Some of Scopus's exports put the initials before the whole name: "A.B., Family, Ann Beth".
_INITIALS_THEN_NAME = re.compile(
    r"(?>(?:[^\W\d_]{1,2}\.[ -]?){1,8}), ([^,;|]+, [^,;|]+?)(?:,? [JS]r\.?)?"
)
NAME_SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV|2nd|3rd|4th")
_WIDE_SEPARATORS = str.maketrans({"；": ";", "｜": ";", "、": ";", "，": ","})
_IDEOGRAPHIC_NAMES = re.compile(r"[\u3400-\u9fff]{2,4}(?:, [\u3400-\u9fff]{2,4})+,?")
_TIGHT_COMMA = re.compile(r",(?=[^\W\d])")
_SCOPUS_AUTHOR_ID = re.compile(r" \(\d+\)$")
_ACCESSION = re.compile(
    r"\b(?:2-s2\.0-\d+|(?:WOS|ISI|BCI|CCC|ZOOREC|SCIELO|PPRN):[0-9A-Z]{6,30})\b"
)
_LINKED_IDS = {
    "pmid": re.compile(r"(?:\bPMID: ?|\bMEDLINE:|/pubmed/|pubmed\.ncbi\.nlm\.nih\.gov/)(\d+)"),
    "pmcid": re.compile(r"(?:\bPMCID: ?|/articles/)(PMC\d+)"),
    "arxiv": re.compile(r"(?:\barXiv: ?|arxiv\.org/(?:abs|pdf)/)([\w./-]+)"),
    "doi": re.compile(r"(?:(?m:^)DOI: ?|doi\.org/)(10\.\S+)"),
}

Pairs = Sequence[tuple[str, str]]


def exported_paper(
    *,
    title: str,
    abstract: str,
    given_id: str = "",
    doi: str = "",
    pmid: str = "",
    pmcid: str = "",
    arxiv: str = "",
    accession: str = "",
    links: str = "",
    date: str = "",
    venue: str = "",
    language: str = "",
    authors: Iterable[str] = (),
    keywords: Iterable[str] = (),
    subjects: tuple[str, ...] = (),
    references: Iterable[Reference] = (),
    kept: Pairs | None = None,
) -> Paper:
    """Make a paper from a record's uncleaned fields.

    `given_id` is an id that the file gives the paper, which wins over all others. `links` holds
    the record's URLs and accession numbers, in which further identifiers are looked for.
    `accession` is its database's id for it. Only `subjects` come clean, since each producer spells
    them in its own way.

    `kept` are the record's other fields under RIS's tags. With them, the title and abstract are
    kept too where cleaning changes them, so that the record can be written back as it came. Their
    LA stands in for `language`.
    """
    linked = {name: match[1] for name, form in _LINKED_IDS.items() if (match := form.search(links))}
    clean_doi = find_doi(doi) or find_doi(linked.get("doi"))
    pmids = identifiers(pmid=pmid or linked.get("pmid"))
    pmcids = identifiers(pmcid=pmcid or linked.get("pmcid"))
    arxiv_ids = identifiers(arxiv=arxiv or linked.get("arxiv"))
    accessions = [name.replace("ISI:", "WOS:") for name in _ACCESSION.findall(links)[:2]]
    if accession:
        accessions.append(accession)
    fallback_ids = [
        *pmids,
        *(key.replace("pmcid:", "PMC") for key in pmcids),
        *accessions,
        *arxiv_ids,
    ]
    accession_ids = [key for name in accessions for key in identifiers(id=name)]
    clean_title = plain_title(clean_text(title)).replace("[No title available]", "")
    clean_abstract, printed_keywords = split_abstract(abstract)
    if kept is not None:
        language = language or next((value for tag, value in kept if tag == "LA" and value), "")
        kept = [(tag, value) for tag, value in kept if value]
        unwrapped_title = " ".join(title.split())
        if unwrapped_title and unwrapped_title != clean_title:
            kept.append(("TI", unwrapped_title))
        if abstract and abstract.strip() != clean_abstract:
            kept.append(("AB", abstract))
    people = map(_clean_name, authors)
    return Paper(
        id=given_id or clean_doi or next(iter(fallback_ids), ""),
        title=clean_title,
        abstract=clean_abstract,
        doi=clean_doi,
        year=find_year(date),
        venue=clean_text(venue) or None,
        authors=tuple(name for name in people if name and not _NO_AUTHOR.fullmatch(name)),
        keyphrases=clean_keywords(keywords) or printed_keywords,
        ids=tuple(dict.fromkeys([*pmids, *pmcids, *arxiv_ids, *accession_ids])),
        references=tuple(references),
        subjects=subjects,
        originals=(Original("ris", tuple(kept)),) if kept else (),
        language=record_language(language, clean_title, clean_abstract),
    )


def _clean_name(name: str) -> str:
    """Strip an e-mail address, Scopus's id, and the ellipsis of a list that Google Scholar cut."""
    return _SCOPUS_AUTHOR_ID.sub("", without_email(clean_text(name))).strip(", …")


def with_comma(name: str) -> str:
    """Spell `Family AB` as `Family, AB`, so that the initials are not taken for the family name."""
    name = without_email(" ".join(name.split()))
    match = FAMILY_AND_INITIALS.fullmatch(name)
    return f"{match[1]}, {match[2]}" if match else name


def split_authors(text: str, separator: str = "") -> list[str]:
    """Split a list of names that has semicolons, "and" or only commas between them.

    With a known `separator`, a text that lacks it is one name.
    """
    text = clean_text(text.replace("\n", ";"))
    if not text.isascii():
        text = text.translate(_WIDE_SEPARATORS)
    text = _TIGHT_COMMA.sub(", ", text)
    if separator:
        names = text.split(separator)
    elif ";" in text or "|" in text or _INITIALS_THEN_NAME.fullmatch(text):
        names = re.split(r"[;|]", text)
    elif _IDEOGRAPHIC_NAMES.fullmatch(text):
        names = text.split(",")
    else:
        groups = re.split(r",? (?:and|&) ", without_email(text))
        names = [name for group in groups for name in _split_at_commas(group)]
    return [_family_first(name.strip()) for name in names if name.strip()]


def _family_first(name: str) -> str:
    match = _INITIALS_THEN_NAME.fullmatch(name)
    return match[1] if match else with_comma(name)


def _split_at_commas(text: str) -> list[str]:
    """Split names at commas, but keep "Family, Given" and its suffix together."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    names: list[str] = []
    for part in parts:
        if not names:
            names.append(part)
            continue
        last = names[-1]
        if part in ("Jr.", "Jr", "Sr.", "II", "III"):
            if "," in last:
                names[-1] = f"{last}, {part}"
            continue
        lacks_given_name = "," not in last and not FAMILY_AND_INITIALS.fullmatch(last)
        is_given_name = (
            INITIALS.fullmatch(part)
            or " " not in last
            or (len(parts) == 2 and (" " not in part or part.endswith(".")))
        )
        if lacks_given_name and is_given_name:
            names[-1] = f"{last}, {part}"
        else:
            names.append(part)
    return names
