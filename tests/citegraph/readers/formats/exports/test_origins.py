"""Index terms are not the authors' keywords, whoever passed them on."""

import json
from dataclasses import replace

import pytest

from citegraph.fullness import kept_fields
from citegraph.readers import Caveat
from tests.citegraph.readers.reading import records

RAYYAN = "key,title,url,keywords,pubmed_id,pmc_id\nrayyan-1,Moss,{},moss;slate,,\n"
OVID = (
    "TY  - JOUR\n{}T1  - Moss\nY1  - {}\nKW  - moss\nKW  - slate\nUR  - https://mdpi.com/1\nER  - "
)


def tagged(accession, *lines):
    return "\n".join(["PT J", "TI Moss", *lines, f"UT {accession}", "ER"])


def terms(text, **options):
    (paper,) = (item[1] for item in records(text, **options) if not isinstance(item, Caveat))
    return paper.keyphrases, paper.subjects


@pytest.mark.parametrize(
    "text",
    [
        RAYYAN.format(""),
        "key,title,keywords\nrayyan-1,Moss,moss;slate\n",
        "Reference Type,Title,Keywords\nJournal Article,Moss,moss; slate\n",
        "Title,Keywords,URL\nMoss,moss; slate,https://www.embase.com/1\n",
        "Title,Keywords\nMoss,Humans; Female; Moss\n",
        "@article{rayyan-1, title={Moss}, keywords={moss, slate}}",
        "@article{RN1, title={Moss}, keywords={*Bryophyta/growth\nRoofs}}",
        "@article{a, title={Moss}, keywords={moss; slate}, unique-id={CABI:1}}",
        json.dumps({"type": "article-journal", "title": "Moss", "keyword": "nonhuman, moss"}),
    ],
)
def test_terms_that_may_be_anyones(text):
    assert terms(text) == ((), ())


@pytest.mark.parametrize(
    "text",
    [
        tagged("CABI:1", "DE moss", "OR slate"),
        tagged("FSTA:1", "DE moss; slate"),
        tagged("ZOOREC:ZOOR1", "DE moss [slate /", "   / ]."),
        OVID.format("DB  - CAB Abstracts <1973 to 2024 Week 20>\nID  - 1\n", "2020"),
        OVID.format("DB  - Agricola\nID  - 1\n", "2020//"),
        "ORN,VN,TI,AU,SO,SH\n1,Ovid Technologies,Moss,Oak A,Roofs,*moss/\n".replace(
            "*moss/", '"*moss/\n\nslate/"'
        ),
    ],
)
def test_descriptors_are_subjects(text):
    assert terms(text) == ((), ("moss", "slate"))


@pytest.mark.parametrize(
    "text",
    [
        RAYYAN.format("https://www.sciencedirect.com/1"),
        "Title,Keywords,URL\nMoss,moss; slate,https://pubmed.ncbi.nlm.nih.gov/1\n",
        "Title,Author Keywords,URL\nMoss,moss; slate,https://www.embase.com/1\n",
        tagged("WOS:000000000000001", "DE moss; slate", "ID GROWTH"),
        tagged("SCIELO:S000000001", "DE moss; slate"),
        tagged("MEDLINE:1", "ID moss; slate"),
    ],
)
def test_the_authors_keywords_are_not_dropped(text):
    assert terms(text) == (("moss", "slate"), ())


@pytest.mark.parametrize(
    "headings",
    [
        "Humans. Models, Biological / *trends; methods. St. Lucia.",
        "Humans; *Models, Biological / trends; methods; St. Lucia",
    ],
)
def test_medline_through_web_of_science(headings):
    assert terms(tagged("MEDLINE:1", f"MH {headings}", "ID moss")) == (
        ("moss",),
        ("Humans", "Models, Biological", "St. Lucia"),
    )


def test_a_table_says_that_it_passed_keywords_over_and_how_to_have_them():
    text = "Title,Keywords\nMoss,nonhuman; moss\n"
    assert '`columns={"keyphrases": "Keywords"}`' in records(text)[0].cause
    assert terms(text, columns={"keyphrases": "Keywords"}) == (("nonhuman", "moss"), ())


@pytest.mark.parametrize(
    ("text", "stored", "stay"),
    [
        ("key,title,keywords\nrayyan-1,Moss,article;slate\n", ("article", "slate"), False),
        ("key,title,keywords\nrayyan-1,Moss,article;slate\n", ("wet roofs",), True),
        ("PT J\nTI Moss\nDE Apis [Diet / ] [Wales].\nUT ZOOREC:ZOOR1\nER\n",
         ("Apis [Diet / ] [Wales]",), False),
    ],
)  # fmt: skip
def test_index_terms_stored_as_keywords_go_when_their_file_is_read_again(text, stored, stay):
    [paper] = (item[1] for item in records(text) if isinstance(item, tuple))
    kept = kept_fields(paper, replace(paper, keyphrases=stored), is_same_file=True)
    assert ("keyphrases" in kept) == stay
