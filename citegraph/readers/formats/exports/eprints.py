"""Read the JSON that an EPrints repository exports."""

from collections.abc import Iterator
from functools import partial

from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.languages import Version, chosen_version, language_of_side
from citegraph.readers.formats.exports.json_records import (
    JsonObject,
    as_list,
    as_text,
    first_keys,
    read_objects,
)
from citegraph.readers.formats.exports.other_fields import ORGANISATION, Pair, ris_pairs
from citegraph.readers.formats.exports.records import exported_paper

_RIS_TAGS = {
    "type": "TY", "volume": "VL", "number": "IS", "pagerange": "SP", "publisher": "PB",
    "place_of_pub": "CY", "series": "T3", "issn": "SN", "isbn": "SN", "thesis_type": "M3",
    "official_url": "UR", "uri": "UR", "note": "N1",
}  # fmt: skip
_VENUES = ("publication", "book_title", "event_title", "institution")
_PUBLISHED = ("published", "published_online")
_BEFORE_PUBLICATION = ("submitted", "accepted", "deposited")


def _recognises(source: Source) -> bool:
    return "eprintid" in first_keys(source)


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_objects(source, partial(_paper, language=options.language))


def _paper(eprint: JsonObject, language: str | None) -> Paper:
    def text(*keys: str) -> str:
        return next(filter(None, (_text(eprint.get(key), language) for key in keys)), "")

    organisations = list(map(as_text, as_list(eprint.get("corp_creators"))))
    kept: list[Pair] = [(ORGANISATION, name) for name in organisations]
    kept += [pair for key, tag in _RIS_TAGS.items() for pair in ris_pairs(tag, text(key))]
    editor_tag = "A3" if text("type") == "book" else "A2"
    kept += [(editor_tag, _name(editor)) for editor in as_list(eprint.get("editors"))]
    titles = _versions(eprint.get("title"))
    named = text("language", "full_text_language")
    return exported_paper(
        title=text("title"),
        abstract=text("abstract"),
        doi=f"{text('doi')} {text('id_number')}",
        pmid=text("pmid", "pubmed_id"),
        links=f"{text('official_url')}\n{text('id_number')}",
        date=_date(eprint),
        venue=text(*_VENUES),
        language=language_of_side(chosen_version(titles, language), len(titles), named),
        authors=[*map(_name, as_list(eprint.get("creators"))), *organisations],
        # "subjects" holds the codes of the repository's own tree, without their labels.
        keywords=_keywords(eprint.get("keywords"), language),
        kept=kept,
    )


def _text(value: object, language: str | None) -> str:
    """Return a field's text, or the preferred one of a list of texts in several languages."""
    return chosen_version(_versions(value), language).text or as_text(value)


def _versions(value: object) -> list[Version]:
    return [
        Version(as_text(item.get("text") or item.get("name")), as_text(item.get("lang")) or None)
        for item in as_list(value)
        if isinstance(item, dict)
    ]


def _keywords(value: object, language: str | None) -> list[str]:
    if isinstance(value, list) and len(value) > 1 and isinstance(value[0], str):
        return list(map(as_text, value))
    return list(split_keywords(_text(value, language)))


def _name(person: object) -> str:
    name = person.get("name", person) if isinstance(person, dict) else person
    if not isinstance(name, dict):
        return as_text(name)
    parts = (as_text(name.get(key)).strip() for key in ("family", "given", "lineage"))
    return ", ".join(filter(None, parts))


def _date(eprint: JsonObject) -> str:
    """Return the date of publication, or else the best that stands in for it.

    `datestamp` is of no use, since it is the deposit. A thesis often has no date but that of its
    submission.
    """
    entries = [
        entry for entry in (*as_list(eprint.get("dates")), eprint) if isinstance(entry, dict)
    ]
    dates = {as_text(entry.get("date_type")): as_text(entry.get("date")) for entry in entries}
    is_thesis = eprint.get("type") == "thesis"
    other_kinds = [kind for kind in dates if is_thesis or kind not in _BEFORE_PUBLICATION]
    return next(filter(None, map(dates.get, (*_PUBLISHED, *other_kinds))), "")


READER = Reader("eprints", _recognises, _read)
