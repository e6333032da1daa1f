"""A vocabulary's labels in a paper's body."""

import pytest

import kor_cite
from kor_cite import Paper

ENGLISH = Paper(
    "en",
    "Moss cushions on slate roofs",
    "We weighed the moss cushions that grow on the roofs of twelve houses after every shower.",
    body="The moss cushions soak up the rain, and they let it go over the next days.\n\n" * 60
    + "We thought of this while we were having breakfast.",
)
SPANISH = Paper(
    "es",
    "El musgo de los tejados de pizarra",
    "Pesamos el musgo que crece en los tejados de doce casas después de cada lluvia del año.",
    body="El musgo absorbe el agua de las tormentas, y la pierde en los días siguientes.\n\n" * 60
    + "Pensamos en esto durante el desayuno.",
)
VOCABULARY = "\n".join(
    [
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
        '<urn:x:moss> skos:prefLabel "moss cushions"@en, "musgo"@es .',
        '<urn:x:storm> skos:prefLabel "storms"@en, "tormenta"@es .',
        '<urn:x:breakfast> skos:prefLabel "breakfast"@en, "desayuno"@es .',
    ]
)


@pytest.fixture
def listed(tmp_path):
    path = tmp_path / "subjects.ttl"
    path.write_text(VOCABULARY)

    def by_label(paper, **options):
        [result] = kor_cite.extract_batch([paper], vocabulary=path, **options)
        return {keyphrase.term: keyphrase for keyphrase in result}

    return by_label


@pytest.mark.parametrize("paper", [ENGLISH, SPANISH], ids=["English", "Spanish"])
def test_a_label_that_the_body_says_in_passing_is_listed_only_to_fill_a_top(listed, paper):
    assert "moss cushions" in listed(paper)
    assert "breakfast" not in listed(paper)
    assert "breakfast" in listed(paper, top=10)


def test_labels_match_in_a_body_that_is_not_in_english(listed):
    concepts = listed(SPANISH, explain=True)
    said = [SPANISH.body[span.start : span.end] for span in concepts["storms"].spans]
    assert said == ["tormentas"] * 60
    fields = [span.field for span in concepts["moss cushions"].spans]
    assert fields == ["title", "abstract", *["body"] * 60]
    assert list(listed(SPANISH, body=False)) == ["moss cushions"]


def test_an_empty_list_does_not_deny_that_the_body_says_a_label():
    [result] = kor_cite.extract_batch([ENGLISH], vocabulary=["breakfast"])
    assert not result
    assert "in passing" in result.warnings[0]
