"""Cut a list at whatever its writer typed between the items."""

import re
from html.entities import html5

# The strongest first: where there are semicolons, a comma is part of an item.
_SEMICOLON = re.compile(r"[;；؛•∙⋅|｜]|\s·|·\s")
_WEAKER_SEPARATORS = (
    re.compile(r"(?<!\d)[,，]|[,，](?!\d)|[、､،]"),
    # Between katakana, a middle dot parts the words of one name.
    re.compile(r"\s[-–—/]\s|[—·\t／]|(?<![ァ-ー])・|・(?![ァ-ー])"),
    re.compile(r"\n"),
    # Chinese has no spaces inside a term.
    re.compile(r"\u3000|(?<=[\u3400-\u9fff]{2}) +(?=[\u3400-\u9fff]{2})"),
)
# "Rye.Leaching.Sandy soils". One such stop alone is likelier a name's: "Amazon.Com".
_TIGHT_FULL_STOP = re.compile(r"(?<=[^\W\d_]{3})\.(?=[A-Z][a-z]{2})")
_FULL_STOP = re.compile(r"(?<![\w.])([\w.]*\w|)\.\s+(?=\S)|[。．]\s*(?=\S)")
_ABBREVIATION = re.compile(
    r"spp?|ssp|subsp|var|cv|pv|cf|vs|st|mt|dr|prof|no|vol|al|etc|inc|ltd|co|jr|sr"
    r"|(?![\d.]+$)\w*\.[\w.]*",
    re.I,
)
_ITEM_NUMBER = re.compile(r"(?<!\S)\(?\d\d?[.)]\s+")
_BRACKETED = re.compile(r"\([^()]{,80}\)|\[[^\[\]]{,80}\]|（[^（）]{,80}）")
# The places in a molecule: "N,N-dimethyl", "2',3'-cAMP".
_LOCANT = r"(?:\d{1,2}|[NOSPomp]|[α-ω])['′’]{,2}"
_LOCANTS = re.compile(rf"(?<![^\W_]){_LOCANT}(?:,{_LOCANT}){{1,9}}-")
_MAY_HAVE_LOCANTS = re.compile(r",\S{1,4}-")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")

Span = tuple[int, int]


def split_list(text: str) -> list[str]:
    """Return the items between the strongest kind of separator that the text has."""
    if _ITEM_NUMBER.match(text) and len(items := _ITEM_NUMBER.split(text)[1:]) > 1:
        return items
    masked = _masked(text)
    cuts = _spans(_SEMICOLON, masked)
    if not cuts:
        cuts = next(filter(None, (_spans(mark, masked) for mark in _WEAKER_SEPARATORS)), [])
        stops = _full_stops(masked)
        if not (cuts or stops) and len(tight := _spans(_TIGHT_FULL_STOP, masked)) > 1:
            stops = tight
        # "Diabetes Mellitus, Type 2. Obesity. Exercise." has three items.
        if len(stops) > len(cuts):
            cuts = stops
    return _between(text, cuts)


def split_at(marks: str, text: str) -> list[str]:
    """Return the items between any of these characters. An entity keeps its semicolon."""
    cuts = re.finditer(f"[{marks}]", _without_entities(text))
    return _between(text, [cut.span() for cut in cuts])


def _without_entities(text: str) -> str:
    """Hide the entities, so that their semicolons cut nothing.

    A paper line may hold "M&uuml;ller", whereas "R&D;" ends an item.
    """

    def blanked(entity: re.Match[str]) -> str:
        return _blanked(entity) if entity[1] in html5 or entity[1][0] == "#" else entity[0]

    return _ENTITY.sub(blanked, text) if "&" in text else text


def _masked(text: str) -> str:
    """Hide the separators that belong to an item, as in "models (linear, mixed)"."""
    if _MAY_HAVE_LOCANTS.search(text):
        text = _LOCANTS.sub(_blanked, text)
    return _BRACKETED.sub(_blanked, _without_entities(text))


def _blanked(match: re.Match[str]) -> str:
    return "x" * len(match.group())


def _spans(separator: re.Pattern[str], text: str) -> list[Span]:
    """Find the separator's places, unless it only ends the text and so parts no items."""
    if not separator.search(text.rstrip(";,；， \n")):
        return []
    return [match.span() for match in separator.finditer(text)]


def _full_stops(text: str) -> list[Span]:
    """Find the full stops that end an item, and not an abbreviation as in "E. coli"."""
    certain, after_a_letter = [], []
    for stop in _FULL_STOP.finditer(text):
        word = stop[1] or ""
        span = stop.start() + len(word), stop.end()
        if len(word) == 1 and word.isalpha():
            follows_a_word = text[max(0, stop.start() - 2) : stop.start()].strip().isalpha()
            if follows_a_word and text[stop.end()].isupper():
                after_a_letter.append(span)
        elif not _ABBREVIATION.fullmatch(word):
            certain.append(span)
    # "Vitamin D. Calcium" is cut like the rest of its list, but "John F. Kennedy" alone is not.
    return sorted(certain + after_a_letter) if certain else []


def _between(text: str, cuts: list[Span]) -> list[str]:
    starts = [0, *(end for _, end in cuts)]
    ends = [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
