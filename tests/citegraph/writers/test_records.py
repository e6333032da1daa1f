import io
from dataclasses import replace

import bibtexparser
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from citegraph.paper import Original, Paper
from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.reading import read

PAPER = Paper(
    title="Ranking über-graphs",
    abstract="We rank.",
    doi="10.1000/a_b",
    year=2020,
    venue="Proceedings of Graphs & Trees",
    authors=("Author, A.", "Graphs and Trees Group"),
    keyphrases=("ranking", "graphs"),
    ids=("pmid:123", "pmcid:45", "arxiv:2001.00001"),
)
both_writers = pytest.mark.parametrize("write", [ris_record, bibtex_record])


def read_back(text):
    return [replace(paper, originals=()) for _, paper in read([io.BytesIO(text.encode())])]


@both_writers
@pytest.mark.parametrize("paper", [PAPER, replace(PAPER, keyphrases=()), Paper(abstract="A.")])
def test_a_record_reads_back_and_extracted_phrases_are_not_gold(write, paper):
    assert read_back(write(paper, ["trees"]) * 2) == [paper, paper]


@both_writers
@given(
    st.lists(st.sampled_from([*"{}%&#$_~^\\\"'`-@=,<>!? é\n\u2028", "\nER  - \n", "\n@misc{a,"]))
)
def test_text_stays_text(write, pieces):
    text = f"We {''.join(pieces)} rank"
    (paper,) = read_back(write(Paper(title=text, abstract=text), [text]))
    assert paper.title == paper.abstract == " ".join(text.split())


def test_ris_has_own_then_extracted_keywords_and_family_names_first():
    paper = replace(PAPER, authors=("A. van Author",))
    (entry,) = rispy.loads(ris_record(paper, ["Ranking", "trees"]))
    assert entry["keywords"] == ["ranking", "graphs", "trees"]
    assert entry["authors"] == ["van Author, A."]


def test_bibtex_has_own_then_extracted_keywords():
    (entry,) = bibtexparser.parse_string(bibtex_record(PAPER, ["Ranking", "trees, 5%"])).entries
    assert (entry.entry_type, entry.key) == ("inproceedings", "10.1000/a_b")
    assert entry["keywords"] == "ranking, graphs, trees\N{SINGLE LOW-9 QUOTATION MARK} 5\\%"


SIGNS = [
    *'{}\\"%#=,@ \n\r\u2028\x1b',
    "\nER  - \n",
    "\nER\n",
    "\nTY  - JOUR",
    "\n@misc{a, title={B}}",
]
TAGS = ["TY", "ID", "ER", "N1", "KW", "A2", "SP", "UR", "TYPE", "KEY", "note", "month#", "keywords"]
odd_text = st.lists(st.sampled_from([*SIGNS, "comment", "a"])).map("".join)


@both_writers
@given(
    st.sampled_from(["ris", "bibtex", "other"]),
    st.lists(st.tuples(st.sampled_from(TAGS) | odd_text, odd_text)).map(tuple),
)
def test_kept_fields_stay_text(write, format, fields):
    text = write(replace(PAPER, originals=(Original(format, fields),)), ["trees"])
    assert read_back(text * 2) == [PAPER, PAPER]
    assert "\x1b" not in text


def test_a_second_note_cannot_open_an_entry():
    notes = Original("bibtex", (("annote", "a"), ("annote", "@misc{b, title={B}}")))
    assert read_back(bibtex_record(replace(PAPER, originals=(notes,)), [])) == [PAPER]


def test_signs_are_spelled_as_zotero_reads_them():
    text = bibtex_record(replace(PAPER, title="p < 0.05 in ~4 x^2 > `y`!!"), [])
    assert r"title = {p < 0.05 in \~{}4 x\^{}2 > `y`!{}!}" in text
    assert "eprinttype = {arxiv}" in text


@pytest.mark.parametrize(
    ("name", "ris", "bibtex"),
    [
        ("World Health Organization", "World Health Organization", "{World Health Organization}"),
        ("Office of Parks, Oslo", "Office of Parks Oslo", "{Office of Parks, Oslo}"),
        ("Board, Mary", "Board, Mary", "Board, Mary"),
        ("M. Bank", "Bank, M.", "M. Bank"),
        ("Ash BC", "Ash, BC", "Ash, BC"),
    ],
)
def test_only_the_names_of_people_are_inverted(name, ris, bibtex):
    paper = replace(PAPER, authors=(name,))
    assert f"AU  - {ris}\n" in ris_record(paper, [])
    assert f"author = {{{bibtex}}}," in bibtex_record(paper, [])
