"""Read the fields that the JSON formats of the Semantic Scholar family have in common."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from citegraph.errors import InputError
from citegraph.identifiers import ID_SCHEMES, find_doi, identifiers
from citegraph.lines import storable
from citegraph.paper import Context, Paper
from citegraph.passages import Mention, cut_contexts
from citegraph.readers.base import Problem, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import is_keyword_heading, starts_keyword_list
from citegraph.readers.files.json_values import first_object, json_values

Json = Mapping[str, Any]

_PAPER_LINE_KEYS = {"id", "keyphrases", "keywords", "citedcontexts", "citingcontexts"}
_URL_FOLDERS = re.compile(r"^https?://\S*/(?=(?:PMC)?\d+/?$)")
_BIBLIOGRAPHY_KEY = re.compile(r"(?:BIBREF|b)(\d{1,5})")
_CAPTION = re.compile(r"\s*(?:fig(?:ure|\.)?|table) ?\d+\s?(?::|[|.](?=\s))", re.I)


def first_record(source: Source) -> Json:
    """Return the file's first object, or an empty one if there is none or it is a paper line."""
    record = first_object(source) or {}
    keys = set(map(plain_key, record))
    # Whatever else a user's tools have added to it, a paper line has no parse.
    has_parse = any(key.endswith("parse") or key == "bibentries" for key in keys - {"haspdfparse"})
    return record if has_parse or keys.isdisjoint(_PAPER_LINE_KEYS) else {}


def read_objects(
    source: Source, convert: Callable[[Json], Iterable[Paper]], name: str
) -> Iterator[Paper | Problem]:
    """Yield the papers of each object in the file, or a `Problem` if it is laid out wrongly."""
    for item in json_values(source):
        if isinstance(item, Problem):
            yield item
            continue
        line, record = item
        if record is None:
            continue  # the Graph API's answer for an id that it does not know
        try:
            if not isinstance(record, dict):
                raise InputError("a record must be a JSON object")
            papers = list(convert(record))
        except InputError as error:
            yield Problem(source.name, str(error), line)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            cause = f"a field is not laid out as in {name} ({type(error).__name__}: {error})"
            yield Problem(source.name, cause, line)
        else:
            yield from papers


def plain_key(key: str) -> str:
    """Return a key without capitals and underscores, which differ from one release to the next."""
    return key.lower().replace("_", "")


def text_of(value: object) -> str:
    """Return a JSON value that must be a string or null, as a string that can be stored."""
    if value is None or isinstance(value, str):
        return storable(value or "")
    raise InputError(f"text was expected, not {str(value)[:40]!r}")


def items_of(value: object) -> list[Any]:
    """Return a JSON value that must be a list or null, as a list."""
    if value is None or isinstance(value, list):
        return value or []
    raise InputError(f"a list was expected, not {str(value)[:40]!r}")


def external_ids(*records: Json | None) -> tuple[str, ...]:
    """Return the identifiers among the fields of the records. A field may hold a list of them."""
    ids: list[str] = []
    for key, values in (field for record in records if record for field in record.items()):
        if values and (scheme := ID_SCHEMES.get(plain_key(key))):
            for value in values if isinstance(values, list) else [values]:
                text = storable(str(value or ""))
                if scheme.startswith("pm"):
                    text = _URL_FOLDERS.sub("", text).rstrip("/")
                ids += identifiers(**{scheme: text})
    return tuple(dict.fromkeys(ids))


def author_names(authors: object) -> tuple[str, ...]:
    """Return the names in a list of authors, each of which is a string or an object."""
    names = map(_author_name, items_of(authors))
    return tuple(name for name in names if any(map(str.isalpha, name)))


def _author_name(author: Json | str) -> str:
    if isinstance(author, str):
        return clean_text(storable(author))
    middle = author.get("middle") or []
    given = [author.get("first"), *([middle] if isinstance(middle, str) else middle)]
    parts = [author["name"]] if "name" in author else [*given, author.get("last")]
    return clean_text(" ".join(map(text_of, parts)))


def described_paper(paper_id: str, fields: Json, ids: Sequence[str]) -> Paper:
    """Make a paper from the metadata fields that every release names alike."""
    journal = fields.get("journal")
    venue = fields.get("venue") or (journal.get("name") if isinstance(journal, dict) else journal)
    doi = next((name.removeprefix("doi:") for name in ids if name.startswith("doi:")), None)
    return Paper(
        id=paper_id,
        title=clean_text(text_of(fields.get("title"))),
        abstract=clean_abstract(text_of(fields.get("abstract"))),
        doi=find_doi(doi),
        year=find_year(fields.get("year")),
        venue=clean_text(text_of(venue)) or None,
        authors=author_names(fields.get("authors")),
        ids=tuple(name for name in dict.fromkeys(ids) if name != paper_id),
    )


def sentence_contexts(texts: object, paper_id: str | None) -> tuple[Context, ...]:
    """Return the contexts that Semantic Scholar cut itself: a sentence each, with no marker."""
    passages = (" ".join(text_of(text).split()) for text in items_of(texts))
    return tuple(Context(passage, paper_id) for passage in passages if passage)


def is_keyword_list(text: str, section: str) -> bool:
    """Tell whether a paragraph is a printed list of keywords, by its start or its section."""
    # The parses write IEEE's dash after the label as a bare hyphen.
    return (
        text.startswith("Index Terms") or starts_keyword_list(text) or is_keyword_heading(section)
    )


def with_running_text(paper: Paper, paragraphs: Sequence[tuple[str, str]]) -> Paper:
    """Return the paper with a body, made of pairs of a section's name and a paragraph."""
    if not paragraphs:
        return paper
    # These readers are asked about every file, and most runs read no body.
    from citegraph.readers.cleanup.body.assembly import Part, with_body
    from citegraph.readers.cleanup.captions import blank_captions

    parts = []
    for section, group in groupby(paragraphs, key=itemgetter(0)):
        parts.append(Part(section, 1))
        parts += (Part(blank_captions(text)) for _, text in group)
    return with_body(paper, parts)


class Bibliography:
    """A bibliography ties mentions to references by their keys.

    A range is counted in the numbers of keys such as `BIBREF7`, because the parses leave out the
    entries that they could not read, and counting in the list would slip past each gap.
    `printed` holds the numbers that the text gives to some of the keys.
    """

    def __init__(self, keys: Sequence[str], printed: Mapping[str, int] | None = None) -> None:
        numbers = [int(match[1]) for key in keys if (match := _BIBLIOGRAPHY_KEY.fullmatch(key))]
        places = numbers if len(set(numbers)) == len(keys) else range(len(keys))
        if printed and sorted(places) == list(range(len(keys))):
            # CORD-19's parses of PMC files number their entries in the order 1, 10, 11, ..., 2.
            as_text = sorted(range(len(keys)), key=lambda place: str(place + 1))

            def agreement(order: Sequence[int]) -> int:
                pairs = zip(keys, order, strict=True)
                return sum(printed.get(key) == place + 1 for key, place in pairs)

            places = max(places, [as_text[place] for place in places], key=agreement)
        self._place = dict(zip(keys, places, strict=True))
        self._index = {place: index for index, place in enumerate(places)}

    def mention(self, start: int, end: int, key: str | None) -> Mention:
        return Mention(start, end, (self._place[key],) if key in self._place else ())

    def label(self, key: str | None) -> str:
        """Return what to print for a mention whose text was lost."""
        return f"[{self._place[key] + 1}]" if key in self._place else "[?]"

    def contexts(
        self, text: str, mentions: Sequence[Mention], section: str, words: int
    ) -> Iterator[Context]:
        """Yield the contexts of a paragraph, unless it is a caption or a keyword list."""
        if not mentions or is_keyword_list(text, section) or _CAPTION.match(text):
            return
        for context in cut_contexts(text, mentions, section=section or None, words=words):
            if context.reference is None:
                yield context
            elif (index := self._index.get(context.reference)) is not None:
                yield context if index == context.reference else replace(context, reference=index)
