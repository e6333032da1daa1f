"""Read what can be told from a reference that is one string, in the two common styles."""

import re

from citegraph.identifiers import identifiers
from citegraph.paper import Reference
from citegraph.readers.cleanup.fields import find_year

_MAX_LENGTH = 2000
# The full stop of "E. coli" or "Bryum sp." does not end a title.
_TITLE = r"(?P<title>[^ ].{14,400}?)(?:(?<!\b[A-Z])(?<!\bspp)(?<!\bsp)(?<!\bvs)\.|\?|\.$)(?: |$)"
_NAME = r"[^\d.,:;()]{2,40} [A-Z][A-Z-]{0,3}(?: Jr)?"
# Author A, Author BC, et al. Title. Journal. 2001;...
_YEAR_LAST = re.compile(
    rf"(?P<authors>(?:{_NAME}, )*(?:{_NAME}(?: et al)?|et al))[.:] (?!\(?\d{{4}}){_TITLE}"
)
# Author, A., and B. Author (2001) Title. Journal...
_YEAR_FIRST = re.compile(
    r"(?P<authors>[^\d]{2,1000}?)[ ,.]{1,4}\(?(?P<year>(?:1[89]|20)\d\d)[a-z]?\)?[.,:]? " + _TITLE
)
_LABEL = re.compile(r"\[\d+\] ?|\d+\.? ")
_INITIALS_LAST = re.compile(r"(.{2,}?),? ((?:[A-Z][. -]*){1,4})")


def printed_reference(text: str) -> Reference:
    """Read a reference's DOI and year and, where its style shows them, title and first author."""
    ids = identifiers(doi=text)
    label = _LABEL.match(text)
    start = text[label.end() if label else 0 : _MAX_LENGTH]
    match = _YEAR_LAST.match(start) or _YEAR_FIRST.match(start)
    if match is None:
        return Reference(year=find_year(start), ids=ids, raw=text)
    return Reference(
        title=match["title"].strip('“”" '),
        authors=_first_author(match["authors"]),
        year=find_year(match.groupdict().get("year") or start[match.end() :]),
        ids=ids,
        raw=text,
    )


def _first_author(authors: str) -> tuple[str, ...]:
    first = re.split(r",|;| and | & | et al", authors, maxsplit=1)[0].strip()
    if name := _INITIALS_LAST.fullmatch(first):
        return (f"{name[1]}, {name[2].strip()}",)
    return (first,) if first else ()
