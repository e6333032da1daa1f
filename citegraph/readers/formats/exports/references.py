"""Parse the reference lists that Scopus, Web of Science, Dimensions and OpenAlex export as text."""

import re
from collections.abc import Iterable

from citegraph.identifiers import identifiers
from citegraph.paper import Reference
from citegraph.readers.cleanup.fields import clean_text, find_year
from citegraph.readers.formats.exports.records import FAMILY_AND_INITIALS, INITIALS, with_comma

_YEAR = re.compile(r"\((1[5-9]\d\d|20\d\d)\)")
_LOCATOR = re.compile(r"|pp?\. .*|[A-Za-z]?\d[\w–-]*(?: ?\(.*\))?|(?i:suppl|pt|part)\b.*")
_DOI_START = re.compile(r"(?=\b10\.\d{4,9}/)")
_MAX_PARSED_LENGTH = 5000
_OPENALEX_WORK = re.compile(r"(?<![\w.-])W\d{1,12}\b")
_DIMENSIONS_START = re.compile(r"(?:\[[^|]*\])?\|(?:\[[^|]*\])?\|")
_DIMENSIONS_BREAK = re.compile(r";\s*(?=\[[^|\[]*\]\||\|(?:\[\])?\|)")
_DIMENSIONS_ID = re.compile(r"pub\.\d+")


def scopus_references(text: str) -> list[Reference]:
    """Parse Scopus's references. It has had three styles, all with semicolons between entries:

    Author, A., Author, B., Title (2010) Source, 3, pp. 1-9
    Author A., Author B., Title, Source, 3, pp. 1-9, (2010)
    Author A.; Author B., Title, Source, 3, pp. 1-9, (2010)
    """
    entries: list[list[str]] = []
    among_authors = False
    for part in filter(None, clean_text(text).split("; ")):
        # A title may have a semicolon too, and then its reference has not come to its year.
        inside_title = entries and part[0].islower() and not _YEAR.search(entries[-1][-1])
        if among_authors:
            entries[-1].append(f", {part}")
        elif inside_title:
            entries[-1].append(f"; {part}")
        else:
            entries.append([part])
        among_authors = bool(FAMILY_AND_INITIALS.fullmatch(part))
    return [_scopus_reference("".join(parts)) for parts in entries]


def web_of_science_references(entries: Iterable[str]) -> list[Reference]:
    """Parse entries such as `Author AB, 2010, SOURCE, V3, P1, DOI 10.1000/x`. None has a title."""
    return [_web_of_science_reference(raw) for raw in map(str.strip, entries) if raw]


def dimensions_references(text: str) -> list[Reference]:
    """Parse entries of this form, with semicolons between them. Any other text gives none.

    [Author, A; Author, B]|[their ids]|Source|2010|volume|issue|pages|DOI|pub.123|times cited
    """
    if not _DIMENSIONS_START.match(text):
        return []
    return [_dimensions_reference(raw.strip("; ")) for raw in _DIMENSIONS_BREAK.split(text)]


def openalex_ids(text: str) -> list[str]:
    """Return each work's id in full, as OpenAlex spells it, though some tools keep only "W123"."""
    return [f"https://openalex.org/{name}" for name in _OPENALEX_WORK.findall(text)]


def _dimensions_reference(raw: str) -> Reference:
    parts = raw.split("|")
    names = (name.strip() for name in parts[0].strip("[]").split(";"))
    dimensions_ids = (
        key for part in filter(_DIMENSIONS_ID.fullmatch, parts) for key in identifiers(id=part)
    )
    dois = (key for part in parts[4:] for key in identifiers(doi=part))
    year = find_year("".join(parts[3:4]))
    return Reference(
        authors=tuple(filter(None, names)), year=year, ids=(*dois, *dimensions_ids), raw=raw
    )


def _web_of_science_reference(raw: str) -> Reference:
    parts = raw.split(", ", 3)[:3]
    year = next((find_year(part) for part in parts if part.isdecimal()), None)
    has_author = len(parts) > 1 and not parts[0].isdecimal() and parts[0] != "[Anonymous]"
    authors = (_web_of_science_author(parts[0]),) if has_author else ()
    return Reference(authors=authors, year=year, ids=_dois(raw), raw=raw)


def _web_of_science_author(name: str) -> str:
    """Return the name without the asterisk that marks an institution, or a person's with a
    comma."""
    return name[1:] if name.startswith("*") else with_comma(name)


def _scopus_reference(raw: str) -> Reference:
    authors, rest = _leading_authors(raw[:_MAX_PARSED_LENGTH].split(", "))
    text = ", ".join(rest)
    years = list(_YEAR.finditer(text))
    year = None
    if not years:
        title = _title_before_source(rest)
    elif _is_last_part(years[-1], text):
        title = _title_before_source(rest[:-1])
        year = int(years[-1][1])
    else:
        title = text[: years[0].start()]
        year = int(years[0][1])
        if not title.strip():  # a book's title stands where a journal's name would
            source, *details = text[years[0].end() :].split(", ")
            title = "" if details and details[0][:1].isdecimal() else source
    return Reference(title.strip(" ,."), tuple(authors), year, _dois(raw), raw)


def _is_last_part(year: re.Match[str], text: str) -> bool:
    """Tell whether the year is all that follows the text's last comma."""
    return year.end() == len(text) and not text[: year.start()].rpartition(", ")[2]


def _leading_authors(parts: list[str]) -> tuple[list[str], list[str]]:
    """Split a reference's parts into the authors at its start and the rest."""
    authors: list[str] = []
    index = 0
    while index < len(parts):
        part = parts[index]
        following = "".join(parts[index + 1 : index + 2])
        is_family_name = part.count(" ") < (4 if following.endswith(".") else 1)
        if is_family_name and INITIALS.fullmatch(following):
            authors.append(f"{part}, {following}")
            index += 1
        elif FAMILY_AND_INITIALS.fullmatch(part) and _is_name(part, authors):
            authors.append(with_comma(part))
        elif part.lower() not in ("et al.", "jr.", "iii"):
            break
        index += 1
    return authors, parts[index:]


def _is_name(part: str, earlier: list[str]) -> bool:
    """Tell "Author AB" from a short title that ends in an acronym."""
    dotted_before = bool(earlier) and earlier[0].endswith(".")
    return part.endswith(".") or (part.count(" ") < 4 and not dotted_before)


def _title_before_source(parts: list[str]) -> str:
    end = len(parts)
    while end and _LOCATOR.fullmatch(parts[end - 1]):
        end -= 1
    is_book = end == 1 and not "".join(parts[1:2]).isdecimal()
    return parts[0] if is_book else ", ".join(parts[: max(end - 1, 0)])


def _dois(raw: str) -> tuple[str, ...]:
    pieces = _DOI_START.split(raw[:_MAX_PARSED_LENGTH])[1:]
    return tuple(dict.fromkeys(name for piece in pieces for name in identifiers(doi=piece)))
