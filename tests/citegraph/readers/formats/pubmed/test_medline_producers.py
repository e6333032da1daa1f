from itertools import permutations

import pytest

from tests.citegraph.readers.reading import papers_of

RECORDS = {
    "PMC - PMC1\nPMID- 11\nTI  - Moss\n": ("Moss", ("pmid:11", "pmcid:1")),
    "PMC - PMC2\nTI  - Ferns\n": ("Ferns", ("pmcid:2",)),
    "PMID- 13\nOWN - NLM\nTI  - Reeds\nPMC - PMC3\n": ("Reeds", ("pmid:13", "pmcid:3")),
    "PMID- 14\nOWN - NLM\nTI  - Kelp\n": ("Kelp", ("pmid:14",)),
    "OWN - ERIC\nTI  - Lessons\nOT  - Botany\n": ("Lessons", ()),
}


@pytest.mark.parametrize("order", list(permutations(RECORDS, 2)), ids=range(20))
def test_each_record_keeps_its_own_ids_whichever_tag_opens_it(order):
    papers = papers_of("medline", "\n".join(order))
    assert [(paper.title, paper.ids) for paper in papers] == [RECORDS[text] for text in order]
    assert not any(paper.keyphrases for paper in papers)
