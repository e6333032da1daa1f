"""The inflections of a phrase are one concept, by the rules of its paper's language."""

import io

import pytest

import kor_cite

FRENCH = "Nous étudions dans cet article les usages des jeunes et les effets sur leur santé : {}."
ENGLISH = "We study how the habits of young people bear on their health, and on all of the {}."
PHRASES = {"fr1": "réseaux sociaux", "fr2": "réseau social"}


@pytest.fixture
def library(db):
    """Two French papers with one concept in its two numbers, and an English one."""
    with kor_cite.Library(db) as library:
        library.add(
            {"id": name, "title": phrase.capitalize(), "abstract": FRENCH.format(phrase)}
            | {"year": year, "keyphrases": [phrase]}
            for year, (name, phrase) in enumerate(PHRASES.items(), 2020)
        )
        library.add([{"id": "en", "title": "Journal", "abstract": ENGLISH.format("journal")}])
        library.saved.save_pending()
        for name, phrase in PHRASES.items():
            library.review(name, add=[phrase])
        yield library


def terms(library, name):
    return [term.lower() for term in library.review(name).terms]


@pytest.mark.parametrize("query", ["réseau social", "Réseaux sociaux", "reseaux sociaux"])
def test_search_finds_both_numbers(library, query):
    assert {hit.id for hit in library.search(query)} == {"fr1", "fr2"}


def test_an_english_paper_is_not_found_by_french_rules(library):
    assert [hit.id for hit in library.search("journal")] == ["en"]
    assert library.search("journaux") == []


def test_a_title_is_found_by_another_number_of_its_word(library):
    assert {match.id for match in library.find("sociaux")} == {"fr1", "fr2"}


def test_the_leading_concept_counts_both_numbers(library):
    [leading] = library.keyphrases(limit=1)
    assert leading.phrase.lower() in PHRASES.values()
    assert leading.by_year == {2020: 1, 2021: 1}


def test_a_decision_holds_for_the_other_number(library):
    assert "réseaux sociaux" in terms(library, "fr1")
    library.review("fr1", reject=["réseau social"])
    assert "réseaux sociaux" not in terms(library, "fr1")
    assert [hit.id for hit in library.search("réseau social") if hit.decision] == ["fr2"]


def test_a_rule_of_the_thesaurus_holds_for_the_other_number(library):
    library.read_thesaurus(io.BytesIO("label\treplace by\nréseau social\tmédia social\n".encode()))
    assert "média social" in terms(library, "fr1")
    assert {hit.id for hit in library.search("médias sociaux")} == {"fr1", "fr2"}


SPANISH = "En este trabajo se estudian los usos de los jóvenes y sus efectos en la salud: {}."


def test_a_borrowed_term_is_one_concept_in_all_languages(library):
    texts = {"es": SPANISH, "en2": ENGLISH}
    library.add(
        {"id": name, "abstract": text.format(name), "year": 2020} for name, text in texts.items()
    )
    for name in (*texts, "fr1"):
        library.review(name, add=["machine learning"])
    assert library.keyphrases(limit=1) == [("machine learning", 3, {2020: 3})]
    assert {hit.id for hit in library.search("machine learning")} == {"es", "en2", "fr1"}


def test_an_acronym_is_its_long_form_in_the_papers_language(library):
    long_form = "tecnologías de la información y la comunicación"
    library.add([{"id": "es", "abstract": SPANISH.format(f"las {long_form} (TIC)")}])
    library.review("es", add=["TIC"])
    assert [hit.id for hit in library.search(long_form) if hit.decision] == ["es"]


def test_the_overviews_read_both_numbers_and_a_borrowed_term_as_one(library):
    library.add([{"id": "es", "abstract": SPANISH.format("software"), "year": 2021}])
    for name in ("es", "fr1"):
        library.review(name, add=["software"])
    concepts = {row[0] for page in library.store.index.mentions() for row in page}
    names = [name.lower() for name in library._concepts.search.names(sorted(concepts)).values()]
    assert names.count("software") == sum(map(names.count, PHRASES.values())) == 1
