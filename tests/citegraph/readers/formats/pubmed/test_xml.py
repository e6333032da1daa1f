import io

from citegraph.readers import ReadOptions
from citegraph.readers.base import Withdrawal
from tests.citegraph.readers.reading import read

ARTICLE = """<PubmedArticle><MedlineCitation><PMID Version="1">45</PMID><Article><Journal>
<JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue>
<Title>Moss Letters</Title></Journal><ArticleTitle>[Tides and <i>Bryum</i>].</ArticleTitle>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/Moss</ELocationID>
<Abstract><AbstractText Label="AIM">CO<sub>2</sub> rose.</AbstractText>
<AbstractText Label="RESULTS">It fell.</AbstractText>
<CopyrightInformation>© 1998</CopyrightInformation></Abstract><AuthorList>
<Author><LastName>Author</LastName><ForeName>A</ForeName></Author>
<Author><CollectiveName>Moss Group</CollectiveName></Author></AuthorList></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
</CommentsCorrectionsList><KeywordList Owner="NASA"><Keyword>Space</Keyword></KeywordList>
<KeywordList Owner="NOTNLM"><Keyword>tides</Keyword><Keyword>moss beds</Keyword></KeywordList>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="pmc">PMC123</ArticleId>
</ArticleIdList><ReferenceList><Reference>
<Citation>Other B, Author C. Counting moss at low tide. Moss Lett. 1990;3:1-2.</Citation>
<ArticleIdList><ArticleId IdType="doi">10.5555/other</ArticleId>
<ArticleId IdType="pubmed">7</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>"""
CHAPTER = """<PubmedBookArticle><BookDocument><PMID>46</PMID><Book>
<BookTitle>The Moss Book</BookTitle><PubDate><Year>2001</Year></PubDate>
<AuthorList Type="editors"><Author><LastName>Editor</LastName></Author></AuthorList></Book>
<ArticleTitle>Shores</ArticleTitle><Abstract><AbstractText>On shores.</AbstractText></Abstract>
</BookDocument></PubmedBookArticle>"""


def records(text, **options):
    return list(read([io.BytesIO(text.encode())], ReadOptions(**options)))


def test_an_article():
    [(name, paper)] = records(f"<PubmedArticleSet>{ARTICLE}</PubmedArticleSet>")
    assert (name, paper.id, paper.doi) == ("pubmed", "pmid:45", "10.5555/moss")
    assert paper.ids == ("pmid:45", "doi:10.5555/moss", "pmcid:123")
    assert (paper.title, paper.abstract) == ("Tides and Bryum", "CO2 rose. It fell.")
    assert (paper.year, paper.venue) == (1998, "Moss Letters")
    assert (paper.authors, paper.keyphrases) == (
        ("Author, A", "Moss Group"),
        ("tides", "moss beds"),
    )
    [cited] = paper.references
    assert (cited.title, cited.authors) == ("Counting moss at low tide", ("Other, B",))
    assert (cited.year, cited.ids) == (1990, ("pmid:7", "doi:10.5555/other"))


def test_a_chapter_and_a_deletion():
    deletion = "<DeleteCitation><PMID>3</PMID><PMID>9</PMID></DeleteCitation>"
    *gone, (_, paper) = records(f"<PubmedArticleSet>{deletion}{CHAPTER}</PubmedArticleSet>")
    cause = "PubMed has deleted this record"
    assert gone == [Withdrawal("<stream>", cause, id=f"pmid:{n}", format="pubmed") for n in (3, 9)]
    assert (paper.id, paper.title, paper.abstract) == ("pmid:46", "Shores", "On shores.")
    assert (paper.year, paper.venue, paper.authors) == (2001, "The Moss Book", ())
