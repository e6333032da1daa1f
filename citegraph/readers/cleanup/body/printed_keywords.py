"""Find the lists of keywords in a long text, wherever they stand.

Ranking a text with its list in it would copy the authors' answers, and training would learn to.
"""

import re
from collections.abc import Iterator

from citegraph.readers.cleanup.body.headings import Section, is_sure_heading, section_of

# Looking for these is many times quicker than running the pattern over a whole book.
_OPENINGS = (
    *("key", "k e y", "index", "palabra", "palavra", "mots", "schl", "stichw", "descri", "parole"),
    *("unitermos", "kata kunci", "trefw", "słowa", "anahtar", "ключ", "关键", "キーワード"),
    *("general terms", "categories and subject", "ccs concepts"),
)
_NAME = re.compile(
    r"(?:key[ -]?(?:words|phrases|terms)(?: and phrases)?|k e y ?w o r d s|index(?:ing)? terms"
    r"|palabras?[ -]claves?|palavras?[ -]chaves?|mots[ -]cl[ée]f?s|parole chiave|unitermos"
    r"|(?:schl(?:üssel|uessel|ag)|stich)(?:w(?:ö|oe|o)rter?|begriffe)|kata kunci|trefwoorden"
    r"|słowa kluczowe|anahtar (?:kelimeler|sözcükler)|ключевые слова|ключові слова"
    r"|general terms|categories and subject descriptors|ccs concepts"
    r"|(?:key[ -]?word(?:\(s\))?|descrip?tor(?:es|s))(?=[*_ ]{,3}:))(?!\w)|关键[词字]|キーワード",
    re.I,
)
# What may stand before a label on its line: markup, a number, a note's mark or a qualifier.
_LINE_OPENING = re.compile(
    r"(?:^|(?<=\n))[^\w\n]*(?:[\d¹²³]{1,2}[^\w\n]*|_+)?"
    r"(?:(?:authors?['’]?s?|additional|article|suggested)(?:[ -](?:supplied|provided))? )?\Z",
    re.I,
)
_AFTER_SENTENCE = re.compile(r"[.?!)\]]\s+(?:Authors?['’]? |Additional )?\Z")
_AFTER_NAME = re.compile(
    r"(?: \([^()\n]{,30}\))?[*_ \t]*(?P<mark>[:：—–]|-+(?![a-z])|\.)?"
    r"[*_ \t]*(?P<line_end>\r?\n|\Z)?"
)
_GOES_ON_AS_A_SENTENCE = re.compile(
    r"(?:are|were|have|can|may|and|or|in|of|for|from|that|which|such|with|as|provide|play|used"
    r"|de|que|son|são|sont|sind|und|y|e|et)\b"
)
_SEPARATOR = re.compile(r"[,;·•|，；]|\s[-–—/]\s")
# A piece is a line or a sentence. The full stop of "E. coli" ends nothing.
_PIECE = re.compile(r"\s*+([^\n]{1,1500}?(?:(?<=\w\w)\.(?=\s+[^\sa-z])|(?=\n)|\Z))")
_MAX_KEYWORD_WORDS = 6
_MAX_LIST_WORDS = 100
_MAX_UNPARTED_WORDS = 30
_MAX_PIECES = 40
_MAX_LABEL_LENGTH = 40


def blank_keyword_lists(text: str) -> str:
    """Replace each printed list of keywords by spaces, so that offsets into the text still hold."""
    pieces: list[str] = []
    copied_up_to = 0
    for start, end in _lists(text):
        pieces += text[copied_up_to:start], re.sub("[^\n]", " ", text[start:end])
        copied_up_to = end
    return "".join(pieces) + text[copied_up_to:]


def _lists(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each list starts, with its label, and where it ends."""
    end = 0
    for name in _names(text):
        if name.end() < end - _MAX_LABEL_LENGTH:
            continue  # it is well within the last list
        look_back = max(0, name.start() - _MAX_LABEL_LENGTH)
        opening = _LINE_OPENING.search(text, look_back, name.start())
        after = _AFTER_NAME.match(text, name.end())
        assert after is not None
        mark = after["mark"]
        is_alone = after["line_end"] is not None
        is_capital = not name[0][0].islower()
        if opening is None:
            follows_sentence = is_capital and _AFTER_SENTENCE.search(text, look_back, name.start())
            if not (follows_sentence or (is_capital and mark in (":", "—", "："))):
                continue
        elif not (is_capital or text[opening.start() : name.start()].strip()) and mark != ":":
            continue  # a wrapped sentence's last word
        start = max(end, opening.start() if opening else name.start())
        first = _PIECE.match(text, after.end())
        if first and _opens_list(first[1], is_announced=mark not in (None, "."), is_alone=is_alone):
            end = max(start, _end_of_list(text, first, is_under_label=is_alone))
            yield start, end
        elif is_alone or mark == ":":
            end = max(start, after.end())
            yield start, end


def _names(text: str) -> list[re.Match[str]]:
    lowered = text.replace("İ", "I").lower()  # no other letter's length changes
    names = []
    for opening in _OPENINGS:
        place = lowered.find(opening)
        while place >= 0:
            starts_word = not (place and text[place - 1].isalpha()) or not opening.isascii()
            if starts_word and (name := _NAME.match(text, place)):
                names.append(name)
            place = lowered.find(opening, place + 1)
    return sorted(names, key=re.Match.start)


def _opens_list(piece: str, *, is_announced: bool, is_alone: bool) -> bool:
    """Tell whether what follows a label is a list. Without a colon, it may be a sentence's rest."""
    word_count = len(piece.split())
    if word_count > _MAX_LIST_WORDS or (is_alone and _is_heading(piece)):
        return False
    if is_announced:
        return True
    if _GOES_ON_AS_A_SENTENCE.match(piece):
        return False
    # Extractors often lose the dots between keywords.
    is_unparted = word_count <= _MAX_UNPARTED_WORDS and not piece.endswith(".")
    if is_alone:
        return is_unparted or _is_listed(piece)
    is_parted = _SEPARATOR.search(piece) and _is_listed(piece)
    return bool(is_parted) or (piece[0].isupper() and (is_unparted or _is_listed(piece)))


def _end_of_list(text: str, first: re.Match[str], *, is_under_label: bool) -> int:
    """Follow a list over its wrapped lines, its full stops, or its lines of one keyword each."""
    last = first
    is_parted = bool(_SEPARATOR.search(first[1].strip("•·-* ")))
    for _ in range(_MAX_PIECES):
        piece = _PIECE.match(text, last.end())
        if piece is None or _is_heading(piece[1]):
            break
        line_breaks = text.count("\n", last.end(), piece.start(1))
        is_broken_off = last[1].rstrip().endswith((",", ";", "·", "•", "-"))
        if line_breaks > 1:
            # This may take the next heading too, which does less harm than a keyword that stays.
            is_item = is_under_label and not is_parted
            goes_on = (is_broken_off or is_item) and _is_listed(piece[1])
        elif is_parted and line_breaks and not is_broken_off:
            wraps = piece[1][0].islower() or (_SEPARATOR.search(piece[1]) and _is_listed(piece[1]))
            goes_on = bool(wraps) and not last[1].endswith(".")
        elif is_parted and not is_broken_off:
            goes_on = _is_listed(piece[1]) and text[piece.end() : piece.end() + 1] in "\n"
        else:
            goes_on = is_broken_off or _is_listed(piece[1])
        if not goes_on:
            break
        last = piece
    return last.end()


def _is_heading(piece: str) -> bool:
    name = piece.strip("#* \t\r")
    is_short = name.count(" ") < 2 * _MAX_KEYWORD_WORDS
    is_known = is_sure_heading(name) or section_of(name) in (Section.REFERENCES, Section.ABSTRACT)
    return piece.startswith("#") or (is_short and is_known)


def _is_listed(piece: str) -> bool:
    items = [item for item in _SEPARATOR.split(piece) if item.strip()]
    return len(piece.split()) <= max(_MAX_KEYWORD_WORDS, 4 * len(items))
