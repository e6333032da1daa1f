"""Tell when a record says less of a paper than another, so that it never takes its place."""

from collections.abc import Iterable, Sequence
from typing import Any

from citegraph.likeness import abstracts_match
from citegraph.linking import surname, title_words
from citegraph.paper import Paper
from citegraph.readers.cleanup.fields import is_placeholder

# Up to this many characters, an abstract is a sentence or two.
_STUB_LENGTH = 300
_SENTENCE_LENGTH = 80
_FIELDS = (
    *("title", "abstract", "doi", "year", "venue", "authors", "keyphrases", "subjects"),
    *("ids", "originals", "cited_contexts", "cited_by"),
)
_CITATIONS = ("references", "citing_contexts")


def is_thinner(field: str, paper: Paper, other: Paper, *, other_is_guessed: bool = False) -> bool:
    """Tell whether the paper has only a part of what the other has in that field.

    A parser's guess may be too long, so only a stub of an abstract counts as thinner than one.
    """
    value, fuller = getattr(paper, field), getattr(other, field)
    if field == "abstract":
        is_short = _is_much_shorter(value, fuller)
        if other_is_guessed:
            return is_short and len(value) <= _STUB_LENGTH
        return is_short or _is_excerpt(value, fuller)
    if other_is_guessed:
        return False
    if field == "title":
        return _is_excerpt(value, fuller)
    if field == "authors":
        return set(map(surname, value)) < set(map(surname, fuller))
    if field in ("keyphrases", "subjects"):
        return set(map(str.casefold, value)) < set(map(str.casefold, fuller))
    return False


def cuts_abstract(new: Paper, old: Paper) -> bool:
    """Tell whether a new version's abstract is the old one cut short, rather than a new text."""
    is_short = _is_much_shorter(new.abstract, old.abstract)
    return _is_excerpt(new.abstract, old.abstract) or bool(is_short and abstracts_match(new, old))


def kept_fields(new: Paper, old: Paper, *, is_same_file: bool) -> dict[str, Any]:
    """Return what a record keeps from its earlier version: all that the new one leaves out.

    A shortened abstract counts as left out, unless it was shortened in the record's own file.
    """
    kept = {
        name: getattr(old, name)
        for name in _FIELDS
        if getattr(old, name) and not getattr(new, name)
    }
    if new.abstract and not is_same_file and cuts_abstract(new, old):
        kept["abstract"] = old.abstract
    if is_placeholder(kept.get("abstract", "")):
        kept.pop("abstract", None)
    if "keyphrases" in kept and _are_index_terms_of(new, old.keyphrases):
        del kept["keyphrases"]
    if not (new.references or new.citing_contexts):  # together, since contexts number references
        kept |= {name: getattr(old, name) for name in _CITATIONS if getattr(old, name)}
    return kept


def _are_index_terms_of(paper: Paper, keyphrases: Sequence[str]) -> bool:
    """Tell whether the paper holds this list, however it is cut, as terms not by its authors."""
    if set(keyphrases) & set(paper.subjects):
        return True
    passed_on = (text for kept in paper.originals for tag, text in kept.fields if tag == "KW")
    return _words(keyphrases) in (_words(paper.subjects), _words(passed_on))


def _words(terms: Iterable[str]) -> set[str]:
    return set(title_words(" ".join(terms)))


def _is_much_shorter(text: str, fuller: str) -> bool:
    """Tell whether the text has under half the length, and lacks at least a sentence's worth."""
    return 2 * len(text) < len(fuller) and len(text) + _SENTENCE_LENGTH <= len(fuller)


def _is_excerpt(text: str, fuller: str) -> bool:
    # Spacing and punctuation vary, and an excerpt may stop inside a word.
    letters, all_letters = "".join(title_words(text)), "".join(title_words(fuller))
    return len(letters) < len(all_letters) and letters in all_letters
