"""Name the files that people give as papers by mistake, and say what to do with them."""

import re
from collections.abc import Sequence
from statistics import median

from citegraph.readers.base import Source
from citegraph.readers.files.xml_records import root_name

_PICTURE = (
    "it is a picture, which has no text to read; "
    "if it shows a paper, make a PDF or a text of it with OCR first"
)
_AVIF_SIGNATURE = b"ftypavi"  # puremagic does not know it
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLD_OFFICE = (
    "it is an old Word or Excel file (.doc or .xls), or has a password; "
    "save it as .docx or .xlsx, with no password"
)
_AS_VOCABULARY = "to choose keyphrases from it, give it as the `vocabulary`"
_VOCABULARY = re.compile(
    r"w3\.org/2004/02/skos/core#|<DescriptorRecordSet\b|\A\s*<https?://[^\s>]+>\s"
    r"|^(?:@prefix|PREFIX) +[\w-]*: *<|^\[Term\]\s+id:|^\*NEWRECORD",
    re.MULTILINE,
)
_VOCABULARY_COLUMN = re.compile(
    r"(?:skos)?(?:pref(?:erred)?|alt)?(?:label|term)s?(?:[a-z]{2})?|descriptors?(?:name)?|broader"
)
_TEXT_EXPORTS = {
    "Scopus's": r"\A\s*Scopus\s+EXPORT DATE:",
    "PubMed's": r"\A\s*1[.:] .{,1000}?\b(?:19|20)\d\d\b(?s:.{,20000}?)\bPMID: \d+",
    "Ovid's": r"(?:\A|\n)<1>\s*\n(?:[A-Z]{2}\s+- |[A-Z][a-z]+(?: \w+){,2}\s*\n )",
    "NoteExpress's": r"\A\s*\{Reference Type\}:",
    "a database's": r"\A\s*(?=(?:.*\n){,9}(?:TI|T1)\b)(?:[A-Z][A-Z0-9]:? +\S.*\n(?: .*\n){,99}){4}",
}
# Not the full stop of "E. coli".
_SENTENCE_END = re.compile(r"\w\w[.?!](?:$| [A-Z])|[。？！]")
_LABEL = re.compile(r"\W*(?:title *:|abstract *(?::|$)|key ?words *:)", re.IGNORECASE)
_LEAST_TERMS, _LEAST_TITLES = 3, 8
_USUAL_TERM_WORDS, _USUAL_TERM_LENGTH = 4, 40


def binary_kind(source: Source) -> str | None:
    """Return the cause to report for a picture or an old office document."""
    if source.magic.startswith(_OLD_OFFICE_SIGNATURE):
        return _OLD_OFFICE
    # Some pictures' signatures are two letters, with which a text may start as well: "BMI".
    if b"\0" not in source.magic[:64]:
        return None
    if source.magic.startswith(_AVIF_SIGNATURE, 4):
        return _PICTURE
    import puremagic

    try:
        kinds = [match.mime_type for match in puremagic.magic_string(source.magic)]
    except puremagic.PureError:
        return None
    return _PICTURE if kinds and kinds[0].startswith("image/") else None


def text_kind(source: Source) -> str | None:
    """Return the cause to report for a text that holds no records and is no paper's prose."""
    if root_name(source) == "svg":
        return _PICTURE
    if _VOCABULARY.search(source.head):
        return f"it looks like a vocabulary, not papers; {_AS_VOCABULARY}"
    for producer, layout in _TEXT_EXPORTS.items():
        if re.search(layout, source.head):
            return f"it looks like {producer} plain-text export, which is not read; export as RIS"
    if source.head.lstrip().startswith(("<", "{", "[")):
        return None
    return list_kind(source.head.splitlines())


def table_kind(keys: Sequence[str]) -> str:
    """Return what to add to the refusal of a table with these columns, if they list concepts."""
    is_vocabulary = any(map(_VOCABULARY_COLUMN.fullmatch, keys))
    return f"; it looks like a vocabulary; {_AS_VOCABULARY}" if is_vocabulary else ""


def list_kind(lines: Sequence[str]) -> str | None:
    """Return the cause to report for lines that are a list: they hold hardly a sentence."""
    entries = [entry for line in lines if (entry := line.strip()) and not entry.startswith("#")]
    entries = [entry for entry in entries if "....." not in entry]  # a report's contents
    sentences = sum(_SENTENCE_END.search(entry) is not None for entry in entries)
    if len(entries) < _LEAST_TERMS or sentences > len(entries) / 20:
        return None
    if any(map(_LABEL.match, lines)):
        return None
    words = median(len(entry.split()) for entry in entries)
    if words <= _USUAL_TERM_WORDS and median(map(len, entries)) <= _USUAL_TERM_LENGTH:
        return f"it looks like a list of terms, one a line, not a paper; {_AS_VOCABULARY}"
    if len(entries) >= _LEAST_TITLES and not any(entry[0].islower() for entry in entries):
        return 'it looks like a list of titles; save it as a .csv file with the heading "title"'
    return None
