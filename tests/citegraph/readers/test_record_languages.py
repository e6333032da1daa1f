"""The language that a record names, and the side of a bilingual record that is read."""

import csv
import io
import json

import pytest

import kor_cite

PT = "Exclusão digital nas escolas rurais"
PT_TEXT = "Este trabalho analisa a exclusão digital nas escolas rurais do Brasil e as suas causas."
ES = "Brecha digital en las escuelas rurales"
ES_TEXT = "Este trabajo analiza la brecha digital en las escuelas rurales de Brasil y sus causas."
EN = "The digital divide in rural schools"
EN_TEXT = "This work analyses the digital divide in the rural schools of Brazil and its causes."


def table(cells):
    text = io.StringIO()
    csv.writer(text).writerows([cells.keys(), cells.values()])
    return text.getvalue()


def oai(fields):
    return (
        '<OAI-PMH xmlns:dc="http://purl.org/dc/elements/1.1/"><record><header><identifier>'
        f"oai:repo:1</identifier></header><metadata>{fields}</metadata></record></OAI-PMH>"
    )


def pubmed(article, rest=""):
    return (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID>"
        f"<Article>{article}</Article>{rest}</MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )


def read(text, **options):
    [paper] = kor_cite.read_papers(io.BytesIO(text.encode()), **options)
    return paper


NAMING_PORTUGUESE = {
    "paper line": json.dumps({"title": PT, "Language": "Português"}),
    "RIS": f"TY  - JOUR\nTI  - {PT}\nLA  - por\nER  - \n",
    "EndNote": f"%0 Journal Article\n%T {PT}\n%G Portuguese\n",
    "BibTeX": f"@article{{a, title = {{{PT}}}, language = {{Portugu{{\\^e}}s}}}}",
    "BibLaTeX": f"@article{{a, title = {{{PT}}}, langid = {{brazilian}}}}",
    "CSL": json.dumps([{"id": "a", "type": "article-journal", "title": PT, "language": "pt-BR"}]),
    "Web of Science": f"PT J\nTI {PT}\nLA Portuguese\nUT WOS:000000000000001\nER\n",
    "table": table({"Title": PT, "Language of Original Document": "Portuguese"}),
    "DSpace": table({"id": "1", "dc.title[en_US]": PT, "dc.language.iso[en_US]": "pt_BR"}),
    "DSpace's tag": table({"id": "1", "dc.title[pt_BR]": PT, "dc.language.iso": "other"}),
    "OAI-PMH": oai(f"<dc:title>{PT}</dc:title><dc:language>por</dc:language>"),
    "xml:lang": oai(f'<dc:title xml:lang="pt-BR">{PT}</dc:title>'),
    "EPrints": json.dumps([{"eprintid": 1, "title": PT, "language": "pt"}]),
    "MEDLINE": f"PMID- 1\nTI  - [Not Available].\nTT  - {PT}\nLA  - por\n",
}


@pytest.mark.parametrize("format", NAMING_PORTUGUESE)
def test_a_record_names_its_language(format):
    paper = read(NAMING_PORTUGUESE[format])
    assert (paper.title, paper.language) == (PT, "pt")


@pytest.mark.parametrize(
    "text",
    [
        "PMID- 1\nTI  - [Rural schools].\nLA  - por\n",
        table({"Title": EN, "Language": "Portuguese"}),
    ],
)
def test_a_title_that_a_database_translated_is_english(text):
    assert read(text).language == "en"


MULTILINGUAL = {
    "DSpace": table(
        {"id": "1", "dc.language.iso": "por", "dc.title[pt_BR]": PT}
        | {"dc.title.alternative[es]": ES, "dc.title.alternative[en]": EN}
        | {"dc.description.abstract[es]": ES_TEXT, "dc.description.abstract[pt_BR]": PT_TEXT}
        | {"dc.description.abstract[en]": EN_TEXT}
    ),
    "DSpace with one tag for all": table(
        {"id": "1", "dc.title[pt_BR]": PT, "dc.title.alternative[pt_BR]": EN}
        | {"dc.description.abstract[pt_BR]": f"{ES_TEXT}||{EN_TEXT}||{PT_TEXT}"}
    ),
    "OAI-PMH": oai(
        "".join(f"<dc:title>{title}</dc:title>" for title in (ES, PT, EN))
        + "".join(
            f"<dc:description>{text}</dc:description>" for text in (ES_TEXT, PT_TEXT, EN_TEXT)
        )
    ),
    "EPrints": json.dumps(
        {
            "eprintid": 1,
            "title": [{"name": PT, "lang": "pt"}, {"name": EN, "lang": "en"}],
            "abstract": [{"name": PT_TEXT, "lang": "pt"}, {"name": EN_TEXT, "lang": "en"}],
        }
    ),
    "MEDLINE": f"PMID- 1\nTI  - [{EN}].\nAB  - {EN_TEXT}\nLA  - por\nTT  - {PT}\nOAB - {PT_TEXT}\n",
    "PubMed": pubmed(
        f"<ArticleTitle>[{EN}].</ArticleTitle><Abstract><AbstractText>{EN_TEXT}</AbstractText>"
        f"</Abstract><Language>por</Language><VernacularTitle>{PT}</VernacularTitle>",
        f'<OtherAbstract Language="por"><AbstractText>{PT_TEXT}</AbstractText></OtherAbstract>',
    ),
    "JATS": (
        f'<article xml:lang="pt"><front><article-meta><title-group><article-title>{PT}'
        f'</article-title><trans-title-group xml:lang="en"><trans-title>{EN}</trans-title>'
        f"</trans-title-group></title-group><abstract><p>{PT_TEXT}</p></abstract>"
        f'<trans-abstract xml:lang="en"><p>{EN_TEXT}</p></trans-abstract>'
        "</article-meta></front></article>"
    ),
}


@pytest.mark.parametrize("format", MULTILINGUAL)
@pytest.mark.parametrize(
    ("wanted", "side"),
    [(None, (EN, EN_TEXT, "en")), ("pt", (PT, PT_TEXT, "pt")), ("de", (EN, EN_TEXT, "en"))],
)
def test_the_english_side_is_read_unless_the_record_has_the_wanted_one(format, wanted, side):
    paper = read(MULTILINGUAL[format], language=wanted)
    assert (paper.title, paper.abstract, paper.language) == side


def test_the_keywords_are_those_of_the_wanted_side():
    keywords = {"dc.subject.keyword[en]": "schools", "dc.subject.keyword[pt_BR]": "escolas"}
    text = table({"id": "1", "dc.title": PT} | keywords)
    assert read(text).keyphrases == ("schools",)
    assert read(text, language="Portuguese").keyphrases == ("escolas",)


@pytest.mark.parametrize("format", ["OAI-PMH", "PubMed"])
def test_ingesting_the_other_side_replaces_the_first(format, tmp_path):
    (tmp_path / "records.xml").write_text(MULTILINGUAL[format], encoding="utf-8")
    with kor_cite.Library(tmp_path / "store.db") as library:
        for wanted, side in (None, EN_TEXT), ("pt", PT_TEXT), (None, EN_TEXT):
            library.ingest(tmp_path / "records.xml", language=wanted)
            assert [paper.abstract for paper in library.papers()] == [side]


def test_a_wanted_language_that_is_none_is_refused():
    with pytest.raises(kor_cite.OptionError, match="`language` must be a language's code"):
        read(MULTILINGUAL["DSpace"], language="portugal!")
