"""Spell a name so that importers tell a person from an organisation."""

import re
from collections.abc import Collection

from citegraph.readers.formats.exports.records import INITIALS, with_comma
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
_INITIALLED = re.compile(r"(?:[A-Z]\. ?)+\w+|\w+ [A-Z]{1,2}")


def is_organisation(name: str, marked: Collection[str] = ()) -> bool:
    """`marked` are the names that a record gave as organisations'. A last comma says so too."""
    if name in marked or name.endswith(","):
        return True
    family, comma, given = name.partition(",")
    if comma and (" " not in family or INITIALS.fullmatch(given.strip())):
        return False  # "Board, Mary" and "Van der Bank, J."
    return bool(_ORGANISATION.search(name)) and not _INITIALLED.fullmatch(name)


def ris_name(name: str, marked: Collection[str] = ()) -> str:
    """Importers cut a name at its first comma, and take one with none for an organisation's."""
    if is_organisation(name, marked):
        return " ".join(name.replace(",", " ").split())
    name = with_comma(name)
    words = name.split()
    if "," in name or len(words) < 2:
        return name
    # A particle in lower case, such as "van", starts the family name.
    cut = next((at for at, word in enumerate(words) if at and word.islower()), len(words) - 1)
    return f"{' '.join(words[cut:])}, {' '.join(words[:cut])}"


def bibtex_name(name: str, marked: Collection[str] = ()) -> str:
    if is_organisation(name, marked) or name.count(",") > 2 or " and " in name.lower():
        return f"{{{escaped(name.rstrip(','))}}}"
    return escaped(with_comma(name))
