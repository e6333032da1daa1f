"""Split text into tokens, keeping hyphenated words whole.

One regular expression does it, in time linear in the text: spaCy's own tokenizer splits
"state-of-the-art" and slows down on the long runs of symbols that formulas leave behind.
"""

import re

LINE_END_HYPHEN = r"[-‐‑\u00ad][ \t]{0,3}(?:\r\n?|\n)[ \t]{0,20}"
LETTER_RUN = r"[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad])*"

_RUN = r"\w[\w\u0300-\u036f\u00ad]*+"
_JOINER = rf"""
    {LINE_END_HYPHEN} | (?<=\u00ad)(?:\r\n?|\n) | [-‐‑–&/] | ['’](?!s\b)
    | (?<=\d)[.,](?=\d) | \.(?=js\b|NET\b) | (?<=\b[A-Z])\.(?=[A-Z]\b)
"""
_TOKEN = re.compile(
    rf"""\s*+(?:
        [a-z]++(?=[\ ,])  # most tokens, spared the trials below
        | (?:https?://|www\.)\S*[^\s.,;)]
        | (?:e\.g|i\.e|al|vs|cf|Figs?|Eqs?|spp?|var|cv)\.(?!\w)
        | [A-Z]\.(?=\ [a-z])
        | {_RUN}(?>(?:(?:{_JOINER}){_RUN})*)(?:(?:\+\+?|\#)(?!\w))?
        | ['’]s\b
        | \\[A-Za-z]+
        | \S
    )""",
    re.VERBOSE,
)


def split_tokens(text: str) -> list[str]:
    """The tokens, each with the white space before it, so that their lengths add up to offsets."""
    return _TOKEN.findall(text.rstrip())
