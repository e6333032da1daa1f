from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citegraph.paper import Paper
from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.reading import records
from tests.citegraph.writers.zotero import from_bibtex, from_ris

PAPER = Paper(title="Moss on roofs")
both_ways = pytest.mark.parametrize(
    ("write", "imported"), [(ris_record, from_ris), (bibtex_record, from_bibtex)]
)


def paper_of(text):
    ((_, paper),) = records(text)
    return paper


@both_ways
@given(st.lists(st.sampled_from(["$", "$5", " or ", "-", "%", "'", "!", "?", "HOTEL", "_", "#"])))
def test_signs_arrive_as_they_were(write, imported, pieces):
    text = " ".join(f"Pay {''.join(pieces)} now".split())
    record = write(Paper(title=text, abstract=text), [])
    assert (imported(record).title, imported(record).abstract) == (text, text)
    assert paper_of(record).title == text


def test_dollars_that_the_entry_escaped_arrive_too():
    entry = bibtex_record(paper_of(r"@misc{a, title={{Pay} \$5 or \$10 for $n$ roofs}}"), [])
    assert from_bibtex(entry).title == "Pay $5 or $10 for n roofs"
    assert bibtex_record(paper_of(entry), []) == entry


@both_ways
@pytest.mark.parametrize("doi", ["10.1000/a--b", "10.1000/a---b"])
def test_a_doi_keeps_its_hyphens(write, imported, doi):
    for paper in replace(PAPER, doi=doi), paper_of(f"@misc{{a, title={{T}}, doi={{{doi}}}}}"):
        assert imported(write(paper, [])).doi == paper_of(write(paper, [])).doi == doi


@both_ways
@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Oak, Ann Beth, Jr.", ("Oak", "Ann Beth, Jr.")),
        ("Oak, Jr., Ann Beth", ("Oak", "Ann Beth, Jr.")),
        ("Ann Beth Oak Jr.", ("Oak", "Ann Beth, Jr.")),
        ("Ann van Oak, Sr", ("van Oak", "Ann, Sr")),
        ("Oak, Ann, III", ("Oak", "Ann, III")),
        ("Oak AB Jr", ("Oak", "AB, Jr")),
        ("Oak, II", ("Oak", "II")),
        ("Van Oak, IV", ("Van Oak", "IV")),
    ],
)
def test_a_suffix_follows_the_given_names(write, imported, name, parts):
    assert imported(write(replace(PAPER, authors=(name,)), [])).names == [parts]


@both_ways
@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nTI  - Moss\nAU  - Oak, Ann, Jr.\nER  - \n",
        "@misc{a, title={Moss}, author={Oak, Jr., Ann}}",
        'Title,Authors\nMoss,"Oak, Ann, Jr."\n',
        '{"title": "Moss", "author": [{"family": "Oak", "given": "Ann", "suffix": "Jr."}]}',
    ],
)
def test_every_format_keeps_a_suffix(write, imported, text):
    assert imported(write(paper_of(text), [])).names == [("Oak", "Ann, Jr.")]


@both_ways
def test_ids_and_further_links_arrive(write, imported):
    text = "TY  - JOUR\nTI  - Moss\nUR  - https://a.org/1\nUR  - https://b.org/2;3\nER  - \n"
    record = write(replace(paper_of(text), ids=("pmid:12", "pmcid:34")), [])
    item = imported(record)
    assert (item.url, item.attachments) == ("https://a.org/1", ["https://b.org/2;3"])
    assert item.extra == ["PMID: 12", "PMCID: PMC34"]
    assert sorted(write(paper_of(record), []).splitlines()) == sorted(record.splitlines())


@pytest.mark.parametrize("keywords", [["1,3-butadiene"], ["Models, Biological", "t(9;22)", "moss"]])
def test_a_keyword_stays_one_tag(keywords):
    assert from_ris(ris_record(PAPER, keywords)).tags == keywords
    look_alikes = [word.replace(",", "\N{SINGLE LOW-9 QUOTATION MARK}") for word in keywords]
    assert from_bibtex(bibtex_record(PAPER, keywords)).tags == look_alikes


@pytest.mark.parametrize("write", [ris_record, bibtex_record])
@pytest.mark.parametrize("keywords", [("Models, Biological",), ("1,3-butadiene", "t(9;22)")])
def test_such_keywords_read_back_whole(write, keywords):
    once = paper_of(write(replace(PAPER, keyphrases=keywords), []))
    assert once.keyphrases == keywords
    assert from_ris(ris_record(once, [])).tags == list(keywords)


def test_attachments_cross_formats():
    entry = bibtex_record(paper_of("TY  - JOUR\nTI  - Moss\nL1  - C:\\a\\b.pdf\nER  - \n"), [])
    assert from_bibtex(entry).attachments == ["C:\\a\\b.pdf"]
    assert from_ris(ris_record(paper_of(entry), [])).attachments == ["C:\\a\\b.pdf"]


@pytest.mark.parametrize(
    ("header", "cell", "date"),
    [("Month", "3", "2020/03"), ("Date", "3/1/20", "2020"), ("Date", "2020-03-01", "2020/03/01")],
)
def test_a_date_starts_with_its_year(header, cell, date):
    paper = paper_of(f"Title,Year,{header}\nMoss,2020,{cell}\n")
    assert from_ris(ris_record(paper, [])).date == date
