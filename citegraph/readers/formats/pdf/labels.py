"""The words with which publishers label the parts of a paper."""

import re


def _spaced(word: str) -> str:
    """A pattern for a capitalised word, also in capitals or letter-spaced."""
    return f"{word[0]}(?i:{''.join(f' ?{letter}' for letter in word[1:])})"


_PUNCTUATION = r"\s*(?:[:.|—–]|-+(?=\s|[A-Z]))\s*"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,5}\.|[A-H](?:\.\d{1,2})*\.|[A-H](?:\.\d{1,2})+)"
_GOES_ON_AS_A_SENTENCE = r"(?:are|were|have|can|play|provide|and|or|in|of|for|from|that|such)\b"

SECTION_NUMBER = re.compile(rf"(?:{_NUMBER}\s+(?:\|\s+)?|\d{{1,2}}\.(?=[A-Z])|■\s*)(?=[^\W\d])")
ABSTRACT = re.compile(
    rf"(?:{_spaced('Abstract')}|{_spaced('Summary')}|a b s t r a c t|s u m m a r y|abstract$)"
    rf"(?:{_PUNCTUATION}|$)"
)
# Weaker evidence, since a title or a sentence can open with "Abstract Syntax Trees".
UNPUNCTUATED_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT)\s+(?=[^a-z])")
KEYWORDS = re.compile(
    rf"(?:{_spaced('Keywords')}|Key-words|Key ?phrases|(?i:(?:additional|authors?['’]?) key ?words)"
    r"|Index [Tt]erms|INDEX TERMS|(?:Key ?word|KEY ?WORD)(?:\(s\))?(?= ?:))(?i: and phrases)?"
    rf"(?:{_PUNCTUATION}|$|\s+(?!{_GOES_ON_AS_A_SENTENCE})(?=[^a-z]|.*[,;·•]))"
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
    r"©|Ó \d|[c⃝ ]{2,4}\d{4}|\d{4} (?:MSC|Mathematics Subject)|(?=[A-Z])(?i:"
    r"(?:crown )?copyright ?(?:[©:(\d]|c\b|(?:is )?held)|ccs concepts|general terms"
    r"|categories and subject|acm (?:reference|classification)|pacs ?(?:[:\d]|numbers|nos)|jel\b"
    r"|msc ?[:(\d]|ams subject|mathematics subject class|manuscript received"
    r"|(?:received|accepted|published)(?: online| on)?:? (?:\d|\w+\.? \d)"
    r"|cite this|how to cite|to cite this|please cite|permission to make|doi:? ?(?:10|http)"
    r"|this (?:is an open.access|(?:article|work) is (?:licen[sc]ed|distributed))"
    r"|corresponding author|correspondence (?:to|should)|article (?:history|info)|author summary"
    r"|(?:citation|correspondence|e-?mail(?: address(?:es)?)?|abbreviations|nomenclature"
    r"|(?:table of )?contents|highlights)(?: ?:|$))"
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
