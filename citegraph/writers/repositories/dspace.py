"""Rows for DSpace's Batch Metadata Editing. An imported cell replaces all that its field held."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citegraph.errors import OptionError
from citegraph.paper import Paper
from citegraph.writers.keywords import new_keywords
from citegraph.writers.plain import FORMULA_STARTS, one_line
from citegraph.writers.terms import Term

DEFAULT_FIELD = "dc.subject"
_FIELD = re.compile(r"(dc(?:terms)?\.subject(?:\.[A-Za-z][\w-]*)?)(?:\[([\w-]*)\])?")
# DSpace's confidences: a person confirmed the authority, or nobody has seen it yet.
_ACCEPTED, _UNCERTAIN = 600, 500
Item = Mapping[str, str]


def items(paper: Paper) -> list[Item]:
    """Its rows of DSpace's export. A repository may hold one paper twice."""
    rows = (dict(one.fields) for one in paper.originals if one.format == "dspace")
    return list({row["id"]: row for row in rows if row.get("id", "+") not in ("", "+")}.values())


def require_field(field: str) -> None:
    if not _FIELD.fullmatch(field):
        raise OptionError(
            "`dspace_field` must be a subject field such as dc.subject.mesh or dc.subject[en]: "
            "only those fields' present values are kept from the export"
        )


def header(first: Item, field: str, language: str) -> list[str]:
    """The field is spelt with the language that the export gives it, if one fits."""
    if "[" not in field:
        tags = {
            name: (match[2] or "").lower().replace("_", "-").partition("-")[0]
            for name in first
            if (match := _FIELD.fullmatch(name)) and match[1] == field
        }
        wanted = language.partition("-")[0]
        fitting = (name for tag in (wanted, "") for name in tags if tags[name] == tag)
        field = next(fitting, f"{field}[{wanted}]")
    return ["id", *["collection"] * ("collection" in first), field]


def row(item: Item, columns: Sequence[str], terms: Sequence[Term]) -> list[str]:
    field = columns[-1].partition("[")[0]
    held = [value for value in item.get(columns[-1], "").split("||") if value.strip()]
    present = [
        value.partition("::")[0]
        for name, cell in item.items()
        if name.partition("[")[0] == field
        for value in cell.split("||")
    ]
    values = [*held, *_new_values(present, terms)]
    # The apostrophe that keeps a spreadsheet from running a cell would be imported with it.
    if safe := next((one for one in values if not one.lstrip().startswith(FORMULA_STARTS)), None):
        values.remove(safe)
        values.insert(0, safe)
    return [*(item.get(name, "") for name in columns[:-1]), "||".join(values)]


def _new_values(present: list[str], terms: Sequence[Term]) -> Iterator[str]:
    for term in terms:
        for text in new_keywords(present, [term.text], "|"):
            present.append(text)
            text = re.sub(":{2,}", ":", text).rstrip(":")
            confidence = _ACCEPTED if term.decision else _UNCERTAIN
            uri = one_line(term.uri or "").replace("|", "%7C").replace("::", ":%3A")
            yield f"{text}::{uri}::{confidence}" if uri else text
