"""The plus and minus signs that are part of a name: "CD4+" is not "CD4-"."""

import re
from bisect import bisect_right
from typing import NamedTuple

from kor.analysis import FIELDS, Analysis

_SIGN = re.compile(
    r"""[-+−–⁺⁻](?:
        (?<=\(.)(?=\)) | (?<=<sup>.)(?=</sup>)                    # (-)-catechin, Na(+)
        | (?<=[\w)\]+][+⁺]) | (?<=[\w)\]][−⁻])(?!\d)              # CD4+, Mg++, ER−
        | (?<=\w[-–])(?<![a-z]{5}.)(?=[ )\]/,.;:<]|$)             # ER-, but not "long-" and
          (?!,?\ (?:and|or|to)\ (?>\S{1,40})(?<![-+−–]))          # not "pre- and postnatal"
    )""",
    re.VERBOSE,
)
_AFTER_SIGN = re.compile(r"(?:</sup>|\))?[-/]? ?")


class Sign(NamedTuple):
    """The signs that one word of a text carries."""

    marks: str
    joins: bool
    """Whether nothing else stands between it and the next word, so that a name may go on."""


def signs_in(text: str) -> str:
    """Return its signs in order: "+-" for "ER+/PR− tumours"."""
    return "".join(map(_plain, _SIGN.findall(text)))


def signed_words(analysis: Analysis) -> dict[int, Sign]:
    """Return the signs of those words of the batch that have any."""
    signs: dict[int, Sign] = {}
    starts, bounds = analysis.start.tolist(), analysis.paper_starts.tolist()
    for paper, first, last in zip(analysis.papers, bounds, bounds[1:], strict=False):
        middle = first + int(analysis.in_title[first:last].sum())
        for name, begin, end in zip(FIELDS, (first, middle), (middle, last), strict=True):
            text = getattr(paper, name)
            for sign in _SIGN.finditer(text):
                word = bisect_right(starts, sign.start(), begin, end) - 1
                # A sign further off belongs to text that was passed over, such as an address.
                if word >= begin and sign.start() <= analysis.end[word] + len("<sup>"):
                    joins = word + 1 < end and _AFTER_SIGN.fullmatch(
                        text, sign.end(), starts[word + 1]
                    )
                    before = signs[word].marks if word in signs else ""
                    signs[word] = Sign(before + _plain(sign[0]), bool(joins))
    return signs


def _plain(sign: str) -> str:
    return "+" if sign in "+⁺" else "-"
