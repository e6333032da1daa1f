"""Take from titles and names what a database or a typist added to them."""

import re

_LANGUAGE = (
    "Afrikaans|Albanian|Arabic|Armenian|Azerbaijani|Basque|Belarusian|Bengali|Bosnian|Bulgarian"
    "|Catalan|Chinese|Croatian|Czech|Danish|Dutch|English|Esperanto|Estonian|Farsi|Finnish|Flemish"
    "|French|Galician|Georgian|German|Greek|Hebrew|Hindi|Hungarian|Icelandic|Indonesian|Italian"
    "|Japanese|Kazakh|Korean|Latin|Latvian|Lithuanian|Macedonian|Malay|Norwegian|Persian|Polish"
    "|Portuguese|Romanian|Rumanian|Russian|Serbian|Serbo-?Croatian|Slovak|Slovene|Slovenian"
    "|Spanish|Swedish|Tagalog|Thai|Turkish|Ukrainian|Urdu|Uzbek|Vietnamese|Welsh|Greek, Modern"
    "|(?:Multiple|Undetermined) languages?"
)
# "[Letter]", "[Comment]" and "[Erratum]" stay, since they tell a paper from the one it is about.
_TITLE_NOTE = re.compile(
    rf"(?:(?:article )?in )?(?:{_LANGUAGE})(?:(?:[,;] ?| and )(?:{_LANGUAGE}))*"
    r"|review|\d+ refs?\.?|references|see comments?|miscellaneous article"
    r"|(?:published )?(?:erratum|correction) appears in .*"
    r"|(?:retraction|update|reprint|republished|expression of concern) in .*"
    r"|(?:update of|republished from) .*",
    re.I,
)
# Google Scholar marks the kind of a result, in one spelling or two: "[BOOK][B] Moss".
_SCHOLAR_MARKS = re.compile(r"(?:\[(?:HTML|PDF|DOC|BOOK|CITATION)\] ?){1,2}(?:\[[BC]\] ?)?(?=\S)")
_LAST_BRACKETS = re.compile(r"\[([^\[\]]*)\]\.?$")
_MAX_NOTE_LENGTH = 1000
_MAX_NOTES = 10
_TRANSLATED_TITLE = re.compile(r"\[(.*)\]\.?")
# Scopus puts a title's original language after its translation.
_ORIGINAL_TITLE = re.compile(r"; \[[^\[\]]+\]$|(?<=[\w?.]) \[(?:[^\[\] ]++ ){3,}[^\[\] ]+\]$")
_ADDRESS_START = (
    r"(?:\b(?i:e-?mail(?: address)?|electronic address) ?: ?)?"
    r"(?<![\w.+'-])(?:mailto:)?[\w.+'-]{1,64}@(?:[\w-]{1,63}\.){1,6}"
)
# The ending keeps out a title's "Au@Ag.TiO2" and "Au@Pd.NP".
_ADDRESS = rf"{_ADDRESS_START}(?:[a-z]{{2,24}}|(?i:com|org|net|edu|gov|mil|int|info))\b"
_IN_NAME = re.compile(rf"[(<\[]? ?{_ADDRESS_START}[A-Za-z]{{2,24}}\b\.?(?: ?[)>\]])?")
_IN_TITLE = re.compile(rf"[(<\[] ?{_ADDRESS} ?[)>\]]|{_ADDRESS}\.?$")


def plain_title(title: str) -> str:
    """Return a tidied title without an e-mail address, or what a database added to it."""
    if marks := _SCHOLAR_MARKS.match(title):
        title = title[marks.end() :]
    if title.endswith(("]", "].")):
        title = _ORIGINAL_TITLE.sub("", _without_notes(title))
    if "@" in title:
        title = " ".join(_IN_TITLE.sub("", title).split()).rstrip(",; ") or title
    return title


def without_email(names: str) -> str:
    """Return a name, or a list of names, without its e-mail addresses."""
    if "@" not in names:
        return names
    return " ".join(_IN_NAME.sub("", names).split()).strip(",; ")


def unbracketed(title: str) -> str:
    """Return a title without the brackets that MEDLINE puts round a translated one."""
    translated = _TRANSLATED_TITLE.fullmatch(title)
    # "[3H]thymidine in [...]" opens and closes with brackets, but with two pairs of them.
    if translated and "]" not in translated[1].partition("[")[0]:
        return translated[1]
    return title


def _without_notes(title: str) -> str:
    """Remove the notes that Ovid ends a title with, such as "[Review] [31 refs] [German]"."""
    rest = title
    for _ in range(_MAX_NOTES):
        note = _LAST_BRACKETS.search(rest, max(1, len(rest) - _MAX_NOTE_LENGTH))
        if note is None or not _TITLE_NOTE.fullmatch(note[1]):
            break
        rest = rest[: note.start()].rstrip()
    return title if rest == title else unbracketed(rest)
