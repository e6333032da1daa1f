import json
from dataclasses import replace
from pathlib import Path

import bibtexparser
import pytest

from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.reading import records

RIS = """TY  - CHAP
ID  - ash2020
TI  - Ranking graphs
AU  - Ash, B.
AU  - Deep Woods
BT  - A Handbook
PY  - 2020
AB  - We rank small graphs with graph kernels.
VL  - 3
IS  - 4
SP  - 10
EP  - 19
UR  - https://a.org/b_c?d=1%202
KW  - Humans
to read
N1  - Mine.
Second line.
L1  - file:///two  spaces.pdf
ER  -
"""
BIBTEX = r"""@InCollection{ash2020,
  title = {Ranking {Graphs}}, author = {Ash, B. and {Deep Woods}}, booktitle = {A Handbook},
  year = 2020, month = mar, abstract = {We rank small graphs with graph kernels.},
  volume = 3, number = {4}, pages = {10--19}, url = {https://a.org/b_c?d=1%202},
  keywords = {Humans, to read}, file = {:a_b.pdf:PDF}, annote = {One}, annote = {x {\textless} 2}
}"""
ENW = """%0 Book Section
%F ash2020
%T Ranking graphs
%A Ash, B.
%A Deep Woods,
%B A Handbook
%V 3
%N 4
%P 10-19
%U https://a.org/b_c?d=1%202
%K Humans
to read
"""
XML = """<xml><records><record><ref-type name="Book Section">5</ref-type><label>ash2020</label>
<contributors><authors><author>Ash, B.</author><author>Deep Woods,</author></authors></contributors>
<titles><title>Ranking graphs</title><secondary-title>A Handbook</secondary-title></titles>
<volume>3</volume><number>4</number><pages>10-19</pages>
<urls><related-urls><url>https://a.org/b_c?d=1%202</url></related-urls></urls>
<keywords><keyword>Humans</keyword><keyword>to read</keyword></keywords></record></records></xml>"""
CSL = json.dumps(
    {
        "id": "ash2020",
        "type": "chapter",
        "title": "Ranking graphs",
        "author": [{"family": "Ash", "given": "B."}, {"literal": "Deep Woods"}],
        "container-title": "A Handbook",
        "volume": 3,
        "issue": "4",
        "page": "10-19",
        "URL": "https://a.org/b_c?d=1%202",
        "keyword": "Humans, to read",
    }
)
every_format = pytest.mark.parametrize("text", [RIS, BIBTEX, ENW, XML, CSL], ids=range(5))


def paper_of(text):
    ((_, paper),) = records(text)
    return paper


def values(ris, tag):
    return [line[6:] for line in ris.splitlines() if line.startswith(f"{tag}  - ")]


@every_format
def test_to_ris(text):
    ris = ris_record(paper_of(text), ["humans", "kernels"])
    tags = ("TY", "ID", "VL", "IS", "SP", "EP", "UR")
    expected = ["CHAP", "ash2020", "3", "4", "10", "19", "https://a.org/b_c?d=1%202"]
    assert [value for tag in tags for value in values(ris, tag)] == expected
    assert values(ris, "KW") == ["Humans", "to read", "kernels"]
    assert [name.rstrip(",") for name in values(ris, "AU")] == ["Ash, B.", "Deep Woods"]
    assert paper_of(ris).venue == "A Handbook"


@every_format
def test_to_bibtex(text):
    (entry,) = bibtexparser.parse_string(bibtex_record(paper_of(text), ["To-read", "x"])).entries
    assert (entry.entry_type, entry.key) == ("incollection", "ash2020")
    names = ("author", "booktitle", "volume", "number", "pages", "url", "keywords")
    assert [entry[name] for name in names] == [
        "Ash, B. and {Deep Woods}",
        "A Handbook",
        "3",
        "4",
        "10--19",
        "https://a.org/b_c?d=1%202",
        "Humans, to read, x",
    ]


@every_format
@pytest.mark.parametrize("write", [ris_record, bibtex_record])
def test_a_second_trip_changes_nothing(text, write):
    once = write(paper_of(text), ["kernels"])
    assert sorted(write(paper_of(once), ["kernels"]).splitlines()) == sorted(once.splitlines())


@pytest.mark.parametrize(
    ("ris", "bibtex"), [("BOOK", "book"), ("RPRT", "techreport"), ("THES", "phdthesis")]
)
def test_a_type_and_its_venue_cross_formats(ris, bibtex):
    entry = bibtex_record(paper_of(f"TY  - {ris}\nTI  - T\nT2  - V\nPB  - P\nER  - "), [])
    assert entry.startswith(f"@{bibtex}{{")
    back = ris_record(paper_of(entry), [])
    assert [values(back, tag) for tag in ("TY", "T2", "PB")] == [[ris], ["V"], ["P"]]


def test_ris_keeps_notes_and_attachments():
    ris = ris_record(paper_of(RIS), [])
    assert "BT  - A Handbook\n" in ris
    assert "N1  - Mine.\nSecond line.\nL1  - file:///two  spaces.pdf\n" in ris


def test_kept_text_is_tidied_as_ours_is():
    ris = ris_record(paper_of(XML.replace("to read", "to\xa0re\u0301ad")), [])
    assert values(ris, "KW") == ["Humans", "to réad"]


def test_bibtex_keeps_braces_strings_and_every_note():
    entry = bibtex_record(paper_of(BIBTEX), [])
    kept = ["title = {Ranking {Graphs}}", "month = mar,", "{:a_b.pdf:PDF}", "{One\n\nx < 2}"]
    assert [part for part in kept if part not in entry] == []


def test_a_changed_field_wins_over_the_records_spelling():
    assert "title = {Trees}" in bibtex_record(replace(paper_of(BIBTEX), title="Trees"), [])
    assert values(ris_record(replace(paper_of(RIS), year=2021), []), "PY") == ["2021"]


def test_extracted_phrases_do_not_join_web_of_sciences_author_keywords():
    text = "TY  - JOUR\nTI  - T\nKW  - RANKING\nJ9  - J\nAN  - WOS:000000000000001\nER  - \n"
    assert paper_of(ris_record(paper_of(text), ["trees"])).keyphrases == ()


def test_from_a_store_the_librarys_record_leads_and_others_fill_in(run):
    index = (
        "TY  - JOUR\nTI  - Ranking graphs\nDB  - Scopus\nSP  - 99\nKW  - humans\nKW  - Trees\n"
        "PB  - A Press\nDO  - 10.1000/a\nER  - \n"
    )
    Path("index.ris").write_text(index)
    Path("mine.ris").write_text(RIS.replace("VL", "DO  - 10.1000/a\nVL"))
    run("ingest", "index.ris", "mine.ris")
    ris = run("extract", "--all", "--format", "ris").stdout
    found = [values(ris, tag) for tag in ("TY", "ID", "SP", "PB")]
    assert found == [["CHAP"], ["ash2020"], ["10"], ["A Press"]]
    assert values(ris, "KW")[:3] == ["Humans", "to read", "Trees"]


def test_keys_are_unique_within_one_output(run):
    keys = ["Li2020", "li2020", "Li2020", "Li2020-2", "Ash,B"]
    Path("a.bib").write_text("".join(f"@misc{{{key},\ntitle={{Graphs}}}}\n" for key in keys))
    entries = bibtexparser.parse_string(
        run("extract", "a.bib", "--format", "bibtex").stdout
    ).entries
    written = [entry.key for entry in entries]
    assert len({key.lower() for key in written}) == 5
    assert (written[0], written[3], written[4]) == ("Li2020", "Li2020-2", "AshB")
