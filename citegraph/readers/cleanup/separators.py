"""Cut a list at whatever its writer typed between the items."""

import re

# The strongest first: where there are semicolons, a comma is part of an item.
_SEMICOLON = re.compile(r"[;；؛•∙⋅|｜]|\s·|·\s")
_WEAKER_SEPARATORS = (
    re.compile(r"(?<!\d)[,，]|[,，](?!\d)|[、،]"),
    re.compile(r"\s[-–—/]\s|[—·\t]"),
    re.compile(r"\n"),
)
_FULL_STOP = re.compile(r"(?<![\w.])([\w.]*\w|)\.\s+(?=\S)|[。．]\s*(?=\S)")
_ABBREVIATION = re.compile(
    r"spp?|ssp|subsp|var|cv|pv|cf|vs|st|mt|dr|prof|no|vol|al|etc|inc|ltd|co|jr|sr|\w*\.[\w.]*", re.I
)
_ITEM_NUMBER = re.compile(r"(?<!\S)\(?\d\d?[.)]\s+")
_BRACKETED = re.compile(r"\([^()]{,80}\)|\[[^\[\]]{,80}\]|（[^（）]{,80}）")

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
        # "Diabetes Mellitus, Type 2. Obesity. Exercise." has three items.
        if len(stops) > len(cuts):
            cuts = stops
    return _between(text, cuts)


def _masked(text: str) -> str:
    """Hide the separators between brackets, which belong to an item: "models (linear, mixed)"."""
    return _BRACKETED.sub(lambda match: "x" * len(match.group()), text)


def _spans(separator: re.Pattern[str], text: str) -> list[Span]:
    """A separator that only ends the text says nothing about what parts the items."""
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
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
