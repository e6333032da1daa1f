import json
import os
from pathlib import Path

import pytest

import kor_cite
from kor_cite import Concept

SKOS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://example.org/> .
:graves a skos:Concept; skos:prefLabel "graves"@en, "haudat"@fi; skos:altLabel "tombs"@en;
    skos:hiddenLabel "sepulchers"@en .
:pots a skos:Concept; skos:prefLabel "pottery"@en .
:old a skos:Concept; skos:prefLabel "barrows"@en; owl:deprecated true .
:planet a skos:Concept; skos:prefLabel "Mercury (planet)"@en .
:metal a skos:Concept; skos:prefLabel "Mercury (element)"@en; skos:related :pots .
"""


@pytest.fixture
def skos(tmp_path):
    (tmp_path / "terms.ttl").write_text(SKOS)
    return tmp_path / "terms.ttl"


def labels(text, vocabulary, **options):
    return kor_cite.extract(abstract=text, vocabulary=vocabulary, **options).terms


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("Pain, Postoperative", "Morphine eases post-operative pain."),
        ("Leukemia, Myeloid, Acute", "We treated acute myeloid leukaemia."),
        ("Diabetes Mellitus, Type 2", "Adults with type 2 diabetes mellitus took part."),
        ("Diabetes Mellitus, Type 2", "Adults with diabetes mellitus type 2 took part."),
        ("Organs", "Each organ was weighed."),
        ("Mice", "One mouse died."),
        ("Cranes (birds)", "We counted a crane."),
        ("AIDS", "Deaths from AIDS fell."),
        ("Body Mass Index (BMI)", "Their BMI rose."),
        ("svm", "We trained SVMs."),
        ("Quality of Life", "Their life quality rose."),
        ("Food, Drug, and Cosmetic Act", "The Food, Drug, and Cosmetic Act applies."),
        ("Vitamin A", "They lacked vitamin A."),
    ],
)
def test_a_label_is_found(label, text):
    assert labels(text, [label]) == [label]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("Organs", "The organization of work changed."),
        ("Universities", "A universal grammar is assumed."),
        ("Generations", "The general case is hard."),
        ("AIDS", "Hearing aids help."),
        ("WHO", "Patients who smoke were left out."),
        ("Cats", "A CAT scan was made."),
        ("Pain, Postoperative", "We recorded pain, postoperative nausea and sleep."),
        ("Vitamin A", "They took one vitamin a day."),
        ("Intake", "We were interested in take rates."),
        ("Heart Rate", "It strains the heart. Rates differ."),
    ],
)
def test_a_lookalike_is_not(label, text):
    assert labels(text, [label]) == []


@pytest.mark.parametrize("method", ["boosted", "hybrid", "kor"])
def test_each_concept_is_listed_once_with_every_place_that_says_it(skos, method):
    text = "Tombs and barrows were opened. Each grave, or sepulchre, held bones."
    [found] = kor_cite.extract(abstract=text, vocabulary=skos, method=method)
    assert found.concept == Concept("graves", "http://example.org/graves")
    assert [text[span.start : span.end] for span in found.spans] == ["Tombs", "grave", "sepulchre"]


@pytest.mark.parametrize(
    ("text", "label"),
    [("The planet Mercury is hot.", "(planet)"), ("Mercury stains the pottery.", "(element)")],
)
def test_the_qualifier_or_a_related_concept_tells_homographs_apart(skos, text, label):
    assert [name for name in labels(text, skos) if "(" in name] == [f"Mercury {label}"]


def test_a_label_inside_a_longer_one_ranks_below_it():
    text = "Postoperative pain was mild, as postoperative pain goes."
    assert labels(text, ["Pain", "Pain, Postoperative"]) == ["Pain, Postoperative", "Pain"]


def test_an_acronym_counts_for_the_concept_that_its_paper_gives_it():
    text = "Body mass index (BMI) was measured. BMI rose."
    [found] = kor_cite.extract(abstract=text, vocabulary=["Body Mass Index"])
    assert (len(found.spans), found.variants) == (3, ("BMI",))


def test_labels_come_in_the_language_asked_for_or_else_in_english(skos):
    assert set(labels("Pottery from tombs.", skos, label_language="FI")) == {"haudat", "pottery"}
    with pytest.raises(kor_cite.OptionError, match="takes en, fi"):
        labels("Tombs.", skos, label_language="de")


def test_exclude_takes_a_label_or_a_wording(skos):
    assert labels("Pottery from tombs.", skos, exclude=["grave"]) == ["pottery"]


def test_only_a_run_in_which_nothing_matches_warns(run, skos):
    assert "no label" in run("extract", "--text", "Graph kernels", "--vocabulary", skos).stderr
    Path("two.jsonl").write_text('{"title": "Tombs"}\n{"title": "Graph kernels"}\n')
    done = run("extract", "two.jsonl", "--vocabulary", skos, "--format", "jsonl")
    assert "no label" not in done.stderr
    concept = json.loads(done.stdout.splitlines()[0])["keyphrases"][0]["concept"]
    assert concept == {"label": "graves", "uri": "http://example.org/graves"}


def test_a_large_vocabulary_is_compiled_once(tmp_path, monkeypatch):
    monkeypatch.setenv("KOR_CITE_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "terms.tsv"
    path.write_text("".join(f"<http://example.org/{n}>\tprotein x{n}\n" for n in range(2000)))
    first = kor_cite.read_vocabulary(path)
    [kept] = (tmp_path / "cache").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert kor_cite.read_vocabulary(path) == first
    monkeypatch.delattr(kor_cite.Vocabulary, "compile")
    assert labels("It binds protein x77.", path) == ["protein x77"]


def test_a_changed_file_is_compiled_again_in_place_of_the_old(tmp_path, monkeypatch):
    monkeypatch.setenv("KOR_CITE_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "terms.txt"
    for letter in "xy":
        path.write_text("".join(f"protein {letter}{number}\n" for number in range(2000)))
        os.utime(path, (0, ord(letter)))
        assert kor_cite.read_vocabulary(path).named(f"protein {letter}7") == 7
    assert len(list((tmp_path / "cache").iterdir())) == 1


def test_the_turtle_and_xml_samples_give_the_same(shared):
    text = "Rock paintings, tombs and ancient castles of the Roman Iron Age."
    files = (shared / f"formats/vocabularies/yso-archaeology.{kind}" for kind in ("ttl", "rdf"))
    turtle, xml = (kor_cite.extract(text, vocabulary=file) for file in files)
    assert turtle == xml
    assert {"rock paintings", "graves", "ancient castles", "Roman Iron Age"} <= set(turtle.terms)
