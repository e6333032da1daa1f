"""Captions that a PDF extractor left in the running text."""

import re

# Only the first sentence is sure to be the caption's. "Shown in Table 2: ..." is running text.
_CAPTION = re.compile(
    r"(?<!\b[Ii]n )(?<!\b[Ss]ee )(?<!\b(?:of|by|to) )(?<!\b[Ff]rom )(?<!\band )(?<!\()"
    r"\b(?:Figure|Fig\.|Table) \d{1,3} ?: [A-Z].{0,400}?"
    r"(?:(?<!\bal)(?<!\bvs)(?<!\.[ge])\.(?!\S)|$)"
)


def blank_captions(text: str) -> str:
    """Replace the text's captions by spaces, so that offsets into it still hold."""
    return _CAPTION.sub(lambda caption: " " * len(caption[0]), text)
