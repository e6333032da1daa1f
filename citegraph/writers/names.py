"""Spell a name so that importers tell a person from an organisation."""

import re
from collections.abc import Collection

from citegraph.readers.formats.exports.bibtex import suffix_last
from citegraph.readers.formats.exports.records import INITIALS, NAME_SUFFIX, with_comma
from citegraph.writers.tex import escaped

_ORGANISATION = re.compile(
    r"&|^the\b|\b(?:and|for|of|on the|group|consortium|commi(?:ttee|ssion)|collaborat\w+|team"
    r"|institut\w*|societ\w+|organi[sz]ation|associa[tc]\w+|universi\w+|college|academy|agency"
    r"|administration|authority|ministry|department|office|bureau|council|cent(?:er|re)s?|board"
    r"|foundation|federation|union|nations|network|investigators|contributors|initiative|project"
    r"|program(?:me)?|alliance|panel|force|services?|laborator\w+|hospital|bank|fund|survey|study"
    r"|trial\w*|research|health|national|international|corporation|company|inc|ltd|llc|gmbh)\b",
    re.I,
)
_SUFFIXED = re.compile(rf"(.+?),? ({NAME_SUFFIX.pattern})")
_INITIALLED = re.compile(r"(?:[A-Z]\. ?)+\w+|\w+ [A-Z]{1,2}")


def is_organisation(name: str, marked: Collection[str] = ()) -> bool:
    """Tell whether a name is an organisation's.

    `marked` are the names that a record gave as organisations'. A last comma says so too.
    """
    if name in marked or name.endswith(","):
        return True
    family, comma, given = name.partition(",")
    if comma and (" " not in family or INITIALS.fullmatch(given.strip())):
        return False  # "Board, Mary" and "Van der Bank, J."
    return bool(_ORGANISATION.search(name)) and not _INITIALLED.fullmatch(name)


def ris_name(name: str, marked: Collection[str] = ()) -> str:
    """Spell a name for RIS: a person's as "Family, Given", and an organisation's with no comma.

    Importers cut a name at its first comma, and take one with none for an organisation's.
    """
    if is_organisation(name, marked):
        return " ".join(name.replace(",", " ").split())
    name, suffix = _without_suffix(name)
    return ", ".join(filter(None, [_family_first(name), suffix]))


def bibtex_name(name: str, marked: Collection[str] = ()) -> str:
    """Spell a name for BibTeX, in braces if it is an organisation's or must not be cut."""
    if is_organisation(name, marked) or name.count(",") > 2 or " and " in name.lower():
        return f"{{{escaped(name.rstrip(','))}}}"
    name, suffix = _without_suffix(name)
    if not suffix:
        return escaped(with_comma(name))
    family, _, given = _family_first(name).partition(",")
    return escaped(f"{family}, {suffix},{given}")


def _without_suffix(name: str) -> tuple[str, str]:
    """Part a name from its "Jr.". In "Ash, II" and "Ash IV", what looks like one is initials."""
    name = suffix_last(name)
    match = _SUFFIXED.fullmatch(name)
    if match is None:
        return name, ""
    start, suffix = match[1], match[2]
    if " " not in start or (suffix.isupper() and _is_family(start, name)):
        return name, ""
    return start, suffix


def _is_family(start: str, name: str) -> bool:
    """Tell whether all before the name's only comma is the family name, as in "Van Ash, IV"."""
    return "," in name and "," not in start


def _family_first(name: str) -> str:
    name = with_comma(name)
    words = name.split()
    if "," in name or len(words) < 2:
        return name
    # A particle in lower case, such as "van", starts the family name.
    particles = (index for index, word in enumerate(words) if index > 0 and word.islower())
    cut = next(particles, len(words) - 1)
    return f"{' '.join(words[cut:])}, {' '.join(words[:cut])}"
