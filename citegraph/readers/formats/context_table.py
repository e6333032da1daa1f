"""Read any table of citing id, cited id and context, as fragments that add to stored papers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import MAX_ID_LENGTH, Context, Paper, Reference
from citegraph.readers.base import MAX_RECORD_SIZE, Problem, Reader, ReadOptions, Source
from citegraph.readers.files.rows import (
    NO_ROWS,
    Row,
    chosen_columns,
    column_key,
    find_header,
    likely_header,
    listing,
    plain_id,
    rows,
    whole_number,
)

_ID_WORDS = ("id", "paperid", "docid", "doi", "pmid", "pmcid", "corpusid", "cluster", "paper", "")
# Under these headers, a bare number is that scheme's and not a paper's own id.
_SCHEMES = ("pmid", "pmcid", "corpusid", "cluster")


def _id_columns(*roles: str) -> tuple[str, ...]:
    """Return every header that joins one of the roles with a word for an id, in either order."""
    names = ((role + word, word + role) for role in roles for word in _ID_WORDS)
    return tuple(dict.fromkeys(name for pair in names for name in pair))


COLUMNS = {
    "citing": _id_columns("citing", "citer", "source", "src", "from"),
    "cited": _id_columns("cited", "citee", "target", "dst", "to"),
    "context": (
        *("context", "citationcontext", "citecontext", "citingcontext", "citedcontext"),
        *("contexts", "contexttext", "firstcontext", "citationtext", "citationsentence"),
        *("citingsentence", "citance", "sentence", "passage", "snippet", "text", "string"),
    ),
    "section": ("section", "sectionname", "sectiontitle", "sectionheader"),
}
_REQUIRED = ("citing", "cited", "context")


def has_columns(source: Source, named: Mapping[str, str]) -> bool:
    """Tell whether the source is a table of contexts. `named` maps fields to the user's headers."""
    header = find_header(source, partial(_score, named))
    return header is not None and not {"title", "abstract"} <= set(header.keys)


def _score(named: Mapping[str, str], header: Sequence[str]) -> int:
    keys = set(header)
    has_column = (
        keys.intersection(COLUMNS[field]) or (field in named and column_key(named[field]) in keys)
        for field in _REQUIRED
    )
    return len(_REQUIRED) if all(has_column) else 0


def read_contexts(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    """Yield a fragment for each run of rows that have the same citing paper."""
    score = partial(_score, options.columns)
    header = find_header(source, score)
    if header is None:
        guess = likely_header(source)
        raise InputError(
            "it needs columns for citing, cited and context; name them with "
            '`columns={"FIELD": "HEADER"}`' + (f"; {listing(guess)}" if guess else "")
        )
    columns = chosen_columns(header, COLUMNS, options.columns)
    current_citing, size = "", 0
    contexts: list[Context] = []
    for row in rows(source, score):
        if isinstance(row, Problem):
            yield row
            continue
        citing, cited = _paper_id(row, columns["citing"]), _paper_id(row, columns["cited"])
        text = " ".join(_cell(row, columns["context"]).split())
        if not citing:
            yield Problem(source.name, "the row has no citing id", row.line)
        elif max(len(citing), len(cited)) > MAX_ID_LENGTH:
            yield Problem(source.name, f"an id is longer than {MAX_ID_LENGTH} characters", row.line)
        elif text or cited:
            if contexts and (citing != current_citing or size > MAX_RECORD_SIZE):
                yield _fragment(current_citing, contexts)
                contexts, size = [], 0
            current_citing = citing
            size += len(text) + len(cited)
            contexts.append(Context(text, cited or None, _cell(row, columns["section"]) or None))
    if contexts:
        yield _fragment(current_citing, contexts)


def _fragment(citing: str, contexts: Sequence[Context]) -> Paper:
    """Return a fragment of the citing paper. A row without a passage becomes a reference."""
    cited_without_passage = dict.fromkeys(
        context.paper_id for context in contexts if not context.text
    )
    return Paper(
        id=citing,
        references=tuple(Reference(ids=identifiers(id=cited)) for cited in cited_without_passage),
        citing_contexts=tuple(context for context in contexts if context.text),
    )


def _cell(row: Row, keys: Sequence[str]) -> str:
    return next((row.cells[key] for key in keys if key in row.cells), "")


def _paper_id(row: Row, keys: Sequence[str]) -> str:
    key = next((key for key in keys if key in row.cells), "")
    name = row.cells.get(key, "")
    scheme = next((scheme for scheme in _SCHEMES if scheme in key), None)
    if scheme is None:
        return plain_id(name)
    return "".join(identifiers(**{scheme: whole_number(name)})) or name


READER = Reader("context-table", partial(has_columns, named={}), read_contexts, if_empty=NO_ROWS)
