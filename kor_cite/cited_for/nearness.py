"""Weigh a place in a passage by how surely it is about the cited paper."""

import math
import re

from kor_cite.cited_for.passages import Passage

_OTHER_CITATION = re.compile(
    r"[\[(] ?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30} ?[\])]"  # [3, 5-7]
    r"|\b(?:19|20)\d\d[a-z]? ?[\])]"  # (Kay, 2004)
    r"|\[\w{2,12}\+?\d\d\]"  # [KR04]
)
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\b[A-Za-z])(?<!\b(?:cf|vs))[.?!]\s+(?=[A-Z\d])")
# In "Kay et al. [3] study moss", the mark is the subject, and what it is cited for follows.
_MARK_AS_SUBJECT = re.compile(
    r"(?:\bal\.?|\b(?:[Ii]n|and [A-Z]\w+|& [A-Z]\w+)|(?:^|\. )[A-Z][a-z]+|^|\.)[\s,(\[]*$"
)
_ENDS_CLAUSE = re.compile(r"[\])\s]*(?:[.;]|$)")
_SIDE = 40
# The weight falls to about a third over this many characters.
_REACH_BEFORE, _REACH_AFTER, _REACH_AFTER_SUBJECT = 90, 70, 200
_AFTER, _PAST_CITATION, _PAST_SENTENCE = 0.6, 0.35, 0.4
_WITHOUT_MARK = 0.5
_FARTHEST = 600


def nearness(passage: Passage, start: int, end: int) -> float:
    """Return 1 for words that stand right before the citation mark, and less for others.

    The weight falls with distance, and with each other citation or full stop on the way.
    """
    if passage.mention is None:
        return _WITHOUT_MARK
    text, (mark_start, mark_end) = passage.text, passage.mention
    if start < mark_start:
        between = text[end : min(mark_start, end + _FARTHEST)]
        weight = math.exp(-len(between) / _REACH_BEFORE)
    else:
        # It takes in the phrase's first letter, whose capital shows that a sentence has ended.
        between = text[mark_end : min(start + 1, mark_end + _FARTHEST)]
        before_mark = text[max(mark_start - _SIDE, 0) : mark_start]
        if _MARK_AS_SUBJECT.search(before_mark) and not _ENDS_CLAUSE.match(between):
            weight = math.exp(-len(between) / _REACH_AFTER_SUBJECT)
        else:
            weight = _AFTER * math.exp(-len(between) / _REACH_AFTER)
        if _OTHER_CITATION.match(text[end : end + _SIDE].lstrip()):
            weight *= _PAST_CITATION
    weight *= _PAST_CITATION ** len(_OTHER_CITATION.findall(between))
    return weight * _PAST_SENTENCE ** len(_SENTENCE_END.findall(between))
