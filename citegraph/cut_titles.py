"""Recognise a text that Google Scholar has cut short with "…"."""

CUT_KEY = "title:…|"
"""With its first author's surname, this is a key of each record whose title is cut.

Different papers may share it. A whole title gets no key for its opening words, since every ingest
of a series whose titles start alike would then have to load all of that series.
"""

_MARKS = ("…", "...")


def cut_ends(text: str) -> tuple[bool, bool]:
    """Return whether the text's start is missing, and whether its end is."""
    text = text.strip()
    return text.startswith(_MARKS), text.endswith(_MARKS)


def is_cut(text: str) -> bool:
    return any(cut_ends(text))
