"""The `review` and `thesaurus` use cases: record what people decide."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from citegraph.errors import InputError, OptionError, UnknownPaperError
from citegraph.linking import title_words
from citegraph.paper import MAX_ID_LENGTH, Decision, Paper
from citegraph.readers.lists.review_sheet import SheetRow
from citegraph.tags import displayed
from kor.text.lemmas import idea_key
from kor.text.stems import plain_words
from kor_cite.concepts.acronyms import shorts_in
from kor_cite.concepts.decisions import concerns
from kor_cite.concepts.index import Concepts, usual_names
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.io.output import Chunks, csv_rows, table_chunks
from kor_cite.result import Result
from storage.store import Store

SHEET_HEADER = ("id", "title", "phrase", "decision", "uri", "score", "recorded")
Rule = tuple[str, str | None]
"""A label, and what replaces it; None excludes it."""
_MOST_TRACED = 200


def asked(**phrases: Sequence[str] | str) -> list[Decision]:
    """From each verdict's phrases."""
    made: dict[str, Decision] = {}
    for name, given in phrases.items():
        verdict: Any = name
        for phrase in [given] if isinstance(given, str) else given:
            if (
                not isinstance(phrase, str)
                or not plain_words(phrase)
                or len(phrase) > MAX_ID_LENGTH
            ):
                raise OptionError(
                    f"`{name}` takes phrases of up to {MAX_ID_LENGTH} characters, not "
                    f"{str(phrase)[:40]!r}"
                )
            new = Decision(" ".join(phrase.split()), verdict)
            if (old := made.setdefault(idea_key(phrase), new)).verdict != verdict:
                raise OptionError(f"{phrase!r} is given to both `{old.verdict}` and `{name}`")
    return list(made.values())


def completed(paper: Paper, listed: Result | None, made: Iterable[Decision]) -> list[Decision]:
    """With their time and their concepts' URIs, after the undoing of those that they overrule."""
    now, done = _now(paper.decisions), []
    for new in made:
        same = next((one for one in listed or () if concerns(new, one)), None)
        uri = new.uri or (same.concept.uri if same and same.concept else None)
        earlier = [
            old
            for old in paper.decisions
            if idea_key(old.phrase) == idea_key(new.phrase)
            or (uri and old.uri == uri)
            or (same and concerns(old, same))
        ]
        done += [replace(old, verdict="undo", time=now) for old in earlier]
        if new.verdict != "undo":
            done.append(replace(new, uri=uri, time=now + 1))
        now += 2
    return done


def sheet_rows(pairs: Iterable[tuple[Paper, Result]]) -> Iterator[Sequence[object]]:
    """A row for each phrase of each reviewed result, and for each of the paper's rejections."""
    yield SHEET_HEADER
    for paper, result in pairs:
        rows: list[Sequence[object]] = [
            (one.term, one.decision, one.concept and one.concept.uri, one.score, one.decision)
            for one in result
        ]
        rows += [
            (one.phrase, "reject", one.uri, None, "reject")
            for one in paper.decisions
            if one.verdict == "reject"
        ]
        yield from ((paper.id, displayed(paper.title), *row) for row in rows or [(None,) * 5])


def sheet_decisions(
    store: Store, name: str, rows: Sequence[SheetRow]
) -> dict[Paper, list[Decision]]:
    made, papers = defaultdict(list), dict[str, Paper]()
    for row in rows:
        try:
            paper = papers[row.id] = papers.get(row.id) or store.get(row.id, contexts=False)
            [decision] = asked(**{row.verdict: row.phrase})
        except (UnknownPaperError, OptionError) as error:
            raise InputError(f"{name}, line {row.line}: {error}; nothing was changed") from error
        # A spreadsheet turns the id "007" into 7, which may be another paper's.
        if (
            row.id.isdecimal()
            and row.title
            and title_words(displayed(row.title))[:5] != title_words(displayed(paper.title))[:5]
        ):
            raise InputError(
                f"{name}, line {row.line}: paper {row.id} has another title, so the spreadsheet "
                "may have changed the id; nothing was changed"
            )
        made[paper].append(replace(decision, uri=row.uri))
    return made


def set_rules(
    store: Store, concepts: Concepts, rules: Sequence[Rule], undo: Iterable[str] = ()
) -> None:
    """A rule takes the place of any earlier one on its label."""
    before = concepts.thesaurus()
    now, labels = _now(before.rules), {idea_key(one) for one in (*undo, *(one for one, _ in rules))}
    gone = [one for one in before.rules if idea_key(one.phrase) in labels]
    new = [
        Decision(label, "replace" if by else "reject", everywhere=True, by=by, time=now + 1)
        for label, by in rules
    ]
    after = Thesaurus([*(one for one in before.rules if idea_key(one.phrase) not in labels), *new])
    after.require_no_circle()
    touched = None
    if len(gone) + len(new) <= _MOST_TRACED and before.unexpanded == after.unexpanded:
        ends = (before.rule([one.phrase]) for one in (*gone, *new))
        phrases = {
            text for one in (*gone, *new, *ends) if one for text in (one.phrase, one.by) if text
        }
        touched = {key for text in phrases for key in concepts.plain_keys(text)}
    store.decide_everywhere(
        [*(replace(one, verdict="undo", time=now) for one in gone), *new], touched
    )


def own_rules(store: Store) -> list[Rule]:
    """Each wording that the index joins to another, with the usual name; the commonest first."""
    spellings = store.index.spellings(store.index.joined())
    names = usual_names(spellings)
    doubtful = {short for short, longs in store.index.meanings().items() if len(longs) > 1}
    rules: dict[str, str | None] = {}
    for key in sorted(names, key=lambda key: (-spellings[key].total(), key)):
        for text in sorted(spellings[key]):
            # A rule would overrule the papers that mean something else by the acronym.
            if text.lower() != names[key].lower() and not doubtful & (
                shorts_in(text) | shorts_in(names[key])
            ):
                rules.setdefault(text.lower(), names[key])
    return list(rules.items())


def news(rules: Sequence[Rule], known: Mapping[str, str | None]) -> list[Rule]:
    """Those that say something other than what is done already."""
    return [(label, by) for label, by in rules if known.get(label.lower(), "") != by]


def _now(earlier: Iterable[Decision]) -> int:
    """Later than those, even if another machine's clock made them."""
    return max([time.time_ns() // 1000, *(one.time + 1 for one in earlier)])


def thesaurus_chunks(rules: Iterable[Rule], format: str = "txt") -> Chunks:
    """With tabs, as VOSviewer writes it, unless the format is "csv" or "xlsx"."""
    rows = chain([("label", "replace by")], rules)
    if format in ("csv", "xlsx"):
        return table_chunks(rows, format)
    return (csv_rows([row], delimiter="\t") for row in rows)
