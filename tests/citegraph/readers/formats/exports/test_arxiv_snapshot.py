import json

import pytest

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled

RECORD = {
    "id": "2001.00001",
    "authors": 'Ann Oak (Roof Lab), Bo \\"Olm and C. Ash',
    "title": "Moss on\n  roofs",
    "journal-ref": None,
    "abstract": "  Moss\ngrows.\n",
    "update_date": "2023-02-01",
}


def paper_of(**fields):
    (paper,) = modelled("arxiv-snapshot", json.dumps(RECORD | fields))
    return paper


def test_a_record():
    created = ["Tue, 31 Dec 2019 21:00:00 GMT", "Mon, 1 Mar 2021 10:00:00 GMT"]
    assert paper_of(
        versions=[{"created": date} for date in created],
        authors_parsed=[["Oak", "Ann", "Jr", "Roof Lab"], ["Ölm", "Bo", ""]],
        doi="10.1000/moss",
    ) == Paper(
        id="2001.00001",
        title="Moss on roofs",
        abstract="Moss grows.",
        doi="10.1000/moss",
        year=2019,
        authors=("Oak, Ann, Jr", "Ölm, Bo"),
        ids=("arxiv:2001.00001",),
    )


@pytest.mark.parametrize(("number", "year"), [("2001.00001", 2020), ("hep-th/9901001", 1999)])
def test_a_copy_without_versions_or_parsed_names(number, year):
    paper = paper_of(id=number, versions=["v1"])
    assert (paper.year, paper.authors) == (year, ("Ann Oak", "Bo Ölm", "C. Ash"))


def test_lines_that_a_user_gave_keyphrases_are_paper_lines():
    (paper,) = modelled("paper-lines", json.dumps(RECORD | {"keyphrases": ["moss"]}))
    assert paper.keyphrases == ("moss",)
