import io

import pytest

import kor_cite

BMI = [
    ("Body mass index in nurses", "Body mass index (BMI) was measured. BMI predicts sick leave."),
    ("BMI of pilots", "We measured BMI yearly. BMI rose with age."),
    ("Body mass index of twins", "Body mass index is heritable."),
]


def found(library, query):
    return sorted(hit.id for hit in library.search(query))


def counts(library):
    return {topic.phrase.lower(): topic.papers for topic in library.keyphrases(limit=100)}


def thesaurus(*rows):
    return io.BytesIO("\n".join(["label\treplace by", *rows]).encode())


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
def test_an_acronym_joins_its_long_form_whichever_paper_comes_first(about, order):
    for at in order:
        library = about(BMI[at])
    assert found(library, "bmi") == found(library, "body mass indices") == ["p0", "p1", "p2"]
    assert len({hit.phrase for hit in library.search("BMI")}) == 1
    assert [
        count for name, count in counts(library).items() if name in ("bmi", "body mass index")
    ] == [3]


def test_spelling_number_and_hyphens_are_joined_under_the_usual_form(about):
    wordings = ["tumour data sets", "tumor datasets", "tumor datasets", "tumor data-set"]
    library = about(*((f"On {text}", f"We share {text}. Our {text} grew.") for text in wordings))
    assert counts(library)["tumor datasets"] == 4
    assert [hit.phrase for hit in library.search("Tumour Dataset")] == ["tumor datasets"] * 4


def test_a_stem_joins_nothing_but_still_answers_a_search_that_would_be_empty(about):
    library = about(
        ("Organs", "Organs were weighed."), ("Organization", "Organization is what we saw.")
    )
    assert (found(library, "organ"), found(library, "organisations")) == (["p0"], ["p1"])
    assert found(library, "organized") == ["p0", "p1"]


def test_an_acronym_with_two_long_forms_is_resolved_paper_by_paper(about):
    library = about(
        ("PCA of spectra", "Principal component analysis (PCA) reduces the variance of spectra."),
        (
            "PCA after surgery",
            "Patient-controlled analgesia (PCA) with morphine eases surgery pain.",
        ),
        ("PCA for noisy spectra", "PCA keeps the variance of spectra."),
        ("PCA with morphine", "After surgery, PCA eases pain."),
    )
    assert found(library, "principal component analysis") == ["p0", "p2"]
    assert found(library, "patient controlled analgesia") == ["p1", "p3"]
    assert found(library, "PCA") == ["p0", "p1", "p2", "p3"]
    assert [label for label, _ in library.thesaurus() if label == "pca"] == []


def test_a_thesaurus_merges_and_excludes_and_its_rules_can_be_dropped(about):
    library = about(*BMI, ("Quetelet index of cooks", "The Quetelet index is simple."))
    assert library.read_thesaurus(thesaurus("quetelet index\tBMI", "nurses\t")) == 2
    assert found(library, "body mass index") == ["p0", "p1", "p2", "p3"]
    assert (found(library, "nurses"), library.extract("p3").phrases[0]) == ([], "BMI")
    library.read_thesaurus(thesaurus(), replace=True)
    assert (found(library, "nurses"), found(library, "BMI")) == (["p0"], ["p0", "p1", "p2"])


def test_a_rule_on_an_acronym_holds_for_its_long_form(about):
    library = about(*BMI)
    library.review_everywhere(reject="BMI")
    assert not {"bmi", "body mass index"} & counts(library).keys()


def test_an_acronym_replaced_by_itself_is_kept_from_its_long_form(about):
    library = about(*BMI[1:], BMI[0])
    library.read_thesaurus(thesaurus("BMI\tBMI"))
    assert "p0" not in found(library, "body mass index")


def test_rules_that_replace_each_other_are_refused(about):
    library = about(*BMI)
    with pytest.raises(kor_cite.InputError, match="replace each other"):
        library.read_thesaurus(thesaurus("pilots\ttwins", "twins\tpilots"))
    assert library.decisions() == []


def test_our_thesaurus_reads_back_as_nothing_new(about, db, run):
    library = about(*BMI)
    run("thesaurus", "--output", "ours.txt", "--db", db)
    assert [set(map(str.lower, rule)) for rule in library.thesaurus()] == [
        {"bmi", "body mass index"}
    ]
    assert run("thesaurus", "ours.txt", "--db", db).stdout.startswith("0 new rules")
