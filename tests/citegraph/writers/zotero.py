"""What Zotero's importers make of a record: their rules for the fields that these tests look at."""

import re
import unicodedata
from dataclasses import dataclass, field

import bibtexparser

_JOINED_SIGNS = {"---": "—", "--": "–", "''": "”", "``": "“", "!!": "‼", "?!": "⁈", "TEL": "℡"}


@dataclass
class Item:
    title: str = ""
    abstract: str = ""
    doi: str = ""
    url: str = ""
    date: str = ""
    names: list = field(default_factory=list)
    tags: list = field(default_factory=list)
    extra: list = field(default_factory=list)
    attachments: list = field(default_factory=list)


def from_bibtex(text):
    (entry,) = bibtexparser.parse_string(text).entries
    raw = {pair.key: pair.value for pair in entry.fields}
    fields = {name: _unescaped(value) for name, value in raw.items()}
    item = Item(
        *(fields.get(name, "") for name in ("title", "abstract", "doi")), raw.get("url", "")
    )
    for name in filter(None, fields.get("author", "").split(" and ")):
        family, *middle, given = re.split(r"\s*,\s*", name)
        item.names.append((family, ", ".join([given, *middle])))
    item.tags = _saved(re.split(r"\s*[,;]\s*", fields.get("keywords", "")))
    item.extra = [f"{name.upper()}: {fields[name]}" for name in ("pmid", "pmcid") if name in fields]
    for file in filter(None, re.split(r"(?<!\\);", raw.get("file", ""))):
        _, path, _ = re.split(r"(?<!\\):", file)
        item.attachments.append(re.sub(r"\\([^A-Za-z0-9.])", r"\1", path))
    return item


def from_ris(text):
    pairs = re.findall(r"^([A-Z][A-Z0-9])  - (.*(?:\n(?!\w\w  -).+)*)", text, re.M)

    def values(*tags):
        return [value for tag, value in pairs if tag in tags]

    first = dict(reversed(pairs))
    item = Item(*(first.get(tag, "") for tag in ("TI", "AB", "DO", "UR")))
    item.date = first.get("DA") or first.get("PY", "")
    item.names = [tuple(name.split(", ", 1)) for name in values("AU")]
    tags = [tag for line in values("KW") for tag in re.split(r"\s*;\s*", line)]
    item.tags = _saved(re.split(r"\s*,\s*", tags[0]) if len(tags) == 1 else tags)
    item.extra, item.attachments = values("M2"), values("L1", "L2")
    return item


def _unescaped(latex):
    for signs, joined in _JOINED_SIGNS.items():
        latex = latex.replace(signs, joined)
    without_formulas = re.sub(r"\$([^$]+)\$", r"\1", latex)
    without_braces = re.sub(r"(?<!\\)[{}]+", "", without_formulas)
    return " ".join(re.sub(r"\\([#$%&~_^{}])", r"\1", without_braces).split())


def _saved(tags):
    return list(dict.fromkeys(unicodedata.normalize("NFC", tag) for tag in tags if tag))
