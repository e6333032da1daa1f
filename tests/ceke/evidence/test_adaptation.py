from dataclasses import replace

import numpy as np
import pytest

import kor_cite
from ceke.boosted.model import bundled_boosted
from ceke.evidence.adaptation.source import Adaptation
from ceke.evidence.interface import Scoring
from ceke.lexicon.tallies import Counts
from kor.analysis import analyse
from kor.tagging.tagger import load_tagger
from kor_cite.evaluation.experiment import Experiment


@pytest.fixture
def papers(library):
    """The examples, with the contexts that they give each other."""
    return list(library.papers())


def adapted(method, papers):
    trainer = Experiment(papers, cv=0, seed=0).trainer(method, kor_cite.Options())
    return trainer.fit(np.ones(len(papers), dtype=bool))


def with_other_counts(text):
    """Return the same log odds, as if they had come from another bundled lexicon."""
    inputs = text.inputs
    more = np.arange(len(inputs.chosen)) % 7
    other_inputs = replace(
        inputs,
        columns={name: column + more for name, column in inputs.columns.items()},
        known=Counts(*(counts + 100 * more for counts in inputs.known)),
        chosen=inputs.chosen + more,
    )
    return replace(text, inputs=other_inputs, lexicon=replace(text.lexicon, papers=10**7))


def features_that_change(source, text):
    before = source.propose(Scoring(text)).columns
    after = source.propose(Scoring(with_other_counts(text))).columns
    return {name for name in before if not np.array_equal(before[name], after[name])}


def test_an_adapted_boosted_model_reads_no_count_of_the_bundled_lexicon(papers):
    model = adapted("boosted", papers)
    text = bundled_boosted().score(analyse(papers, load_tagger())).text
    changed = features_that_change(Adaptation(model.lexicon), text)
    assert {"rarity", "contexts.tfidf"} <= changed
    assert changed.isdisjoint(model.forest.names)


def test_an_adapted_network_model_reads_no_count_of_the_bundled_lexicon(papers):
    model = adapted("network", papers)
    scoring = model.base.score(analyse(papers, load_tagger()))
    changed = features_that_change(
        model.evidence(model.neighbourhood_of(scoring)).source, scoring.text
    )
    assert "rarity" in changed
    assert changed.isdisjoint(model.adaptation.names)
