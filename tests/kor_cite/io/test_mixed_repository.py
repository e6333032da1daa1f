"""A repository in three languages, from its export to DSpace's import file."""

import csv
import re

import pytest
from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_STOP_WORDS

import kor_cite
from kor_cite.sources import Sources, extraction

ITEMS = {
    "es": (
        "La brecha digital en la educación rural",
        "Este trabajo analiza la brecha digital en la educación rural de Chile. Se estudian las "
        "escuelas rurales y el acceso a las redes sociales. Los resultados muestran que la brecha "
        "digital limita la inclusión social de los estudiantes.",
    ),
    "de": (
        "Die digitale Spaltung in der Schule",
        "Die Studie untersucht die digitale Spaltung an Schulen und die Nutzung sozialer Netzwerke "
        "durch die Schüler. Die Ergebnisse zeigen, dass die digitale Spaltung von der "
        "Medienkompetenz der Lehrkräfte abhängt.",
    ),
    "en": (
        "The digital divide in rural schools",
        "We study the digital divide in rural schools, and how their pupils use social networks. "
        "The digital divide depends on broadband access and on teacher training.",
    ),
}
STOP_WORDS = {
    "es": {"a", "de", "del", "el", "en", "este", "la", "las", "los", "que", "se", "y"},
    "de": {"an", "dass", "der", "die", "durch", "in", "und", "von"},
    "en": ENGLISH_STOP_WORDS,
}
COLUMNS = {"es": "dc.subject[es]", "de": "dc.subject[de]", "en": "dc.subject[en_US]"}
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:divide> skos:prefLabel "digital divide"@en, "brecha digital"@es, "digitale Spaltung"@de .
<urn:x:networks> skos:prefLabel "social networks"@en, "red social"@es, "soziales Netzwerk"@de .
"""


@pytest.fixture
def library(tmp_path):
    """As in many repositories, every text has the default tag, whatever its language."""
    header = ["id", "dc.title[en_US]", "dc.description.abstract[en_US]", "dc.subject[en_US]"]
    with (tmp_path / "export.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([code, *texts, "Education"] for code, texts in ITEMS.items())
        csv.writer(file).writerows([header, *rows])
    with kor_cite.Library(tmp_path / "store.db") as library:
        library.ingest(tmp_path / "export.csv")
        yield library


def import_file(library, output, **options):
    """Return each item's values by column."""
    papers, results = library.papers(), library.extract_all(**options)
    kor_cite.write_results(
        papers, results, output, format="dspace", options=kor_cite.Options(**options)
    )
    with output.open(encoding="utf-8", newline="") as file:
        return {
            row.pop("id"): {column: cell.split("||") for column, cell in row.items() if cell}
            for row in csv.DictReader(file)
        }


def test_each_item_gains_subjects_in_its_own_language_with_no_stop_word(library, tmp_path):
    items = import_file(library, tmp_path / "import.csv")
    leading = {"es": "brecha digital", "de": "digitale spaltung", "en": "digital divide"}
    for code, columns in items.items():
        assert columns["dc.subject[en_US]"].pop(0) == "Education"
        assert [column for column, gained in columns.items() if gained] == [COLUMNS[code]]
        gained = [subject.lower() for subject in columns[COLUMNS[code]]]
        assert leading[code] in gained
        edges = {re.findall(r"\w+", subject)[end] for subject in gained for end in (0, -1)}
        assert not edges & STOP_WORDS[code]
    assert items.keys() == ITEMS.keys()


def test_one_vocabulary_indexes_every_item_under_the_same_uris(library, tmp_path):
    (tmp_path / "terms.ttl").write_text(SKOS, encoding="utf-8")
    items = import_file(library, tmp_path / "import.csv", vocabulary=tmp_path / "terms.ttl")
    expected = {
        "Education",
        "digital divide::urn:x:divide::500",
        "social networks::urn:x:networks::500",
    }
    for code in ITEMS:
        assert {column: set(values) for column, values in items[code].items()} == {
            "dc.subject[en_US]": expected
        }


def test_extracting_in_a_language_reads_that_side_of_a_bilingual_file(tmp_path):
    path = tmp_path / "export.csv"
    titles = f"{ITEMS['en'][0]},{ITEMS['es'][0]}"
    path.write_text(f"id,dc.title[en],dc.title[es]\n1,{titles}\n", encoding="utf-8")
    sources = Sources(db=str(tmp_path / "none.db"), paths=[path])
    with extraction(sources, kor_cite.Options(language="es")) as run:
        [(_, result)] = run.pairs
    assert "brecha digital" in result.terms
