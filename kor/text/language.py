"""Tell text that is plainly not English, on which the tagger and the models are of little use."""

import re

from citegraph.paper import Paper

_SAMPLE = 500
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile("[\u0400-\u1dff\u2e80-\ud7ff]")
_ENGLISH = frozenset("the of and to for with is are that we on by this from an at as be".split())  # noqa: SIM905
_FOREIGN = frozenset(
    """der die das und für von mit ist eine einer wir zur den des la le les et une dans pour sur du
    est de el los las del en una para por con que il della di per che um uma em do da dos het een
    van voor och att är bir ve için się nie jest dan yang""".split()  # noqa: SIM905
)


def is_foreign(paper: Paper) -> bool:
    sample = f"{paper.title[:_SAMPLE]} {paper.abstract[:_SAMPLE]}"
    if not sample.isascii() and len(_NOT_LATIN.findall(sample)) > 0.25 * len(sample):
        return True
    words = sample.lower().split()
    english = sum(map(_ENGLISH.__contains__, words))
    if sum(map(_FOREIGN.__contains__, words)) > english + 1:
        return True
    return english == 0 and len(_WORD.findall(sample)) >= 30
