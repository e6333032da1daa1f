"""Turn the LaTeX of a BibTeX field into text."""

import logging
import re
from functools import cache
from typing import Any

# Exports leave these unescaped in running text: "5% of R&D", "~40 km", "$5 to $10".
_BARE_SIGN = re.compile(r"\\[~^]\{\}|\\.|[%&#]|(?<!\S)~|(?<=\()~|\$", re.S)
_MATH = re.compile(r"(?<!\\)\$(?:(?=\S)[^$]{1,300}(?<=[^\s\\])\$(?!\d)|[^$]{,300}\\[^$]{1,300}\$)")
_NEEDS_PARSER = re.compile(r"\\(?![%&#_])|[$~`]|--|''")
_SIGN_MACROS = {
    "textbraceleft": "{",
    "textbraceright": "}",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textasciicircum": "^",
    "textasciigrave": "`",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "BibTeX": "BibTeX",
}
# An accent over nothing is the sign itself, which the parser would drop.
_LONE_ACCENTS = {r"\~{}": r"{\textasciitilde}", r"\^{}": r"{\textasciicircum}"}
_WRAPPING_MACROS = ("url", "mbox", "texttt", "textsf", "textsuperscript", "textsubscript")
_MAX_PARSED_LENGTH = 100_000
# For a command that lacks its arguments, the parser gives its own template: "%s/%s" for \frac.
_UNFILLED = re.compile(r"%(?:\(\w+\))?s")

# A dollar sign, then a formula with nothing in it. `citegraph.writers.tex` says why.
GUARDED_DOLLAR = r"\$${}$"

# With no handler of its own, what the parser logs would be printed.
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def latex_to_text(latex: str) -> str:
    """Return the text that the LaTeX prints, or raise `ValueError` if it cannot be parsed."""
    if not _NEEDS_PARSER.search(latex):
        return re.sub(r"[\\{}]", "", latex)  # the parser takes milliseconds for one abstract
    if len(latex) > _MAX_PARSED_LENGTH:
        raise ValueError(f"it is longer than the limit of {_MAX_PARSED_LENGTH:,} characters")
    latex = latex.replace(GUARDED_DOLLAR, r"\$")
    math_signs = {
        position for math in _MATH.finditer(latex) for position in (math.start(), math.end() - 1)
    }

    def escaped(sign: re.Match[str]) -> str:
        if len(sign.group()) > 1 or sign.start() in math_signs:
            return _LONE_ACCENTS.get(sign.group(), sign.group())
        return r"{\textasciitilde}" if sign.group() == "~" else f"\\{sign.group()}"

    decoder, macros = _decoder()
    try:
        text = str(decoder.latex_to_text(_BARE_SIGN.sub(escaped, latex), latex_context=macros))
    except RecursionError as error:
        raise ValueError("its braces are nested too deeply") from error
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ValueError("a LaTeX command lacks its argument") from error
    return text if "%" in latex else _UNFILLED.sub("", text)


@cache
def _decoder() -> tuple[Any, Any]:
    """Return pylatexenc's converter, and the macros that its parser is to know."""
    from pylatexenc import latex2text, latexwalker, macrospec

    arguments = dict.fromkeys(_WRAPPING_MACROS, "{") | {"href": "{{", "vphantom": "{"}
    macros = latexwalker.get_default_latex_context_db()
    macros.add_context_category(
        "bibtex", macros=[macrospec.MacroSpec(*item) for item in arguments.items()], prepend=True
    )
    spellings = _SIGN_MACROS | dict.fromkeys(_WRAPPING_MACROS, "%s")
    spellings |= {"href": "%(2)s", "vphantom": "", "cite": "", "citep": "", "citet": ""}
    texts = latex2text.get_default_latex_context_db()
    texts.add_context_category(
        "bibtex",
        macros=[latex2text.MacroTextSpec(*item) for item in spellings.items()],
        prepend=True,
    )
    return latex2text.LatexNodes2Text(latex_context=texts), macros
