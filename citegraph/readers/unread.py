"""Warn of a file whose authors, year, venue or DOI stand in a field that its reader passes over."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from citegraph.paper import Paper
from citegraph.readers.base import Caveat

Fields = Iterable[tuple[str, str]]

# A file's first records show its layout, and looking at all would slow a large one down.
_SAMPLE_SIZE = 100
_VALUE_LENGTH = 300
_JSON_DEPTH = 4
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_LABELLED_LINE = re.compile(r"^\W?([^\W\d][\w ()-]{,30}?)\W? ?[:：\t] *(\S.*)", re.M)

_YEAR = r"(?:19|20)\d\d"
_FAMILY = r"[A-ZÀ-ÞĀ-Ž][^\W\d_]+(?:[-'’ ][^\W\d_]+)?"
_INITIALS = r"(?:[A-Z]\.[ -]?){1,3}|[A-Z]{1,2}\b"
_INITIALLED = rf"{_FAMILY},? (?:{_INITIALS})"
_INVERTED = rf"{_FAMILY}, {_FAMILY}(?: [A-Z]\.?)?"
# An address, a number, a yes or no, or the name of a database is nobody's name and no venue.
_WORDS = (
    r"(?!(?i:https?:|www\.|\S+@|\W*(?:true|false|yes|no|none|null|unknown|anonymous|others|scopus"
    r"|pubmed|medline|embase|wos|web of science|crossref|google|semantic scholar|openalex|proquest"
    r"|ebsco\w*|cinahl|psycinfo|databases?|manual|snowball\w*|hand ?search\w*|print|electronic)\b"
    r"))\W*(?:\w\W+){,4}[^\W\d_]{2}.*"
)
# A field with one of these in its name is about something other than the paper itself.
_ABOUT_OTHERS = (
    r"refs?|references?|referenced|cit(?:ed|ing|es)|related|fund\w*|edit\w+|keywords?|subjects?"
    r"|abstract|notes?|comments?|reviewers?|supervisors?|advisors?|contexts?|originals|decisions"
)


@dataclass(frozen=True)
class _Signs:
    """A field holds an attribute if it has a fitting name and value, or a `telling` value."""

    label: str
    names: str
    value: str
    telling: str = r"(?!)"
    other_names: str = r"(?!)"


_SIGNS = {
    "authors": _Signs(
        "authors",
        names=r"\w*authors?\w*|creators?|writers?|byline|autor\w*|auteurs?|verfasser\w*|作者|著者"
        r"|автор\w*|researchers?|au|af|fau",
        value=_WORDS,
        telling=rf"{_INITIALLED}(?:(?:[;,]| and) {_INITIALLED})+[.;]?"
        rf"|{_INVERTED}(?:(?:;| and) {_INVERTED})+;?",
        other_names=r"ids?|identifiers?|affiliations?|address\w*|count|countr\w+|e?mail|orcids?"
        r"|corresponding|institutions?|position|authority|terms|a|ed|be|ad|translators?|c|cy|place",
    ),
    "year": _Signs(
        "years",
        names=r"\w*year|\w*date|published|issued|yr|py|dp|\w*jahr|datum|año|ano|anno|année|fecha"
        r"|rok|год|年份?|发表时间",
        value=rf".*(?<!\d){_YEAR}(?!\d).*|{_YEAR}[01]\d[0-3]\d",
        telling=_YEAR,
        other_names=r"add(?:ed)?|modifi\w+|creat\w+|updated?|access\w*|deposit\w*|query|export\w*"
        r"|retriev\w+|search\w*|index\w*|entry|screen\w*|receiv\w+|accept\w+|submi\w+|revis\w+"
        r"|urldate|timestamp|ids?|key|no|number|count|n|size|volume|issue|pages?"
        r"|vl|is|sp|ep|bp|ar|y",
    ),
    "venue": _Signs(
        "venues",
        names=r"journal\w*|venue|periodical|source|sourcetitle|publication(?:name|title)?|booktitle"
        r"|container|conference|proceedings|outlet|revista|revue|zeitschrift|журнал|期刊|刊名"
        r"|文献来源|来源|so|jn|jt",
        # One word in small letters is a program's name for a data set.
        value=rf"(?![a-z0-9_-]+$){_WORDS}",
        other_names=r"ids?|issn\w*|types?|urls?|date|year|volume|issue|stage|status|countr\w+|data"
        r"|file|location|place|code|language|format|model",
    ),
    "doi": _Signs(
        "DOIs",
        names=r"doi",
        value=r".*\b10\.\d{4,9}/\S+.*",
        telling=r"(?i)(?:doi: ?|https?://(?:dx\.)?doi\.org/)?10\.(?!13039/)\d{4,9}/[^\s;|]+",
        other_names=r"book|d|data|dataset",
    ),
}


class UnreadFields:
    """Watches the first records of one file for fields that seem to be overlooked.

    `advice` is added to each warning, and may name the `{attribute}` and the `{field}`.
    """

    def __init__(self, file: str, advice: str = "") -> None:
        self._file, self._advice = file, advice
        self._records = 0
        # How many records had each pair of a missing attribute and a field that seems to hold it.
        self._sightings: Counter[tuple[str, str]] = Counter()

    @property
    def is_watching(self) -> bool:
        return self._records < _SAMPLE_SIZE

    def watch(self, paper: Paper, fields: Fields) -> None:
        """Look for what the paper lacks in the names and values of the record it came from."""
        if not self.is_watching or not paper.has_text:
            return
        self._records += 1
        if missing := [attribute for attribute in _SIGNS if not getattr(paper, attribute)]:
            sightings = (
                (attribute, name)
                for name, value in fields
                for attribute in missing
                if _holds(attribute, name[:100], value[:_VALUE_LENGTH].partition("\n")[0].strip())
            )
            self._sightings.update(list(dict.fromkeys(sightings)))

    def caveats(self) -> Iterator[Caveat]:
        """Name, for each attribute, the fullest field that at least half of the records have."""
        reported = set()
        for (attribute, name), count in self._sightings.most_common():
            if 2 * count >= self._records and attribute not in reported:
                reported.add(attribute)
                cause = f'"{name[:60]}" seems to hold {_SIGNS[attribute].label}, and is not read'
                # Headers match whatever their punctuation, and a shell would cut one at a space.
                field = re.sub(r"\W+", "_", name[:100]).strip("_")
                advice = self._advice.format(attribute=attribute, field=field)
                yield Caveat(self._file, f"{cause}; {advice}" if advice else cause)


def json_fields(value: object, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield the texts and whole numbers of a JSON value, under paths such as "journal.name"."""
    if isinstance(value, dict) and depth < _JSON_DEPTH:
        for key, item in value.items():
            yield from json_fields(item, f"{path}.{key}" if path else str(key), depth + 1)
    elif isinstance(value, list) and value and depth < _JSON_DEPTH:
        yield from json_fields(value[0], path, depth + 1)
    elif type(value) in (str, int):
        yield path, str(value)


def labelled_fields(text: str) -> Fields:
    """Return the lines of a text that have the form "Published: 2021"."""
    return _LABELLED_LINE.findall(text)


def _holds(attribute: str, name: str, value: str) -> bool:
    is_named = _is_named(attribute, name)
    if is_named is None:
        return False
    signs = _SIGNS[attribute]
    return bool(re.fullmatch(signs.value if is_named else signs.telling, value))


@lru_cache(maxsize=2**12)
def _is_named(attribute: str, name: str) -> bool | None:
    """Tell whether a field's name suggests the attribute, or return None if it rules it out."""
    signs = _SIGNS[attribute]
    # Of "primary_location.source.display_name", the end says what the value is.
    end = ".".join(name.split(".")[-2:])
    if _has_word(name, _ABOUT_OTHERS) or _has_word(end, signs.other_names):
        return None
    return _has_word(name, signs.names)


def _has_word(name: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word.lower()) for word in _WORD.findall(name))
