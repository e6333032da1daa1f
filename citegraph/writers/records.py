"""Write a paper with its extracted keyphrases as a record that reference managers import.

The keywords are the paper's own, then the extracted ones. The authors' are also listed apart, so
that reading the record back never takes an extracted phrase for gold.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from citegraph.identifiers import name_key
from citegraph.paper import Paper
from citegraph.readers.formats.exports.ris import AUTHOR_KEYWORDS_NOTE

_CONTROL = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_CONFERENCE = re.compile(r"\b(?:proc\.|proceedings|conference|workshop|symposium)", re.I)
_JOURNAL_OF_PROCEEDINGS = re.compile(r"proceedings of the (?:national|royal|ieee$|vldb)", re.I)
_TEX = {
    "\\": r"{\textbackslash}",
    "~": r"{\textasciitilde}",
    "^": r"{\textasciicircum}",
    "`": r"{\textasciigrave}",
    "<": r"{\textless}",
    ">": r"{\textgreater}",
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
}
# BibTeX counts escaped braces too, so those that do not pair up need a name.
_LONE_BRACES = {"{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
_LIGATURE = re.compile(r"([-'])(?=\1)")


def ris_record(paper: Paper, keyphrases: Sequence[str]) -> str:
    """One record, with the empty line that parts it from the next."""
    ids = _ids(paper)
    own = "; ".join(_keywords(paper.keyphrases, separators=";"))
    fields = [
        ("TY", "CPAPER" if _is_conference_paper(paper) else "JOUR"),
        ("TI", paper.title),
        *(("AU", _family_first(name)) for name in paper.authors),
        ("PY", str(paper.year or "")),
        ("T2", paper.venue or ""),
        ("AB", paper.abstract),
        ("DO", paper.doi or ""),
        ("C2", f"PMC{ids['pmcid']}" if "pmcid" in ids else ""),
        ("UR", f"https://pubmed.ncbi.nlm.nih.gov/{ids['pmid']}/" if "pmid" in ids else ""),
        ("UR", f"https://arxiv.org/abs/{ids['arxiv']}" if "arxiv" in ids else ""),
        *(("KW", phrase) for phrase in _keywords([*paper.keyphrases, *keyphrases])),
        ("N1", own and AUTHOR_KEYWORDS_NOTE + own),
        ("ID", paper.id),
    ]
    lines = (f"{tag}  - {text}\n" for tag, value in fields if (text := _one_line(value)))
    return f"{''.join(lines)}ER  - \n\n"


def bibtex_record(paper: Paper, keyphrases: Sequence[str]) -> str:
    """One entry, with the empty line that parts it from the next."""
    ids = _ids(paper)
    in_proceedings = _is_conference_paper(paper)
    # Importers split keywords at every comma and semicolon, braces or not.
    keywords = _keywords([*paper.keyphrases, *keyphrases], separators=",;")
    own = _keywords(paper.keyphrases, separators=";")
    fields = {
        "title": _tex(paper.title),
        "author": " and ".join(filter(None, map(_bibtex_name, paper.authors))),
        "year": str(paper.year or ""),
        "booktitle" if in_proceedings else "journal": _tex(paper.venue or ""),
        "abstract": _tex(paper.abstract),
        "doi": _verbatim(paper.doi or ""),
        "pmid": ids.get("pmid", ""),
        "pmcid": f"PMC{ids['pmcid']}" if "pmcid" in ids else "",
        "eprint": _verbatim(ids.get("arxiv", "")),
        "archiveprefix": "arXiv" if "arxiv" in ids else "",
        "keywords": _tex(", ".join(keywords)),
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    # Written even when it is empty: it says that "keywords" are not all the authors'.
    lines.append(f"  author_keywords = {{{_tex('; '.join(own))}}}\n")
    kind = "inproceedings" if in_proceedings else "article" if paper.venue else "misc"
    return f"@{kind}{{{_bibtex_key(paper)},\n{''.join(lines)}}}\n\n"


def _ids(paper: Paper) -> dict[str, str]:
    parts = (name.partition(":") for name in (*paper.ids, name_key(paper.id)))
    return {scheme: value for scheme, _, value in parts}


def _is_conference_paper(paper: Paper) -> bool:
    venue = paper.venue or ""
    return bool(_CONFERENCE.search(venue)) and not _JOURNAL_OF_PROCEEDINGS.match(venue)


def _one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def _keywords(phrases: Sequence[str], *, separators: str = "") -> list[str]:
    spaces = str.maketrans(dict.fromkeys(separators, " "))
    unique: dict[str, str] = {}
    for phrase in phrases:
        phrase = _one_line(phrase.translate(spaces))
        unique.setdefault(phrase.casefold(), phrase)
    return list(filter(None, unique.values()))


def _family_first(name: str) -> str:
    """RIS takes a name without a comma for an institution's."""
    words = name.split()
    if "," in name or len(words) < 2 or _is_institution(name):
        return name
    # A particle in lower case, such as "van", starts the family name.
    cut = next((at for at, word in enumerate(words) if at and word.islower()), len(words) - 1)
    return f"{' '.join(words[cut:])}, {' '.join(words[:cut])}"


def _is_institution(name: str) -> bool:
    words = r"\b(?:and|for|of|group|consortium|committee|collaboration|team|institute|society)\b"
    return bool(re.search(words, name, re.I))


def _bibtex_name(name: str) -> str:
    return f"{{{_tex(name)}}}" if _is_institution(name) or name.count(",") > 2 else _tex(name)


def _bibtex_key(paper: Paper) -> str:
    """The id, with what a key cannot hold spelled as its code, so that keys stay distinct."""
    return re.sub(r"[^A-Za-z0-9_:./-]", lambda sign: f"+{ord(sign.group()):x}", paper.id)


def _tex(text: str) -> str:
    text = _one_line(text)
    depths = [0, *accumulate((sign == "{") - (sign == "}") for sign in text)]
    escapes = _TEX if min(depths) == 0 == depths[-1] else _TEX | _LONE_BRACES
    return _LIGATURE.sub(r"\1{}", text.translate(str.maketrans(escapes)))


def _verbatim(text: str) -> str:
    """Identifiers are not read as TeX, so only what would end the field is spelled as in a URL."""
    return re.sub(r"[\\{}]", lambda sign: f"%{ord(sign.group()):02X}", _one_line(text))
