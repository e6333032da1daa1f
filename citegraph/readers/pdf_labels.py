"""The words with which publishers label the parts of a paper."""

import re


def _spaced(word: str) -> str:
    """A pattern for a capitalised word, also in capitals or letter-spaced."""
    return f"{word[0]}(?i:{''.join(f' ?{letter}' for letter in word[1:])})"


_PUNCTUATION = r"\s*(?:[:.|—–]|-+(?=\s|[A-Z]))\s*"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,5}\.|[A-H](?:\.\d{1,2})*\.|[A-H](?:\.\d{1,2})+)"

SECTION_NUMBER = re.compile(rf"(?:{_NUMBER}\s+(?:\|\s+)?|\d{{1,2}}\.(?=[A-Z])|■\s*)(?=[^\W\d])")
ABSTRACT = re.compile(
    rf"(?:{_spaced('Abstract')}|a b s t r a c t|abstract$)(?:{_PUNCTUATION}|$|\s+(?=[^a-z]))"
    rf"|(?:{_spaced('Summary')}|s u m m a r y)(?:{_PUNCTUATION}|$)"
)
KEYWORDS = re.compile(
    rf"(?:(?i:additional |authors?['’]?s? )?(?:{_spaced('Keyword')}(?i: ?s)?|Key-words|Key phrases)"
    r"(?i: and phrases)?|(?i:additional key ?words and phrases|author keywords|index terms))"
    rf"(?:{_PUNCTUATION}|$|\s+(?=[^a-z])|\s+(?=.*[,;·•]))"
)
# The parts of a structured abstract.
ABSTRACT_PART = re.compile(
    r"(?:background|context|importance|introduction|purpose|aims?|objectives?|motivation"
    r"|(?:study )?design|settings?|participants|patients|interventions?|materials?|methods?"
    r"|methodology|main outcomes?|measures|(?:principal )?findings|results?|discussion"
    r"|conclusions?|interpretation|significance|relevance|implications|limitations)"
    r"(?:(?: and | ?[/&,] ?)[a-z ]{3,20}){0,2}(?:\s*[:.—–]|$|\s+(?-i:(?=[A-Z])))",
    re.I,
)
# What publishers print round the abstract.
FRONT_NOTE = re.compile(
    r"©|Ó \d|[c⃝ ]{2,4}\d{4}|(?=[A-Z])(?i:(?:crown )?copyright\b|ccs concepts|general terms"
    r"|categories and subject|acm (?:reference|classification)|pacs\b|jel\b|msc\b|ams subject"
    r"|mathematics subject class|(?:received|accepted|published)(?: online| on)?:? (?:\d|\w+\.? \d)"
    r"|citation:|cite this|how to cite|to cite this|please cite|permission to make|doi\b"
    r"|this (?:is an open.access|(?:article|work) is (?:licen[sc]ed|distributed))"
    r"|correspond(?:ence|ing author)|e-?mail|abbreviations|article (?:history|info)|nomenclature"
    r"|author summary|(?:table of )?contents$|highlights$|manuscript received)"
    r"|\d{4} (?:MSC|Mathematics Subject)"
)
CAPTION = re.compile(
    r"(?:(?:Supplementary|Extended Data) )?(?=[A-Z])"
    r"(?i:fig(?:ure|\.)?|table|tab\.|scheme|algorithm|listing|box) ?"
    r"(?:[A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)(?:\s*[:.|—–](?!\d)|$|\s+[A-Z])"
)
BIBLIOGRAPHY = re.compile(
    rf"(?:{_NUMBER}\s*|■\s*)?(?:{_spaced('References')}|(?=[A-Z])(?i:bibliography|reference list"
    r"|(?:literature|works|references) cited|references and notes|notes and references)):?$"
)
AFTER_BIBLIOGRAPHY = re.compile(r"(?i:appendi|supplement|(?:online )?methods$)|[A-H][.\d]* [A-Z]")
_STANDARD_HEADING = re.compile(
    rf"(?:{_NUMBER}\s*)?(?=[A-Z])(?i:introduction|background|related work|(?:materials and )?"
    r"methods|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?)$"
)


def is_standard_heading(text: str) -> bool:
    """Whether a line is a heading by its words alone, however it is set."""
    return bool(_STANDARD_HEADING.match(text) or BIBLIOGRAPHY.match(text))
