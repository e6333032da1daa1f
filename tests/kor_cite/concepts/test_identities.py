"""A decision names exactly one concept of one paper, whatever wording is shown."""

import io

import pytest

import kor_cite
from kor_cite.concepts.decisions import taught

CONCEPTS = {
    "drug": ("Amphetamine", "dexamfetamine"),
    "class": ("Amphetamines", "substituted phenethylamines"),
    "child": ("Child, Preschool", "preschool children"),
    "sleep": ("Sleep", "slumber"),
    "rest": ("Rest", "repose"),
}
TEXTS = [
    ("Dexamfetamine and sleep", "Substituted phenethylamines such as dexamfetamine delay sleep."),
    ("Rest after work", "Repose and rest help. Rest is cheap."),
]


def uri(name):
    return f"http://example.org/{name}"


@pytest.fixture
def indexed(about, tmp_path):
    """Two papers whose saved results are concepts of a small vocabulary."""
    (tmp_path / "terms.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        + "".join(
            f'<{uri(name)}> a s:Concept; s:prefLabel "{label}"@en; s:altLabel "{other}"@en .\n'
            for name, (label, other) in CONCEPTS.items()
        )
    )
    library = about(*TEXTS)
    list(library.extract_all(vocabulary=tmp_path / "terms.ttl", save=True))
    assert listed(library) == {"Amphetamine": None, "Amphetamines": None, "Sleep": None}
    return library


def listed(library, name="p0"):
    [(_, result)] = library.saved.pairs([library.get(name)])
    return {keyphrase.term: keyphrase.decision for keyphrase in result}


def found(library, phrase):
    return sorted(hit.id for hit in library.search(phrase))


@pytest.mark.parametrize(
    ("named", "label", "twin"),
    [
        ("Amphetamine", "Amphetamine", "Amphetamines"),
        ("amphetamines", "Amphetamines", "Amphetamine"),
        ("dexamfetamine", "Amphetamine", "Amphetamines"),
        (uri("class"), "Amphetamines", "Amphetamine"),
    ],
)
def test_a_label_that_differs_by_a_plural_is_another_concept(indexed, named, label, twin):
    indexed.review("p0", accept=named)
    assert listed(indexed) == {label: "accept", twin: None, "Sleep": None}
    indexed.review("p0", reject=named)
    assert listed(indexed) == {twin: None, "Sleep": None}
    indexed.review("p0", undo=label)
    indexed.review_everywhere(reject=named)
    assert listed(indexed) == {twin: None, "Sleep": None}


def test_twins_take_opposite_decisions_and_are_counted_apart(indexed):
    leading = {topic.phrase for topic in indexed.keyphrases()}
    assert {"Amphetamine", "Amphetamines"} <= leading
    indexed.review("p0", accept="Amphetamine", reject="Amphetamines")
    assert listed(indexed) == {"Amphetamine": "accept", "Sleep": None}


@pytest.mark.parametrize("wording", ["Child, Preschool", "preschool child", uri("child")])
def test_an_added_concept_is_undone_in_any_wording(indexed, wording):
    indexed.review("p0", add="preschool child")
    assert listed(indexed)["Child, Preschool"] == "add"
    indexed.review("p0", undo=wording)
    assert indexed.decisions("p0") == []


def test_two_concepts_of_a_vocabulary_merge_in_lists_and_in_search(indexed):
    indexed.set_rules([("Rest", "Sleep")])
    assert list(listed(indexed, "p1")) == ["Sleep"]
    assert found(indexed, "Sleep") == found(indexed, "Rest") == ["p0", "p1"]
    indexed.set_rules([], undo=["Rest"])
    assert (found(indexed, "Sleep"), found(indexed, "Rest")) == (["p0"], ["p1"])


def test_a_merge_out_of_the_vocabulary_is_refused(indexed):
    with pytest.raises(kor_cite.InputError, match="another of its concepts"):
        indexed.set_rules([("Rest", "time off")])
    assert (indexed.decisions(), found(indexed, "Rest")) == ([], ["p1"])


@pytest.mark.parametrize(
    ("plus", "minus"),
    [("ER+ breast cancer", "ER- breast cancer"), ("CD4+ T cells", "CD4− T cells")],
)
def test_a_sign_is_part_of_a_name(about, plus, minus):
    library = about(*((f"Survival and {name}", f"We study {name}.") for name in (plus, minus)))
    assert (found(library, plus), found(library, minus)) == (["p0"], ["p1"])
    library.review("p0", accept=plus, reject=minus)
    library.review_everywhere(reject=minus)
    assert (found(library, plus), found(library, minus)) == (["p0"], [])


@pytest.fixture
def roofs(about):
    library = about(("Moss cushions on slate roofs", "Moss cushions hold rain on slate roofs."))
    assert "moss cushions" in map(str.lower, listed(library))
    return library


@pytest.mark.parametrize("wording", ["bryophytes", "bryophyta"])
def test_a_phrase_that_the_thesaurus_renames_is_undone_in_either_wording(roofs, wording):
    roofs.review("p0", add="bryophytes")
    roofs.set_rules([("bryophytes", "bryophyta")])
    assert listed(roofs)["bryophyta"] == "add"
    roofs.review("p0", undo=wording)
    assert roofs.decisions("p0") == []


@pytest.mark.parametrize("is_everywhere", [False, True])
@pytest.mark.parametrize("is_rejected_first", [False, True])
def test_undoing_a_merge_brings_back_no_rejected_phrase(roofs, is_everywhere, is_rejected_first):
    def reject(phrase):
        if is_everywhere:
            roofs.review_everywhere(reject=phrase)
        else:
            roofs.review("p0", reject=phrase)

    if is_rejected_first:
        reject("moss cushions")
    roofs.set_rules([("moss cushions", "tufts")])
    if not is_rejected_first:
        reject("tufts")
    roofs.set_rules([], undo=["moss cushions"])
    assert not {"moss cushions", "tufts"} & set(map(str.lower, listed(roofs)))


@pytest.mark.parametrize("name", ["t.txt", "t.csv", "t.xlsx"])
def test_our_apostrophe_never_enters_the_thesaurus(roofs, db, run, name):
    roofs.read_thesaurus(io.BytesIO(b"label\treplace by\nslate roofs\t-omics\n=rain\t\n"))
    before = roofs.decisions()
    run("thesaurus", "--output", name, "--db", db)
    assert roofs.read_thesaurus(name) == 0
    assert roofs.decisions() == before


def test_concepts_stay_apart_under_a_vocabulary_that_is_not_the_saved_one(roofs):
    roofs.review("p0", accept=kor_cite.Concept("Amphetamine", uri("drug")))
    roofs.review("p0", reject=kor_cite.Concept("Amphetamines", uri("class")))
    assert [decision.verdict for decision in roofs.decisions("p0")] == ["accept", "reject"]


def test_a_rule_on_one_of_two_concepts_with_one_label(about, tmp_path):
    (tmp_path / "terms.tsv").write_text(f"<{uri('metal')}>\tMercury\n<{uri('planet')}>\tMercury\n")
    library = about(("Mercury in fish", "Mercury harms fish."))
    list(library.extract_all(vocabulary=tmp_path / "terms.tsv", save=True))
    library.review_everywhere(reject=kor_cite.Concept("Mercury", uri("planet")))
    [result] = library.saved_results()
    assert [keyphrase.concept.uri for keyphrase in result] == [uri("metal")]


def test_a_rule_on_an_acronym_is_undone_by_its_long_form(library):
    library.save_pending()
    library.review_everywhere(reject="LSH")
    library.review_everywhere(undo="locality-sensitive hashing")
    assert library.decisions() == []


def test_nor_does_undoing_the_import_of_a_merge_bring_a_phrase_back(roofs):
    merge = {"phrase": "moss cushions", "verdict": "replace", "by": "tufts", "everywhere": True}
    number = roofs.add([{"title": "Barn owls", "decisions": [merge]}]).number
    assert "tufts" in listed(roofs)
    roofs.review("p0", reject="tufts")
    roofs.undo_import(number)
    assert not {"moss cushions", "tufts"} & set(map(str.lower, listed(roofs)))


@pytest.mark.parametrize(("rules", "is_listed"), [("tufts\t\n", False), ("rain\t\n", True)])
def test_a_thesaurus_that_drops_a_merge_keeps_the_rejection_if_it_has_it(roofs, rules, is_listed):
    roofs.set_rules([("moss cushions", "tufts")])
    roofs.review_everywhere(reject="tufts")
    roofs.read_thesaurus(io.BytesIO(f"label\treplace by\n{rules}".encode()), replace=True)
    assert ("moss cushions" in map(str.lower, listed(roofs))) == is_listed


def test_training_keeps_a_keyword_that_only_looks_like_a_rejected_concept():
    rejection = kor_cite.Decision("Amphetamine", "reject", uri("drug"))
    for keyword, kept in ("Amphetamines", ("Amphetamines",)), ("amphetamine", ()):
        paper = kor_cite.Paper(keyphrases=(keyword,), decisions=(rejection,))
        assert taught(paper).keyphrases == kept
