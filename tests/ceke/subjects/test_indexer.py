import random
from dataclasses import replace

import pytest

import kor_cite
from kor_cite import Paper

TOPICS = {
    "Ornithology": "nest egg feather wing beak migration plumage flock song chick",
    "Geology": "basalt fault magma sediment erosion granite quartz strata lava crust",
    "Finance": "bond equity dividend loan interest portfolio audit asset debt hedge",
}
VOCABULARY = [*TOPICS, "Surveys", "Methods"]
NETWORK = {"method": "network", "vocabulary": VOCABULARY}


def paper(number):
    """Every text says "methods", which no indexer assigns."""
    label, words = list(TOPICS.items())[number % 3]
    draw = random.Random(number)
    filler = (f"site{draw.randrange(40)}" for _ in range(8))
    text = ", ".join([*draw.sample(words.split(), 5), *filler, "methods"])
    return Paper(f"p{number}", f"Note {number}", text, subjects=(label,))


@pytest.fixture
def indexed(tmp_path):
    with kor_cite.Library(tmp_path / "indexed.db") as library:
        library.add(map(paper, range(60)))
        yield library


def test_it_lists_a_concept_that_the_text_does_not_say_above_one_that_it_does(indexed):
    [found] = indexed.extract_batch([replace(paper(300), subjects=())], explain=True, **NETWORK)
    assert (found[0].term, found[0].present) == ("Ornithology", False)
    assert "similar indexed papers" in " ".join(reason.text for reason in found[0].reasons)


def test_a_papers_own_subjects_never_speak_for_it(indexed):
    copy = replace(paper(0), id="copy", title="Note 0, reprinted", subjects=("Surveys",))
    indexed.add([replace(paper(0), subjects=("Surveys",)), copy])
    found = indexed.extract("p0", **NETWORK)
    assert found[0].term == "Ornithology"
    assert "Surveys" not in found.terms


def test_keyphrases_and_decisions_teach_it_too(tmp_path):
    with kor_cite.Library(tmp_path / "own.db") as library:
        library.add(
            replace(
                note, subjects=(), keyphrases=("geology",) if "Geology" in note.subjects else ()
            )
            for note in map(paper, range(12))
        )
        for name in ("p0", "p3"):
            library.review(name, add="Ornithology")
        assert [library.extract(name, **NETWORK)[0].term for name in ("p6", "p7")] == [
            "Ornithology",
            "Geology",
        ]


def test_with_nothing_to_learn_from_it_matches_labels_and_says_so():
    found = kor_cite.extract("Surveys of basalt", **NETWORK)
    assert found.terms == ["Surveys"]
    assert "to learn from" in found.warnings[0]


def test_evaluate_scores_labels_against_subjects(indexed):
    evaluation = indexed.evaluate("network", vocabulary=VOCABULARY, gold="all", k=1)
    assert evaluation.score("network", k=1).f1 == 1


def test_mesh_headings_beat_the_best_peer(shared):
    from benchmarks.subjects import all_gold_f1

    files = shared / "corpora", shared / "formats/vocabularies/mesh-adhd.txt"
    assert all_gold_f1(*files, learning=True)[10] >= 59
    assert all_gold_f1(*files, learning=False)[5] >= 28
