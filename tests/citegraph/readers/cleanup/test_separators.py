import pytest

from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.typed_subjects import typed_subjects
from tests.citegraph.readers.reading import papers_of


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
        ("Web 2.0. Libraries. Blogs", ("Web 2.0", "Libraries", "Blogs")),
        ("Moss.Slate.Wet roofs", ("Moss", "Slate", "Wet roofs")),
        ("Amazon.Com", ("Amazon.Com",)),
        ("Bacillus sp. strains", ("Bacillus sp. strains",)),
    ],
)
def test_full_stops(text, keywords):
    assert split_keywords(text) == keywords


@pytest.mark.parametrize("separator", ["\u3000", " ", "・", "／", "､"])
def test_a_list_in_chinese_or_japanese(separator):
    assert split_keywords(separator.join(["土壤", "水分", "屋根"])) == ("土壤", "水分", "屋根")


@pytest.mark.parametrize("name", ["N,N-dimethylamine", "2',3'-cAMP", "α,β-enone", "データ・ベース"])
def test_a_separator_inside_a_name_parts_nothing(name):
    assert split_keywords(name) == (name,)
    assert split_keywords(f"moss,{name}, slate") == ("moss", name, "slate")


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


@pytest.mark.parametrize(
    ("field", "subjects"),
    [("dc.subject", ("moss", "wet roofs")), ("dc.subject.lcsh", ("moss, wet roofs",))],
)
def test_dspace_has_typed_lists_only_in_its_free_fields(field, subjects):
    [paper] = papers_of("dspace", f'id,collection,dc.title,{field}\n7,1/2,Moss,"moss, wet roofs"\n')
    assert paper.subjects == subjects


def test_a_list_in_medlines_one_keyword():
    [paper] = papers_of("medline", "PMID- 7\nTI  - Moss\nOTO - NOTNLM\nOT  - moss; t(9;22)\n")
    assert paper.keyphrases == ("moss", "t(9;22)")
