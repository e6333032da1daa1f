"""Tell a thesis by its title page, and read the author, year and degree that the page states."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citegraph.paper import Original, Paper

_STATEMENT = re.compile(
    r"\bin (?:partial )?fulfil+ment of the (?:\w+ )?requirements?|\bfor the degree of\b"
    r"|^(?:an? |this )?(?:(?:master['’]?s?|bachelor['’]?s?|doctoral|ph\.? ?d\.?|m\.? ?sc\.?) )?"
    r"(?:thesis|dissertation)(?:$| (?:is )?(?:submitted|presented|in\b))"
    r"|^(?:tesis|tese|dissertação|thèse|mémoire)(?:$| (?:doctoral|de (?:doc|dou|m[ae])|para o|pour"
    r"|pr[ée]sent|apresentad|submetid))|\bpara (?:optar (?:al|por el)|obtener el) (?:grado|título)"
    r"|\bobtenção do (?:grau|título)|\b(?:obtenir le|obtention du) (?:grade|titre|diplôme)"
    r"|\bzur erlangung des\b|^(?:master|bachelor|diplom|doktor)arbeit$",
    re.I | re.M,
)
# An article's footnote may say that it grew out of a thesis.
_OF_AN_ARTICLE = re.compile(
    r"\b(?:based (?:up)?on|part of|portions? of|(?:derived|adapted|taken) from|chapter of"
    r"|(?:work|research|study|paper|article) (?:was|is))\b[^.]{,150}\Z",
    re.I,
)
_DEGREES = {
    "Master's thesis": r"\bmaster|\bm\.? ?sc\b|maestría|magíster|mestr(?:e|ado)\b",
    "Bachelor's thesis": r"\bbachelor|\bb\.? ?sc\b|licenciatura|bacharel",
    "PhD thesis": r"\bdoctor|\bph\.? ?d\b|doutor|docteur|doktor",
}
_PARTICLE = r"(?:d[aeiou]s?|del|den|der|v[ao]n|la|le|bin|al)"
_NAME_WORD = r"(?:[A-ZÀ-ÞĀ-Ž](?:[^\W\d_]|['’-])+|(?:[A-ZÀ-ÞĀ-Ž]\.-?)+|[A-Z])"
_NAME = re.compile(rf"{_NAME_WORD}(?: (?:{_PARTICLE} ){{,2}}{_NAME_WORD}){{1,4}}")
_NO_NAME = re.compile(
    r"(?i:universi|institut|depart[ae]?ment|facult|laborator|\b(?:school|college|cent(?:re|er)"
    r"|hospital|research|sciences?|engineering|technology|inc|ltd|group|team|society|press|journal"
    r"|division|academy|council|committee|office|agency|ministry|foundation|association|member"
    r"|anonymous|authors?|submission|article|paper|report|review|abstract|manuscript|version|study"
    r"|the|and|of|for|in|on|with|an|usa|uk|new york|united)\b)"
)
_BY = re.compile(r"(?i:(?:submitted |presented |vorgelegt )?(?:by|por|par|von)|author|autora?):? ?")
_MONTH = r"(?:[^\W\d]{3,10}\.?,? (?:de |\d{1,2}, )?)"
_DATE_LINE = re.compile(rf"(?:© ?|(?:\d{{1,2}} )?{_MONTH})?((?:19|20)\d\d)")


def is_name(text: str) -> bool:
    """Tell whether a text has the form of a person's name, given names first."""
    return len(text) < 60 and bool(_NAME.fullmatch(text)) and not _NO_NAME.search(text)


def is_thesis(title_page: Sequence[str]) -> bool:
    """Tell whether these lines of a title page say that the work is a thesis."""
    text = "\n".join(title_page)
    unwrapped = text.replace("\n", " ")
    statements = (*_STATEMENT.finditer(text), *_STATEMENT.finditer(unwrapped))
    return any(
        not _OF_AN_ARTICLE.search(unwrapped, max(0, statement.start() - 200), statement.start())
        for statement in statements
    )


def as_thesis(paper: Paper, title_page: Sequence[str]) -> Paper:
    """Return the paper typed as a thesis, with the author and year that its title page states."""
    lines = [line for text in title_page if (line := text.strip("*# "))]
    text = " ".join(lines)
    statement = _STATEMENT.search("\n".join(lines)) or _STATEMENT.search(text)
    # The first degree after the statement is the work's. A later one may be an examiner's.
    after = text[statement.start() if statement else 0 :][:400]
    fields = [("TY", "THES"), *(("M3", name) for name in degrees_in(after)[:1])]
    years = {int(date[1]) for line in lines if (date := _DATE_LINE.fullmatch(line))}
    return replace(
        paper,
        authors=paper.authors or _author(lines),
        year=paper.year or (years.pop() if len(years) == 1 else None),
        originals=(*paper.originals, Original("ris", tuple(fields))),
    )


def degrees_in(text: str) -> list[str]:
    """Return the kinds of thesis, such as "PhD thesis", for the degrees that the text names."""
    places = {name: re.search(words, text, re.I) for name, words in _DEGREES.items()}
    found = sorted((match.start(), name) for name, match in places.items() if match)
    return [name for _, name in found]


def _author(lines: Sequence[str]) -> tuple[str, ...]:
    for line, below in pairwise([*lines, ""]):
        if by := _BY.match(line):
            rest = line[by.end() :]
            if is_name(name := rest or below) and (not rest or by[0].endswith(" ")):
                return (name,)
    return ()
