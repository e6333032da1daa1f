"""Record and read back what people decide about phrases."""

import os
from collections.abc import Sequence
from pathlib import Path

from citegraph.errors import InputError
from citegraph.paper import Decision
from citegraph.readers import Input
from citegraph.readers.lists.opening import opened
from kor.text.lemmas import idea_key
from kor_cite.concepts import reviewing
from kor_cite.concepts.decisions import names_of
from kor_cite.concepts.reviewing import Rule
from kor_cite.io.output import Chunks, table_chunks, write_file
from kor_cite.library.saved import Saved
from kor_cite.result import Result

Phrases = Sequence[str] | str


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
        """Decide on phrases of a paper, or take decisions back. Gives its new list."""
        paper = self._store.get(id, contexts=False)
        if made := reviewing.asked(accept=accept, reject=reject, add=add, undo=undo):
            listed = self._saved([paper]).get(paper.id)
            done = reviewing.completed(paper, listed, made)
            with self._concepts.changing():
                self._store.decide([(paper.id, one) for one in done])
        [(_, result)] = self.saved_pairs([self._store.get(paper.id, contexts=False)])
        return result

    def review_warnings(
        self, id: str, *, listed: Sequence[str], decided: Sequence[str]
    ) -> list[str]:
        """On phrases that look mistyped: those in neither the paper's list nor its decisions."""
        [(paper, result)] = self.saved_pairs([self._store.get(id, contexts=False)])
        names = {idea_key(name) for one in result for name in names_of(one)}
        earlier = {idea_key(one.phrase) for one in paper.decisions}
        earlier |= {idea_key(name) for one in result if one.decision for name in names_of(one)}
        return [
            *(
                f"{one!r} is not in the list; the decision holds all the same"
                for one in listed
                if idea_key(one) not in names | earlier
            ),
            *(
                f"{one!r} has no decision to undo"
                for one in decided
                if idea_key(one) not in earlier
            ),
        ]

    def review_everywhere(self, *, reject: Phrases = (), undo: Phrases = ()) -> None:
        """Reject phrases for every paper, present and to come; or take back any rule on them."""
        made = reviewing.asked(reject=reject, undo=undo)
        rules: list[Rule] = [(one.phrase, None) for one in made if one.verdict == "reject"]
        self.set_rules(rules, undo=[one.phrase for one in made])

    def decisions(self, id: str | None = None) -> list[Decision]:
        """A paper's, or with no id those that hold for the whole store. Oldest first."""
        if id is None:
            return self._store.store_decisions()
        return list(self._store.get(id, contexts=False).decisions)

    def sheet(self, format: str = "csv") -> Chunks:
        return table_chunks(reviewing.sheet_rows(self.saved_pairs()), format)

    def write_sheet(self, output: str | os.PathLike[str]) -> None:
        """Every paper's phrases as .xlsx or CSV, for `read_sheet` once they have been decided."""
        path = Path(output)
        write_file(self.sheet(path.suffix.lower()[1:]), path, bom=True)

    def read_sheet(self, file: Input, *, encoding: str | None = None) -> int:
        """Record all of its new decisions, or at any fault none. Gives how many."""
        from citegraph.readers.lists.review_sheet import read_sheet

        try:
            with opened(file, encoding) as source:
                rows = read_sheet(source)
        except InputError as error:
            raise InputError(f"{error}; nothing was changed") from error
        decided = [
            (paper.id, one)
            for paper, made in reviewing.sheet_decisions(self._store, source.name, rows).items()
            for one in reviewing.completed(paper, None, made)
        ]
        with self._concepts.changing():
            self._store.decide(decided)
        return len(rows)

    def thesaurus(self) -> list[Rule]:
        """Each label with what replaces it, or None: the user's rules, then our merges."""
        self._concepts.update()
        users = {one.phrase.lower(): (one.phrase, one.by) for one in self._store.store_decisions()}
        ours = (rule for rule in reviewing.own_rules(self._store) if rule[0] not in users)
        return [*users.values(), *ours]

    def read_thesaurus(
        self, file: Input, *, replace: bool = False, encoding: str | None = None
    ) -> int:
        """Add a VOSviewer thesaurus's rules, or `replace` the store's. Counts the new ones."""
        from citegraph.readers.lists.thesaurus import read_thesaurus

        with opened(file, encoding) as source:
            rules = read_thesaurus(source)
        new = reviewing.news(rules, {label.lower(): by for label, by in self.thesaurus()})
        listed = {label.lower() for label, _ in rules}
        unlisted = [one.phrase for one in self.decisions() if one.phrase.lower() not in listed]
        self.set_rules(new, undo=unlisted if replace else ())
        return len(new)

    def set_rules(self, rules: Sequence[Rule], *, undo: Sequence[str] = ()) -> None:
        """Add to the thesaurus, or take back its rules on some labels."""
        with self._concepts.changing():
            reviewing.set_rules(self._store, self._concepts, rules, undo)
