"""Weigh the evidence for each concept as the indexers of a collection would."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ceke.reasons import strongest
from ceke.subjects.features import Indexed, Reading, Shortlist, readings
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from citegraph.paper import Paper
from kor.analysis import Analysis, in_batches
from kor.arrays import Floats, probability
from kor.keyphrase import Reason
from kor.vocabulary.compiled import Vocabulary
from kor.vocabulary.listing import Scored

_FOLDS = 5
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 30, 1500
_GROWTH = Growth(
    trees=150, depth=4, leaves=12, rate=0.06, min_leaf_rows=30, feature_share=0.5, penalty=5
)
_HOPELESS = 0.005
Read = Callable[[Sequence[Paper]], tuple[Analysis, Sequence[Sequence[Scored]]]]
"""Gives the papers' analysis, and the concepts that each says."""


def subjects_of(paper: Paper, vocabulary: Vocabulary) -> list[int]:
    """Its subjects and keyphrases that are concepts, as a person's decisions left them."""
    named = {vocabulary.named(name) for name in (*paper.subjects, *paper.keyphrases)}
    for decision in sorted(paper.decisions, key=lambda one: one.time):
        concept = vocabulary.named(decision.uri) if decision.uri else None
        concept = vocabulary.named(decision.phrase) if concept is None else concept
        if decision.verdict in ("accept", "add"):
            named.add(concept)
        elif decision.verdict == "reject":
            named.discard(concept)
    return sorted(one for one in named if one is not None)


class SubjectIndexer:
    def __init__(self, indexed: Indexed) -> None:
        self._indexed = indexed
        self._forests: dict[int, Forest | None] = {}
        self._fitting = threading.Lock()

    @classmethod
    def of(
        cls, papers: Sequence[Paper], vocabulary: Vocabulary, read: Read
    ) -> "SubjectIndexer | None":
        """None if no paper has a concept of the vocabulary."""
        known = [(one, own) for one in papers if (own := subjects_of(one, vocabulary))]
        if not known:
            return None
        texts = [
            text
            for numbers in in_batches(np.arange(len(known)))
            for text in readings(*read([known[at][0].bare() for at in numbers]))
        ]
        return cls(Indexed(texts, [own for _, own in known], vocabulary))

    def __call__(self, analysis: Analysis, said: Sequence[Sequence[Scored]]) -> list[list[Scored]]:
        return [self._scored(text) if len(text.terms) else [] for text in readings(analysis, said)]

    def _scored(self, text: Reading) -> list[Scored]:
        evidence, forest = self._indexed.evidence(text), self._forest(text.fingerprint % _FOLDS)
        log_odds = _first_guess(evidence) + (forest.predict(evidence.columns) if forest else 0)
        said = {one.concept: one for one in text.said}
        chances = zip(evidence.concepts.tolist(), probability(log_odds).tolist(), strict=True)
        return [
            said.get(concept, Scored(concept, 0))._replace(
                score=chance, reasons=partial(self._reasons, evidence, forest, row)
            )
            for row, (concept, chance) in enumerate(chances)
            if chance >= _HOPELESS
        ]

    def _forest(self, fold: int) -> Forest | None:
        """Trees remember their examples, so a paper gets those that have not seen its fold."""
        with self._fitting:
            if fold not in self._forests:
                self._forests[fold] = self._fitted(fold)
            return self._forests[fold]

    def _fitted(self, fold: int) -> Forest | None:
        if len(self._indexed.texts) < _FEWEST_EXAMPLES:
            return None
        kept = [(evidence, truth) for own, evidence, truth in self._examples if own != fold]
        if not kept:
            return None
        examples = [evidence for evidence, _ in kept]
        columns = {
            name: np.concatenate([one.columns[name] for one in examples])
            for name in examples[0].columns
        }
        labels = np.concatenate([np.isin(one.concepts, truth) for one, truth in kept])
        log_odds = np.concatenate(list(map(_first_guess, examples)))
        return grow(columns, labels, _GROWTH, log_odds=log_odds) if labels.any() else None

    @cached_property
    def _examples(self) -> list[tuple[int, Shortlist, Sequence[int]]]:
        pairs = zip(self._indexed.texts, self._indexed.subjects, strict=True)
        drawn = sorted(pairs, key=lambda pair: pair[0].fingerprint)[:_MOST_EXAMPLES]
        return [(one.fingerprint % _FOLDS, self._indexed.evidence(one), own) for one, own in drawn]

    def _reasons(self, evidence: Shortlist, forest: Forest | None, row: int) -> tuple[Reason, ...]:
        own = {name: column[row : row + 1] for name, column in evidence.columns.items()}
        facts = {name: float(column[0]) for name, column in own.items()}
        effects: dict[str, float] = defaultdict(float)
        for name, moved in (forest.contributions(own) if forest else {}).items():
            effects[name.partition(".")[0]] += float(moved[0])
        guess = _first_guess(replace(evidence, columns=own))[0] - _log_odds(np.array(0.1))
        from_text = facts["said.count"] > 0 and facts["said.score"] > facts["classifier"]
        effects["said" if from_text else "neighbours"] += float(guess)
        effects["neighbours"] += effects.pop("classifier", 0)
        concept, near = evidence.concepts[row], evidence.nearest.tolist()
        holders = sum(concept in self._indexed.subjects[one] for one in near)
        count = int(facts["said.count"])
        times = "once" if count == 1 else f"{count} times"
        words = {
            "neighbours": f"{holders} of the {len(near)} most similar indexed papers have it",
            "said": f"the text says it {times}" if count else "the text does not say it",
            "usual": f"about {facts['usual.share']:.0%} of the indexed papers have it",
            "habit": f"indexers give it to about {facts['habit.rate']:.0%} of the papers that "
            + ("say it" if count else "do not say it"),
            "words": f"the text has {facts['words.share']:.0%} of its label's words",
            "company": "how often it goes with the paper's other subjects",
            "kin": "how well its broader, narrower and related concepts fit",
        }
        return strongest(Reason(words[name], effect) for name, effect in effects.items())


def _first_guess(evidence: Shortlist) -> Floats:
    """All that a handful of indexed papers allow. With more, trees correct it."""
    columns = evidence.columns
    voted = np.clip(0.6 * columns["classifier"] + 0.3 * columns["neighbours.10"], 0, 0.9)
    said = (columns["said.alone"] > 0) * 0.15 + 0.7 * np.minimum(columns["said.score"], 1)
    return _log_odds(1 - (1 - voted) * (1 - said) * 0.996)


def _log_odds(chance: Floats) -> Floats:
    odds: Floats = np.log(chance / (1 - chance))
    return odds
