import json
from functools import partial

from citegraph.paper import Paper, Reference
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import papers_of, read, records

papers = partial(modelled, "csl-json")


def test_an_item():
    item = {
        "id": 7,
        "type": "article-journal",
        "title": "Ranking <i>graphs</i>",
        "abstract": "<jats:title>Abstract</jats:title><jats:p>One.</jats:p><jats:p>Two.</jats:p>",
        "author": [
            {"family": "Author", "given": "A.", "non-dropping-particle": "van"},
            {"literal": "A Group"},
        ],
        "issued": {"date-parts": [["2014", 2]]},
        "container-title": "Graph Letters",
        "keyword": "ranking, graphs",
        "note": "PMID: 123\nPMCID: PMC45",
    }
    assert papers(json.dumps([item], indent=1)) == [
        Paper(
            id="pmid:123",
            title="Ranking graphs",
            abstract="One. Two.",
            year=2014,
            venue="Graph Letters",
            authors=("van Author, A.", "A Group"),
            keyphrases=("ranking", "graphs"),
            ids=("pmid:123", "pmcid:45"),
        )
    ]


def test_a_crossref_answer():
    work = {"DOI": "10.1000/a", "type": "journal-article", "title": ["T"]}
    work["reference"] = [{"DOI": "10.1000/B"}]
    assert papers(json.dumps({"message": {"items": [work]}})) == [
        Paper(title="T", doi="10.1000/a", references=(Reference(ids=("doi:10.1000/b",)),))
    ]


def test_an_item_without_text_is_named_by_line():
    _, problem = records('[\n{"type": "book", "title": "T", "issued": {}},\n{"type": "book"}\n]')
    assert (problem.line, problem.cause) == (3, "the record has neither a title nor an abstract")


def test_a_paper_line_with_a_type_is_not_claimed():
    assert records('{"title": "T", "type": "journal-article", "year": 2020}')[0][0] == "paper-lines"


def test_real_files(shared):
    found = list(read([shared / "formats/exports/csl-json"]))
    assert [name for name, _ in found] == ["csl-json"] * (36 + 8 + 9)
    assert not any("jats:" in paper.abstract for _, paper in found)


def test_whole_numbers_may_have_a_decimal_point():
    item = '{"title": "Moss", "PMID": 123.0, "issued": {"date-parts": [[2010.0]]}}'
    [paper] = papers_of("csl-json", item)
    assert (paper.year, paper.ids) == (2010, ("pmid:123",))
