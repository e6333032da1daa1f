"""What indexers assigned, in each format that has it."""

import pytest

from citegraph.services import europe_pmc, openalex
from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.reading import records

BOTH = ("Models, Biological", "Humans")
KW = "KW  - *Models, Biological\nKW  - Humans\n"
OAI = """<OAI-PMH xmlns:dc="http://purl.org/dc/elements/1.1/"><record><header>
<identifier>oai:{}:1</identifier></header><metadata><dc:title>Moss</dc:title>
<dc:subject>Models, Biological; Humans</dc:subject><dc:subject>ddc:580</dc:subject>
</metadata></record></OAI-PMH>"""
SCOPUS = "@article{{a, title={{Moss}}, keywords={{{}}}, {} source={{Scopus}}}}"
INDEXED = {
    "medline": "PMID- 1\nTI  - Moss\nMH  - *Models, Biological/methods/*trends\nMH  - Humans\n"
    "MH  - Humans/genetics\nMHDA- 2020/01/01\n",
    "eric": "OWN - ERIC\nTI  - Moss\nOT  - Models, Biological\nOT  - Humans\n",
    "pubmed": """<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>Moss
    </ArticleTitle></Article><MeshHeadingList><MeshHeading><DescriptorName>Models, Biological
    </DescriptorName><QualifierName>methods</QualifierName></MeshHeading><MeshHeading>
    <DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation>
    </PubmedArticle>""",
    "oai": OAI.format("a.org"),
    "jats": """<article><front><article-meta><title-group><article-title>Moss</article-title>
    </title-group><kwd-group kwd-group-type="MeSH"><kwd>Models, Biological/methods</kwd>
    <kwd>Humans</kwd></kwd-group><kwd-group kwd-group-type="abbreviations"><kwd>DNA</kwd>
    </kwd-group></article-meta></front></article>""",
    "cochrane": "Record #1 of 1\nID: CN-1\nTI: Moss\nKY: Models, Biological [*a; b]; Humans\n",
    "embase": "TY  - JOUR\nUR  - https://www.embase.com/a\nU2  - L1\nDB  - Embase\nT1  - Moss\n"
    f"{KW}ER  - \n",
    "ovid": f"TY  - JOUR\nID  - 1\nT1  - Moss\nY1  - 2020//\n{KW}ER  - \n",
    "cochrane ris": "TY  - JOUR\nAN  - CN-1\nTI  - Moss\nJA  - Roofs\n"
    f"UR  - https://www.cochranelibrary.com/a\n{KW}ER  - \n",
    "scopus": SCOPUS.format("Models, Biological; Humans", ""),
    "scopus table": 'Title,Index Keywords\nMoss,"Models, Biological; Humans; humans"\n',
    "ieee": "Document Title,Mesh_Terms,INSPEC Non-Controlled Terms,IEEE Terms\n"
    'Moss,"Models, Biological/methods",wet roofs,Humans\n',
    "one row a subject": 'id,title,subjects\n1,Moss,"Models, Biological"\n1,Moss,Humans\n',
}


def paper_of(text, **options):
    ((_, paper),) = records(text, **options)
    return paper


@pytest.mark.parametrize("name", INDEXED)
def test_subjects_are_not_keyphrases(name):
    paper = paper_of(INDEXED[name])
    assert (paper.subjects, paper.keyphrases) == (BOTH, ())


@pytest.mark.parametrize("name", INDEXED)
@pytest.mark.parametrize("write", [ris_record, bibtex_record])
def test_extracted_phrases_do_not_come_back_as_subjects(name, write):
    assert paper_of(write(paper_of(INDEXED[name]), ["kernels"])).subjects == ()


@pytest.mark.parametrize(
    "text",
    [
        OAI.format("CiteSeerX.psu"),
        "Article Title,Keywords Plus\nMoss,GROWTH\n",
        "Title,Subjects\nMoss,24\n",
        f"TY  - JOUR\nTI  - Moss\nDB  - Scopus\n{KW}ER  - \n",
        f"TY  - JOUR\nTI  - Moss\nUR  - https://www.embase.com/a\nDB  - Embase\n{KW}ER  - \n",
        SCOPUS.format("to read", "file={a.pdf},"),
    ],
)
def test_terms_that_no_indexer_is_known_to_have_given(text):
    assert paper_of(text).subjects == ()


def test_scopus_used_to_part_its_thesauri_with_a_comma():
    text = SCOPUS.format("moss;  slate, Humans;  Models, Biological, roof", "pubmed_id={1},")
    assert paper_of(text).subjects == ("moss", "slate", "Humans", "Models, Biological", "roof")


def test_embase_parts_terms_with_commas():
    cell = "2,4 d (drug therapy, adverse drug reaction), autophagy (cellular)"
    paper = paper_of(f'Title,Emtree Drug Index Terms\nMoss,"{cell}"\n')
    assert paper.subjects == ("2,4 d", "autophagy (cellular)")


def test_a_named_column():
    text = "Title,Keywords,MeSH terms\nMoss,a; b,c\n"
    paper = paper_of(text, columns={"subjects": "Keywords"})
    assert (paper.subjects, paper.keyphrases) == (("a", "b"), ())


def test_services():
    work = {"title": "Moss", "mesh": [{"descriptor_name": name} for name in BOTH * 2]}
    headings = {"meshHeading": [{"descriptorName": name} for name in BOTH]}
    assert openalex._found(work).paper.subjects == BOTH
    assert europe_pmc._found({"title": "Moss", "meshHeadingList": headings}).paper.subjects == BOTH
