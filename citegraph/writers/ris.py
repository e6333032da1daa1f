"""Write a paper as RIS: its record as it came, with our keyphrases among its keywords."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citegraph.paper import Paper
from citegraph.readers.cleanup.fields import clean_abstract, split_keywords
from citegraph.readers.formats.exports.other_fields import ORGANISATION
from citegraph.readers.formats.exports.records import Pairs
from citegraph.readers.formats.exports.ris_fields import (
    AUTHOR_KEYWORDS_NOTE,
    AUTHORS,
    DATES,
    VENUES,
    by_tag,
    tagged_paper,
)
from citegraph.writers.kept import ids_by_scheme, kept_fields
from citegraph.writers.keys import CitationKeys
from citegraph.writers.keywords import new_keywords, split_ris_list, uncuttable
from citegraph.writers.names import ris_name
from citegraph.writers.plain import one_line, safe_lines
from citegraph.writers.venues import is_conference_paper

_TAG = re.compile(r"(?!ER)[A-Z][A-Z0-9]")
_NOTE = "kor-cite's "
_MODELLED = {
    "title": ("TI", "T1"),
    "authors": AUTHORS,
    "year": DATES,
    "venue": VENUES,
    "doi": ("DO", "DI"),
}
_GROUPS = {tag: name for name, tags in _MODELLED.items() for tag in tags}
_GROUPS |= dict.fromkeys(("SP", "EP"), "pages")
# What these numbers mean depends on the database.
_GROUPS |= dict.fromkeys(("DB", "DP", "AN", "C2", "C5"), "database")
_LISTS = ("KW", "N1", "RN", "UR", "L1", "L2", "M2")
_ITEM_A_LINE = frozenset({*AUTHORS, "A2", "A3", "A4", "ED", "UR", "L1", "L2", "M2"})
_LINKS = {
    "pmcid": "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC{}/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    "arxiv": "https://arxiv.org/abs/{}",
}
# Zotero reads M2 into "Extra", which is where it keeps these.
_EXTRA_LINES = {"pmid": "PMID: {}", "pmcid": "PMCID: PMC{}", "arxiv": "arXiv: {}"}


def ris_record(
    paper: Paper,
    keyphrases: Sequence[str],
    keys: CitationKeys | None = None,
    notes: Mapping[str, str] = {},
) -> str:
    """One record, with the empty line that parts it from the next. One output shares its `keys`."""
    kept = kept_fields(paper, "ris", lists=_LISTS, groups=_GROUPS)
    tags = by_tag(kept)
    said = tagged_paper(kept if tags.keys() & _MODELLED["title"] else [*kept, ("TI", paper.title)])
    kind = tags.get("TY", [""])[0].strip()
    if not re.fullmatch(r"\w[\w ]*", kind):
        kind = "CPAPER" if is_conference_paper(paper) else "JOUR"
    key = one_line(tags.get("ID", tags.get("LB", [""]))[0]) or one_line(paper.id)
    fields = [
        ("TY", kind),
        *_modelled(paper, said, kept),
        ("AB", _abstract(paper, kept)),
        *(pair for pair in kept if _is_unmodelled(pair[0]) and not pair[1].startswith(_NOTE)),
        *(("N1", f"{_NOTE}{name}: {one_line(text)}") for name, text in notes.items()),
        *_missing_ids(paper, said, has_c2=kind == "CHAP" or "C2" in tags or "DB" in tags),
        *_for_zotero(paper, tags),
        *(("KW", term) for term in _keywords(paper, keyphrases, tags.get("KW", []))),
        ("ID", (keys or CitationKeys()).claim(key, paper)),
    ]
    # Without the note, reading the record back could take an extracted phrase for the authors'.
    by_authors = "; ".join(uncuttable(term, ";") for term in new_keywords((), paper.keyphrases))
    if by_authors or "J9" in tags:
        fields.insert(-1, ("N1", AUTHOR_KEYWORDS_NOTE + (by_authors or "none")))
    return "".join(line for pair in fields for line in _lines(*pair)) + "ER  - \n\n"


def _abstract(paper: Paper, kept: Pairs) -> str:
    """As the record had it, unless another record or an edit has changed it since."""
    written = next((value for tag, value in kept if tag == "AB"), "")
    is_same = written and clean_abstract(written) == paper.abstract
    return written if is_same else one_line(paper.abstract)


def _is_unmodelled(tag: str) -> bool:
    return tag not in ("TY", "ID", "AB", "KW") and _GROUPS.get(tag) not in _MODELLED


def _modelled(paper: Paper, said: Paper, kept: Pairs) -> Iterator[tuple[str, str]]:
    """Each as the record spelled it, unless another record or an edit has changed it since."""
    marked = [value for tag, value in kept if tag == ORGANISATION]
    ours = {
        "title": [("TI", paper.title)],
        "authors": [("AU", ris_name(name, marked)) for name in paper.authors],
        "year": [("PY", str(paper.year or ""))],
        "venue": [("T2", paper.venue or "")],
        "doi": [("DO", paper.doi or "")],
    }
    for name, tags in _MODELLED.items():
        written = [(tag, value) for tag, value in kept if tag in tags]
        if name == "authors":
            written = [
                (tag, ris_name(one, marked) if one in marked else one) for tag, one in written
            ]
        mine, its = getattr(paper, name), getattr(said, name)
        # A month, or a journal's abbreviation, stands beside our field and not in its place.
        extras = [pair for pair in written if pair[0] in ("DA", "JA", "J2")]
        if len(written) > len(extras) and (its == mine or not mine):
            yield from written
        else:
            yield from ((tag, one_line(value)) for tag, value in ours[name])
            if name == "venue" or its in (mine, None):
                yield from extras


def _missing_ids(paper: Paper, said: Paper, *, has_c2: bool) -> Iterator[tuple[str, str]]:
    ids, present = ids_by_scheme(paper), ids_by_scheme(said)
    for scheme, link in _LINKS.items():
        if scheme in ids and scheme not in present:
            is_free = scheme == "pmcid" and not has_c2
            yield ("C2", f"PMC{ids[scheme]}") if is_free else ("UR", link.format(ids[scheme]))


def _for_zotero(paper: Paper, tags: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Zotero reads only the first UR, and no tag for ids. It makes an attached link of L2."""
    ids, extra = ids_by_scheme(paper), " ".join(tags.get("M2", ())).lower()
    for scheme, line in _EXTRA_LINES.items():
        if scheme in ids and f"{scheme}:" not in extra:
            yield "M2", line.format(ids[scheme])
    links = list(dict.fromkeys(tags.get("UR", ())))
    attached = {*tags.get("L2", ())}
    attached.update(link.format(ids[scheme]) for scheme, link in _LINKS.items() if scheme in ids)
    yield from (
        ("L2", link) for link in links[1:] if link.startswith("http") and link not in attached
    )


def _keywords(paper: Paper, keyphrases: Sequence[str], lines: Sequence[str]) -> list[str]:
    if len(lines) == 1 and split_keywords(lines[0]) == paper.keyphrases:
        lines = paper.keyphrases  # a whole list on one line
    terms = list(dict.fromkeys(term for line in lines for term in split_ris_list(line)))
    terms += new_keywords(terms, [*paper.keyphrases, *keyphrases])
    if len(terms) == 1 and "," in terms[0]:
        terms.append(terms[0])  # Zotero cuts a record's only keyword at its commas
    return [uncuttable(term, ";") for term in terms]


def _lines(tag: str, value: str) -> Iterator[str]:
    if _TAG.fullmatch(tag):
        texts = map(safe_lines, value.splitlines() if tag in _ITEM_A_LINE else [value])
        yield from (f"{tag}  - {text}\n" for text in texts if text)
