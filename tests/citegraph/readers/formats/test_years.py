"""The year is that of publication: early access counts, and a deposit does not."""

import json

import pytest

from tests.citegraph.readers.formats.test_oai_pmh import record, response
from tests.citegraph.readers.reading import records


def harvested(*dates):
    fields = "".join(f"<dc:date>{date}</dc:date>" for date in dates)
    return response(record("oai:example.org:1", f"<dc:title>Moss</dc:title>{fields}"))


def crossref(**years):
    dates = {name.replace("_", "-"): {"date-parts": [[year]]} for name, year in years.items()}
    return json.dumps({"type": "journal-article", "title": ["Moss"]} | dates)


@pytest.mark.parametrize(
    "text",
    [
        "Title,Publication Date,Publication Year,Early Access Date\nMoss,DEC 16,,DEC 2021\n",
        "Title,Publication Year,Early Access Date\nMoss,2021,DEC 2020\n",
        "Title,Year,Online Date,Date Added\nMoss,in press,2021-12-01,2019-01-01\n",
        "@article{a, title={Moss}, EarlyAccessDate={DEC 2021}}",
        "TY  - JOUR\nTI  - Moss\nC6  - DEC 2021\nAN  - WOS:000000000000001\nER  - \n",
        "%0 Journal Article\n%T Moss\n%7 2021/12/01\n",
        "PMID- 1\nTI  - Moss\nDEP - 20211201\n",
        "TI\tAU\tSO\tYR\nMoss\tOak A\tRoofs\t2021\n",
        crossref(published_online=2021, created=2019, deposited=2023),
        harvested("2019-01-02T10:00:00Z", "2019-01-02T10:00:01Z", "2021"),
        harvested("info:eu-repo/date/embargoEnd/2019-01-01", "2021-03"),
        harvested("2021-01-01T08:00:00Z"),
    ],
)
def test_the_year_of_publication(text):
    ((_, paper),) = records(text)
    assert paper.year == 2021


@pytest.mark.parametrize(
    "text",
    [
        harvested("2019-01-02T10:00:00Z", "2019-01-02T10:00:00Z"),
        crossref(created=2019, deposited=2023),
        "Title,Date Added\nMoss,2019-01-01\n",
        "%0 Book\n%T Moss\n%7 2019 printing\n",
    ],
)
def test_another_date_is_no_year(text):
    ((_, paper),) = records(text)
    assert paper.year is None
