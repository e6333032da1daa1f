"""The papers that cite a stored paper, with what the store knows of each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from citegraph.errors import OptionError
from citegraph.identifiers import possible_keys
from citegraph.linking import title_words
from citegraph.paper import Context, Paper
from kor_cite.cited_for.passages import Passage
from kor_cite.cited_for.results import CitingPaper
from kor_cite.cited_for.summary import passages_saying
from storage.store import Listed, Store

_IDS_AT_ONCE = 500


def stored_papers(store: Store, ids: Iterable[str | None]) -> dict[str, Listed]:
    """Return the title and year of each of these ids that is a stored paper's."""
    names = sorted(set(filter(None, ids)))
    return {
        listed.id: listed
        for start in range(0, len(names), _IDS_AT_ONCE)
        for listed in store.titles(names[start : start + _IDS_AT_ONCE])
    }


def stored_titles(store: Store, ids: Iterable[str | None]) -> dict[str, str]:
    """Return the title of each of these ids that is a stored paper's."""
    return {name: listed.title for name, listed in stored_papers(store, ids).items()}


def with_sources(store: Store, paper: Paper) -> Paper:
    """Return the paper with the title and year of the citing paper in each cited context."""
    stored = stored_papers(store, (context.paper_id for context in paper.cited_contexts))

    def credited(context: Context) -> Context:
        if (source := stored.get(context.paper_id or "")) is None:
            return context
        return replace(
            context, title=source.title or context.title, year=source.year or context.year
        )

    return replace(paper, cited_contexts=tuple(map(credited, paper.cited_contexts)))


def chosen_passages(
    store: Store, paper: Paper, phrase: str | None = None, source: str | None = None
) -> list[Passage]:
    """Return the passages that cite the paper: all, or those with a phrase or from one paper."""
    if not isinstance(phrase, str | None):
        raise OptionError(f"`phrase` must be text, not {phrase!r}")
    paper = with_sources(store, paper)
    if phrase and phrase.strip():
        passages = passages_saying(paper, phrase)
    else:
        passages = list(map(Passage.of, paper.cited_contexts))
    return [passage for passage in passages if not source or passage.source == source]


def own_passages(paper: Paper) -> list[Passage]:
    """Return the passages in which the paper cites others."""
    return [Passage.of(replace(context, is_own=True)) for context in paper.citing_contexts]


def citing_papers(store: Store, paper: Paper) -> list[CitingPaper]:
    """Return every paper that is known to cite this one, those with the most passages first."""
    counts = Counter(context.paper_id or context.title for context in paper.cited_contexts)
    linked = [citing for citing, cited, _ in store.citations(paper.id) if cited == paper.id]
    stored = stored_papers(store, [*linked, *counts])
    found = {name: CitingPaper(*listed, counts[name], True) for name, listed in stored.items()}
    for context in paper.cited_contexts:
        if (source := context.paper_id or context.title) and source not in found:
            facts = context.paper_id or "", context.title or "", context.year
            found[source] = CitingPaper(*facts, counts[source], False)
    # A citation with no passage may name one of these again, by another id or by its title.
    known = {key for citing in found.values() for key in _keys([citing.id], citing.title)}
    papers = list(found.values())
    for reference in paper.cited_by:
        keys = _keys(reference.ids, reference.title)
        if keys and known.isdisjoint(keys):
            name = reference.ids[0] if reference.ids else ""
            papers.append(CitingPaper(name, reference.title, reference.year, 0, False))
        known |= keys
    return sorted(papers, key=lambda citing: (-citing.passages, -(citing.year or 0), citing.id))


def _keys(ids: Iterable[str], title: str) -> set[str]:
    keys = {key for name in ids if name for key in (name, *possible_keys(name))}
    return (keys | {" ".join(title_words(title))}) - {""}
