"""Signs, capitals, number and grammar decide between labels, and between a label and none."""

import json
import zlib

import pytest

import kor_cite
from citegraph.readers.lists.scheme import Heading, Scheme
from kor_cite import Vocabulary

NOUNS = "Lead Bears Wells Trains Roses Saws Novels Turkeys Parks Morphine Aged"


def thesaurus(*headings):
    """Each heading is a preferred label and its alternatives, with | between them."""
    concepts = [heading.split("|") for heading in headings]
    return Vocabulary.compile(
        Scheme([Heading(terms[0], f"x:{at}", tuple(terms)) for at, terms in enumerate(concepts)])
    )


def found(vocabulary, abstract="", title=""):
    return set(kor_cite.extract(title, abstract, vocabulary=vocabulary).terms)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Debt can lead to stress, and stress leads to illness.", ""),
        ("Pupils who read well will bear the change.", ""),
        ("Prices rose, and we saw that schools train teachers.", ""),
        ("A well-known and novel method works as well as a well defined one.", ""),
        ("We asked nurses in Turkey.", ""),
        ("Turkey has many nurses.", ""),
        ("Dr. Lead and Park et al. used the Wells score.", ""),
        ("Lead was found in wells where bears drink.", "Lead Wells Bears"),
        ("Exposure to lead harms children.", "Lead"),
        ("The well was painted with lead-based paint.", "Wells Lead"),
        ("Turkey meat was sold.", "Turkeys"),
        ("Adding clonidine to morphine helped the aged.", "Morphine Aged"),
        ("She wrote a novel about a train.", "Novels Trains"),
    ],
)
def test_only_a_common_noun_matches_a_common_noun(text, labels):
    assert found(thesaurus(*NOUNS.split()), text) == set(labels.split())


@pytest.mark.parametrize(
    ("title", "labels"),
    [
        ("How Poor Habits Lead to Debt", ""),
        ("Burnout Among Nurses in Turkey", ""),
        ("Lead in the Wells of National Parks", "Lead Wells Parks"),
        ("LEAD IN THE WELLS OF NATIONAL PARKS", "Lead Wells Parks"),
    ],
)
def test_the_capitals_of_a_title_tell_nothing(title, labels):
    assert found(thesaurus(*NOUNS.split()), title=title) == set(labels.split())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("We asked nurses in Turkey.", "Turkey"),
        ("We fed the turkeys.", "turkeys"),
        ("We fed one turkey.", "turkeys"),
        ("Turkeys were fed.", "turkeys"),
        ("Turkey meat is lean, since turkeys run.", "turkeys"),
    ],
)
def test_a_name_and_a_noun_are_told_apart(text, label):
    assert found(thesaurus("Turkey", "turkeys", "geese"), text) == {label}


def test_a_place_of_mesh_needs_its_capital():
    places = Scheme([Heading("Turkey", "x:1", ("Turkey",), is_name=True)])
    assert found(Vocabulary.compile(places), "We ate turkey.") == set()
    assert found(Vocabulary.compile(places), "We ate in Turkey.") == {"Turkey"}


def test_a_typed_list_need_not_mind_its_capitals():
    text = "We used Python in China to count each goose."
    assert found(["python", "china", "Geese"], text) == {"python", "china", "Geese"}


@pytest.mark.parametrize("label", ["Amphetamine", "Amphetamines"])
def test_of_two_numbers_the_text_means_the_one_that_it_spells(label):
    assert found(thesaurus("Amphetamine", "Amphetamines"), f"We gave {label.lower()}.") == {label}


SIGNED = [
    "ER+ breast cancer", "ER- breast cancer", "CD4+", "CD4-", "CD4+CD8- cells", "CD4-CD8+ cells",
    "(+)-catechin", "(-)-catechin", "Na channels", "Ca(2+)",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((label, label) for label in SIGNED),
        ("ER− breast cancers", "ER- breast cancer"),
        ("ER<sup>-</sup> breast cancer", "ER- breast cancer"),
        ("ER(+) breast cancer", "ER+ breast cancer"),
        ("Na+ channels", "Na channels"),
        ("Ca2+", "Ca(2+)"),
        ("ER breast cancer", None),
        ("Na- channels", None),
        ("CD4", None),
        ("CD4-positive cells", None),
        ("CD4- and CD8-positive cells", None),
    ],
)
def test_a_sign_is_part_of_a_name(text, label):
    matched = found(SIGNED, f"We studied {text} in mice.")
    inside_longer = {label[:4]} if label and "CD8" in label else set()
    assert matched - inside_longer == ({label} if label else set())


def test_a_label_with_a_minus_inside_outranks_the_label_inside_it():
    labels = ["Breast Cancer", "ER- breast cancer"]
    text = "ER- breast cancer is hard to treat. We studied ER- breast cancer."
    assert kor_cite.extract("ER- breast cancer", text, vocabulary=labels).terms == labels[::-1]


def test_the_opposite_sign_does_not_match_where_it_is_the_only_label():
    assert found(["ER+ breast cancer"], "We studied ER- breast cancer.") == set()


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("Amphetamine", 0),
        ("Amphetamines", 1),
        ("amphetamines", 1),
        ("AIDS", 2),
        ("Aids", 3),
        ("aids", None),
        ("Reliability", None),
        ("<x:5>", 5),
        ("ER+", 6),
        ("er-", 7),
        ("ER−", 7),
        ("ER", None),
        ("Organs", 8),
        ("Organ", 9),
        ("Postoperative Pains", 10),
    ],
)
def test_a_name_gives_the_concept_with_exactly_that_label_and_never_a_guess(name, number):
    vocabulary = thesaurus(
        *("Amphetamine", "Amphetamines", "AIDS", "Aids", "Reliability", "Reliability"),
        *("ER+", "ER-", "Organs", "Pipe Organs|Organ", "Pain, Postoperative"),
    )
    assert vocabulary.named(name) == number


def test_a_vocabulary_that_an_earlier_release_compiled_still_works():
    parts = {
        "title": None, "uri": None, "labels": ["Turkeys"], "uris": ["x:1"], "languages": {},
        "broader": [[]], "related": [[]], "longest": 3, "stems": "",
        "keys": ["turkey", "gobbler", "t1"],
        "senses": ['[[0,true,false,true,"",""]]', *['[[0,false,false,true,"",""]]'] * 2],
    }  # fmt: skip
    vocabulary = Vocabulary(zlib.compress(json.dumps(parts).encode()))
    assert vocabulary.named("gobblers") == vocabulary.named("T1+") == 0
    assert found(vocabulary, "We fed a gobbler.") == {"Turkeys"}
    assert found(vocabulary, "We asked nurses in Turkey.") == set()
