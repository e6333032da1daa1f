"""Read a concept as a person types it. What cannot be kept is refused, with the reason."""

import re
from typing import NamedTuple

from citegraph.errors import OptionError
from kor.languages.english import ENGLISH
from kor.vocabulary.labels import wordings
from kor_cite.overview.glossary.mesh import bundled_mesh
from kor_cite.overview.glossary.words import bundled_words
from kor_cite.overview.search_string.blocks import Subject
from kor_cite.overview.search_string.foreign_syntax import foreign_syntax
from kor_cite.overview.search_string.matching import words_of
from kor_cite.overview.search_string.variants import rate_of

MAX_LENGTH, MAX_TERMS = 20_000, 500
MAX_TERM_LENGTH = 200
MAX_WILDCARDS = 4
_MOST_BRACKETS = 50
_SET_PHRASE_RATE = 0.0005
_MARKS = str.maketrans(
    {chr(ord(mark) + 0xFEE0): mark for mark in "*?$,;=()"}  # as East Asian keyboards type them
    | dict.fromkeys("“”„«»{}", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | {"、": ";", "\t": "\n"}
)
_LIST_MARK = re.compile(r"^(?:[-*•·] |•|\d{1,3}[.)] )")
# Without spaces round it, the sign may be a field's or a term's: "TS=asthma", "pH=7".
_NAMED = re.compile(r'([^="\[]+?)(?: = |(?<=[^\W\d]{4}) ?= ?(?!\d))(.*)')
_SINGLE_QUOTED = re.compile(r"""(?<![^\s(;,])'([^\s'"][^'"]*(?:'s\b[^'"]*)?)'(?![\w-])""")
_QUOTED = re.compile(r'"[^"]*"')
_TAGGED = re.compile(r"(.*?) ?\[([A-Za-z][A-Za-z /]+(?::[\w~ ]+)?)\]")
_SEPARATOR = re.compile(r"[;|]|(?<![^\s)])or(?![^\s(;])", re.IGNORECASE)
# The comma of "1,25-dihydroxyvitamin D" or "N,N-dimethyl" is part of a name.
_LOCANT = r"(?:\d+[^\W\d]*|[^\W\d]|alpha|beta|gamma|cis|trans)'?"
_COMMA_IN_NAME = re.compile(rf"\b{_LOCANT}(?:,{_LOCANT})+(?=[-)])|\d(?:,\d+)+")
_COMMA = re.compile(r",(?: and )?")
_QUALIFIER = re.compile(r", (?:type|stage|grade|class|phase) (?:\d|[iv]+\b)", re.IGNORECASE)
_OPTIONAL_LETTERS = re.compile(r"(\w+)\(([a-z]{1,3})\)(\w*)")
_TEXT_TAGS = {"tiab", "title/abstract", "tiab:~0", "title/abstract:~0"}
_MESH_TAGS = {
    "mh": "mh", "mesh": "mh", "mesh terms": "mh", "majr": "majr", "mesh major topic": "majr",
}  # fmt: skip
_JOINING = re.compile(r"(?i)(?:^| )(?:and|not|&&?|\+)(?: |$)|(?:^| )[+-][^\W\d]")
_SLASH = re.compile(r"[^\W\d]{2} ?/ ?[^\W\d]{2}")


class TypedTerm(NamedTuple):
    text: str
    is_quoted: bool
    """A term in quotation marks gets no variants."""


class TypedConcept(NamedTuple):
    name: str
    terms: list[TypedTerm]
    subjects: list[Subject]
    is_named: bool
    """If no name was typed, the first term is the name."""


def read_concept(typed: str, option: str = "concepts") -> TypedConcept:
    """Read alternatives that are parted by semicolons, commas or OR, after any "name = "."""
    if not isinstance(typed, str):
        raise OptionError(f"each of `{option}` must be text, not {typed!r}")
    if len(typed) > MAX_LENGTH:
        raise OptionError(f"each of `{option}` may have at most {MAX_LENGTH:,} characters")
    lines = [line.strip() for line in typed.translate(_MARKS).splitlines() if line.strip()]
    text = " ".join("; ".join(_LIST_MARK.sub("", line) for line in lines).split())
    text = _SINGLE_QUOTED.sub(r'"\1"', text) if '"' not in text else text
    named = _NAMED.fullmatch(text)
    name, text = named.groups() if named else ("", text)
    if text.count('"') % 2:
        raise _refusal(text, "has a quotation mark that is not closed")
    if reason := foreign_syntax(_masked(text)):
        raise _refusal(text, reason)
    terms, subjects = [], []
    alternatives = _alternatives(text)
    if len(alternatives) > MAX_TERMS:
        raise _refusal(text, f"has more than {MAX_TERMS} terms")
    for alternative in alternatives:
        found = _read_alternative(alternative)
        if isinstance(found, Subject):
            subjects.append(found)
        else:
            terms.append(found)
    if not (terms or subjects):
        raise OptionError(f"each of `{option}` needs a word, which {typed!r} lacks")
    if any(term.is_quoted for term in terms) and name:
        # This is a block as `Block.typed` gave it, whose terms already stand in for its headings.
        subjects = [subject._replace(stand_in="") for subject in subjects]
    first = terms[0].text if terms else subjects[0].label
    return TypedConcept(name or first, terms, subjects, is_named=bool(name))


def _masked(text: str) -> str:
    """Blank out what is in quotation marks, keeping each character's place."""
    return _QUOTED.sub(lambda match: "_" * len(match[0]), text)


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    masked = _COMMA_IN_NAME.sub(lambda match: "_" * len(match[0]), _masked(text))
    cuts = [0, *(end for match in separator.finditer(masked) for end in match.span())]
    ends = zip(cuts[::2], [*cuts[1::2], len(text)], strict=True)
    return [part for start, end in ends if (part := text[start:end].strip())]


def _alternatives(text: str) -> list[str]:
    alternatives = []
    for part in filter(None, map(_without_grouping, _split(text, _SEPARATOR))):
        tagged = _TAGGED.fullmatch(part)
        if tagged and "[" not in tagged[1] and tagged[2].lower().partition(":")[0] in _MESH_TAGS:
            alternatives.append(part)
        elif _may_be_inverted(part):
            raise _refusal(
                part,
                "may be a heading or a list; add [Mesh] to it, or part its terms with semicolons",
            )
        else:
            alternatives += [form for term in _split(part, _COMMA) for form in _written_out(term)]
    return alternatives


def _without_grouping(part: str) -> str:
    """Take off the brackets of "((a) OR (b)) OR (c)", which change nothing where all is OR."""
    for _ in range(_MOST_BRACKETS):
        masked = _masked(part)
        unclosed = masked.count("(") - masked.count(")")
        if unclosed > 0 and part.startswith("("):
            part = part[1:].strip()
        elif unclosed < 0 and part.endswith(")") and "(" not in masked.lstrip("("):
            part = part[:-1].strip()
        elif re.fullmatch(r"\(+[^()]*\)+", masked):
            part = part[1:-1].strip()
        else:
            break
    return part


def _may_be_inverted(part: str) -> bool:
    """Tell whether a comma may be that of an index, as in "diabetes, type 2"."""
    main, comma, qualifier = part.partition(", ")
    mesh = bundled_mesh()
    is_known = mesh.labelled(part) or mesh.named(f"{qualifier} {main}")
    return bool(comma and '"' not in part and (is_known or _QUALIFIER.search(part)))


def _written_out(term: str) -> list[str]:
    """Return both words of "tumo(u)r" or "drug(s)". The brackets of "poly(A)" are a name's."""
    match = _OPTIONAL_LETTERS.search(term) if len(term) <= MAX_TERM_LENGTH else None
    if match and '"' not in term:
        short, long = match[1] + match[3], "".join(match.groups())
        if match[2] == "s" or long.lower() in bundled_words():
            return [term.replace(match[0], word) for word in (short, long)]
    return [term]


def _read_alternative(typed: str) -> TypedTerm | Subject:
    tagged = _TAGGED.fullmatch(typed)
    text, tag = (tagged[1], tagged[2].lower()) if tagged else (typed, "")
    is_quoted = bool(_QUOTED.fullmatch(text))
    text = text[1:-1].strip() if is_quoted else text
    if '"' in text:
        raise _refusal(typed, "has quotation marks inside a term; part terms with semicolons")
    if not words_of(text):
        raise _refusal(typed, "has no word to search for")
    if len(text) > MAX_TERM_LENGTH:
        raise _refusal(typed, f"is longer than the {MAX_TERM_LENGTH} characters of a term")
    if re.search(r"[\[\]]", text):
        raise _refusal(typed, "has square brackets, which PubMed reads as a field; use spaces")
    field, _, modifier = tag.partition(":")
    if field in _MESH_TAGS and modifier.replace(" ", "") in ("", "noexp"):
        stand_in = next(wordings(text.partition("/")[0], ENGLISH)).text
        return Subject(text, _MESH_TAGS[field] + (":noexp" if modifier else ""), stand_in)
    if tag and tag not in _TEXT_TAGS:
        raise _refusal(typed, f"has the field [{tag}]; only [tiab], [Mesh] and [majr] can be kept")
    _require_plain(text, is_quoted)
    return TypedTerm(text, is_quoted)


def _require_plain(text: str, is_quoted: bool) -> None:
    if not is_quoted and _SLASH.search(text):
        raise _refusal(
            text,
            "has a slash, which may mean either word or both; put a semicolon in its place for "
            "either, or quotation marks round the phrase",
        )
    if not is_quoted and _JOINING.search(text) and not _is_set_phrase(text):
        raise _refusal(
            text,
            "may be two concepts or one phrase; give each concept by itself, as AND joins them, "
            "or put quotation marks round the phrase",
        )
    if not is_quoted and re.search(r"(?<!\w)\(|^[^(]*\)", text):
        raise _refusal(text, "has brackets; part terms with semicolons, or put it in quotes")
    if re.search(r"(?<![\w*?$])[*?$]+(?![\w*?$])", text):
        raise _refusal(text, "has a wildcard outside a word")
    if len(re.findall(r"[*?$]", text)) > MAX_WILDCARDS or "**" in text:
        raise _refusal(text, f"has too many wildcards; a term takes {MAX_WILDCARDS}, and no **")


def _is_set_phrase(text: str) -> bool:
    """Tell "head and neck cancer", which abstracts often say, from "asthma and children"."""
    has_and = " and " in text
    return bool(bundled_mesh().named(text)) or (has_and and rate_of(text) >= _SET_PHRASE_RATE)


def _refusal(text: str, reason: str) -> OptionError:
    shown = text if len(text) <= 60 else f"{text[:60]}…"
    return OptionError(f"the concept “{shown}” {reason}")
