"""A store's own merges and exclusions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from citegraph.errors import InputError
from citegraph.paper import Decision
from kor.text.lemmas import idea_key
from kor_cite.concepts.acronyms import short_key


class Thesaurus:
    """A rule on an acronym holds for its long form too, where the store has only one."""

    def __init__(
        self, rules: Sequence[Decision] = (), meanings: Mapping[str, Counter[str]] | None = None
    ) -> None:
        self.rules, self.meanings = rules, meanings
        self.unexpanded = {
            key
            for one in rules
            if one.by and (key := short_key(one.by)) and one.by.lower() == one.phrase.lower()
        }
        """Acronyms that are replaced by themselves, to keep them from any long form."""
        self._twins: dict[str, set[str]] = defaultdict(set)
        for short, longs in (meanings or {}).items():
            if len(longs) == 1 and short not in self.unexpanded:
                long = idea_key(next(iter(longs)))
                self._twins[short].add(long)
                self._twins[long].add(short)
        self._own = {idea_key(one.phrase): one for one in rules}
        self._rules = {twin: one for key, one in self._own.items() for twin in self._twins[key]}
        self._rules |= self._own

    def __bool__(self) -> bool:
        return bool(self.rules)

    def keys(self, phrase: str) -> set[str]:
        return {idea_key(phrase), *self._twins.get(idea_key(phrase), ())}

    def rule(self, phrases: Iterable[str]) -> Decision | None:
        """The last of the chain of replacements that starts at one of these."""
        found = next(filter(None, (self._rules.get(idea_key(one)) for one in phrases)), None)
        seen = {found}
        while found and found.by and (then := self._rules.get(idea_key(found.by))):
            if then in seen:
                break
            seen.add(found := then)
        return found

    def require_no_circle(self) -> None:
        for one in self._own.values():
            last = self.rule([one.phrase])
            is_back = last and last.by and idea_key(last.by) == idea_key(one.phrase)
            if last and is_back and idea_key(last.phrase) != idea_key(one.phrase):
                raise InputError(f'"{one.phrase}" and "{last.phrase}" replace each other; keep one')
