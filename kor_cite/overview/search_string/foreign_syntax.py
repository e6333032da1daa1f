"""Recognise the search syntax that people paste from databases, and that no block can hold."""

import re

_AS_A_HEADING = 'type the words alone, or a heading as "Asthma"[Mesh]'
_IF_A_PHRASE = "or put a phrase in quotation marks"
# Each pattern is tried on text in which whatever was quoted is a run of underscores.
_REASONS = {
    r"(?<![^\s)])(?:AND|NOT)(?![^\s(])": (
        "has AND or NOT; give each concept by itself, as AND joins them"
    ),
    (
        r"(?i:(?<!\S)(?:(?:near|next|w|pre)/\d+|adj\d*)(?!\S))"
        r"|(?<=\S )(?:NEAR|NEXT|SAME|[NW]\d+)(?= \S)|_~\d"
    ): (
        "has a proximity operator, which the databases do not share; type the phrases in full, "
        f"{_IF_A_PHRASE}"
    ),
    r"(?i)[.:](?:ti|ab|mp|tw|kw|kf)(?:,\w\w)*\.?(?![^\s;)])|/(?:exp|de|mj)\b|/(?![^\s;)])": (
        f"is in the syntax of Ovid or Embase; {_AS_A_HEADING}"
    ),
    r"(?:^|[(;] ?| OR )(?:MH|MM|TI|AB|TX|SU|DE) |(?i:mesh descriptor|\[mh [\w^])": (
        f"is in the syntax of EBSCO or the Cochrane Library; {_AS_A_HEADING}, {_IF_A_PHRASE}"
    ),
    (
        r"(?i)(?<![\w-])(?:title(?:-abs)?(?:-key)?|abs|key|authkey|ti|ab|noft) ?\("
        r"|=|[^\W\d]{2}:(?! ?no ?exp)[ \w]"
    ): ("names a field; type the terms alone, after any name, as in: drugs = aspirin; ibuprofen"),
    r"(?i)(?<!\S)(?:#\d|(?:or|and)/\d)|^\(?s?\d+(?: or s?\d+)+\)?$": (
        "refers to the lines of another search; type their terms"
    ),
    r"[^\W\d]#[^\W\d]|[^\W\d]{2}(?:[*$]\d+|[#!])(?![\w!])": (
        "has a wildcard of another database; * stands for any letters, and ? for one"
    ),
    r"(?i)\betc\b|\be\.g\.|\.\.\.|…": "leaves terms unsaid; type each of them",
}


def foreign_syntax(text: str) -> str | None:
    """Return why the text cannot be a concept, as the end of a sentence about it, or None."""
    return next((reason for syntax, reason in _REASONS.items() if re.search(syntax, text)), None)
