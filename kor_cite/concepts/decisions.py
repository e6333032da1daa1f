"""Lay people's decisions over a method's result, and over what methods learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from citegraph.paper import Decision, Paper
from kor.keyphrase import Concept, Keyphrase, Span
from kor.text.lemmas import idea_key
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.result import Result

if TYPE_CHECKING:
    from kor.vocabulary.compiled import Vocabulary

VOUCHED = ("accept", "add")
NO_CONCEPT = "a phrase that a person chose is not in the vocabulary; check its spelling"


def names_of(keyphrase: Keyphrase) -> tuple[str, ...]:
    return keyphrase.term, keyphrase.phrase, *keyphrase.variants


def concerns(decision: Decision, keyphrase: Keyphrase) -> bool:
    if decision.uri and keyphrase.concept and keyphrase.concept.uri:
        return decision.uri == keyphrase.concept.uri
    return idea_key(decision.phrase) in map(idea_key, names_of(keyphrase))


@dataclass(frozen=True)
class Reviewer:
    """No phrase moves up to take a rejected one's place: a reviewed list holds nothing unseen."""

    thesaurus: Thesaurus = field(default_factory=Thesaurus)
    vocabulary: "Vocabulary | None" = None
    language: str | None = None

    def __call__(self, paper: Paper, result: Result) -> Result:
        if not (paper.decisions or self.thesaurus):
            return result
        decisions = _standing(paper.decisions)
        concepts = {one: self._concept(one) for one in decisions}
        vouched, others, rejected, seen = [], [], [], set()
        for keyphrase in result:
            renamed = self._renamed(keyphrase)
            own = [
                one
                for one, concept in concepts.items()
                if concerns(one, renamed or keyphrase) or (concept and concept == keyphrase.concept)
            ]
            seen.update(own)
            if own and own[-1].verdict in VOUCHED:
                vouched.append(replace(renamed or keyphrase, score=1.0, decision=own[-1].verdict))
            elif own or renamed is None:
                rejected.append(keyphrase.term)
            else:
                others.append(renamed)
        for one in decisions:
            if one not in seen and one.verdict in VOUCHED:
                spans = _spans(paper, one.phrase)
                new = Keyphrase(one.phrase, 1.0, bool(spans), spans, concept=concepts[one])
                vouched.append(replace(self._renamed(new) or new, decision=one.verdict))
            elif one not in seen:
                rejected.append(one.phrase)
        distinct: dict[Concept | str, Keyphrase] = {}
        for keyphrase in (*vouched, *others):
            distinct.setdefault(keyphrase.concept or idea_key(keyphrase.phrase), keyphrase)
        is_foreign = self.vocabulary is not None and not all(one.concept for one in vouched)
        return replace(
            result,
            keyphrases=tuple(distinct.values()),
            rejected=tuple(rejected),
            warnings=result.warnings + (NO_CONCEPT,) * is_foreign,
        )

    def _renamed(self, keyphrase: Keyphrase) -> Keyphrase | None:
        """None if the store excludes it. A vocabulary's label is never replaced."""
        rule = self.thesaurus.rule(names_of(keyphrase))
        if rule is not None and not rule.by:
            return None
        if rule is None or not rule.by or keyphrase.concept:
            return keyphrase
        others = (one for one in names_of(keyphrase)[1:] if idea_key(one) != idea_key(rule.by))
        return replace(keyphrase, phrase=rule.by, variants=tuple(others))

    def _concept(self, decision: Decision) -> Concept | None:
        if self.vocabulary is not None:
            for name in filter(None, (decision.uri, decision.phrase)):
                if (number := self.vocabulary.named(name)) is not None:
                    return self.vocabulary.concept(number, self.vocabulary.language(self.language))
        return None


def taught(paper: Paper) -> Paper:
    """With the keyphrases to learn from: its authors', as a person has amended them."""
    if not paper.decisions:
        return paper
    phrases = {idea_key(one): one for one in paper.keyphrases}
    for decision in _standing(paper.decisions):
        if decision.verdict in VOUCHED:
            phrases.setdefault(idea_key(decision.phrase), decision.phrase)
        else:
            phrases.pop(idea_key(decision.phrase), None)
    return replace(paper, keyphrases=tuple(phrases.values()))


def _standing(decisions: Iterable[Decision]) -> list[Decision]:
    """The paper's own, oldest first. Merged papers may have two on one phrase."""
    own = sorted((one for one in decisions if not one.everywhere), key=lambda one: one.time)
    latest = {one.uri or idea_key(one.phrase): one for one in own}
    return [one for one in own if one in latest.values() and one.verdict != "undo"]


def _spans(paper: Paper, phrase: str) -> tuple[Span, ...]:
    from kor.analysis import analyse
    from kor.tagging.tagger import load_tagger
    from kor.vocabulary.compiled import Vocabulary
    from kor.vocabulary.listing import spans_of
    from kor.vocabulary.matching import matches

    analysis = analyse([paper], load_tagger())
    [found] = matches(analysis, Vocabulary.of_phrases([phrase]))
    return spans_of(analysis, found[0]) if found else ()
