"""Which records are the same paper, by the rules of `docs/store.md`.

Every choice here depends on the set of records alone, never on the order they came in.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product, starmap

from citegraph.cut_titles import CUT_KEY
from citegraph.likeness import (
    abstract_is_rewritten,
    abstracts_match,
    authors_overlap,
    has_stock_title,
    is_cut_from,
    signs,
    titles_equal,
    titles_match,
    titles_overlap,
    titles_resemble,
    years_differ,
)
from citegraph.linking import (
    TITLE_KEY,
    TYPED_ENDING,
    abstract_opening,
    first_surname,
    identifier_keys,
    surname,
    title_words,
)
from citegraph.paper import HASH_ID_PREFIX, Paper
from citegraph.repository_items import item_uuids
from citegraph.summary import Summary
from citegraph.venues import venues_differ

LOCAL_KEY = "id:"
# Beyond this many records under one key, only those with equal titles are compared.
_MOST_COMPARED = 40


Verdict = Callable[[Summary, Summary], bool | None]
"""Whether two records that share a key are one paper; None if nothing else tells."""


def group(records: Sequence[Summary]) -> list[list[int]]:
    """The records of each paper."""
    holders, sides = defaultdict(list), defaultdict(list)
    for number, record in enumerate(records):
        for key in record.keys:
            holders[key].append(number)
        if record.side is not None:
            sides[record.side].append(number)
    groups = _Groups(records)
    for numbers in sides.values():
        groups.join(numbers)
    cut = [at for key in list(holders) if key.startswith(CUT_KEY) for at in holders.pop(key)]
    shared = sorted((key for key, own in holders.items() if len(own) > 1), key=key_order)
    for key in shared:
        whole = [at for at in holders[key] if records[at].paper.has_text]
        whole.sort(key=lambda at: (records[at].digest, records[at].format))
        if len(groups.parts(whole)) > 1:
            for numbers in _meaning_the_same(key, whole, groups):
                groups.join(numbers)
    if cut:
        _join_cut_titles(cut, groups)
    # Citations alone go to the paper that their id names, if it names one; else they wait together.
    for key in shared:
        fragments = [at for at in holders[key] if not groups.has_text(at)]
        named = [at for at in holders[key] if records[at].paper.has_text]
        if fragments:
            groups.join(fragments + named if len(groups.parts(named)) == 1 else fragments)
    return groups.parts(range(len(records)))


def key_order(key: str) -> tuple[int, str]:
    """The best evidence first."""
    return 2 if key.startswith(TITLE_KEY) else int(key.startswith(LOCAL_KEY)), key


def same_by_identifier(one: Summary, other: Summary) -> bool | None:
    """For records with one DOI, PMID or the like."""
    a, b = one.paper, other.paper
    titles, abstracts, authors = titles_match(a, b), abstracts_match(a, b), authors_overlap(a, b)
    if titles and authors is False:  # "in Iran" is a typo away from "in Iraq"
        is_guessed = max(one.doubt, other.doubt) > 0
        is_vouched = abstracts or (abstracts is None and (is_guessed or titles_equal(a, b)))
        return is_vouched and not has_stock_title(a)
    if titles or abstracts:
        return True
    if authors and abstracts is None and not years_differ(a, b) and titles_resemble(a, b):
        return True
    shared = {key.partition(":")[0] for key in set(one.keys) & set(other.keys)}
    if shared - {"doi", "id", "title"}:  # unlike a DOI, these are never a whole issue's
        return titles_overlap(a, b) is not False or False not in (abstracts, authors)
    if titles is None or max(one.doubt, other.doubt) > 0:
        return abstracts if authors is not False else False
    return False


def same_by_local_id(one: Summary, other: Summary) -> bool:
    a, b = one.paper, other.paper
    if years_differ(a, b) or identifiers_differ(a, b):
        return False
    titles, abstracts = titles_match(a, b), abstracts_match(a, b)
    if titles:
        is_distinctive = not has_stock_title(a) or a.id == b.id == a.text_hash() == b.text_hash()
        return abstracts or (
            abstracts is None and is_distinctive and authors_overlap(a, b) is not False
        )
    return bool(abstracts) and (
        a.abstract == b.abstract or max(one.doubt, other.doubt) > 0 or titles is None
    )


def _same_by_abstract(first: Summary, second: Summary) -> bool:
    return abstracts_match(first.paper, second.paper) is True


def identifiers_differ(one: Paper, other: Paper) -> bool:
    ours, theirs = _identifiers(one), _identifiers(other)
    return any(ours[scheme].isdisjoint(theirs[scheme]) for scheme in ours.keys() & theirs.keys())


class _Groups:
    def __init__(self, records: Sequence[Summary]) -> None:
        self.records = records
        self._of = [[number] for number in range(len(records))]

    def parts(self, numbers: Sequence[int]) -> list[list[int]]:
        return list({id(self._of[at]): self._of[at] for at in numbers}.values())

    def has_text(self, number: int) -> bool:
        return any(self.records[at].paper.has_text for at in self._of[number])

    def join(self, numbers: Sequence[int]) -> None:
        parts = sorted(self.parts(numbers), key=len)
        sides = [{self.records[at].side for at in part} - {None} for part in parts]
        if len(set().union(*sides)) > 1:
            parts = [part for part, own in zip(parts, sides, strict=True) if not own]
        for part in parts[:-1]:
            parts[-1] += part
            for number in part:
                self._of[number] = parts[-1]


def _meaning_the_same(key: str, holders: list[int], groups: _Groups) -> Iterator[list[int]]:
    records = groups.records
    if not key.startswith((TITLE_KEY, LOCAL_KEY)):
        yield from _agreeing(holders, records, same_by_identifier)
        return
    is_title = key.startswith(TITLE_KEY)
    if not is_title:
        # Whatever was edited in DSpace, an item's UUID stays that item's.
        name = key.removeprefix(LOCAL_KEY).lower()
        yield [at for at in holders if name in item_uuids(records[at].paper)]
        candidates = _agreeing(holders, records, same_by_local_id)
    elif key.endswith(TYPED_ENDING):
        candidates = _agreeing(holders, records, _same_by_abstract)
    else:
        candidates = [holders]
    for numbers in candidates:
        parts = [[records[at] for at in part] for part in groups.parts(numbers)]
        if len(parts) > 1 and not _differ(parts, by_title=is_title):
            yield numbers


def _join_cut_titles(cut: list[int], groups: _Groups) -> None:
    """Join each to the one paper of its first author that it can be from, the longest first."""
    records = groups.records
    by_author = defaultdict(list)
    for number, record in enumerate(records):
        by_author[first_surname(record.paper)].append(number)
    for number in sorted(cut, key=lambda at: (-len(records[at].paper.title), records[at].digest)):
        paper, [cut_part] = records[number].paper, groups.parts([number])
        near = by_author[first_surname(paper)]
        fuller = groups.parts([at for at in near if is_cut_from(paper, records[at].paper)])
        fitting = [
            part
            for part in fuller
            if part is not cut_part
            and not _differ(
                [[records[at] for at in numbers] for numbers in (cut_part, part)],
                by_title=True,
                ignored="signs",  # the cut may have taken the "C++"
            )
        ]
        if len(fitting) == 1:
            groups.join([number, fitting[0][0]])


def _agreeing(holders: list[int], records: Sequence[Summary], same: Verdict) -> list[list[int]]:
    """All of them, if no two differ; else the sets that vouch for each other."""
    if len(holders) > _MOST_COMPARED:
        by_title = defaultdict(list)
        for at in holders:
            paper = records[at].paper
            by_title["".join(title_words(paper.title or paper.abstract))].append(at)
        if len(by_title) > 1:
            return [one for own in by_title.values() for one in _agreeing(own, records, same)]
        first = records[holders[0]]
        return [holders] if all(same(first, records[at]) for at in holders[1:]) else []
    pairs = combinations(range(len(holders)), 2)
    verdicts = {(a, b): same(records[holders[a]], records[holders[b]]) for a, b in pairs}
    if False not in verdicts.values():
        return [holders]
    vouching = _Groups([records[at] for at in holders])
    for pair, verdict in verdicts.items():
        if verdict:
            vouching.join(pair)
    return [[holders[at] for at in part] for part in vouching.parts(range(len(holders)))]


def _differ(parts: list[list[Summary]], *, by_title: bool, ignored: str = "") -> bool:
    """Whether some fact that several of the parts state has no value that they all accept."""
    stated = defaultdict(list)
    for part in parts:
        for name, values in _facts(part).items():
            stated[name].append(values)
    disputed = {name for name, values in stated.items() if not set.intersection(*values)}
    if not by_title:
        return any(name.startswith("scheme") for name in disputed)
    trusted = [own for part in parts if (own := [one for one in part if one.doubt <= 0])]
    if len(stated.get("opening", ())) == len(parts) and "opening" not in disputed:
        # Parsers get these wrong more often than two abstracts agree.
        disputed -= {"author"} if len(trusted) > 1 else {"year", "author"}
    return bool(disputed - {"opening", ignored}) or _are_other_works(trusted)


def _are_other_works(parts: list[list[Summary]]) -> bool:
    """Whether two abstracts are unrelated, or were written for two venues, as for a talk."""
    fullest = [max((record.paper for record in part), key=_fullness) for part in parts]
    venues: dict[str, set[str]] = defaultdict(set)
    for paper, part in zip(fullest, parts, strict=True):
        venues[paper.abstract].update(filter(None, (record.paper.venue for record in part)))
    papers = {paper.abstract: paper for paper in sorted(fullest, key=_fullness)}
    if len(papers) > _MOST_COMPARED:
        return True
    for first, second in combinations(papers.values(), 2):
        if abstracts_match(first, second) is False:
            return True
        pairs = list(product(venues[first.abstract], venues[second.abstract]))
        if pairs and all(starmap(venues_differ, pairs)) and abstract_is_rewritten(first, second):
            return True
    return False


def _fullness(paper: Paper) -> tuple[int, str, int]:
    return len(paper.abstract), paper.abstract, paper.year or 0


def _identifiers(paper: Paper) -> dict[str, set[object]]:
    found = defaultdict[str, set[object]](set)
    for key in identifier_keys(paper):
        scheme, _, value = key.partition(":")
        if scheme not in ("id", "s2"):  # a paper has an s2 hash for each of its PDFs
            found[scheme].add(value)
    return found


def _facts(records: list[Summary]) -> dict[str, set[object]]:
    facts: dict[str, set[object]] = defaultdict(set)
    for record in records:
        paper = record.paper
        for scheme, values in _identifiers(paper).items():
            facts[f"scheme {scheme}"] |= values
        for key in identifier_keys(paper):
            if key.startswith(LOCAL_KEY) and not key.startswith(LOCAL_KEY + HASH_ID_PREFIX):
                # Each table numbers its own rows.
                table = record.source if record.format == "table" else ""
                facts[f"id in {record.format}{table}"].add(key)
        if paper.title:
            facts["signs"].add(signs(paper.title))
        if paper.year:
            facts["year"] |= {paper.year, paper.year + 1}  # online one year, in print the next
        if paper.authors:
            facts["author"] |= set(map(surname, paper.authors))
        if opening := abstract_opening(paper):
            facts["opening"].add(opening)
    return facts
