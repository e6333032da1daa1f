"""Read a query as people type it, or as PubMed, Scopus and Web of Science spell it."""

import re
from dataclasses import replace
from typing import NamedTuple

from citegraph.errors import OptionError
from citegraph.services.query import Field, Group, Native, Query, Term, Words

MAX_NESTING = 20
_FIELD_NAMES: dict[Field, str] = {
    "title and abstract": "tiab, tiab:~0, title/abstract, title-abs-key, title-abs, ts",
    "title": "ti, title",
    "abstract": "ab, abs, abstract",
    "any": "all, all fields",
}
_FIELDS = {name: field for field, names in _FIELD_NAMES.items() for name in names.split(", ")}
_SCOPUS_FIELDS = (
    "TITLE-ABS-KEY-AUTH|TITLE-ABS-KEY|TITLE-ABS|TITLE|ABS|ALL|KEY|AUTH|AUTHKEY|AUTHOR-NAME|AU-ID"
    "|AFFIL[A-Z]*|DOCTYPE|DOI|EXCLUDE|INDEXTERMS|ISSN|LANGUAGE|LIMIT-TO|REF|SRCTITLE|SUBJAREA"
)
_NATIVE = {
    "Europe PMC": re.compile(
        r"""(?<![^\s(+-])(?:
            (?i:title|abstract|auth|aff|journal|issn|volume|issue|kw|mesh|doi|pmcid|src|lang
                |license|chem|disease|organism|body|intro|methods|results|discuss|concl|fig|table
                |cited|cites|ref|[a-z]+(?:_[a-z]+)+):\S
            | [A-Z]{2,}:["(\[])""",
        re.VERBOSE,
    ),
    "OpenAlex": re.compile(r'"~\d+~"'),
}
_UNSUPPORTED = {
    "a proximity operator": re.compile(
        r"(?<=[ )])(?:(?i:near|next|w|pre)/\d+|(?i:adj)\d+|ADJ|NEAR|SAME)(?=[ (])"
    ),
    "a limit on the year": re.compile(r"\bPUBYEAR\b"),
    "a field of Ovid or Embase": re.compile(
        r"[.:](?:ti|ab|mp|tw|kw|kf)(?:,\w\w)*\.?(?![^\s)])|/exp\b"
    ),
    "the number of an earlier search": re.compile(
        r"(?<!\w)#\d+ (?:AND|OR|NOT)\b|(?:AND|OR|NOT) #\d"
    ),
    "a $ wildcard": re.compile(r"[^\W\d]\$"),
}
_TOKEN = re.compile(
    rf"""(?P<phrase>"[^"]*"|\{{[^{{}}]*\}})(?P<phrase_distance>~\d*)?
    | (?P<field>(?:{_SCOPUS_FIELDS})(?=\(|\ \(\ )  # not "ALL (acute lymphoblastic leukaemia)"
        | (?i:title-abs(?:-key)?)(?=\ ?\() | (?:[A-Z]{{2,3}}|ts|ti)(?=\ ?=))\ ?=?
    | \[(?P<tag>[A-Za-z][A-Za-z\ /:~\d-]+)\](?!\w)
    | (?P<bracket>[()])
    | (?P<operator>(?:AND|OR|NOT)(?![^\s("])|\|\|?|(?<![^\s(])(?:\+|-(?=[^\W\d]|["(])))
    | (?P<word>(?:[^\s()"|~\[]|\[[^\s\]]*\](?=\w))+)(?P<word_distance>~\d*(?![^\s)]))?
    | (?P<stray>")""",
    re.VERBOSE,
)
_SYMBOLS = {"|": "OR", "||": "OR", "+": "AND", "-": "NOT"}
_ALTERNATIVES = re.compile(r"\([^()]+ or [^()]+\)", re.IGNORECASE)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
# A question mark is a wildcard only inside a word: "wom?n".
_NOT_TEXT = re.compile(r"[^\w\u0300-\u036f*?+#.'’]|\?(?!\w)|(?<!\w)\?|(?<![\w*])\*+(?![\w*])")


class _Token(NamedTuple):
    kind: str
    text: str
    distance: str = ""


_END, _OPEN, _CLOSE = _Token("end", ""), _Token("bracket", "("), _Token("bracket", ")")
_AND, _OR, _NOT = (_Token("operator", name) for name in ("AND", "OR", "NOT"))


def read_query(typed: str) -> Query:
    """Parse a query, or raise `OptionError` with the reason if no service can run it as meant."""
    text = " ".join(typed.translate(_QUOTES).split())
    if not re.search(r"[^\W_]", text):
        raise _refusal("has no word to search for")
    unquoted = re.sub(r'"[^"]*"', '""', text)
    for service, pattern in _NATIVE.items():
        if pattern.search(unquoted):
            return Native(text, service)
    for feature, pattern in _UNSUPPORTED.items():
        if unsupported := pattern.search(unquoted):
            raise _refusal(
                f"has {feature} ({unsupported[0]}), which the services lack; leave it out"
            )
    tokens = [token for match in _TOKEN.finditer(text) if (token := _token(match))]
    syntax = {token.kind for token in tokens if _is_syntax(token)}
    # The databases take operators in any case, and so people type them. Beside one in capitals, or
    # among plain words, "and" is a word.
    is_for_database = bool(syntax & {"field", "tag"})
    looks_boolean = bool(syntax or _ALTERNATIVES.search(text))
    if is_for_database or (looks_boolean and "operator" not in syntax):
        return _Parser(list(map(_operator_in_any_case, tokens))).query()
    if not syntax:
        return Words(text)
    return _Parser(tokens).query()


def plain_text(text: str) -> str:
    """Blank out whatever a service could read as an operator or a wildcard."""
    words = _term_text(re.sub(r"[*?]|(?<![\w+])\+", " ", text)).split()
    return " ".join(word.lower() if word in _SYMBOLS.values() else word for word in words)


def _term_text(text: str) -> str:
    return " ".join(_NOT_TEXT.sub(" ", text).split())


def _token(match: re.Match[str]) -> _Token | None:
    kind = next(name for name, text in match.groupdict().items() if text is not None)
    text = match[kind]
    if kind not in ("phrase", "word"):
        return _Token(kind, _SYMBOLS.get(text, text))
    distance = match[f"{kind}_distance"] or ""
    text = _term_text(text)
    has_word = re.search(r"[^\W_]", text)
    return _Token(kind, text, "~2" if distance == "~" else distance) if has_word else None


def _is_syntax(token: _Token) -> bool:
    """Tell whether a token shows that the query is more than plain words.

    Brackets and a lone quotation mark do not, since they are common in plain text.
    """
    if token.kind == "word":
        return bool(token.distance) or Term(token.text).has_wildcard
    return token.kind not in ("bracket", "stray")


def _refusal(reason: str) -> OptionError:
    return OptionError(f"`query` {reason}")


class _Parser:
    """Builds a query's tree. Terms side by side bind tightest, then AND and NOT, and then OR."""

    def __init__(self, tokens: list[_Token]) -> None:
        # Each database ranks the operators in its own order.
        self._is_for_database = any(token.kind in ("field", "tag") for token in tokens)
        self._left = [_END, *reversed(tokens)]  # the unread tokens, with the next one last

    def query(self) -> Term | Group:
        if any(token.kind == "stray" for token in self._left):
            raise _refusal("has a quotation mark that is not closed")
        node = self._alternatives("any", depth=0)
        if self._left[-1] != _END:
            raise _refusal("closes a bracket that was not opened")
        return node

    def _takes(self, token: _Token) -> bool:
        """Consume this token if it comes next, and tell whether it did."""
        if is_next := self._left[-1] == token:
            self._left.pop()
        return is_next

    def _alternatives(self, field: Field, depth: int) -> Term | Group:
        conjunctions = [self._conjunction(field, depth)]
        while self._takes(_OR):
            conjunctions.append(self._conjunction(field, depth))
        if len(conjunctions) == 1:
            return _simplest(conjunctions[0])
        if self._is_for_database and any(
            group.parts[1:] or group.excluded for group in conjunctions
        ):
            raise _refusal(
                "mixes OR with AND or NOT, which databases rank differently; add brackets"
            )
        return Group("OR", tuple(map(_simplest, conjunctions)))

    def _conjunction(self, field: Field, depth: int) -> Group:
        wanted, excluded = [], []
        while True:
            if self._takes(_NOT):
                excluded.append(self._operand(field, depth))
            else:
                wanted.append(self._neighbours(field, depth))
            if not self._takes(_AND) and self._left[-1] in (_OR, _CLOSE, _END):
                break
        if not wanted:
            raise _refusal("has a NOT with nothing to leave papers out of, as in: moss NOT slate")
        return Group("AND", tuple(wanted), tuple(excluded))

    def _neighbours(self, field: Field, depth: int) -> Term | Group:
        parts = [self._operand(field, depth)]
        while self._left[-1] not in (_AND, _OR, _NOT, _CLOSE, _END):
            parts.append(self._operand(field, depth))
        return _simplest(Group("AND", tuple(parts)))

    def _operand(self, field: Field, depth: int) -> Term | Group:
        if depth > MAX_NESTING:
            raise _refusal(f"has brackets more than {MAX_NESTING} deep")
        token = self._left.pop()
        if token.kind == "field":
            return self._operand(_field(token.text), depth + 1)
        if token == _OPEN:
            node = self._alternatives(field, depth + 1)
            if not self._takes(_CLOSE):
                raise _refusal("has a bracket that is not closed")
            return _in_field(node, self._tag(field)) if self._left[-1].kind == "tag" else node
        if token.kind not in ("word", "phrase"):
            place = "at its end" if token == _END else f"before {token.text}"
            raise _refusal(f"lacks a word or a phrase {place}")
        text = (
            " ".join([token.text, *self._words_up_to_tag()]) if token.kind == "word" else token.text
        )
        return Term(text, self._tag(field), token.kind == "phrase", token.distance)

    def _words_up_to_tag(self) -> list[str]:
        """Consume the words before a tag, since PubMed reads heart attack[tiab] as a phrase."""
        count = next(
            index for index, token in enumerate(reversed(self._left)) if token.kind != "word"
        )
        if self._left[-1 - count].kind != "tag":
            return []
        return [self._left.pop().text for _ in range(count)]

    def _tag(self, otherwise: Field) -> Field:
        return _field(self._left.pop().text) if self._left[-1].kind == "tag" else otherwise


def _operator_in_any_case(token: _Token) -> _Token:
    operator = _Token("operator", token.text.upper())
    return operator if token.kind == "word" and operator in (_AND, _OR, _NOT) else token


def _field(name: str) -> Field:
    if name.lower() not in _FIELDS:
        raise _refusal(
            f"names the field {name[:40]!r}, and only titles and abstracts can be searched; "
            "leave it out"
        )
    return _FIELDS[name.lower()]


def _in_field(node: Term | Group, field: Field) -> Term | Group:
    if isinstance(node, Term):
        return replace(node, field=field)
    parts, excluded = (
        tuple(_in_field(part, field) for part in side) for side in (node.parts, node.excluded)
    )
    return Group(node.operator, parts, excluded)


def _simplest(group: Group) -> Term | Group:
    return group.parts[0] if len(group.parts) == 1 and not group.excluded else group
