import pytest

from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.typed_subjects import typed_subjects


@pytest.mark.parametrize("separator", [". ", "；", "，", "、", "。", "， ", "، ", "؛ ", "｜"])
@pytest.mark.parametrize(
    "keywords",
    [("Rye", "pH", "wet roofs"), ("E. coli", "Vitamin D", "COVID-19", "St. Louis", "U.S. policy")],
)
def test_a_list_as_people_type_it(separator, keywords):
    assert split_keywords(separator.join(keywords)) == keywords
    assert split_keywords(separator.join(keywords) + separator) == keywords


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("Diabetes, Type 2. Obesity. Diet.", ("Diabetes, Type 2", "Obesity", "Diet")),
        ("1. moss 2. wet roofs", ("moss", "wet roofs")),
        ("John F. Kennedy", ("John F. Kennedy",)),
        ("Web 2.0", ("Web 2.0",)),
        ("Bacillus sp. strains", ("Bacillus sp. strains",)),
    ],
)
def test_full_stops(text, keywords):
    assert split_keywords(text) == keywords


@pytest.mark.parametrize(
    "terms",
    [
        ["moss", "slate", "tile"],
        ["Moss", "Wet roofs", "Roof tiles"],
        ["1,3-butadiene", "rubber", "models (linear, mixed)"],
    ],
)
@pytest.mark.parametrize("separator", [", ", ",", "，", "；"])
@pytest.mark.parametrize("is_alone", [True, False])
def test_a_list_in_one_subject_field(terms, separator, is_alone):
    assert typed_subjects(separator.join(terms), is_alone=is_alone) == terms


def test_a_short_list_is_one_only_in_a_records_one_subject_field():
    for text in ("moss, slate", "Moss, Slate, Tile", "Moss. Slate. Tile."):
        assert len(typed_subjects(text, is_alone=True)) > 1
        assert typed_subjects(text, is_alone=False) == [text]


@pytest.mark.parametrize(
    "heading",
    [
        "Models, Biological",
        "Diabetes Mellitus, Type 2",
        "Leukemia, Myeloid, Acute",
        "Carcinoma, Non-Small-Cell Lung",
        "Oak, Ann, 1900-1980",
        "Roofs -- Design, construction, etc.",
        "Agricultural, Veterinary and Food Sciences",
        "HV Social pathology. Social and public welfare. Criminology",
        "Computer Science - Information Retrieval",
    ],
)
def test_a_heading_keeps_its_commas(heading):
    assert typed_subjects(heading, is_alone=True) == [heading]
