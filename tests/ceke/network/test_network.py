import random
from dataclasses import replace

import numpy as np
import pytest

import kor_cite
from ceke.evidence.neighbours.collection import Collection
from ceke.evidence.neighbours.profiles import Profile
from ceke.network.model import profiled
from kor_cite import Paper, Reference
from kor_cite.extraction.extracting import extract_from

TOPICS = {
    "bryophytes": "moss cushions|slate roofs|rainwater retention|spore release|drought recovery",
    "raptor ecology": "barn owls|vole cycles|nest boxes|hunting range|winter mortality",
    "fermentation": "sourdough starters|yeast strains|lactic acid|dough volume|rye flour",
}
PLACES = "Arden Brill Corve Dunn Elgol Firth Garve Hale Ince Jura Kerry Lorne Mull Nairn".split()  # noqa: SIM905
WORDS = "survey census trial review audit sketch record account appraisal inventory".split()  # noqa: SIM905


def invented(count):
    """Each topic's authors choose its name, which no text says, and its last phrase."""
    draw, papers = random.Random(0), []
    for number in range(count):
        name, phrases = list(TOPICS.items())[number % 3]
        *others, favourite = phrases.split("|")
        a, b, c = draw.sample(others, 3)
        kinds, places = draw.sample(WORDS, 3), draw.sample(PLACES, 3)
        papers.append(
            Paper(
                f"p{number}",
                f"A {kinds[0]} of {a} in {places[0]}, {number}",
                f"We relate {a} to {b} in a {kinds[1]} at {places[1]}. A {kinds[2]} at {places[2]} "
                f"shows that {c} matter, and so might {favourite}.",
                keyphrases=(name, favourite),
                references=(Reference(ids=(f"id:p{number - 3}",)), Reference(ids=(f"id:{name}",))),
            )
        )
    return papers


PAPERS = invented(45)
ASKED = {"method": "network", "absent": True, "explain": True}


def scores(result):
    return {keyphrase.phrase: keyphrase.score for keyphrase in result}


@pytest.fixture
def store(db):
    with kor_cite.Library(db) as library:
        library.add(PAPERS)
        yield library


def test_neighbours_keywords_raise_a_phrase_and_propose_an_absent_one():
    alone, voted, blind = (
        next(kor_cite.extract_batch(PAPERS, top=20, **options))
        for options in ({}, ASKED, ASKED | {"neighbour_keywords": False})
    )
    assert scores(voted)["drought recovery"] > 2 * scores(alone)["drought recovery"]
    best = next(keyphrase for keyphrase in voted if not keyphrase.present)
    assert best.phrase == "bryophytes"
    assert any(
        reason.text.startswith("a keyword of ") and '"A ' in reason.text for reason in best.reasons
    )
    assert "bryophytes" not in blind.phrases


def test_the_default_list_has_a_keyword_that_only_the_neighbours_chose():
    result = next(kor_cite.extract_batch(PAPERS, method="network"))
    [voted] = [keyphrase for keyphrase in result if keyphrase.phrase == "bryophytes"]
    assert (voted.present, voted.found_in) == (False, ("neighbours",))


def test_a_paper_off_the_collections_topic_gets_no_phrases_from_its_neighbours():
    stray = Paper(
        "stray",
        "A survey of compiler optimisation for graphics processors",
        "We review loop tiling and register allocation. A trial shows that cache misses matter.",
    )
    *_, result = kor_cite.extract_batch([*PAPERS, stray], top=30, **ASKED)
    assert any("like it" in reason.text for keyphrase in result for reason in keyphrase.reasons)
    assert all(keyphrase.present for keyphrase in result)


@pytest.mark.parametrize("keywords", [(), ("slate roofs", "Bryophytes", "a phrase of its own")])
def test_a_papers_own_keywords_and_its_duplicates_change_nothing(keywords):
    twin = replace(PAPERS[0], id="twin", title=PAPERS[0].title.upper())

    def first(**changes):
        papers = [replace(PAPERS[0], **changes), replace(twin, **changes), *PAPERS[1:]]
        return next(kor_cite.extract_batch(papers, **ASKED))

    assert first(keyphrases=keywords) == first()


def test_with_no_neighbours_it_gives_boosteds_list(examples):
    [ours], [theirs] = (
        kor_cite.extract_batch(examples[1:2], method=name, absent=True)
        for name in ("network", "boosted")
    )
    assert ours.keyphrases == theirs.keyphrases


def test_each_kind_of_link_is_found():
    def paper(name, *cited, **more):
        return Paper(
            name,
            name * 9,
            references=tuple(Reference(ids=(f"id:{other}",)) for other in cited),
            **more,
        )

    outsider = (Reference(ids=("id:y",)),)
    papers = [
        paper("a", "b", "x", cited_by=outsider),
        paper("b"),
        paper("c", "a", "d"),
        paper("d"),
        paper("e", "x"),
        paper("f", cited_by=outsider),
    ]
    profiles = [Profile.from_bytes(profile.to_bytes()) for profile in profiled(papers)]
    found = Collection(profiles).neighbours(profiles[:1], 5)
    kinds = {
        kind: "".join("abcdef"[at] for at in found.other[strength > 0])
        for kind, strength in found.strength.items()
    }
    assert kinds == {"similar": "", "citing": "c", "cited": "b", "coupled": "e", "co-cited": "df"}
    assert found.strength["coupled"].max() == pytest.approx(1 / np.sqrt(2))


def test_files_a_store_and_one_paper_agree(store):
    in_memory = {result.id: result for result in kor_cite.extract_batch(PAPERS, **ASKED)}
    assert {result.id: result for result in store.extract_all(**ASKED)} == in_memory
    assert store.extract("p7", **ASKED) == in_memory["p7"]


def test_worker_processes_agree():
    papers = invented(210)
    assert list(kor_cite.extract_batch(papers, jobs=2, **ASKED)) == list(
        kor_cite.extract_batch(papers, **ASKED)
    )


def test_the_index_is_kept_and_follows_the_store(store, db, monkeypatch):
    from kor_cite.extraction import indexing

    store.source.index()
    done = []
    monkeypatch.setattr(
        indexing, "profiled", lambda papers: done.extend(papers) or profiled(papers)
    )
    store.remove("p3")
    store.add([replace(PAPERS[6], keyphrases=("liverworts",)), Paper("new", "Moss on walls")])
    with kor_cite.Library(db) as reopened:
        assert (
            reopened.source.index().signature
            == Collection(profiled(list(store.papers()))).signature
        )
    assert store.source.index().size == 45
    assert sorted(paper.id for paper in done) == ["new", "p6"]


def test_save_redoes_the_papers_whose_neighbours_changed(store):
    def redone():
        saver = store.saved.saver()
        list(extract_from(store.source, kor_cite.Options(method="network"), saver=saver))
        return saver.redone

    assert (redone(), redone()) == (45, 0)
    store.correct("p6", keyphrases="liverworts")
    assert 2 <= redone() < 15


def test_a_pasted_abstract_is_ranked_against_the_store_and_not_added(run):
    with kor_cite.Library() as library:
        library.add(invented(120))
    text = "Moss cushions on slate roofs differ in spore release."
    assert (
        "bryophytes  [absent]"
        in run("extract", "--text", text, "--method=network", "--absent").stdout
    )
    assert "120 papers" in (hint := run("extract", "--all").stderr)
    assert "--method network" in hint
    assert "--method network" not in run("extract", "--all", "--method", "kor").stderr


@pytest.mark.parametrize("model", [None, "bundled"])
def test_under_cv_a_folds_keywords_are_not_read(model):
    papers = [
        replace(paper, keyphrases=(*paper.keyphrases, f"secret{paper.id}")) for paper in PAPERS
    ]
    evaluation = kor_cite.evaluate(papers, "network", cv=2, model=model, gold="absent", k=100)
    told = {
        result.id: {
            phrase.removeprefix("secret")
            for phrase in result.phrases
            if phrase.startswith("secret")
        }
        for result in evaluation.predictions["network"]
    }
    from kor_cite.evaluation.experiment import Experiment

    experiment = Experiment(papers, cv=2, seed=0)
    fold = dict(zip((paper.id for paper in experiment.papers), experiment.folds, strict=True))
    pairs = [(fold[name], fold[other]) for name, others in told.items() for other in others]
    assert pairs
    assert all(asker != voter for asker, voter in pairs)


def test_an_adapted_model_is_saved_and_loaded(tmp_path):
    from ceke.model_file import write_models
    from kor_cite.evaluation.experiment import Experiment

    papers = invented(150)
    trainer = Experiment(papers, cv=0, seed=0).trainer("network", kor_cite.Options())
    model = trainer.fit(np.ones(len(papers), dtype=bool))
    (tmp_path / "own.model").write_bytes(write_models([model.saved()], "network"))
    bundled, adapted = (
        next(kor_cite.extract_batch(papers, top=20, **options))
        for options in ({"method": "network"}, {"model": tmp_path / "own.model"})
    )
    assert scores(adapted)["drought recovery"] > scores(bundled)["drought recovery"]


WITHOUT_ABSTRACTS = [
    replace(paper, abstract="", body=f"{paper.abstract}\n\n" * 20) for paper in PAPERS[:15]
]


@pytest.mark.parametrize("method", ["network", "expandrank"])
@pytest.mark.parametrize("body", [True, False])
def test_a_store_and_a_file_agree_on_papers_with_no_abstract(tmp_path, method, body):
    papers = sorted(WITHOUT_ABSTRACTS, key=lambda paper: paper.id)
    given = papers if body else [replace(paper, body="") for paper in papers]
    expected = list(kor_cite.extract_batch(given, method=method))
    assert list(kor_cite.extract_batch(papers, method=method, body=body)) == expected
    with kor_cite.Library(tmp_path / "bodies.db") as library:
        library.add(papers)
        assert list(library.extract_all(method=method, body=body)) == expected


def test_papers_that_have_only_a_body_are_not_taken_for_copies():
    first, second = profiled([replace(paper, title="") for paper in WITHOUT_ABSTRACTS[:2]])
    assert not set(first.marks) & set(second.marks)
