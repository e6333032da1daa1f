"""Tell a list that a depositor typed into one subject field from a heading that has commas."""

import re

from citegraph.readers.cleanup.separators import split_list
from citegraph.readers.cleanup.subjects import split_subjects

# A subdivision, a person's years, an address, or a class's code or number.
_CATALOGUED = re.compile(r"--|::|\d{4}-|://|^(?:[A-Z]{1,3}\d[\d.]*|\d{3,}[\d.]*|[A-Z]{1,2}) [A-Z]")
# What follows the comma of an inverted heading: "Models, Biological", "Hepatitis, Viral, Human".
_MODIFIER = re.compile(
    r"\w+(?:al|ic|ous|oid|ary|ory|ive|[lc]ar|ed|ile|ean|ian|ese|ish)|type \w{1,3}|acute|human"
    r"|higher|newborn|premature|preschool|ancient|modern|adult|american|french|german|roman",
    re.I,
)
# The name of a class: "Agricultural, Veterinary and Food Sciences".
_LAST_OF_A_NAME = re.compile(r"(?:^| )(?:and|&) [A-Z]|^(?:and|&) ")


def typed_subjects(text: str, *, is_alone: bool) -> list[str]:
    """Return the terms of one field.

    `is_alone` says that the record has no other such field. That makes a list likelier, since those
    who index by a thesaurus give each heading a field.
    """
    terms = split_subjects(text)
    if len(terms) != 1 or _CATALOGUED.search(text):
        return terms
    parts = [part for piece in split_list(text) if (part := piece.strip(" .,，。\t"))]
    if "，" in text:
        return parts
    # Dashes and slashes part a heading from its qualifier, and full stops a body from its branch.
    is_cut_at_commas = text.count(",") >= len(parts) - 1
    is_cut_at_stops = is_alone and len(parts) > 2 and text.count(". ") >= len(parts) - 1
    return parts if is_cut_at_stops or (is_cut_at_commas and _is_list(parts, is_alone)) else terms


def _is_list(parts: list[str], is_alone: bool) -> bool:
    """Tell whether the parts between commas are separate terms, and not one inverted heading."""
    if len(parts) < 2 or _MODIFIER.fullmatch(parts[1]):
        return False
    # A thesaurus starts each part of a heading with a capital.
    has_small_start = any(part[0].islower() and not part.startswith("and ") for part in parts[1:])
    if not has_small_start and _LAST_OF_A_NAME.search(parts[-1]) and len(parts) < 5:
        return False
    has_two_phrases = sum(" " in part for part in parts) > 1
    if len(parts) == 2:
        return is_alone and (has_small_start or has_two_phrases)
    return is_alone or has_small_start or has_two_phrases or len(parts) > 3
