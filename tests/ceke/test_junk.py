import pytest

import kor_cite


def test_stock_words_and_cited_authors_are_never_listed():
    text = "In this paper we give results for the Bayes method of Bayes et al. on graph kernels."
    contexts = ["our results are based on work =-=[1]-=- in the next section as well"] * 3
    found = kor_cite.extract(abstract=text, cited_contexts=contexts, absent=True, top=30).phrases
    assert "graph kernels" in found
    assert not {"paper", "results", "Bayes", "et al", "work", "based", "well", "next"} & set(found)


@pytest.mark.parametrize(
    ("abstract", "junk", "wanted"),
    [
        (
            "We assess how gardeners evaluate their soil, and visualize their notes.",
            {"assess", "evaluate", "visualize"},
            "gardeners",
        ),
        (
            "Fossil ferns of the Jurassic Elgol Formation show a dorsal vascular canal.",
            {"Jurassic Elgol", "dorsal vascular"},
            "Fossil ferns",
        ),
        (
            "We speed up the flow algorithm of Goldberg and Tarjan (1988), and one by Karzanov.",
            {"Goldberg", "Tarjan", "Karzanov"},
            "flow algorithm",
        ),
        (
            "Soil fertility limits crop yield. We predict it from remote sensing with random "
            "forests, and give ontology-based advice on a tangible screen and a mobile screen.",
            {"mobile", "tangible"},
            "ontology",
        ),
    ],
    ids=["verbs", "phrases without their noun", "cited authors", "lone adjectives"],
)
def test_a_short_text_does_not_fill_its_list_with_junk(abstract, junk, wanted):
    found = kor_cite.extract(abstract=abstract, top=30).phrases
    assert wanted in found
    assert not junk & set(found)


def test_a_noun_of_the_title_spells_a_phrase_better_than_a_verb_of_the_abstract():
    found = kor_cite.extract(
        "Visualization of root canals by Tomography",
        "The canals were visualized, and we used tomography for it.",
    ).phrases
    assert {"Visualization", "tomography"} <= set(found)


@pytest.mark.parametrize("apostrophe", ["´", "' ", " "])
def test_no_phrase_opens_with_the_s_of_a_mistyped_possessive(apostrophe):
    text = f"We read Simmel{apostrophe}s Differentiation, a theory of social groups."
    assert not [
        phrase for phrase in kor_cite.extract(abstract=text, top=30).phrases if phrase[:2] == "s "
    ]
