"""Tell whose a record's keywords are, from where it came from and from what they say."""

import re
from collections.abc import Iterable

# CNKI, Wanfang and CQVIP are databases, but pass on the keywords that the journal printed.
_PUBLISHERS = re.compile(
    r"sciencedirect\.com|onlinelibrary\.wiley\.com|dl\.acm\.org|link\.springer\.com|mdpi\.com"
    r"|tandfonline\.com|journals\.sagepub\.com|frontiersin\.org|cambridge\.org|emerald\.com"
    r"|\bcnki\b|wanfangdata|cqvip",
    re.I,
)
_INDEXES = re.compile(
    r"scopus|embase|medline|pubmed|ovid|ebsco|proquest|web ?of ?(?:science|knowledge)|\bWOS:"
    r"|psycinfo|cinahl|cochrane|compendex|inspec\b|ieee ?e?xplore|engineeringvillage|openalex"
    r"|eric\.ed\.gov|(?-i:\bERIC\b)|cab ?(?:abstracts|direct)|\bcabi\b|biosis\b|\bBCI:|\bfsta\b"
    r"|zoological record|zoorec|\bagricola\b|econlit|georef\b|geobase|lens\.org|dimensions\.ai",
    re.I,
)
# Web of Science's collections whose DE field holds a thesaurus's descriptors.
_INDEXED_COLLECTION = re.compile(r"\b(?:ZOOREC|CABI|FSTA|INSPEC|BIOSIS|BIOABS|BCI|DIIDW):")
# The check tags of MeSH and Emtree, which indexers give to most papers and authors hardly ever.
_CHECK_TAGS = frozenset({
    "humans", "human", "animals", "animal", "male", "female", "adult", "aged", "middle aged",
    "young adult", "adolescent", "article", "major clinical study", "clinical article",
    "animal experiment", "animal tissue", "human experiment", "human tissue", "unclassified drug",
})  # fmt: skip
_ONLY_INDEXERS_SAY = frozenset({"nonhuman", "priority journal", "controlled study"})
_STARRED_HEADING = re.compile(r"(?:^|/)\*[^\W\d]{3}")


def is_from_index(origin: str) -> bool:
    """Tell whether a record's URLs or database name show a service that adds index terms."""
    return bool(_INDEXES.search(origin))


def is_from_publisher(origin: str) -> bool:
    """Tell whether a record's URLs or database name show a publisher's site.

    A publisher's records have the authors' keywords only.
    """
    return bool(_PUBLISHERS.search(origin)) and not is_from_index(origin)


def has_descriptors(accession: str) -> bool:
    """Tell whether a Web of Science number is of a collection that has no authors' keywords."""
    return bool(_INDEXED_COLLECTION.search(accession))


def are_index_terms(terms: Iterable[str]) -> bool:
    """Tell whether a list shows by itself that indexers made it, whoever passed it on."""
    folded = {term.strip().lower() for term in terms}
    if folded & _ONLY_INDEXERS_SAY or any(map(_STARRED_HEADING.search, folded)):
        return True
    check_tags = folded & _CHECK_TAGS
    return len(check_tags) > 1 and not check_tags.isdisjoint(("humans", "animals", "article"))
