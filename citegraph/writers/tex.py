"""Spell text so that LaTeX and Zotero's importer both read it, and read a kept field's LaTeX."""

import re

from citegraph.readers.cleanup.latex import GUARDED_DOLLAR, latex_to_text
from citegraph.writers.plain import one_line, safe_lines

# Zotero leaves \textless and its like as they are, and takes \textasciicircum for another sign.
_NAMED_SIGNS = {
    "less": "<",
    "greater": ">",
    "bar": "|",
    "asciitilde": r"\~{}",
    "asciicircum": r"\^{}",
}
_NAMED_SIGN = re.compile(
    rf"\{{\\text({'|'.join(_NAMED_SIGNS)})\}}|\\text({'|'.join(_NAMED_SIGNS)})\{{\}}"
)
_ESCAPES = {
    "\\": r"{\textbackslash}",
    "~": r"\~{}",
    "^": r"\^{}",
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
}
# BibTeX counts escaped braces too, so those that do not pair up need a name.
_LONE_BRACES = {"{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
# Zotero also makes a telephone sign of the "TEL" in "INTELLIGENCE".
_LIGATURE = re.compile(r"([-'`<>])(?=\1)|[!?](?=[!?`])|T(?=EL)")
_DOLLAR = re.compile(rf"{re.escape(GUARDED_DOLLAR)}|\\.", re.S)
# Parsers differ in whether a backslash, or a pair of them, hides the brace after it.
_BRACE_READINGS = (re.compile(r"[{}]"), re.compile(r"(?<!\\)[{}]"), re.compile(r"\\.|[{}]", re.S))


def escaped(text: str) -> str:
    """Spell a text as one line of LaTeX that prints it as it is."""
    text = one_line(text)
    escapes = _ESCAPES if _pair_up(list(text)) else _ESCAPES | _LONE_BRACES
    return without_ligatures(text.translate(str.maketrans(escapes)))


def escaped_paragraphs(text: str) -> str:
    """Spell each line as a paragraph of LaTeX, where it takes an empty line to part two."""
    return "\n\n".join(filter(None, map(escaped, text.splitlines())))


def without_ligatures(text: str) -> str:
    """Part the signs that LaTeX or Zotero would join, such as the two hyphens of a dash."""
    return _LIGATURE.sub(r"\g<0>{}", text)


def with_guarded_dollars(latex: str) -> str:
    """Put an empty formula, which prints nothing, after each escaped dollar sign.

    Zotero takes any two dollar signs for the ends of a formula, escaped or not, but never one that
    another follows at once.
    """
    if latex.count("$") < 2:
        return latex
    return _DOLLAR.sub(lambda sign: GUARDED_DOLLAR if sign[0] == r"\$" else sign[0], latex)


def verbatim(text: str) -> str:
    """Spell an identifier, which is not read as TeX. What would end the field is URL-encoded."""
    return re.sub(r"[\\{}]", lambda sign: f"%{ord(sign.group()):02X}", one_line(text))


def contained(latex: str) -> str:
    """Return a kept field's LaTeX, escaped as text if it could end the field or the entry."""
    latex = safe_lines(latex)
    if latex.endswith("\\") or not all(
        _pair_up(reading.findall(latex)) for reading in _BRACE_READINGS
    ):
        return escaped(latex)
    return _NAMED_SIGN.sub(lambda sign: _NAMED_SIGNS[sign[1] or sign[2]], latex)


def decoded(latex: str) -> str:
    """Return the text that the LaTeX prints, or the LaTeX itself if it cannot be parsed."""
    try:
        return latex_to_text(latex)
    except ValueError:
        return latex


def _pair_up(signs: list[str]) -> bool:
    """Tell whether the braces among these signs are balanced."""
    depth = 0
    for sign in signs:
        if sign == "{":
            depth += 1
        elif sign == "}":
            depth -= 1
            if depth < 0:
                return False
    return depth == 0
