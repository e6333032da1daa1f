"""Blank out what an abstract holds besides its subject, keeping every other character in place.

That is section headings, funders, copyright notices, statistics, quantities and registry numbers.
"""

import re

from citegraph.notices import without_notices

# These open a section even with no colon after them.
_SECTIONS = """abstract aims? background conclusions? context design discussion findings importance
    interpretation interventions? introduction limitations materials measurements methodology
    methods? objectives? originality participants patients purpose rationale results? settings?
    significance subjects summary"""
_HEADING_WORDS = f"""{_SECTIONS} abbreviations acknowledge?ments animals approach areas availability
    case clinical code commentary concerns contributions? covered criteria data description
    diagnos[ie]s eligibility evidence exclusion experimental expert exposures? extraction funding
    goals? graphic(?:al)? highlights? hypothes[ie]s impacts? implications? inclusion inferences
    key keywords lay level location main material measures? message methodological motivation new
    novelty number observations opinion outcomes? overview points population practical practice
    practitioner presentation primary principal problem procedures? prospero protocol questions?
    recommendations? registration relevance report research review sample scope search secondary
    selection simple social sources? statement status strategy study synthesis systematic
    translational trials? type value words work"""
_KNOWN = re.compile("|".join(_HEADING_WORDS.split()), re.IGNORECASE)
_MINOR = frozenset({"and", "of", "the", "for", "to", "in", "or", "s"})
_OPENING = r"(?:\A|(?<=[.?!)\]\n]))[ \t]{0,4}"
_BEFORE_COLON = re.compile(r"(?:\A|(?<=[.?!\n])|(?<=\) ))\s*([A-Z][A-Za-z ,/&()-]{1,70})\Z")
_SECTION = "|".join(_SECTIONS.split())
_BARE_HEADING = re.compile(
    rf"""{_OPENING}(?=[A-Z])((?i:(?:(?:main|study|key|trial)\ )?(?:{_SECTION})
        (?:(?:,?\ and\ |,\ |\ &\ |/)(?:{_SECTION}|relevance|approach|value|implications)){{0,3}}))
        (?:\ ?[.–—-]\ ?|\s{{1,4}}|(?<=[a-z]))(?=[A-Z0-9])""",
    re.VERBOSE,
)
_MAY_BE_BARE = re.compile(
    r"(?:ethods?|esults?|onclusions?|indings|ETHODS?|ESULTS?|ONCLUSIONS?|INDINGS)[\s.–—-]{0,4}[A-Z0-9]"
)
_FUNDERS = re.compile(r"(?:Funding|FUNDING)(?i: sources?)?: (?:[^.:]|\.(?! [A-Z])){1,400}(?:\.|\Z)")
_NOTICE_SIGNS = (
    *("©", "Ⓒ", "ⓒ", "(c)", "(C)", "opyright", "eserved", "Published by", "ccess article"),
    *("Database Record", "ABSTRACT FROM"),
)
_INNER_NOTICE = re.compile(r"(?:©|\([cC]\)) ?\d{4}.{0,120}?All [Rr]ights [Rr]eserved")

_NUMBER = r"[-−+]?(?:\d[\d,]*(?:[.·]\d+)?|\.\d+)"
# Each pattern opens with a rare character, to which the engine can skip.
_LABELLED = re.compile(rf"([A-Z][A-Zr]{{1,3}})s?[\])]?[ ,:=]{{1,3}}[\[(]?{_NUMBER}")
_LABELS = re.compile(r"A?(?:HR|OR|RR|PR)|IRR|S[IM]R|Cr?I|SD|SEM?|IQR|[SW]?MD|AUC|ICC|NNT")
_COMPARED = re.compile(rf"[=<>≤≥] ?{_NUMBER}")
_SYMBOL = re.compile(r"(?<![\w-])(?:[pPnNrRFtdzZMβ]|df|[RrIχ][2²]|[pP][- ]values?) ?\Z")
_PREFIXED = r"[kmcdnpµμu](?:g|[lLmM]|mol)"
_UNIT = rf"""(?:{_PREFIXED}|[kMG]?Hz|[kMG]Pa|[kMG]Wh?|[kM]J|[km]?eV|m[VAs]|kDa|kcal|IU|pp[mb]|mmHg
    |min|ha|rpm|Gy|dB)"""
_AFTER_DIGIT = re.compile(
    rf"""\d(?:
        \ ?(%\ ?(?:CIs?|CrI|UI)\b)
        | \ ?((?:{_UNIT}|[gLm](?=/))(?:/\w{{1,4}}){{0,3}})(?![\w-])
    )""",
    re.VERBOSE,
)
_REGISTRY_NUMBER = re.compile(
    r"\b(?:NCT|ISRCTN|CRD|ACTRN|DRKS|UMIN|NTR|IRCT|PACTR|[KT]CTR?|ChiCTR|EudraCT|CTRI)"
    r"[-:/ #A-Z]{0,8}\d[\w/-]{4,30}|\b(?i:clinical ?trials?\.gov)(?i: identifier| number)?"
)
_REGISTRY_SIGNS = ("CT", "CRD", "DRKS", "UMIN", "NTR", ".gov")


def without_boilerplate(abstract: str) -> str:
    """Text of the same length, with a break in place of each piece of boilerplate."""
    spans = [(*span, ".") for span in _headings(abstract) + _notices(abstract)]
    spans += [(*match.span(), ".") for match in _FUNDERS.finditer(abstract)]
    spans += [(*span, ";") for span in _statistics(abstract)]
    spans += [(*one.span(one.lastindex or 0), ";") for one in _AFTER_DIGIT.finditer(abstract)]
    if any(sign in abstract for sign in _REGISTRY_SIGNS):
        spans += [(*match.span(), ";") for match in _REGISTRY_NUMBER.finditer(abstract)]
    parts, done = [], 0
    for start, end, mark in sorted(spans):
        if end > (start := max(start, done)):
            parts += [abstract[done:start], mark.ljust(end - start)]
            done = end
    return "".join([*parts, abstract[done:]])


def _headings(text: str) -> list[tuple[int, int]]:
    spans, colon = [], -1
    while (colon := text.find(":", colon + 1)) >= 0:
        label = _BEFORE_COLON.search(text, max(colon - 75, 0), colon)
        if label and _is_heading(label[1]):
            spans.append((label.start(1), colon + 1))
    if _MAY_BE_BARE.search(text):
        # One such word may as well open a sentence: "Design Science is ...".
        bare = [match.span(1) for match in _BARE_HEADING.finditer(text)]
        spans += bare if bare and len(bare) + len(spans) > 1 else []
    return spans


def _is_heading(label: str) -> bool:
    words = [word for word in re.findall("[a-z]+", label.lower()) if word not in _MINOR]
    known = sum(_KNOWN.fullmatch(word) is not None for word in words)
    return known > 0 and known >= len(words) / (2 if label.isupper() else 1)


def _statistics(text: str) -> list[tuple[int, int]]:
    spans = []
    for match in _LABELLED.finditer(text):
        start = match.start()
        start -= text[start - 1 : start] in ("a", "c", "p")  # adjusted, crude or pooled
        if _LABELS.fullmatch(match[1]) and not text[start - 1 : start].isalnum():
            spans.append((start, match.end()))
    for match in _COMPARED.finditer(text):
        if symbol := _SYMBOL.search(text, max(match.start() - 10, 0), match.start()):
            spans.append((symbol.start(), match.end()))
    return spans


def _notices(text: str) -> list[tuple[int, int]]:
    if not any(sign in text for sign in _NOTICE_SIGNS):
        return []
    text = re.sub(r"\s", " ", text)
    kept = without_notices(text)
    start = text.find(kept)
    inner = [match.span() for match in _INNER_NOTICE.finditer(text)]
    return [(0, start), (start + len(kept), len(text)), *inner]
