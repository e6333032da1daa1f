"""The `thesaurus` use case: make, take back and list the rules that hold for a whole store."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from citegraph.errors import InputError
from citegraph.paper import Decision
from kor.keyphrase import Keyphrase
from kor_cite.concepts.acronyms import shorts_in
from kor_cite.concepts.decisions import Reviewer
from kor_cite.concepts.naming import Identity, language_of_keys
from kor_cite.concepts.parts import Concepts
from kor_cite.concepts.reviewing import contradiction, time_after
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.concepts.usual_names import usual_names
from kor_cite.io.output import Chunks, csv_rows, table_chunks
from kor_cite.result import Result
from storage.store import Store

Rule = tuple[str, str | None]
"""A label, and what replaces it; None excludes it."""
_MOST_TRACED = 200
_MOST_NAMED = 10


def set_rules(
    store: Store,
    concepts: Concepts,
    rules: Sequence[Rule],
    *,
    undo: Sequence[str] = (),
    drop: Iterable[str] = (),
) -> None:
    """Add rules, `undo` the latest on some labels, and `drop` all on others.

    A rule takes the place of any earlier one on its label, but a merge only lies over a rejection.
    """
    before = concepts.thesaurus.current()
    identity = before.naming.identity
    now = time_after(before.rules)
    new = [
        Decision(label, "replace" if by else "reject", everywhere=True, by=by, time=now + 1)
        for label, by in rules
    ]
    _require_effect(new, before, store, concepts)
    undone, dropped = set(map(identity, undo)), set(map(identity, drop))
    merged = {identity(rule.phrase) for rule in new if rule.by}
    rejected = {identity(rule.phrase) for rule in new if not rule.by}
    gone = {rule for rule in before.standing if identity(rule.phrase) in undone | dropped}
    gone.update(filter(None, map(before.first_rule, undo)))  # it may be on the label's acronym
    new += _lasting_rejections(gone, before, merged | rejected, now + 1)
    dropped |= rejected
    for rule in before.rules:
        key = identity(rule.phrase)
        if key in dropped or (rule.by and key in merged):
            gone.add(rule)
    kept = [rule for rule in before.rules if rule not in gone]
    after = Thesaurus([*kept, *new], before.meanings, before.naming)
    after.require_no_circle()
    touched = None
    if len(gone) + len(new) <= _MOST_TRACED and before.unexpanded == after.unexpanded:
        touched = _concepts_touched([*gone, *new], before, concepts)
    keep_rejections(store, before, after, [rule for rule in gone if rule.by])
    undoings = [replace(rule, verdict="undo", time=now) for rule in gone]
    store.reviews.decide_everywhere([*undoings, *new], touched)


def require_consistent(wishes: Sequence[Decision], thesaurus: Thesaurus) -> None:
    seen: dict[Identity, Decision] = {}
    for wish in wishes:
        first = seen.setdefault(thesaurus.naming.identity(wish.phrase), wish)
        if first.verdict != wish.verdict:
            raise contradiction(first, wish)


def every_rule(store: Store, concepts: Concepts) -> list[Rule]:
    """Return the user's rules, and then the merges that the index makes by itself."""
    concepts.index.update()
    users: list[Rule] = [(rule.phrase, rule.by) for rule in concepts.thesaurus.current().standing]
    labels = {label.lower() for label, _ in users}
    return [*users, *((label, by) for label, by in _automatic_merges(store) if label not in labels)]


def new_rules(rules: Sequence[Rule], known: Sequence[Rule]) -> list[Rule]:
    """Return those that say something other than what is done already."""
    replacements = {label.lower(): by for label, by in known}
    return [(label, by) for label, by in rules if replacements.get(label.lower(), "") != by]


def thesaurus_chunks(rules: Iterable[Rule], format: str = "txt") -> Chunks:
    """Return the rules as a table: with tabs as VOSviewer has it, unless as "csv" or "xlsx"."""
    rows = chain([("label", "replace by")], rules)
    if format in ("csv", "xlsx"):
        return table_chunks(rows, format)
    return (csv_rows([row], delimiter="\t") for row in rows)


def _require_effect(
    rules: Sequence[Decision], thesaurus: Thesaurus, store: Store, concepts: Concepts
) -> None:
    """Refuse to merge a concept that papers list into a phrase outside its vocabulary."""
    refused = [
        f'"{rule.phrase}" into "{rule.by}"'
        for rule in rules
        if thesaurus.leaves_vocabulary(rule)
        and (concept := thesaurus.naming.concept(rule.phrase))
        and store.index.has(concepts.search.plain_keys(concept.label))
    ]
    if refused:
        raise InputError(
            "a concept of the vocabulary can only be merged into another of its concepts, so "
            f"nothing was changed: {', '.join(refused[:_MOST_NAMED])}"
        )


def _lasting_rejections(
    gone: set[Decision], before: Thesaurus, ruled_anew: set[Identity], time: int
) -> list[Decision]:
    """Reject by name each phrase that was rejected through a merge which is being taken away."""
    rejections = []
    for merge in gone:
        if merge.by and before.naming.identity(merge.phrase) not in ruled_anew:
            last = before.rule([merge.phrase])
            if last and not last.by and last.time > merge.time and last not in gone:
                rejections.append(replace(merge, verdict="reject", by=None, time=time))
    return rejections


def keep_rejections(
    store: Store, before: Thesaurus, after: Thesaurus, merges: Sequence[Decision]
) -> None:
    """For each paper, reject by name what it rejected through one of these undone merges."""
    if not merges:
        return
    since = min(merge.time for merge in merges)
    for paper in store.named(store.reviews.with_rejections(since), contexts=False):
        if (saved := store.results.saved([paper.id]).get(paper.id)) is None:
            listed = [_wording(merge, before) for merge in merges]
            language = language_of_keys(paper)
        else:
            result = Result.from_line(json.loads(saved.line))
            listed, language = list(result), language_of_keys(paper, result)
        then, now = (
            _deciders(Reviewer(rules.in_language(language)), paper.decisions, listed)
            for rules in (before, after)
        )
        rejections = []
        for place, decision in then.items():
            is_still_rejected = place in now and now[place].verdict == "reject"
            if decision.verdict == "reject" and decision.time > since and not is_still_rejected:
                concept = listed[place].concept
                uri = concept.uri if concept else None
                rejections.append(replace(decision, phrase=listed[place].term, uri=uri))
        if rejections:
            store.reviews.decide(paper.id, rejections)


def _wording(rule: Decision, thesaurus: Thesaurus) -> Keyphrase:
    return Keyphrase(rule.phrase, 0, concept=thesaurus.naming.concept(rule.phrase))


def _deciders(
    reviewer: Reviewer, decisions: Sequence[Decision], listed: Sequence[Keyphrase]
) -> dict[int, Decision]:
    """Return the decision that holds for each place in the list."""
    shown = [reviewer.renamed(keyphrase) or keyphrase for keyphrase in listed]
    return {place: decision for decision in decisions for place in reviewer.places(decision, shown)}


def _concepts_touched(rules: Sequence[Decision], before: Thesaurus, concepts: Concepts) -> set[str]:
    ends = filter(None, (before.rule([rule.phrase]) for rule in rules))
    phrases = {text for rule in (*rules, *ends) for text in (rule.phrase, rule.by) if text}
    phrases |= {concept.label for text in phrases if (concept := before.naming.concept(text))}
    return {key for text in phrases for key in concepts.search.plain_keys(text)}


def _automatic_merges(store: Store) -> list[Rule]:
    """Pair each wording that the index joins to another with the usual name, commonest first."""
    spellings = store.index.spellings(store.index.joined())
    names = usual_names(spellings)
    doubtful = {short for short, longs in store.index.meanings().items() if len(longs) > 1}
    rules: dict[str, str | None] = {}
    for key in sorted(names, key=lambda key: (-spellings[key].total(), key)):
        for text in sorted(spellings[key]):
            # A rule would overrule the papers that mean something else by the acronym.
            is_doubtful = doubtful & (shorts_in(text) | shorts_in(names[key]))
            if text.lower() != names[key].lower() and not is_doubtful:
                rules.setdefault(text.lower(), names[key])
    return list(rules.items())
