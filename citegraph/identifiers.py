"""One spelling for each identifier: `scheme:value`."""

import re
from urllib.parse import unquote

from citegraph.paper import MAX_ID_LENGTH

ID_SCHEMES = {
    **dict.fromkeys(("pubmed", "pubmedid", "pmid"), "pmid"),
    **dict.fromkeys(("pubmedcentral", "pmcid", "pmc"), "pmcid"),
    **dict.fromkeys(("arxiv", "arxivid"), "arxiv"),
    "doi": "doi",
    "corpusid": "corpusid",
}
"""Our name for each scheme, by what files call it."""

_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_DOI_NAME = re.compile(r"(?:doi:\s*|(?:https?://)?(?:dx\.)?doi\.org/)?10\.\d{4,9}/\S+", re.I)
OPENALEX_KEY = "id:https://openalex.org/W"
# Numbers have had five digits since 2015. One that is shorter has lost its zeros in a spreadsheet.
_ARXIV = r"(?:0[7-9]|1[0-4])\d\d\.\d{4}|(?:1[5-9]|[2-9]\d)\d\d\.\d{5}|[a-z.-]+/\d{7}"
_ADDRESS = re.compile(
    rf"""arxiv\.org/(?:abs|pdf|html)/(?P<arxiv>{_ARXIV})(?!\d)
    | (?:(?:nih\.gov|europepmc\.org)/\S{{0,30}}PMC(?:/articles)?/?
        | pmc\.ncbi\.nlm\.nih\.gov/articles/)(?P<pmcid>\d+)
    | (?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed|europepmc\.org/\w+/MED)/(?P<pmid>\d+)
    | openalex\.org/(?:works/)?W(?P<openalex>\d+)""",
    re.I | re.VERBOSE,
)
_BARE = re.compile(
    rf"""(?:arxiv[:\ ]\ ?)?(?P<arxiv>{_ARXIV})(?:v\d+)?(?:\ \[\S+\])?
    | (?:pmcid[:\ ]\ ?(?:pmc)?|pmc)(?P<pmcid>\d+) | (?:pmid:?\ ?)?(?P<pmid>\d+)
    | corpus_?id:\ ?(?P<corpusid>\d+)""",
    re.I | re.VERBOSE,
)
# What a publisher's address adds to a DOI.
_AFTER_DOI_IN_ADDRESS = re.compile(
    r"(?:/(?:full|abstract|pdf|epdf|meta|html)|\.pdf|/)?(?:\?\w+(?:=|%3D)\S*|#[a-z][\w-]{2,})?$",
    re.I,
)
_PREPRINT_VERSION = re.compile(r"(rxiv\.org/content/\S+?\d)v\d+\S*", re.I)
# What a word processor or a web page does to an id.
_AS_TYPED = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-") | dict.fromkeys("“”‘’«»`\u200b\xad", "")
)
_FUNDER_PREFIX = "10.13039/"
_ARXIV_DOI_PREFIX = "10.48550/arxiv."
_VALUES = {
    "pmid": re.compile(r"(?:pmid:?\s*)?([1-9]\d{0,8})"),
    "pmcid": re.compile(r"(?:pmc)?([1-9]\d{0,8})"),
    "arxiv": re.compile(r"(?:.*(?:arxiv:\s*|abs/))?(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?\b.*"),
    "cluster": re.compile(r"([1-9]\d*)"),  # CiteSeerX writes 0 for a missing cluster
    "corpusid": re.compile(r"([1-9]\d*)"),  # Semantic Scholar
    "s2": re.compile(r"([0-9a-f]{40})"),
}


def find_doi(text: str | None) -> str | None:
    """Return the first DOI in the text that is not a funder's, in lower case."""
    for match in _DOI.finditer(unquote(text or "")):
        doi = match.group().lower().rstrip(".,;:\"'")
        while _ends_with_unopened_bracket(doi):
            doi = doi[:-1].rstrip(".,;:")
        if not doi.startswith(_FUNDER_PREFIX):
            return doi
    return None


def _ends_with_unopened_bracket(doi: str) -> bool:
    return doi[-1] in ")]}" and sum(map(doi.count, ")]}")) > sum(map(doi.count, "([{"))


def identifier(scheme: str, value: object) -> str | None:
    """Return `scheme:value` in its one spelling, or None when the value is not of that scheme."""
    text = str(value or "").strip()
    if scheme == "id":
        return name_key(text) if text else None
    if scheme == "doi":
        doi = find_doi(text)
        if doi and doi.startswith(_ARXIV_DOI_PREFIX):
            return identifier("arxiv", doi.removeprefix(_ARXIV_DOI_PREFIX))
        return f"doi:{doi}" if doi and len(doi) < MAX_ID_LENGTH - len("doi:") else None
    if scheme in ("pmid", "pmcid") and (address := _ADDRESS.search(text[:200])):
        text = address[scheme] or ""
    match = _VALUES[scheme].fullmatch(text.lower()[:200])
    return f"{scheme}:{match.group(1)}" if match else None


def identifiers(**values: object) -> tuple[str, ...]:
    """Return the valid identifiers among those given, each as `scheme:value`.

    The keywords are `doi`, `pmid`, `pmcid`, `arxiv`, `cluster`, `corpusid`, `s2` and `id` (a
    paper's own id, of any form).
    """
    keys = (identifier(scheme, value) for scheme, value in values.items())
    return tuple(dict.fromkeys(key for key in keys if key))


def name_key(name: str) -> str:
    """Return the identifier that a paper's id stands for.

    A DOI or `PMC123` is more than a local name. Any other id becomes `id:name`.
    """
    if "/" in name and _DOI_NAME.fullmatch(name):
        return identifier("doi", name) or f"id:{name}"
    if name[:3].upper() == "PMC" and name[3:].isdecimal():
        return identifier("pmcid", name) or f"id:{name}"
    scheme, colon, value = name.partition(":")
    if colon and scheme == "id":
        return name
    if colon and scheme.lower() in _VALUES:
        return identifier(scheme.lower(), value) or f"id:{name}"
    return f"id:{name}"


def possible_keys(typed: str) -> list[str]:
    """Return what a typed id may stand for, likeliest first. A bare number may be a PMID."""
    bare = (identifier(scheme, typed) for scheme in _VALUES)
    return list(dict.fromkeys([name_key(typed), *(key for key in bare if key)]))


def is_global(key: str) -> bool:
    """Tell whether a web service may know a paper by this identifier."""
    return not key.startswith("id:") or key.startswith(OPENALEX_KEY)


def pasted_key(text: str) -> str | None:
    """Read a DOI, PMID, PMCID, arXiv id or OpenAlex id as people paste it, bare or as a URL."""
    text = _PREPRINT_VERSION.sub(r"\1", text.translate(_AS_TYPED).strip().strip("\"'<>"))
    if match := _ADDRESS.search(text):
        scheme, value = _matched_group(match)
        return f"{OPENALEX_KEY}{value}" if scheme == "openalex" else identifier(scheme, value)
    if find_doi(text):
        return identifier("doi", _AFTER_DOI_IN_ADDRESS.sub("", text) if "://" in text else text)
    if match := _BARE.fullmatch(text.rstrip(".,;")):
        return identifier(*_matched_group(match))
    return None


def _matched_group(match: re.Match[str]) -> tuple[str, str]:
    """Return the name and the text of the first named group that matched."""
    return next((name, text) for name, text in match.groupdict().items() if text)
