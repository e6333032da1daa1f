import io
from dataclasses import replace

import bibtexparser
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from citegraph.paper import Paper
from citegraph.writers.records import bibtex_record, ris_record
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
    return [paper for _, paper in read([io.BytesIO(text.encode())])]


@both_writers
@pytest.mark.parametrize("paper", [PAPER, replace(PAPER, keyphrases=()), Paper(abstract="A.")])
def test_a_record_reads_back_and_extracted_phrases_are_not_gold(write, paper):
    assert read_back(write(paper, ["trees"]) * 2) == [paper, paper]


@both_writers
@given(st.lists(st.sampled_from([*"{}%&#$_~^\\\"'`-@=,< é\n\u2028", "\nER  - \n", "\n@misc{a,"])))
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
    assert entry["keywords"] == r"ranking, graphs, trees 5\%"
