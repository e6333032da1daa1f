"""Blank out what an abstract holds besides its subject, keeping every other character in place.

That is section headings, funders, copyright notices, statistics, quantities and registry numbers.
"""

import re
from collections.abc import Iterator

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
    translational trials? type value words work article directions future industrial managerial
    paper policy societal structured theoretical academic already answer applications authors['’]?
    collection competing duration ethnopharmacological insights interests? issue known orientation
    patient public size tweetable what wider reasons caution"""
# A heading of several words ends in one of these. "Clinical sample" more likely opens a sentence.
_LAST_WORDS = f"""{_SECTIONS} approach contributions? criteria evidence extraction impacts?
    implications? measures? outcomes? practice questions? recommendations? registration relevance
    selection sources? statement strategy study synthesis type value"""
_KNOWN = re.compile("|".join(_HEADING_WORDS.split()), re.IGNORECASE)
_MINOR = frozenset({"and", "of", "the", "for", "to", "in", "is", "or", "s"})
_OPENING = r"(?:\A|(?<=[.?!)\]\n]))[ \t]{0,4}"
_BEFORE_COLON = re.compile(r"(?:\A|(?<=[.?!\n])|(?<=\) ))\s*([A-Z][A-Za-z ,/&()'’-]{1,70})\Z")
_SECTION = "|".join(_SECTIONS.split())
# The end of one paragraph and the start of the next each read as a full stop.
_MARK = r"(?:\s{0,4}[.–—-]){1,4}\s{0,4}"
_BARE_HEADING = re.compile(
    rf"""{_OPENING}(?=[A-Z])((?i:(?:(?:main|study|key|trial)\ )?(?:{_SECTION})
        (?:(?:,?\ and\ |,\ |\ &\ |/)(?:{_SECTION}|relevance|approach|value|implications)){{0,3}}))
        (?:{_MARK}|\s{{1,4}}|(?<=[a-z]))(?=[A-Z0-9])""",
    re.VERBOSE,
)
_RUN_START = re.compile(rf"{_OPENING}(?=[A-Z])")
_WORD = re.compile(r"[A-Z]?[a-z]+(?:['’](?= ))?|[A-Z]+(?![a-z])(?:['’](?= ))?")
_JOINT = re.compile(rf" ?[/&] ?|,? (?:(?:{'|'.join(sorted(_MINOR))}) ){{0,2}}", re.IGNORECASE)
_LAST_WORD = re.compile("|".join(_LAST_WORDS.split()))
_MOST_HEADING_WORDS = 7
_SPACED_DASH = re.compile(r"\s?[–—-]\s(?![a-z])")
_SENTENCE_START = re.compile(
    rf"{_MARK}[A-Z0-9]|\s{{0,4}}(?:Th(?:e|is|ese|ere)|An?|We|Our|It|In|To|For|By|As) |[A-Z]"
)
_NEXT_CAPITAL = re.compile(r"\s{1,4}[A-Z]")
# Among other headings, these are headings whatever field they name.
_OPEN_HEADING = re.compile(
    rf"""{_OPENING}(?=[A-Z])((?i:
        (?:[a-z]{{3,20}}(?:\ or\ |\ and\ |[ /])){{1,3}}(?:implications?|relevance|contributions?)
        | (?:implications?|relevance|significance|recommendations?)\ (?:for|to)
          (?:[ /][a-z]{{2,20}},?){{1,5}}
    ))(?:\ ?:|\s?[–—]\s|\ -\ |\ \.\ )""",
    re.VERBOSE,
)
_PAPER_TYPE = re.compile(
    r"(?:Paper|Article|PAPER|ARTICLE) (?i:type|classification)[\s:.–—-]{0,12}"
    r"(?:[A-Z][a-z]{1,15} )?(?i:paper|review|study|viewpoint|article|research)(?![a-z])"
)
_MAY_BE_BARE = re.compile(
    r"(?:ethods?|esults?|onclusions?|indings|mplications|ETHODS?|ESULTS?|ONCLUSIONS?|INDINGS)"
    r"[\s.–—-]{0,12}[A-Z0-9]|ology/[Aa]pproach|ality/[Vv]alue"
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
    spans: list[tuple[int, int]] = []
    likely: list[tuple[int, int]] = []
    colon = -1
    while (colon := text.find(":", colon + 1)) >= 0:
        label = _BEFORE_COLON.search(text, max(colon - 75, 0), colon)
        share = _known_share(label[1]) if label else 0
        if label and share >= 0.5:
            is_sure = share == 1 or label[1].isupper()
            (spans if is_sure else likely).append((label.start(1), colon + 1))
    bare = []
    if _MAY_BE_BARE.search(text):
        bare = [match.span(1) for match in _BARE_HEADING.finditer(text)]
        bare += _long_headings(text)
    # One such word may as well open a sentence: "Design Science is ...".
    if len({start for start, _ in spans + bare}) > 1:
        spans += bare + likely + [match.span(1) for match in _OPEN_HEADING.finditer(text)]
        spans += [match.span() for match in _PAPER_TYPE.finditer(text)]
    return spans


def _long_headings(text: str) -> Iterator[tuple[int, int]]:
    """Yield the longest run of heading words that ends as a heading, at each sentence's start."""
    for opening in _RUN_START.finditer(text):
        words: list[str] = []
        at, end = opening.end(), None
        while len(words) < _MOST_HEADING_WORDS and (word := _WORD.match(text, at)):
            if not _KNOWN.fullmatch(word[0]):
                break
            words.append(word[0])
            if _ends_heading(words, text, word.end()):
                end = word.end()
            if not (joint := _JOINT.match(text, word.end())):
                break
            at = joint.end()
        if end is not None:
            yield opening.end(), end


def _ends_heading(words: list[str], text: str, end: int) -> bool:
    if _SPACED_DASH.match(text, end):
        return True
    if len(words) == 1 and words[0].lower() != "implications":
        return False
    is_before_capital = len(words) > 1 and _NEXT_CAPITAL.match(text, end) is not None
    if is_before_capital and all(map(str.isupper, words)):
        return True
    if not _LAST_WORD.fullmatch(words[-1].lower()):
        return False
    # Not the start of a name in capitals, such as "Social Value Orientation".
    is_in_small_letters = all(map(str.islower, words[1:]))
    return bool(_SENTENCE_START.match(text, end)) or (is_before_capital and is_in_small_letters)


def _known_share(label: str) -> float:
    words = [word for word in re.findall("[a-z]+", label.lower()) if word not in _MINOR]
    return sum(_KNOWN.fullmatch(word) is not None for word in words) / max(len(words), 1)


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
