"""The copyright and licence notices that publishers put round an abstract."""

import re

_NOTICE_START = (
    r"(?:Crown )?(?i:copyright):? ?(?:©|\([cC]\)|(?:19|20)\d\d\b(?![ ,]*[a-z]{3,} [a-z]))"
    r"|[©Ⓒⓒ]|\([cC]\),? ?(?:(?:19|20)\d\d\b(?! [a-z])|The Author|Springer|Elsevier)"
)
NOTICE = re.compile(
    rf"(?:(?<=[.!?)\]\"”])|^) ?(?:{_NOTICE_START}|All [Rr]ights [Rr]eserved"
    r"|Published by (?:Elsevier|Oxford Univ|Wiley|John Wiley|Springer|Informa|BMJ|AIP|the BMJ)"
    r"|This article is protected by copyright|This is an [Oo]pen[ -][Aa]ccess article"
    r"|\(PsycI(?:NFO|nfo) Database Record|\[ABSTRACT FROM \w+\]|Copyright of .{,200} is the prop)"
    r"| (?:(?:Crown )?Copyright:? ?)?© ?(?:(?:19|20)\d\d\b|The Author)"
)
_LEADING_NOTICE = re.compile(
    rf"(?:{_NOTICE_START})(?:.{{,200}}?All [Rr]ights [Rr]eserved\.?"
    r"|.{,200}?\.(?= ?(?!Published|Part of)[A-Z][\w-]*[,:]? (?:[a-z]|(?<=: )[A-Z])))"
)
# Licence texts are long, but a match further from the end than this is part of the abstract.
MAX_TAIL_LENGTH = 900
# A text that opens with a notice is taken for nothing but that notice only if it is this short.
_LONE_NOTICE_LENGTH = 150


def without_notices(text: str) -> str:
    """Return an abstract without the notices at its start and at its end."""
    if leading := _LEADING_NOTICE.match(text):
        text = text[leading.end() :].lstrip()
    for notice in NOTICE.finditer(text, max(0, len(text) - MAX_TAIL_LENGTH)):
        if notice.start() > 0 or len(text) < _LONE_NOTICE_LENGTH:
            return text[: notice.start()].rstrip()
    return text
