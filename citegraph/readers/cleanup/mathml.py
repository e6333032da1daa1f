"""MathML as it reads in a line of text: "CO2", "3He", "a/b".

White space between its elements is layout, and a formula may be given twice.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

_FORMULA = re.compile(r"<(?:\w+:)?math[\s>](?>(?:(?!</?(?:\w+:)?math\b).)*)</(?:\w+:)?math>", re.S)
_TAG = re.compile(r"<(/?)(?:\w+:)?([A-Za-z][\w-]*+)[^<>]*?(/?)>|([<&])")
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
_SPACED = frozenset({"mspace", "mtr", "mtd"})
# Function application and the invisible comma part words; invisible times and plus do not.
_INVISIBLE = {0x2061: " ", 0x2062: "", 0x2063: " ", 0x2064: ""}
_ACCENTS = dict(
    zip("˙.¯‾^ˆ~˜→", "\u0307\u0307\u0304\u0304\u0302\u0302\u0303\u0303\u20d7", strict=True)
)


def formula_text(element: _Element) -> str:
    """Return a MathML element as a line of text. Its tags must have no namespace."""
    tag = element.tag
    if tag in _UNSEEN:
        return ""
    leading_text = element.text or ""
    if tag != "mtext" or "\n" in leading_text:
        leading_text = leading_text.strip(" \t\r\n")
    parts = [formula_text(child) + (child.tail or "").strip() for child in element]
    tags = [child.tag for child in element]
    if "mprescripts" in tags:
        before = tags.index("mprescripts")
        parts = parts[before:] + parts[:before]
    elif tag == "mfrac":
        parts = ["/".join(map(_grouped, parts))]
    elif tag == "msqrt":
        parts = ["√", _grouped("".join(parts))]
    elif tag == "mroot" and len(parts) == 2:
        parts = [parts[1], "√", _grouped(parts[0])]
    elif tag == "mfenced":
        inside = element.get("separators", ",").strip()[:1].join(parts)
        parts = [element.get("open", "("), inside, element.get("close", ")")]
    elif tag == "mover":
        parts[1:] = [_ACCENTS.get(part, part) for part in parts[1:]]
    text = leading_text.translate(_INVISIBLE) + "".join(parts)
    return f" {text} " if tag in _SPACED else text


def with_plain_formulas(text: str) -> str:
    """Replace each MathML formula in a field by its text. Crossref's abstracts hold such markup."""
    return _FORMULA.sub(_plain_formula, text) if "math>" in text else text


def _plain_formula(formula: re.Match[str]) -> str:
    from lxml import etree

    try:
        return formula_text(etree.fromstring(_TAG.sub(_well_formed, formula[0])))
    except (etree.XMLSyntaxError, ValueError):
        return formula[0]


def _well_formed(match: re.Match[str]) -> str:
    """Respell a tag or a stray sign so that an XML parser takes it.

    Prefixes are undeclared in a field, and its entities are already spelled out.
    """
    closes, name, is_empty, stray_sign = match.groups()
    if stray_sign:
        return f"&#{ord(stray_sign)};"
    fences = re.findall(r' (?:open|close|separators)="[^"&]*"', match[0])
    return f"<{closes}{name}{''.join(fences)}{is_empty}>"


def _grouped(text: str) -> str:
    return f"({text})" if re.search(r"[-+−±=/ ]", text.strip()) else text
