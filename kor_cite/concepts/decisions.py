"""Lay people's decisions over a method's result, and over what methods learn from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from citegraph.paper import Decision, Paper
from kor.keyphrase import Keyphrase, Span
from kor.text.language import Language
from kor_cite.concepts.naming import Identity, Naming, language_of_keys
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.result import Result

VOUCHED = ("accept", "add")
NO_CONCEPT = "a phrase that a person chose is not in the vocabulary; check its spelling"


def names_of(keyphrase: Keyphrase) -> tuple[str, ...]:
    return keyphrase.term, keyphrase.phrase, *keyphrase.variants


@dataclass(frozen=True)
class Reviewer:
    """It applies the thesaurus and a paper's decisions to the paper's result.

    No phrase moves up to take a rejected one's place: a reviewed list holds nothing unseen.
    """

    thesaurus: Thesaurus = field(default_factory=Thesaurus)
    read_body: Callable[[str], str] = lambda paper_id: ""
    """It gives the body of a stored paper that was read without it."""

    @property
    def naming(self) -> Naming:
        return self.thesaurus.naming

    def __call__(self, paper: Paper, result: Result) -> Result:
        if not (paper.decisions or self.thesaurus):
            return result
        return self.in_language(language_of_keys(paper, result))._reviewed(paper, result)

    def in_language(self, language: Language) -> "Reviewer":
        """Return the reviewer for the phrases of a paper in that language."""
        return replace(self, thesaurus=self.thesaurus.in_language(language))

    def identity_of(self, keyphrase: Keyphrase) -> Identity:
        return keyphrase.concept or self.naming.key(keyphrase.phrase)

    def _reviewed(self, paper: Paper, result: Result) -> Result:
        renamed = [self.renamed(keyphrase) for keyphrase in result]
        shown = [new or old for new, old in zip(renamed, result, strict=True)]
        on_listed: dict[int, Decision] = {}
        on_unlisted: dict[Identity, Decision] = {}
        for decision in _standing(paper.decisions):  # oldest first, so that the later holds
            if places := self.places(decision, shown):
                on_listed |= dict.fromkeys(places, decision)
            else:
                on_unlisted[self.identity_of(self.subject(decision))] = decision
        vouched, undecided, rejected = [], [], []
        for place, keyphrase in enumerate(shown):
            verdict = on_listed[place].verdict if place in on_listed else None
            if verdict in VOUCHED:
                vouched.append(replace(keyphrase, score=1.0, decision=verdict))
            elif verdict or renamed[place] is None:
                rejected.append(result[place].term)
            else:
                undecided.append(keyphrase)
        for decision in on_unlisted.values():
            if decision.verdict in VOUCHED:
                spans = self._spans_in(paper, decision.phrase)
                added = replace(self.subject(decision), present=bool(spans), spans=spans)
                vouched.append(replace(added, decision=decision.verdict))
            else:
                rejected.append(decision.phrase)
        distinct: dict[Identity, Keyphrase] = {}
        for keyphrase in (*vouched, *undecided):
            distinct.setdefault(self.identity_of(keyphrase), keyphrase)
        warnings = result.warnings
        if self.naming.vocabulary is not None and not all(chosen.concept for chosen in vouched):
            warnings += (NO_CONCEPT,)
        return replace(
            result, keyphrases=tuple(distinct.values()), rejected=tuple(rejected), warnings=warnings
        )

    def _spans_in(self, paper: Paper, phrase: str) -> tuple[Span, ...]:
        """Return where the title and abstract say the phrase, or else where the body does."""
        language = self.naming.language
        spans = _spans(Paper(paper.id, paper.title, paper.abstract), phrase, language)
        if spans or not paper.has_body:
            return spans
        as_abstract = Paper(paper.id, abstract=paper.body or self.read_body(paper.id))
        return tuple(replace(span, field="body") for span in _spans(as_abstract, phrase, language))

    def of_keywords(self, paper: Paper, keywords: Result) -> Result:
        """Apply the thesaurus and the paper's rejections to its authors' keywords."""
        rejections = tuple(made for made in paper.decisions if made.verdict == "reject")
        return self(Paper(paper.id, decisions=rejections), keywords)

    def subject(self, decision: Decision) -> Keyphrase:
        """Return what a decision is on, as a list would show it."""
        concept = self.naming.concept(decision.uri, decision.phrase)
        keyphrase = Keyphrase(decision.phrase, 1.0, concept=concept)
        return self.renamed(keyphrase) or keyphrase

    def places(self, decision: Decision, shown: Sequence[Keyphrase]) -> list[int]:
        """Return where a list has what the decision is on. Concepts match by identity alone."""
        subject = self.subject(decision)
        keys = {self.naming.key(decision.phrase), self.naming.key(subject.term)}
        phrases: list[int] = []
        concepts: list[int] = []
        same_concept: list[int] = []
        for place, keyphrase in enumerate(shown):
            concept = keyphrase.concept
            if concept and subject.concept:
                if concept == subject.concept:
                    same_concept.append(place)
            elif concept and concept.uri and decision.uri:
                if concept.uri == decision.uri:
                    same_concept.append(place)
            elif not keys.isdisjoint(map(self.naming.key, names_of(keyphrase))):
                (concepts if concept else phrases).append(place)
        # A wording that is no label stands for a concept only where the list has just one for it.
        is_clear = len({shown[place].concept for place in concepts}) == 1
        return phrases + same_concept + (concepts if is_clear else [])

    def renamed(self, keyphrase: Keyphrase) -> Keyphrase | None:
        """Return it as the thesaurus has it, or None if the store excludes it."""
        rule = self.thesaurus.rule(names_of(keyphrase), keyphrase.concept)
        if rule is None:
            return keyphrase
        if not rule.by:
            return None
        if keyphrase.concept:
            return replace(keyphrase, concept=self.naming.concept(rule.by))
        wordings = (keyphrase.phrase, *keyphrase.variants)
        variants = (name for name in wordings if self.naming.key(name) != self.naming.key(rule.by))
        return replace(keyphrase, phrase=rule.by, variants=tuple(variants))


def taught(paper: Paper) -> Paper:
    """Return the paper with the keyphrases to learn from: its authors', as people amended them."""
    if not paper.decisions:
        return paper
    idea_key = language_of_keys(paper).idea_key
    phrases = {idea_key(keyword): keyword for keyword in paper.keyphrases}
    for decision in _standing(paper.decisions):
        key = idea_key(decision.phrase)
        if decision.verdict in VOUCHED:
            phrases.setdefault(key, decision.phrase)
        # Beside a rejected concept, a keyword that only looks alike may be another concept.
        elif not decision.uri or phrases.get(key, "").casefold() == decision.phrase.casefold():
            phrases.pop(key, None)
    return replace(paper, keyphrases=tuple(phrases.values()))


def _standing(decisions: Iterable[Decision]) -> list[Decision]:
    """Return the decisions on this paper alone that no later one undoes, oldest first."""
    latest: dict[str, Decision] = {}
    for decision in sorted(decisions, key=lambda decision: decision.time):
        if not decision.everywhere:
            key = decision.uri or decision.phrase
            latest.pop(key, None)  # so that it moves to the end
            latest[key] = decision
    return [decision for decision in latest.values() if decision.verdict != "undo"]


def _spans(paper: Paper, phrase: str, language: Language) -> tuple[Span, ...]:
    from kor.analysis import analyse
    from kor.tagging.tagger import load_tagger
    from kor.vocabulary.compiled import Vocabulary
    from kor.vocabulary.listing import spans_of
    from kor.vocabulary.matching import matches

    analysis = analyse([paper], load_tagger(), language)
    [found] = matches(analysis, Vocabulary.of_phrases([phrase]))
    return spans_of(analysis, found[0]) if found else ()
