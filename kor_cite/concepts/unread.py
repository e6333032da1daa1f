"""Tell whether a file is a sheet or a thesaurus whose work the store has not read yet."""

from pathlib import Path

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.lists.opening import opened
from citegraph.readers.lists.thesaurus import read_thesaurus
from kor.languages.english import ENGLISH
from kor_cite.concepts.parts import Concepts
from kor_cite.concepts.rules import every_rule, new_rules
from kor_cite.concepts.sheets import Lister, sheet_changes
from kor_cite.io.typed_work import kind_of_list, unread_error
from storage.store import Store


def protect_unread_work(path: Path, store: Store, concepts: Concepts, lister: Lister) -> None:
    """Raise if writing there would lose what a person has typed.

    A row has been read, or overruled, if the store has dealt with its phrase since it was saved.
    """
    if not path.is_file():
        return
    saved = path.stat().st_mtime_ns // 1000
    with opened(path) as source:
        if (kind := kind_of_list(source)) is None:
            return
        try:
            if kind == "sheet":
                is_unread = _has_unread_decisions(source, saved, store, concepts, lister)
            else:
                is_unread = _has_unread_rules(source, saved, store, concepts)
        except InputError:  # we write no faults, so a person has worked on it
            is_unread = True
    if is_unread:
        raise unread_error(path, kind)


def _has_unread_decisions(
    source: Source, saved: int, store: Store, concepts: Concepts, lister: Lister
) -> bool:
    for _, review, wishes, _ in sheet_changes(source, store, concepts.thesaurus.reviewer(), lister):
        later = [
            made for made in store.reviews.past_decisions(review.paper.id) if made.time >= saved
        ]
        for wish in wishes:
            is_done = any(made.verdict == wish.verdict for made in review.earlier(wish))
            if not (is_done or review.earlier(wish, later)):
                return True
    return False


def _has_unread_rules(source: Source, saved: int, store: Store, concepts: Concepts) -> bool:
    times = store.reviews.last_rule_times()
    return any(
        times.get(label.lower(), 0) < saved
        and ENGLISH.idea_key(label) != ENGLISH.idea_key(by or "")
        for label, by in new_rules(read_thesaurus(source), every_rule(store, concepts))
    )
