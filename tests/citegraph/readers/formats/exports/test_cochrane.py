from functools import partial

from citegraph.paper import Paper
from citegraph.readers.base import Caveat
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

papers = partial(modelled, "cochrane")

TRIAL = """Record #1 of 2
ID: CN-01234567
AU: Ash BC
AU: van Elm, D
TI: Walking for back pain
SO: Spine Letters
YR: 2020
PM: PUBMED 123
XR: EMBASE 456
KY: Adult; Back Pain [*therapy]; Humans
DOI: 10.1000/A
AB: We walked.
CI: 1 to 2.
US: https://www.cochranelibrary.com/central/doi/10.1002/central/CN-01234567/full

"""
BARE = "Record #2 of 2\nID: CN-07654321\nTI: Swimming\n"


def test_trials():
    assert papers(TRIAL + BARE) == [
        Paper(
            id="10.1000/a",
            subjects=("Adult", "Back Pain", "Humans"),
            title="Walking for back pain",
            abstract="We walked. CI: 1 to 2.",
            doi="10.1000/a",
            year=2020,
            venue="Spine Letters",
            authors=("Ash, BC", "van Elm, D"),
            ids=("pmid:123", "id:CN-01234567"),
        ),
        Paper(id="CN-07654321", title="Swimming", ids=("id:CN-07654321",)),
    ]


def test_versions_of_a_review_share_no_id():
    (paper,) = papers("Record #1 of 1\nID: CD001234\nTI: T\nDOI: 10.1000/CD001234.pub2\n")
    assert (paper.id, paper.ids) == ("10.1000/cd001234.pub2", ())


def test_a_file_that_ends_early_says_so():
    _, caveat = records(TRIAL)
    assert isinstance(caveat, Caveat)
    assert "record 1 of 2" in caveat.cause


def test_records_without_their_headings_are_refused():
    (problem,) = records("ID: CN-1\nTI: One\n\nID: CN-2\nTI: Two\n")
    assert "run together" in problem.cause


def test_its_ris_has_the_same_heading():
    assert records("Record #1 of 1\nProvider: A\n\nTY  - JOUR\nTI  - T\nER  - \n")[0][0] == "ris"
