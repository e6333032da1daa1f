"""Read LaTeX and HTML in a title or abstract as what they print, and keep the way back.

`$\\beta$-Ga$_2$O$_3$` reads as "β-Ga2O3". A formula that is no name reads as a break.
"""

import html
import logging
import re
import unicodedata
from functools import lru_cache

import numpy as np

from kor.arrays import Ints

_BREAK = " ; "
_MARKUP = re.compile(
    r"""(?P<math>
            \$\$[^$]{1,300}\$\$ | \\\(.{1,300}?\\\)
            | \$(?!\d[^$\\^_]*\s\$)[^$]{1,300}\$(?![\d.]*\d[\s,.;)]) # not two prices
        )
        | (?P<silent>
            </?(?:\w{1,5}:)?(?i:i|b|u|em|strong|su[bp]|inf|italic|bold|sc|scp|span|small|underline
                |named-content)(?:\s[^<>=]{1,30}=[^<>]{1,200})?>
            | \\(?:emph|text[a-z]{0,11}|underline|mbox)\{ | \{\\(?:it|em|bf|sc|rm|tt)\ | [{}]
        )
        | (?P<block></?(?:\w{1,5}:)?(?i:p|br|div|h\d|li|[uo]l|sec|title)
            (?:\s[^<>=]{1,30}=[^<>]{1,200}|\ )?/?>)
        | (?P<entity>&(?:amp;)?(?:\#\d{1,7}|\#x[0-9a-fA-F]{1,6}|[A-Za-z]{2,10});)
        | (?P<accent>\\["'`^~](?:\{[A-Za-z]\}|[A-Za-z]))
        | (?P<reference>\\(?:cite[a-z]{0,5}|ref|eqref|label|url|href)\{[^{}]{0,300}\})
        | (?P<math_word>\\(?:[A-Za-z]{2,20}|[%&]))
    """,
    re.VERBOSE,
)
_OPENERS = re.compile(r"[$\\<&{}]")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_SCRIPT_MARKS = re.compile(r"[\s_^]")
_NAME = re.compile(r"(?!\d\d+[a-z])[^\W_]{1,30}\+?|[%&]")
_LONGEST_NAME = 80

# With no handler of its own, what the LaTeX parser logs would be printed.
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def printed(text: str) -> str:
    return _MARKUP.sub(_reading, text) if _OPENERS.search(text) else text


def printed_with_origins(text: str) -> tuple[str, Ints | None]:
    """Also, if there is any markup, two rows: where each character starts and ends in `text`."""
    found = list(_MARKUP.finditer(text)) if _OPENERS.search(text) else ()
    if not found:
        return text, None
    origins = np.arange(len(text)) + np.array([[0], [1]])
    parts, columns, done = [], [], 0
    for match in found:
        reading = _reading(match)
        parts += [text[done : match.start()], reading]
        whole = np.array(match.span())[:, None]
        columns += [origins[:, done : match.start()], whole.repeat(len(reading), axis=1)]
        done = match.end()
    return "".join([*parts, text[done:]]), np.hstack([*columns, origins[:, done:]])


def _reading(match: re.Match[str]) -> str:
    markup = match.group()
    match match.lastgroup:
        case "silent":
            return ""
        case "block":
            return " . "
        case "entity":
            return html.unescape(markup.replace("&amp;", "&") if len(markup) > 5 else markup)
        case "accent":
            return unicodedata.normalize("NFC", markup.rstrip("}")[-1] + _ACCENTS[markup[1]])
        case "math" | "math_word" if len(markup) <= _LONGEST_NAME:
            return _name_or_break(markup)
    return _BREAK


@lru_cache(maxsize=2**12)
def _name_or_break(formula: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        name = _SCRIPT_MARKS.sub("", LatexNodes2Text().latex_to_text(formula))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # a macro lacks arguments
        return _BREAK
    return name if _NAME.fullmatch(name) else _BREAK
