"""Guess the kind of a paper whose records gave no type."""

import re

from citegraph.paper import Paper

_CONFERENCE = re.compile(r"\b(?:proc\.|proceedings|conference|workshop|symposium)", re.I)
_JOURNAL_OF_PROCEEDINGS = re.compile(r"proceedings of the (?:national|royal|ieee$|vldb)", re.I)


def is_conference_paper(paper: Paper) -> bool:
    venue = paper.venue or ""
    return bool(_CONFERENCE.search(venue)) and not _JOURNAL_OF_PROCEEDINGS.match(venue)
