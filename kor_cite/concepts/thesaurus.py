"""A store's own merges and exclusions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from citegraph.errors import InputError
from citegraph.paper import Decision
from kor.keyphrase import Concept
from kor.text.language import Language
from kor_cite.concepts.acronyms import short_key
from kor_cite.concepts.naming import Identity, Naming

_NO_VOCABULARY = Naming()


class Thesaurus:
    """It finds the rule that holds for a phrase. Of two on one label, that is the later.

    A rule on an acronym holds for its long form too, where the store has only one.
    Under a vocabulary, a label stands for the one concept that it names.
    """

    def __init__(
        self,
        rules: Sequence[Decision] = (),
        meanings: Mapping[str, Counter[str]] | None = None,
        naming: Naming = _NO_VOCABULARY,
    ) -> None:
        self.rules, self.meanings, self.naming = rules, meanings, naming
        latest = {naming.identity(rule.phrase): rule for rule in rules}
        self.standing = sorted(latest.values(), key=lambda rule: rule.time)
        """The rules that no later one lies over, oldest first."""
        self.unexpanded = {
            key
            for rule in self.standing
            if rule.by and (key := short_key(rule.by)) and rule.by.lower() == rule.phrase.lower()
        }
        """Acronyms that are replaced by themselves, to keep them from any long form."""
        twins: dict[Identity, set[str]] = defaultdict(set)
        for short, longs in (meanings or {}).items():
            if len(longs) == 1 and short not in self.unexpanded:
                long = naming.key(next(iter(longs)))
                twins[short].add(long)
                twins[long].add(short)
        # A concept is never renamed to a free phrase, so such a rule holds for wordings alone.
        applied = {
            naming.key(rule.phrase) if self.leaves_vocabulary(rule) else key: rule
            for key, rule in latest.items()
        }
        self._rules: dict[Identity, Decision] = {
            twin: rule for key, rule in applied.items() for twin in twins.get(key, ())
        }
        self._rules |= applied
        self._by_language = {naming.language: self}

    def in_language(self, language: Language) -> "Thesaurus":
        """Return the same rules as they hold for the phrases of a paper in that language."""
        if language not in self._by_language:
            naming = replace(self.naming, language=language)
            self._by_language[language] = Thesaurus(self.rules, self.meanings, naming)
        return self._by_language[language]

    def __bool__(self) -> bool:
        return bool(self.rules)

    def leaves_vocabulary(self, rule: Decision) -> bool:
        """Tell whether it replaces a concept by a phrase that names none."""
        concept = self.naming.concept
        return bool(rule.by and concept(rule.phrase) and not concept(rule.by))

    def rule(self, phrases: Iterable[str], concept: Concept | None = None) -> Decision | None:
        """Return the last of the chain of rules that starts at the concept, or at a wording."""
        if not self._rules:
            return None
        if concept is None:
            last = next(filter(None, map(self.first_rule, phrases)), None)
        else:
            on_wordings = filter(
                None, (self._rules.get(self.naming.key(phrase)) for phrase in phrases)
            )
            exclusion = next((rule for rule in on_wordings if not rule.by), None)
            last = self._rules.get(concept) or exclusion
        seen = {last}
        while last and last.by:
            following = self.first_rule(last.by)
            if following is None or following in seen:
                break
            if concept is not None and self.leaves_vocabulary(following):
                break
            last = following
            seen.add(last)
        return last

    def replacement(self, phrase: str) -> str:
        """Return what the phrase counts as, which may be itself."""
        rule = self.rule([phrase], self.naming.concept(phrase))
        if rule is None or not rule.by:
            return phrase
        concept = self.naming.concept(rule.by)
        return concept.label if concept else rule.by

    def require_no_circle(self) -> None:
        identity = self.naming.identity
        for first in self.standing:
            last = self.rule([first.phrase])
            is_back = last and last.by and identity(last.by) == identity(first.phrase)
            if last and is_back and identity(last.phrase) != identity(first.phrase):
                raise InputError(
                    f'"{first.phrase}" and "{last.phrase}" replace each other; keep one'
                )

    def first_rule(self, phrase: str) -> Decision | None:
        return self._rules.get(self.naming.identity(phrase)) or self._rules.get(
            self.naming.key(phrase)
        )
