import io

import pytest

from citegraph.paper import Context, Reference
from citegraph.readers import ReadOptions
from tests.citegraph.readers.reading import read

BEFORE = "Moss is found on every shore that the tide reaches twice a day"
PARSCIT = f"""<algorithms version="110505"><algorithm name="SectLabel"><variant>
<title>Tides and Their\nMoss</title><author>A. Author and B. Author</author>
<sectionHeader>Abstract</sectionHeader>
<bodyText>We count the low-\ntide moss of sev-\neral shores at low-tide.</bodyText>
<keyword>Keywords: tide tables, moss\ngrowth.</keyword>
<sectionHeader>1 Shores</sectionHeader><bodyText>{BEFORE} (Other, 1999) and</bodyText>
<note>Proceedings of the 2008 Moss Meeting, pages 1-2</note>
<table>wet 12 dry 3 (Other, 1999) damp 7</table><bodyText>it grows "fast".</bodyText>
</variant></algorithm><algorithm name="ParsHed"><variant><title>Tides and Moss</title>
<author>A Author</author><abstract>We count the lowtide of shores at low-tide.</abstract>
</variant></algorithm><algorithm name="ParsCit"><citationList><citation>
<authors><author>C Other</author></authors><title>Counting moss.</title>
<date>1999</date><contexts>
<context citStr="Other, 1999">bles, moss growth. 1 Shores {BEFORE} (Other, 1999) and Proceedings
of the 2008 Moss Meeting, pages 1-2 wet 12 dry 3 (Other, 1999) damp 7
it grows &amp;quot;fast</context>
<context citStr="Other, 1999">Meeting, pages 1-2 wet 12 dry 3 (Other, 1999) damp 7
it grows</context>
</contexts><rawString>Raw.</rawString></citation></citationList></algorithm></algorithms>"""


def records(text, **options):
    return list(read([io.BytesIO(text.encode())], ReadOptions(**options)))


def test_the_header_is_mended_from_the_labelled_text():
    [(name, paper)] = records(PARSCIT)
    assert (name, paper.title, paper.year) == ("parscit", "Tides and Their Moss", 2008)
    assert paper.abstract == "We count the low-tide moss of several shores at low-tide."
    assert paper.authors == ("A. Author", "B. Author")
    assert paper.keyphrases == ("tide tables", "moss growth")
    assert paper.references == (Reference("Counting moss", ("C Other",), 1999, (), "Raw."),)


def test_keywords_tables_and_footers_stay_out_of_contexts():
    [(_, paper)] = records(PARSCIT)
    text = f'1 Shores {BEFORE} (=-=Other, 1999-=-) and it grows "fast'
    assert paper.citing_contexts == (Context(text, section="1 Shores", reference=0),)


def test_without_citstr_the_marker_finds_the_mention():
    [(_, paper)] = records(
        """<algorithms><algorithm name="ParsHed"><title>Moss</title></algorithm>
        <algorithm name="ParsCit"><citationList><citation><marker>[1]</marker><contexts>
        <context>[1] and [11] say [2, 1] so, and more</context></contexts></citation>
        </citationList></algorithm></algorithms>"""
    )
    assert paper.citing_contexts[0].text == "[1] and [11] say =-=[2, 1]-=- so, and more"


def test_references_alone_say_how_to_get_the_rest():
    [problem] = records('<algorithm name="ParsCit"><citationList/></algorithm>')
    assert "-m extract_all" in problem.cause


@pytest.mark.parametrize(
    ("citing", "cited"),
    [("A00-1004", "A00-1019"), ("D10-1123", "D08-1009"), ("D09-1067", "D08-1007")],
)
def test_real_papers_name_each_other(shared, citing, cited):
    folder = shared / "formats/citeseerx/parscit"
    [(_, source), (_, target)] = read([folder / f"{citing}.xml", folder / f"{cited}.xml"])
    [entry] = [r for r in source.references if r.title.lower() == target.title.lower()]
    assert entry.authors[0].split()[-1] == target.authors[0].split()[-1]
    assert all("=-=" in context.text for context in source.citing_contexts)
