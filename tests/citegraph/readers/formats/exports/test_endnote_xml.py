from functools import partial

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

papers = partial(modelled, "endnote-xml")

RECORD = """<record><rec-number>7</rec-number><ref-type name="Journal Article">17</ref-type>
<contributors><authors><author><style>Ash, B.</style></author></authors>
<secondary-authors><author>Editor, E.</author></secondary-authors></contributors>
<titles><title>
  <style face="normal">Graphs of CO</style>
  <style face="subscript">2</style><style face="normal"> flows</style>
</title></titles><periodical><full-title>Graph Letters</full-title></periodical>
<keywords><keyword>Humans</keyword></keywords><dates><year>2020</year></dates>
<abstract><style>We rank.&#xD;It works.</style></abstract><accession-num>123</accession-num>
<urls><related-urls><url>https://link.springer.com/a</url></related-urls></urls>
<electronic-resource-num>10.1000/A</electronic-resource-num>
<remote-database-provider>NLM</remote-database-provider></record>"""


def library(*entries):
    return f'<?xml version="1.0"?><xml><records>{"".join(entries)}</records></xml>'


def test_a_record():
    assert papers(library(RECORD)) == [
        Paper(
            id="10.1000/a",
            title="Graphs of CO2 flows",
            abstract="We rank. It works.",
            doi="10.1000/a",
            year=2020,
            venue="Graph Letters",
            authors=("Ash, B.",),
            ids=("pmid:123",),
        )
    ]


def test_a_record_number_is_no_id():
    entry = "<record><rec-number>1</rec-number><titles><title>{}</title></titles></record>"
    assert papers(library(*map(entry.format, "AB"))) == [Paper(title="A"), Paper(title="B")]


def test_a_record_without_text_costs_only_itself():
    problem, (_, paper) = records(library("<record><rec-number>1</rec-number></record>", RECORD))
    assert "neither a title" in problem.cause
    assert paper.doi == "10.1000/a"
