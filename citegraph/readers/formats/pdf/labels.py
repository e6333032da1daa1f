"""Recognise the words with which publishers label the parts of a paper."""

import re

from citegraph.readers.cleanup.body.headings import (
    ABSTRACT_NAMES,
    INTRODUCTION_NAMES,
    REFERENCE_NAMES,
)


def _spaced(word: str) -> str:
    """Return a pattern for a capitalised word, which also matches it in capitals or spaced out."""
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
FOREIGN_ABSTRACT = re.compile(rf"(?=[A-Z])(?i:{ABSTRACT_NAMES})(?:{_PUNCTUATION}|$)")
FOREIGN_KEYWORDS = re.compile(
    r"(?=[A-Z])(?i:palabras[ -]claves?|palavras[ -]chaves?|mots[ -]cl[ée]f?s|parole chiave"
    r"|schl(?:üssel|ag)w(?:örter|orte))"
)
KEYWORDS = re.compile(
    rf"(?:{_spaced('Keywords')}|Key-words|Key ?phrases|(?i:(?:additional|authors?['’]?) key ?words)"
    rf"|{FOREIGN_KEYWORDS.pattern}"
    r"|Index [Tt]erms|INDEX TERMS|(?:Key ?word|KEY ?WORD)(?:\(s\))?(?= ?:))(?i: and phrases)?"
    rf"(?:{_PUNCTUATION}|$|\s+(?!{_GOES_ON_AS_A_SENTENCE})(?=[^a-z]|.*[,;·•]))"
)
# The parts of a structured abstract: its aims, methods, results and conclusions.
_STAGES = (
    r"background|context|introduction|purposes?|aims?|objectives?|motivation|rationale|goals?"
    r"|premise|problem|hypothes[ie]s|questions?",
    r"design|settings?|participants|patients|subjects|interventions?|materials?|methods?|approach"
    r"|methodology|outcomes?(?: measures?)?|measures|measurements|exposures?|procedures?"
    r"|data (?:sources?|extraction|synthesis)|selection(?: criteria)?|case (?:presentation|report)",
    r"findings|results?|observations",
    r"discussion|conclusions?|interpretation|implications|originality",
)
_ANYWHERE = (
    r"importance|significance|relevance|limitations|registration|level of evidence|funding"
    r"|availability"
)
_QUALIFIER = (
    r"(?:(?:main|key|primary|principal|study|research|clinical|practical|trial|search|recent"
    r"|experimental|authors['’]) )?"
)
PART_STAGES = tuple(re.compile(rf"{_QUALIFIER}(?:{names})", re.I) for names in _STAGES)
ABSTRACT_PART = re.compile(
    rf"(?-i:(?=[A-Z])){_QUALIFIER}(?:{'|'.join(_STAGES)}|{_ANYWHERE})(?:\(s\))?"
    r"(?: of (?:the |this )?(?:study|review|work))?"
    r"(?:(?:,? and | ?[/&,] ?)[a-z ]{3,20}){0,2}(?:\s*[:.—–]|$|\s+(?:- )?(?-i:(?=[A-Z])))",
    re.I,
)
# Journals coin labels of their own, so within a structured abstract the form is enough.
ANY_PART = re.compile(r"[A-Z][^\s:.]*(?: [^\s:.]+){0,6} ?:")
# Text that stands before one of these had no heading of its own.
LATER_SECTION = re.compile(
    rf"(?:[2-9]\.?|II+\.) [A-Z][^.,@]{{3,60}}(?<! al)|(?:{_NUMBER}\s*)?(?=[A-Z])(?i:"
    r"(?:\w+ (?:and|&) )?(?:methods?|methodology)|experiment(?:s|al)(?: \w+)?|results|findings"
    r"|case (?:reports?|presentation|description)|study (?:area|design|sites?))[:.]?"
)
CONTINUED = re.compile(
    r"\(?(?:abstract )?\(?continue[ds](?: (?:on|from) (?:the )?\w+ \w+| overleaf)?\.?\)"
    r"|(?:abstract )?continue[ds] (?:on|from) (?:the )?(?:(?:next|previous) page|page \d+)\.?",
    re.I,
)
# What is said of a copy of the paper, and not by it.
NOTICE = re.compile(
    r"creative ?commons|all rights reserved|terms (?:and|&) conditions|(?:terms|conditions) of use"
    r"|open.access (?:archive|article)|this version|(?:has been )?accepted for (?:publ|inclus)"
    r"|downloaded (?:from|by|on)|download date|not-for-profit service|take.?down|archive ouverte"
    r"|(?:institutional|university|research|digital|open(?: access)?) (?:repository|archive)"
    r"|(?:accepted|author['’]?s?|published|publisher['’]?s|peer.reviewed) (?:version|manuscript)"
    r"|version of record|document version|general rights|moral rights|copyright (?:owner|holder)"
    r"|(?:private|personal) (?:study|use)|brought to you|(?:recommended|suggested) citation"
    r"|to (?:cite|link to) this|citable link|permanent (?:link|url)|permalink|stable url"
    r"|author profiles|uploaded by|requested enhancement|research (?:online|portal)|powered by"
    r"|this (?:item|copy|document|material) (?:is|was|has|may)|deposited (?:in|under)"
    r"|unedited manuscript|undergo (?:additional )?copyediting|submit your article|please share",
    re.I,
)
# A reference to the paper, as covers give it.
CITED = re.compile(r"\((?:19|20)\d\d\)|\b(?:19|20)\d\d[,;] ?\S*\d|\bpp?\. ?\d|\bdoi\b", re.I)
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
    rf"(?:{_NUMBER}\s*|■\s*)?(?:{_spaced('References')}|(?=[A-Z])(?i:{REFERENCE_NAMES})):?$"
)
AFTER_BIBLIOGRAPHY = re.compile(r"(?i:appendi|supplement|(?:online )?methods$)|[A-H][.\d]* [A-Z]")
_STANDARD_HEADING = re.compile(
    rf"(?:{_NUMBER}\s*)?(?=[A-Z])(?i:introduction|background|related work|(?:materials and )?"
    r"methods|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?"
    rf"|{INTRODUCTION_NAMES}|agradecimi?entos|remerciements|danksagung)$"
)


def is_standard_heading(text: str) -> bool:
    """Tell whether a line is a heading by its words alone, however it is set."""
    return bool(_STANDARD_HEADING.match(text) or BIBLIOGRAPHY.match(text))


def opens_abstract(text: str) -> bool:
    """Tell whether a text starts with an abstract's label, in any language that is known."""
    return bool(ABSTRACT.match(text) or FOREIGN_ABSTRACT.match(text))


def without_abstract_label(text: str) -> str:
    label = (
        ABSTRACT.match(text) or UNPUNCTUATED_ABSTRACT.match(text) or FOREIGN_ABSTRACT.match(text)
    )
    return text[label.end() :] if label else text
