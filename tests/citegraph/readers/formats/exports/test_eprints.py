import json

import pytest

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

EPRINT = {"eprintid": 5, "title": "Moss on roofs", "datestamp": "2023-01-02 10:00:00"}


def paper_of(**fields):
    (paper,) = modelled("eprints", json.dumps([EPRINT | fields], indent=2))
    return paper


def test_an_eprint():
    people = [{"name": {"family": "Oak", "given": "Ann", "lineage": "Jr."}, "id": "a@example.org"}]
    assert paper_of(
        type="book_section",
        creators=people,
        corp_creators=["Deep Woods"],
        abstract="Moss\r\ngrows.",
        date=2020,
        book_title="Roofs",
        id_number="doi:10.1000/moss",
        keywords="moss, slate",
        subjects=["QK"],
    ) == Paper(
        title="Moss on roofs",
        abstract="Moss grows.",
        doi="10.1000/moss",
        year=2020,
        venue="Roofs",
        authors=("Oak, Ann, Jr.", "Deep Woods"),
        keyphrases=("moss", "slate"),
    )


@pytest.mark.parametrize(
    ("fields", "year"),
    [
        ({}, None),
        ({"date": "2019-05", "date_type": "submitted", "type": "thesis"}, 2019),
        ({"date": 2019, "dates": [{"date": "2020-01-02", "date_type": "published_online"}]}, 2020),
    ],
)
def test_the_year_is_that_of_publication(fields, year):
    assert paper_of(**fields).year == year


def test_a_date_of_submission_is_left_out_with_a_warning():
    (_, paper), warning = records(json.dumps(EPRINT | {"date": 2019, "date_type": "submitted"}))
    assert (paper.year, warning.cause) == (None, '"date" seems to hold years, and is not read')


def test_of_several_languages_the_english_is_read():
    titles = [{"text": "Moos auf dem Dach", "lang": "de"}, {"text": "Moss", "lang": "en"}]
    assert paper_of(title=titles).title == "Moss"


def test_what_is_no_record_is_named_and_the_rest_is_read():
    _, problem, (_, paper) = records(json.dumps([EPRINT, 3, EPRINT | {"creators": 3.5}]))
    assert (problem.cause, paper.authors) == ("a record must be a JSON object", ())
