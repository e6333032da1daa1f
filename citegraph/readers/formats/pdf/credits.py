"""Find the authors and the year that a PDF's first page states plainly.

A wrong name or year is worse than none, since it keeps a paper from joining its other records. So
whatever is in doubt is left out, and metadata only confirms what is printed.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from citegraph.readers.cleanup.theses import is_name
from citegraph.readers.formats.pdf.layout import Block, same_size
from citegraph.readers.formats.pdf.text_layer.lines import RAISED_CLOSE, RAISED_OPEN, Line, plain

_MARK = re.compile(rf"{RAISED_OPEN}[^{RAISED_CLOSE}]*{RAISED_CLOSE}|[*∗†‡§¶⋆☯✉]|\d+")
_DEGREE = re.compile(
    r", ?(?:M\.?D|Ph\.? ?D|M\.?Sc?|B\.?Sc|M\.?P\.?H|R\.?N|D\.?D\.?S|MBBS|(?:\w+ ){1,2}IEEE"
    r"|(?:\w+ )?(?:Member|Fellow), IEEE)\b\.?"
)
_SEPARATOR = re.compile(r"[,;·•|&]|(?<!\S)(?:and|AND|und|et|y|e)(?!\S)")
_UNFINISHED = re.compile(r"(?:[,;&]|\band)$")
_BY = re.compile(r"^(?i:by|por|par|von) ")
_AFFILIATION = re.compile(
    r"(?i)\b(?:universi|depart[ae]?ment|institut|school of|laborator|facult|college|hospital)|\S@\S"
)
_MAX_PLAIN_NAME_WORDS = 3

_YEAR = r"(?<![\d./–-])(19[5-9]\d|20[0-4]\d)(?![\d/–-]|\.\d)"
_DAY = r"(?:\d{1,2}(?:st|nd|rd|th)?[ .-])"
_PUBLISHED = re.compile(
    rf"(?i:\b(?:published|publicado|publié)(?: online| on| em| le)*):? {_DAY}?"
    rf"(?:[^\W\d]{{3,10}}\.?,? {_DAY}?(?:\d{{1,2}}, )?|\d\d[/.-]\d\d[/.-])((?:19|20)\d\d)\b"
)
_COPYRIGHT = re.compile(
    rf"(?:©|c ?⃝|\bCopyright\b)(?: ?\([cC]\)| ?©|:)? ?(?:The Author\S*\s)?{_YEAR}"
)
_SOURCE = re.compile(r"Proceedings of|(?:Citation|Cite this(?: article)?(?: as)?) ?:")
_ABOUT_THE_COPY = re.compile(r"(?i)download|access(?:ed)?\b|retrieved|printed|received|revised|©")


def find_authors(title: Sequence[Block], under: Sequence[Block], stated: str) -> tuple[str, ...]:
    """Return the names under the title, or nothing unless all of them can be read.

    `under` are the blocks between the title and the text, and `stated` is the metadata's author.
    """
    lines = [line for block in under for line in block.lines if line.baseline > title[-1].bottom]
    lines.sort(key=lambda line: (round(line.baseline / 3), line.left))
    if not lines:
        return ()
    alike = [line for line in lines if _is_set_like(line, lines[0])]
    byline = list(takewhile(lambda line: not _AFFILIATION.search(line.text), alike))
    later = alike[len(byline) :]
    names = _names(byline)
    # Where names and addresses are set alike, a second row of names cannot be told from a town.
    if not names or any(_names([line]) for line in later):
        return _if_printed(stated, lines)
    # A subtitle in capitals has the form of a name too, but has no marks or address.
    following = lines[lines.index(byline[-1]) + 1 :][:1]
    is_confirmed = (
        any(_MARK.search(re.sub(r"\d", "", line.marked)) for line in byline)
        or any(_AFFILIATION.search(line.text) for line in following)
        or _BY.match(byline[0].text)
        or names[0].casefold() in stated.casefold()
    )
    return names if is_confirmed else ()


def _is_set_like(line: Line, model: Line) -> bool:
    return line.font == model.font and same_size(line.size, model.size)


def _names(byline: Sequence[Line]) -> tuple[str, ...]:
    """Return the names that fill these lines, or nothing if anything else is among them."""
    if not byline or _UNFINISHED.search(byline[-1].text):
        return ()
    # In a list with commas, a name may be wrapped. Without them, each line ends one.
    is_list = len(re.findall("[,;]", _MARK.sub("", byline[0].marked))) > 1
    text = (" " if is_list else ", ").join(line.marked for line in byline)
    text = _MARK.sub(",", _DEGREE.sub("", _BY.sub("", text)))
    names = tuple(name for piece in _SEPARATOR.split(text) if (name := plain(piece)))
    # Two names that only space parts would read as a long one.
    may_be_two = not is_list and any(
        sum(len(word) > 2 and word[0].isupper() for word in name.split()) > _MAX_PLAIN_NAME_WORDS
        for name in names
    )
    return names if all(map(is_name, names)) and not may_be_two else ()


def _if_printed(stated: str, lines: Sequence[Line]) -> tuple[str, ...]:
    """Return the metadata's authors, if it lists several and the page prints each of them.

    A lone name there may be the first author's, or that of whoever saved the file.
    """
    names = tuple(name for piece in _SEPARATOR.split(stated) if (name := piece.strip()))
    printed = " ".join(line.text for line in lines).casefold()
    are_printed = all(is_name(name) and name.casefold() in printed for name in names)
    return names if len(names) > 1 and are_printed else ()


def find_year(notes: Sequence[Block], running_heads: Sequence[Line], title: str) -> int | None:
    """Return the year that the running heads give, or else the first page's small print.

    A journal's head gives the volume's year, which may follow that of publication online. The
    date of the file is never used, since it may be that of a scan or a download.
    """
    small_print = [block.text for block in notes]
    heads = [line.text for line in running_heads if not _ABOUT_THE_COPY.search(line.text)]
    sources = [re.split(r"©|\bc ?⃝? \d{4}", text)[0] for text in small_print if _SOURCE.match(text)]
    in_heads = Counter(year for text in heads for year in re.findall(_YEAR, text))
    statements = (
        # A page's number may look like a year, but it comes only once.
        {year for year, count in in_heads.items() if count > 1 and year not in title},
        {year for text in sources for year in re.findall(_YEAR, text) if year not in title},
        {year for text in small_print for year in _PUBLISHED.findall(text)},
        {year for text in small_print for year in _COPYRIGHT.findall(text)},
    )
    years = next(filter(None, statements), set())
    return int(years.pop()) if len(years) == 1 else None
