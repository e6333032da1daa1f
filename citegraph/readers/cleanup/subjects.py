"""Tidy the headings that indexers assigned. A comma is part of one: "Models, Biological"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from citegraph.readers.cleanup.fields import clean_text, is_placeholder

_MAX_LENGTH = 300
# A semicolon closes an entity too, and Cochrane lists qualifiers in brackets.
_ITEM = re.compile(r"(?:&#?\w{1,30};|\[[^\[\]\n]*\]|[^;|\n])+")
_EMTREE_ITEM = re.compile(r"(?:\([^()]*\)|,(?! )|[^,])+")
# Embase puts these in parentheses, where "autophagy (cellular)" has a part of its name.
_EMTREE_QUALIFIER = (
    r"(?:(?:adverse )?(?:drug|device) [a-z ]+|[a-z ]+ drug administration|clinical trial"
    r"|complication|congenital disorder|diagnosis|disease management|endogenous compound"
    r"|epidemiology|etiology|pharmac(?:eutics|oeconomics|okinetics|ology)|prevention|radiotherapy"
    r"|rehabilitation|side effect|special situation for pharmacovigilance|surgery|therapy"
    r"|unexpected outcome of drug treatment|adverse device effect)"
)
_QUALIFIERS = re.compile(
    r"\s?/\s?\*?[a-z]{2} \[.*|/$"  # Ovid: "Asthma/dt [Drug Therapy]"
    r"| \[[^\[\]]*\]$| /[a-z*].*|/\*.*"  # Cochrane: "Asthma [*drug therapy]"
    rf"| \({_EMTREE_QUALIFIER}(?:, {_EMTREE_QUALIFIER})*\)$"
)
# Only in MeSH: other thesauri have "input/output".
_MESH_QUALIFIERS = re.compile(r"(?:\s?(?:/|--)\s?| - )\*?[a-z].*")
_CODE = re.compile(
    r"[\W\d]*|info:eu-repo/classification/.*|(?i:ddc|udc|lcc|jel|msc|pacs): ?\S*\d.*"
    r"|[A-K]\.\d(?:\.[\dm]+)?|\d\d[A-Z-](?:\d\d|xx)(?:,? .*)?"
    r"|(?:0|EC [\d.-]+|\d+-\d\d-\d|(?=[A-Z]*\d)[A-Z\d]{10}) \(.*\)"  # a substance's registry number
)


def clean_subjects(terms: Iterable[str], *, is_mesh: bool = False) -> tuple[str, ...]:
    """Return each heading once, without its star and qualifiers, and no classification codes."""
    return distinct([_heading(term, is_mesh) for term in terms if len(term) <= _MAX_LENGTH])


def distinct(headings: Iterable[str]) -> tuple[str, ...]:
    """Return the first spelling of each heading, whatever its letter case."""
    kept: dict[str, str] = {}
    for heading in filter(None, headings):
        kept.setdefault(heading.casefold(), heading)
    return tuple(kept.values())


def split_subjects(text: str, *, is_emtree: bool = False) -> list[str]:
    """Cut a list into its terms. Only Embase parts them with plain commas; ProQuest uses " , "."""
    text = text.replace(" , ", ";").replace("；", ";").replace("、", ";")
    terms = _ITEM.findall(text) if "&" in text or "[" in text else re.split(r"[;|\n]", text)
    return _EMTREE_ITEM.findall(text) if is_emtree and len(terms) == 1 else terms


@lru_cache(maxsize=2**15)  # a few thousand headings make up most of any export
def _heading(term: str, is_mesh: bool) -> str:
    # Cochrane's hyphens are typographic, unlike those of the thesauri that it draws on.
    text = clean_text(term).replace("\u2010", "-").replace("\u2011", "-")
    if text.startswith(("http://", "https://")):
        return text
    text = _QUALIFIERS.sub("", text)
    if is_mesh:
        text = _MESH_QUALIFIERS.sub("", text)
    text = text.strip("*,; ")
    return "" if _CODE.fullmatch(text) or is_placeholder(text) else text
