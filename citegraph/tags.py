"""Find the tags and entities in text that is stored as it came, such as a paper line's.

Angle brackets are often the authors' own: "p<0.05", "a<b and c>d", "List<String>". So what looks
like a tag counts as one only if the text closes it, or if nothing else is spelt that way.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html.entities import html5
from typing import Literal, NamedTuple

from citegraph.readers.cleanup.mathml import with_plain_formulas

# Some databases escape their tags, and then the escapes.
_OPEN, _CLOSE = r"(?:<|&(?:amp;)?lt;)", r"(?:>|&(?:amp;)?gt;)"
_VALUE = (
    r"""\s*+=\s*+(?:"[^"<]{0,2000}+"|'[^'<]{0,2000}+'|&quot;[^<>]{0,300}?&quot;|[^\s<>"'&]++)"""
)
_ATTRIBUTE = r"\s++[\w:-]{1,40}+"
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# The first attribute must have a value, or "a<b and c>d" would hold a tag.
_MARKUP = re.compile(
    rf"""(?P<formula><(?:\w+:)?math[\s>](?>(?:(?!</?(?:\w+:)?math\b).)*)</(?:\w+:)?math>)
        | (?P<unseen><!--(?>(?:(?!<!--|-->).)*)--> | <!\[CDATA\[ | \]\]>)
        | {_OPEN}(?P<closes>/)?(?P<name>[A-Za-z][\w:-]{{0,40}}+)
          (?P<attributes>(?>{_ATTRIBUTE}{_VALUE}(?:{_ATTRIBUTE}(?:{_VALUE})?){{0,20}}))?
          \s*+(?P<is_empty>/)?{_CLOSE}
        | (?P<entity>&(?:amp;)?\#?\w{{1,31}};)""",
    re.VERBOSE | re.DOTALL,
)
_END_TAG = re.compile(rf"{_OPEN}/([A-Za-z][\w:-]{{0,40}})")
_BLOCK = re.compile(
    r"p|para|simple-para|br|break|hr|div|sec|section|section-title|title|label|h\d|[uod]l|li|d[td]"
    r"|list|list-item|table|t[rdh]|abstract|abstracttext|blockquote|disp-quote|disp-formula"
)
_NEVER_CLOSED = re.compile(r"p|br|hr|li|wbr|(?:jats|mml|ce|ns\d):.*")
# No publisher marks an abstract up with these, so a text that has one is about it.
_NEVER_MARKUP = frozenset(["script", "iframe", "textarea", "object", "embed", "form", "input"])
_STYLE = re.compile(r"[biu]|em|strong|su[bp]|inf|italic|bold|scp?|span|small|underline")


class Markup(NamedTuple):
    """A tag, an entity or a formula at `text[start:end]`, which is shown as `reading`.

    A block's tag parts words, as a space does.
    """

    start: int
    end: int
    reading: str
    kind: Literal["inline", "block", "formula"] = "inline"


def find_markup(text: str, *, is_fragment: bool = False) -> Iterator[Markup]:
    """Yield the markup in order. In a fragment of a text, a tag's end may have been cut off."""
    if "<" not in text and "&" not in text:
        return
    closed = {name.lower() for name in _END_TAG.findall(text)}
    has_cdata = "<![CDATA[" in text
    end = 0
    while match := _MARKUP.search(text, end):
        start, end = match.span()
        if match["formula"]:
            formula = with_plain_formulas(_ENTITY.sub(_character, match[0]))
            yield Markup(start, end, " ".join(formula.split()), "formula")
        elif match["unseen"] and (match[0] != "]]>" or has_cdata):
            yield Markup(start, end, "")
        elif match["name"] and _is_tag(match, closed, is_fragment):
            is_block = _BLOCK.fullmatch(match["name"].lower().rpartition(":")[2])
            yield Markup(start, end, " ", "block") if is_block else Markup(start, end, "")
        elif entity := _ENTITY.match(text, start):
            end = entity.end()
            if (character := _character(entity)) != entity[0]:
                yield Markup(start, end, character)
        else:
            end = start + 1


def displayed(text: str) -> str:
    """Return the text as a browser would show it. It is plain text, which a page must escape."""
    return displayed_pieces(text, ())[0] if "<" in text or "&" in text else text


def displayed_pieces(text: str, cuts: Sequence[int]) -> list[str]:
    """Cut the displayed text at these ascending offsets into `text`, which give one more piece."""
    pieces: list[list[str]] = [[] for _ in range(len(cuts) + 1)]
    done = 0
    is_after_space = True
    pending_space = None  # the piece that a block's tag owes a space to, if more text follows
    for markup in [*find_markup(text), Markup(len(text), len(text), "")]:
        inner_cuts = cuts[bisect_right(cuts, done) : bisect_right(cuts, markup.start)]
        starts, ends = [done, *inner_cuts], [*inner_cuts, markup.start]
        parts = [(start, text[start:end]) for start, end in zip(starts, ends, strict=True)]
        if markup.kind != "block":
            parts.append((markup.start, markup.reading))
        for start, part in parts:
            if part:
                if pending_space is not None and not is_after_space and not part[0].isspace():
                    pieces[pending_space].append(" ")
                pieces[bisect_right(cuts, start)].append(part)
                is_after_space, pending_space = part[-1].isspace(), None
        if markup.kind == "block":
            pending_space = bisect_right(cuts, markup.start)
        done = markup.end
    return ["".join(parts) for parts in pieces]


def _is_tag(match: re.Match[str], closed_names: set[str], is_fragment: bool) -> bool:
    """Tell whether what looks like a tag is one, and not the authors' text."""
    name, attributes = match["name"].lower(), match["attributes"] or ""
    if name in _NEVER_MARKUP:
        return False
    if name in closed_names or match["is_empty"] or _NEVER_CLOSED.fullmatch(name):
        return True
    if '"' in attributes or "'" in attributes or (attributes and name in ("img", "a", "font")):
        return True
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if is_fragment:
        return _STYLE.fullmatch(name) is not None or not before.isalnum()
    # An abstract may be cut off inside its italics, but "a<b>c" compares three numbers.
    is_comparison = len(name) == 1 and before.isalnum()
    return _STYLE.fullmatch(name) is not None and bool(after.strip()) and not is_comparison


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would also read the start of an unknown name: "&notation;".
    is_known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return html.unescape(f"&{entity[1]};") if is_known else entity[0].replace("&amp;", "&")
