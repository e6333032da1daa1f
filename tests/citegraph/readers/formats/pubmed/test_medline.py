from functools import partial

from citegraph.paper import Paper
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import records

papers = partial(modelled, "medline")


RECORD = """
PMID- 123
OWN - NLM
DP  - 2019 Mar
TI  - [Ranking in small
      graphs].
LID - S0000 [pii]
LID - 10.1000/abc [doi]
AB  - AIM: We rank
      DNA - and more.
CI  - Copyright 2019 A Press.
AU  - Author AB
JT  - Graph letters
MH  - Humans
PMC - PMC45
OTO - NASA
OT  - NASA Discipline
OTO - NOTNLM
OT  - *ranking
OT  - graphs, small
"""


def test_a_record():
    assert papers(RECORD * 2) == 2 * [
        Paper(
            title="Ranking in small graphs",
            abstract="AIM: We rank DNA - and more.",
            doi="10.1000/abc",
            year=2019,
            venue="Graph letters",
            authors=("Author, AB",),
            keyphrases=("ranking", "graphs, small"),
            subjects=("Humans",),
            language="en",
            ids=("pmid:123", "pmcid:45"),
        )
    ]


def test_the_pmid_is_the_id_without_a_doi_and_a_record_needs_text():
    (_, paper), problem = records("PMID- 1\nTI  - T\n\nPMID- 2\nDP  - 2020\n")
    assert (paper.id, problem.line) == ("pmid:1", 4)
