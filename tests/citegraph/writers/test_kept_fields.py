"""What tables and databases say beyond our fields goes back, and so does an abstract's wording."""

import json
from dataclasses import replace
from pathlib import Path

import bibtexparser
import pytest

from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.writers.test_round_trip import paper_of, values

EXPORTS = {
    "zotero": "Key,Item Type,Title,Pages,Issue,Volume,Manual Tags,Automatic Tags\n"
    "AB12,journalArticle,Moss,10-19,4,3,Humans,Roofs\n",
    "scopus": "Title,Source title,Volume,Issue,Page start,Page end,Index Keywords,EID\n"
    "Moss,Roof Notes,3.0,4.0,10.0,19.0,Humans; Roofs,2-s2.0-1\n",
    "web of science sheet": "Article Title,Keywords Plus,Volume,Issue,Start Page,End Page\n"
    "Moss,Humans; Roofs,3,4,10,19\n",
    "typed": "TITLE;vol.;Number;Pages;tags\nMoss;3;4;10–19;Humans|Roofs\n",
    "one row a subject": "id,title,volume,issue,pages,subjects\n"
    "1,Moss,3,4,10-19,Humans\n1,Moss,3,4,10-19,Roofs\n",
    "web of science": "PT J\nTI Moss\nID Humans;\n   Roofs\nVL 3\nIS 4\nBP 10\nEP 19\nER\n",
    "web of science tabs": "PT\tTI\tID\tVL\tIS\tBP\tEP\tPY\n"
    "J\tMoss\tHumans; Roofs\t3\t4\t10\t19\t2020\n",
    "medline": "PMID- 1\nTI  - Moss\nVI  - 3\nIP  - 4\nPG  - 10-19\nMH  - Humans\nMH  - Roofs\n",
    "refworks": "RT Journal Article\nT1 Moss\nVO 3\nIS 4\nSP 10\nOP 19\nK1 Humans\nK1 Roofs\n",
    "pubmed": """<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><JournalIssue>
    <Volume>3</Volume><Issue>4</Issue></JournalIssue></Journal><ArticleTitle>Moss</ArticleTitle>
    <Pagination><MedlinePgn>10-19</MedlinePgn></Pagination></Article><MeshHeadingList>
    <MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading>
    <MeshHeading><DescriptorName>Roofs</DescriptorName></MeshHeading>
    </MeshHeadingList></MedlineCitation></PubmedArticle>""",
}


def entry_of(paper, phrases=()):
    (entry,) = bibtexparser.parse_string(bibtex_record(paper, phrases)).entries
    return entry


@pytest.mark.parametrize("name", EXPORTS)
def test_volume_pages_and_tags_go_back(name):
    paper = paper_of(EXPORTS[name])
    ris, entry = ris_record(paper, ["slate"]), entry_of(paper, ["slate"])
    assert [value for tag in ("VL", "IS", "SP", "EP") for value in values(ris, tag)] == [
        *("3", "4", "10", "19")
    ]
    assert values(ris, "KW") == ["Humans", "Roofs", "slate"]
    written = [entry[field] for field in ("volume", "number", "pages", "keywords")]
    assert written == ["3", "4", "10--19", "Humans, Roofs, slate"]
    assert paper.keyphrases == paper_of(ris).keyphrases == ()


def test_a_zotero_row():
    paper = paper_of(
        "Key,Item Type,Author,Title,Url,Editor,Extra,File Attachments,Date Added\n"
        'AB12,book,"Van Oak, Ann Beth; Deep Woods",Moss,https://a.org/1,"Elm, Bo",'
        "Read twice PMID: 12 Citation Key: oak2020,/a/1.pdf; /a/2.pdf,2024-01-02 10:00:00\n"
    )
    ris = ris_record(paper, [])
    assert {tag: values(ris, tag) for tag in ("TY", "ID", "AU", "A3", "M2", "L1", "N1")} == {
        "TY": ["BOOK"],
        "ID": ["oak2020"],
        "AU": ["Van Oak, Ann Beth", "Deep Woods"],
        "A3": ["Elm, Bo"],
        "M2": ["Read twice", "PMID: 12", "Citation Key: oak2020"],
        "L1": ["/a/1.pdf", "/a/2.pdf"],
        "N1": [],
    }
    entry = entry_of(paper)
    assert (entry.entry_type, entry.key, entry["url"]) == ("book", "oak2020", "https://a.org/1")
    assert (entry["editor"], entry["annote"]) == ("Elm, Bo", "Read twice")


def test_columns_that_no_tag_fits_go_into_a_note():
    paper = paper_of("Title,Number,My rating,Text of the paper\nMoss,7,good," + "word " * 3000)
    assert "N1  - Other fields:\nNumber: 7\nMy rating: good\nID" in ris_record(paper, [])
    assert entry_of(paper)["annote"] == "Other fields:\nNumber: 7\nMy rating: good"


def test_a_table_with_only_our_fields_keeps_nothing_twice():
    assert paper_of("id,title,abstract,year,keywords\n1,Moss,It grows.,2020,a; b\n").originals == ()


ABSTRACT = "Abstract: Moss <i>grows</i>.\nIt spreads. © 2020 A Press"
WITH_ABSTRACT = {
    "ris": f"TY  - JOUR\nTI  - Moss\nAB  - {ABSTRACT}\nER  - \n",
    "ris N2": f"TY  - JOUR\nT1  - Moss\nN2  - {ABSTRACT}\nER  - \n",
    "endnote": f"%0 Journal Article\n%T Moss\n%X {ABSTRACT}\n",
    "table": f'Title,Abstract\nMoss,"{ABSTRACT}"\n',
    "csl": json.dumps({"type": "article-journal", "title": "Moss", "abstract": ABSTRACT}),
    "bibtex": "@misc{a, title={Moss}, abstract={%s}}" % ABSTRACT.replace("\n", "\n\n"),  # noqa: UP031
}


@pytest.mark.parametrize("name", WITH_ABSTRACT)
def test_an_abstract_goes_back_as_it_came(name):
    paper = paper_of(WITH_ABSTRACT[name])
    assert paper.abstract == "Moss grows. It spreads."
    assert f"\nAB  - {ABSTRACT}\n" in ris_record(paper, [])
    assert entry_of(paper)["abstract"] == ABSTRACT.replace("\n", "\n\n")


@pytest.mark.parametrize("name", WITH_ABSTRACT)
@pytest.mark.parametrize("write", [ris_record, bibtex_record])
@pytest.mark.parametrize("abstract", ["It dies.", ""])
def test_a_corrected_abstract_wins(name, write, abstract):
    paper = replace(paper_of(WITH_ABSTRACT[name]), abstract=abstract)
    assert paper_of(write(paper, [])).abstract == abstract


def test_from_a_store_the_librarys_abstract_leads(run):
    Path("mine.ris").write_text(
        "TY  - JOUR\nTI  - Moss\nAB  - Moss grows.\nDO  - 10.1000/a\nID  - 1\nER  - \n"
    )
    Path("index.csv").write_text(
        "Title,Source title,Volume,Abstract,DOI,EID\n"
        "Moss,Roof Notes,3,Moss grows. (C) 2020 A Press,10.1000/a,2-s2.0-1\n"
    )
    run("ingest", "index.csv", "mine.ris")
    ris = run("extract", "--all", "--format", "ris").stdout
    assert [values(ris, tag) for tag in ("AB", "VL", "ID")] == [["Moss grows."], ["3"], ["1"]]
