"""Record and read back what people decide about phrases."""

import os
from collections.abc import Sequence
from pathlib import Path

from citegraph.paper import Decision
from citegraph.readers import Input
from citegraph.readers.lists.opening import opened
from kor_cite.concepts import sheets
from kor_cite.concepts.reviewing import PaperReview, Phrases, asked
from kor_cite.concepts.rules import Rule, every_rule, new_rules, require_consistent, set_rules
from kor_cite.io.output import Chunks, table_chunks, write_file
from kor_cite.library.saved import Saved
from kor_cite.result import Result


class Reviewing(Saved):
    def review(
        self,
        id: str,
        *,
        accept: Phrases = (),
        reject: Phrases = (),
        add: Phrases = (),
        undo: Phrases = (),
    ) -> Result:
        """Decide on phrases of a paper, or take decisions back. Gives its new list.

        Under a vocabulary, a concept may also be named by its URI, or by its `Concept`.
        """
        wishes, review = asked(accept=accept, reject=reject, add=add, undo=undo), self._review(id)
        if wishes:
            with self._concepts.changing():
                self._store.decide(id, review.decisions_for(wishes))
        return self._concepts.reviewer()(self._store.get(id, contexts=False), review.listed)

    def review_warnings(
        self, id: str, *, listed: Sequence[str], decided: Sequence[str]
    ) -> list[str]:
        """On phrases that look mistyped: those in neither the paper's list nor its decisions."""
        review = self._review(id)
        return [
            *(
                f"{wish.phrase!r} is not in the list; the decision holds all the same"
                for wish in asked(accept=listed)
                if not review.knows(wish)
            ),
            *(
                f"{wish.phrase!r} has no decision to undo"
                for wish in asked(undo=decided)
                if not review.earlier(wish)
            ),
        ]

    def review_everywhere(self, *, reject: Phrases = (), undo: Phrases = ()) -> None:
        """Reject phrases for every paper, present and to come; or take back any rule on them."""
        wishes = asked(reject=reject, undo=undo)
        require_consistent(wishes, self._concepts.thesaurus())
        self.set_rules(
            [(wish.phrase, None) for wish in wishes if wish.verdict == "reject"],
            undo=[wish.phrase for wish in wishes if wish.verdict == "undo"],
        )

    def decisions(self, id: str | None = None) -> list[Decision]:
        """A paper's, or with no id those that hold for the whole store. Oldest first."""
        if id is None:
            return list(self._concepts.thesaurus().standing)
        return list(self._store.get(id, contexts=False).decisions)

    def sheet(self, format: str = "csv") -> Chunks:
        return table_chunks(sheets.sheet_rows(self.saved_pairs()), format)

    def write_sheet(self, output: str | os.PathLike[str]) -> None:
        """Every paper's phrases as .xlsx or CSV, for `read_sheet` once they have been decided."""
        path = Path(output)
        self.require_read(path)
        write_file(self.sheet(path.suffix.lower()[1:]), path, bom=True)

    def read_sheet(self, file: Input, *, encoding: str | None = None) -> int:
        """Record all of its new decisions, or at any fault none. Gives how many."""
        with opened(file, encoding) as source:
            changes = sheets.sheet_changes(
                source, self._store, self._concepts.reviewer(), self._unreviewed_pairs
            )
        with self._concepts.changing():
            for review, wishes in changes:
                self._store.decide(review.paper.id, review.decisions_for(wishes))
        return sum(len(wishes) for _, wishes in changes)

    def thesaurus(self) -> list[Rule]:
        """Each label with what replaces it, or None: the user's rules, then our merges."""
        return every_rule(self._store, self._concepts)

    def read_thesaurus(
        self, file: Input, *, replace: bool = False, encoding: str | None = None
    ) -> int:
        """Add a VOSviewer thesaurus's rules, or `replace` the store's. Counts the new ones."""
        from citegraph.readers.lists.thesaurus import read_thesaurus

        with opened(file, encoding) as source:
            given = read_thesaurus(source)
        new = new_rules(given, self.thesaurus())
        listed = {label.lower() for label, _ in given}
        unlisted = [rule.phrase for rule in self.decisions() if rule.phrase.lower() not in listed]
        with self._concepts.changing():
            set_rules(self._store, self._concepts, new, drop=unlisted if replace else ())
        return len(new)

    def set_rules(self, rules: Sequence[Rule], *, undo: Sequence[str] = ()) -> None:
        """Add to the thesaurus, or take back its latest rule on some labels."""
        with self._concepts.changing():
            set_rules(self._store, self._concepts, rules, undo=undo)

    def _review(self, name: str) -> PaperReview:
        [(paper, listed)] = self._unreviewed_pairs([self._store.get(name, contexts=False)])
        return PaperReview(paper, listed, self._concepts.reviewer())
