from dataclasses import replace

import numpy as np

import kor_cite
from ceke.boosted.model import bundled_boosted
from kor.analysis import analyse
from kor.tagging.tagger import load_tagger
from kor_cite.evaluation.experiment import Experiment


def test_an_adaptation_reads_nothing_from_the_bundled_lexicon(examples):
    trainer = Experiment(examples, cv=0, seed=0).trainer("boosted", kor_cite.Options())
    model = trainer.fit(np.ones(len(examples), dtype=bool))
    text, scoring = bundled_boosted().score(analyse(examples, load_tagger()))
    inputs = text.inputs
    other_inputs = replace(
        inputs,
        columns={name: column + 1 for name, column in inputs.columns.items()},
        known=type(inputs.known)(*(counts + 7 for counts in inputs.known)),
        chosen=inputs.chosen + 7,
    )
    other_text = replace(text, inputs=other_inputs, papers_known=10**7)
    before, after = model.columns(text, scoring), model.columns(other_text, scoring)
    changed = {name for name in before if not np.array_equal(before[name], after[name])}
    assert "rarity" in changed
    assert changed.isdisjoint(model.forest.names)
