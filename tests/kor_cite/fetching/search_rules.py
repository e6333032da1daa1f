"""How each service reads a query, by its documentation. The stand-in server searches with these.

Each function gives a test of a paper's text, or raises `BadRequest` where the service answers 400.
"""

import re

_TOKEN = re.compile(r'(?:[A-Z_]+:)?"[^"]*"|[()]|-|[^\s()"]+')


class BadRequest(Exception):
    pass


def _says(term, text, *, has_wildcards):
    """Punctuation parts words, and so does a wildcard where the service has none."""
    words = re.findall(r"[\w*?]+" if has_wildcards else r"\w+", term.lower())
    pattern = " ".join(words).replace("?", r"\w").replace("*", r"\w*")
    return bool(re.search(rf"\b{pattern}\b", " ".join(re.findall(r"\w+", text.lower()))))


def _boolean(query, operators, says):
    """The query becomes a Python expression. Terms side by side must all be there."""
    terms, expression = [], ["("]
    for token in _TOKEN.findall(query):
        word = (operators | {"(": "(", ")": ")"}).get(token)
        if word is None:
            word = f"found[{len(terms)}]"
            terms.append(token)
        if expression[-1][-1] in ")]" and word not in ("and", "or", ")"):
            expression.append("and")
        expression.append(word)
    try:
        code = compile(" ".join([*expression, ")"]), "query", "eval")
    except SyntaxError:
        raise BadRequest("The query cannot be parsed") from None
    return lambda text: eval(code, {"found": [says(term, text) for term in terms]})


def semantic_scholar_ranked(query):
    """It has no operators, and a hyphenated term matches nothing."""
    return lambda text: all(
        "-" not in word and _says(word, text, has_wildcards=False) for word in query.split()
    )


def semantic_scholar_bulk(query):
    """AND, OR and NOT are words to it, and a * is a prefix only outside quotes."""
    return _boolean(
        query,
        {"+": "and", "|": "or", "-": "not"},
        lambda term, text: _says(term, text, has_wildcards=term.endswith("*")),
    )


_WORD_OPERATORS = {"AND": "and", "OR": "or", "NOT": "not"}


def openalex(query, *, is_exact):
    if not is_exact and re.search(r"[*?]", query):
        raise BadRequest("Wildcards require the exact search")
    if re.search(r"(?<![\w*])\w{0,2}\*", query):
        raise BadRequest("A wildcard needs three characters before it")
    if re.search(r"(?<!\w)\w{1,2}~|\w~(?![012]\b)", query):
        raise BadRequest("A fuzzy term needs three characters, and a distance of at most 2")
    return _boolean(query, _WORD_OPERATORS, lambda *pair: _says(*pair, has_wildcards=True))


def europe_pmc(query):
    """A field that it does not know finds nothing."""

    def says(term, text):
        field, _, value = term.rpartition(":")
        is_known = field in ("", "TITLE", "ABSTRACT", "TITLE_ABS")
        return is_known and _says(value, text, has_wildcards=value.endswith("*"))

    return _boolean(query, _WORD_OPERATORS, says)
