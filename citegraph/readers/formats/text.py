"""Read one paper from plain prose: a title line, the abstract, and perhaps a keyword list."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import KEYWORD_LABEL, split_keywords
from citegraph.readers.cleanup.line_breaks import without_broken_words
from citegraph.readers.formats.exports.records import exported_paper, split_authors
from citegraph.readers.unread import UnreadFields, labelled_fields

_NOT_A_PAPER = re.compile(
    r"(?:readme|licen[cs]e|copying|changelog|notice|makefile|requirements)(?:\.\w+)?"
    r"|.*\.(?:csv|tsv|jsonl?|ndjson|n?xml|html?|bib|ris|nbib|ciw|enw|tex|rtf|pdf|xlsx?|docx?"
    r"|py|r|js|sh|sql|ya?ml|toml|ini|cfg|log)",
    re.I,
)
# A title may open with a bracket or a command too: "[18F]FDG", "{0,1}-matrices", "\emph{k}-means".
_DATA_START = re.compile(
    r"""\s*(?:<[?!A-Za-z]|\{\s*(?:["'}\\]|\w+\s*:)|\[\s*[\[{"\]]|%PDF|#!|@\w+\s*\{"""
    r"|\\(?:document|begin|usepackage|input|title|chapter|section|newcommand)[a-z]*[\[{])"
)
_CODE_LINE = re.compile(
    r"[A-Z][A-Z0-9]{1,3} *- |%[A-Z0-9] |```|\||#include|</?\w+[^<>]*>$"
    r"|(?:def|class|function) \w+[(:]|import [\w.]+$|from [\w.]+ import |[a-z_]+: \S+$"
)
_STATEMENT = re.compile(r"[\w.\[\]-]+ ?= ?\S|.*(?:[{}]|\);)$")
_DELIMITER = re.compile(r'\S\t+\S|\w[;|]\w|[^\W\d],\w|\d,[^\W\d]|",\S|,"\S')
_COLUMN_NAMES = re.compile(r"[^\s,;|]+(?: [^\s,;|]+){,2}(?:[,;|\t][^\s,;|]+(?: [^\s,;|]+){,2})+")
_INLINE_MARKUP = re.compile(
    r"</?(?:i|b|u|em|strong|su[bp]|inf|italic|bold|scp?|tt)>|&(?:amp;)?#?\w{1,30};", re.I
)
# A delimiter in brackets or a formula parts no cells: "(K,P)-anonymity".
_ENCLOSED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\$[^$]*\$")
_ABSTRACT_HEADING = re.compile(r"^[#* ]*(?:abstract|summary)\b", re.I | re.M)
_CONTENTS_ENTRY = re.compile(r"(?:\t|\. ?\. ?)\s?(?:\d{1,4}|[ivxl]{1,7})$")
_AFTER_ABSTRACT = re.compile(r"(?:(?:table of )?contents|acknowledge?ments?|dedication)$", re.I)
_THESIS = re.compile(
    r"\bin partial fulfil|\bfor the degree of\b|^an? (?:thesis|dissertation)\b", re.I
)
_INSTITUTION = re.compile(
    r"(?:the )?(?:[\w.&-]+ ){,4}(?:university|graduate school|college|institute of technology)"
    r"|(?:the )?(?:university|(?:graduate )?school|college|faculty|department|institute) of .{,60}",
    re.I,
)
_MAX_STATEMENT_WORDS = 6
_LABEL = re.compile(
    r"(title|abstract|summary|authors?|year|doi|journal|venue)(?:$| ?[:—–] ?|(?<=abstract)\. )",
    re.I,
)
_PART_OF_LABEL = {"summary": "abstract", "author": "authors", "journal": "venue"}
_END_OF_ABSTRACT = re.compile(
    r"(?:(?:1|I)\.? +)?(?:introduction|references|bibliography)$|ccs concepts|acm reference format"
    r"|categories and subject descriptors|general terms(?::|$)",
    re.I,
)
_MARKDOWN_LABEL = re.compile(r"^#{1,6} +|^\*\*([^*]{1,300})\*\*")
_SENTENCE_BREAK = re.compile(r"[a-z)]{3}\. [A-Z]")
_OTHER_LABEL = re.compile(r"[A-Z][A-Za-z]+(?: [A-Za-z]+){,2}: ")
_RECORD_LABEL = re.compile(
    r"^\W?(title|authors?|abstract|year|doi|pmid|source|journal|accession number)\W? ?(?::|$)",
    re.I | re.M,
)
_SEVERAL_RECORDS = "it seems to hold several records, but is read as one paper; export them as RIS"
_MAX_TITLE_LENGTH = 300
_MAX_WRAPPED_LENGTH = 120
_MIN_LETTERS = 10
_MIN_LETTER_SHARE = 0.65


class LabelledLine(NamedTuple):
    """This holds the part that a line's label opens ("" if it has none), and the line's rest."""

    part: str
    rest: str


def _recognises(source: Source) -> bool:
    head = _INLINE_MARKUP.sub("", source.head[:8192])
    if _NOT_A_PAPER.fullmatch(PurePosixPath(source.name).name) or _DATA_START.match(head):
        return False
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    if _ABSTRACT_HEADING.search(head):
        lines = [line for line in lines if not _CONTENTS_ENTRY.search(line[-12:])]
    text = "".join(lines)
    letters = sum(map(str.isalpha, text))
    if letters < _MIN_LETTERS or letters < _MIN_LETTER_SHARE * len("".join(text.split())):
        return False
    if head.count("\0") > max(1, len(head) / 100):
        return False
    is_prose = any(len(line.split()) >= 3 or not line.isascii() for line in lines)
    return is_prose and not _is_data(lines)


def _is_data(lines: list[str]) -> bool:
    """Tell whether the lines are code or the rows of a table, and not prose.

    Data repeats its shape from line to line. A single line of prose may have that shape by chance.
    """
    unlabelled = [line for line in lines if not _is_labelled(line)]
    code_count = sum(map(_is_code, unlabelled))
    # A long paragraph may hold "x,y" anywhere; a row of data has one near its start.
    starts = (_ENCLOSED.sub("()", line[:300])[:100] for line in unlabelled)
    is_row = [bool(_DELIMITER.search(start)) for start in starts]
    row_count = sum(is_row)
    if len(lines) == 1:
        return bool(code_count or row_count) and ". " not in lines[0] and not lines[0].endswith(".")
    has_header = len(lines[0]) < _MAX_TITLE_LENGTH and _COLUMN_NAMES.fullmatch(lines[0])
    if has_header and all(set(lines[0]) & set(line) & set(",;|\t") for line in lines[1:3]):
        return row_count > 1 or _ENCLOSED.search(lines[0]) is None
    # Rows start at the top. Further down, it is likelier an author who puts no space after commas.
    data_share = 0.35 if any(is_row[:2]) else 0.7
    is_code = code_count > max(1, 0.2 * len(lines))
    return is_code or code_count + row_count > max(1, data_share * len(lines))


def _is_code(line: str) -> bool:
    is_short = line.count(" ") < _MAX_STATEMENT_WORDS
    return bool(_CODE_LINE.match(line[:100]) or (is_short and _STATEMENT.match(line[:100])))


def _is_labelled(line: str) -> bool:
    return bool(_LABEL.match(line) or KEYWORD_LABEL.match(line))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    paper = prose_paper(source.whole_text())
    yield paper if paper.has_text else Problem(source.name, NO_TEXT, 1)
    label_counts = Counter(map(str.lower, _RECORD_LABEL.findall(source.head)))
    if sum(count > 1 for count in label_counts.values()) > 2:
        yield Caveat(source.name, _SEVERAL_RECORDS)
    unread = UnreadFields(source.name, 'label it "{attribute}:" to have it read')
    unread.watch(paper, labelled_fields(source.head[:2000]))
    yield from unread.caveats()


def prose_paper(text: str) -> Paper:
    """Return the paper in a text. A full text is read only up to its introduction."""
    text = without_broken_words("\n".join(line.strip() for line in text.splitlines()))
    parts = _parts([_MARKDOWN_LABEL.sub(r"\1", line) for line in text.split("\n")])
    front = parts.get("", [])
    abstract = parts.get("abstract", [])
    title = parts.get("title", [])
    if abstract and not title:
        title = _thesis_title(front)
    if not title:
        length = _title_length(front, is_followed=bool(abstract))
        title, front = front[:length], front[length:]
    # With a labelled abstract, what follows the title is names and addresses.
    return exported_paper(
        title=" ".join(title),
        abstract="\n".join(abstract if any(abstract) else front),
        doi=" ".join(parts.get("doi", ())),
        date=" ".join(parts.get("year", ())),
        venue=" ".join(parts.get("venue", ())),
        authors=split_authors(" ".join(parts.get("authors", ()))),
        keywords=split_keywords("\n".join(parts.get("keywords", ()))),
    )


def _parts(lines: list[str]) -> dict[str, list[str]]:
    """Group the lines by the label that they stand under. Those without one go under ""."""
    parts: dict[str, list[str]] = {}
    part = ""
    has_prose = is_in_body = False
    for line in lines:
        if re.fullmatch(r"[=-]{3,}", line):
            line = ""
        name, rest = label_of(line)
        if name in ("title", "abstract") and name in parts and line.lower().startswith(f"{name}:"):
            raise InputError("it holds several papers; give each a file, or a row in a CSV file")
        if name and name not in parts and (not is_in_body or name == "keywords"):
            part = name
            parts[part] = [rest] if rest else []
        elif has_prose and _ends_abstract(line, parts) and not _is_subheading(parts, part):
            part = "body"
            is_in_body = True
        else:
            if part not in ("", "abstract", "body") and _has_ended(part, parts[part], line):
                has_other_label = has_prose and part == "keywords" and _OTHER_LABEL.match(line)
                part = "body" if is_in_body or has_other_label or "abstract" in parts else ""
            if line or parts.get(part):
                parts.setdefault(part, []).append(line)
        has_prose = has_prose or (part in ("", "abstract") and line.endswith("."))
    return parts


def label_of(line: str) -> LabelledLine:
    """Split off the label, such as "Abstract:", with which a line opens a part of the paper."""
    if label := _LABEL.match(line):
        name = label[1].lower()
        return LabelledLine(_PART_OF_LABEL.get(name, name), line[label.end() :])
    may_have_label = line[:1].isupper() or line.lower().startswith("keywords:")
    if may_have_label and (label := KEYWORD_LABEL.match(line)):
        rest = line[label.end() :]
        # Without a colon, "Keywords" may as well be the first word of a title or a sentence.
        is_punctuated = not label.group().rstrip()[-1].isalpha()
        if is_punctuated or _is_list(rest):
            return LabelledLine("keywords", rest)
    return LabelledLine("", line)


def _is_list(text: str) -> bool:
    return not text or (len(split_keywords(text)) > 1 and not text.endswith("."))


def _ends_abstract(line: str, parts: dict[str, list[str]]) -> bool:
    """Tell whether the line is a heading that comes after the abstract.

    A thesis may have its contents and thanks before its abstract, so they count only after it.
    """
    return bool(
        _END_OF_ABSTRACT.match(line) or ("abstract" in parts and _AFTER_ABSTRACT.match(line))
    )


def _is_subheading(parts: dict[str, list[str]], part: str) -> bool:
    """Tell whether the abstract is still empty, so that "Introduction" heads its first part."""
    return part == "abstract" and not parts[part]


def _has_ended(part: str, lines: list[str], line: str) -> bool:
    """Tell whether a short part, such as the title, ends with `lines` and so before `line`."""
    if not lines:
        return False
    if not line or lines[-1].endswith("."):
        return True
    if part == "keywords":
        # Such as "Index keywords:". In a list, a colon may also follow an abbreviation.
        if _OTHER_LABEL.match(line) and not lines[-1].endswith((",", ";")):
            return True
        return bool(_SENTENCE_BREAK.search(line)) or len(line) > _MAX_WRAPPED_LENGTH
    return not line[0].islower()


def _thesis_title(front: list[str]) -> list[str]:
    """Return the lines of a thesis's title, or nothing if the text is no thesis.

    A thesis's cover names the university before the title.
    """
    if not any(map(_THESIS.search, front)):
        return []
    cover = dropwhile(lambda line: not line or _INSTITUTION.fullmatch(line), front)
    title = takewhile(
        lambda line: line.lower() not in ("", "by") and not _THESIS.search(line), cover
    )
    return [line.strip("*") for line in title]


def _title_length(lines: list[str], *, is_followed: bool) -> int:
    """Return how many lines the title takes, which is 0 if the text starts with its abstract.

    `is_followed` says that a labelled abstract comes after the lines.
    """
    if not lines or len(lines[0]) > _MAX_TITLE_LENGTH:
        return 0
    paragraph = lines[: lines.index("")] if "" in lines else lines
    has_more = is_followed or any(lines[len(paragraph) :])
    wrapped_count = 1
    while wrapped_count < len(paragraph) and paragraph[wrapped_count][0].islower():
        wrapped_count += 1
    if len(paragraph) == 1:
        is_abstract = _SENTENCE_BREAK.search(lines[0]) and lines[0].endswith(".")
        return 0 if is_abstract or (lines[0].endswith(".") and not has_more) else 1
    is_short = len(" ".join(paragraph)) <= _MAX_TITLE_LENGTH and not paragraph[-1].endswith(".")
    if has_more and is_short:
        # Above a labelled abstract, a line that starts with a capital is likely the authors.
        return wrapped_count if is_followed else len(paragraph)
    width = max(map(len, paragraph))
    fills_line = width <= _MAX_WRAPPED_LENGTH and len(lines[0]) > 0.8 * width
    runs_on = wrapped_count > 1 or lines[0].endswith(",") or _SENTENCE_BREAK.search(lines[0])
    return 0 if fills_line and runs_on else 1


READER = Reader("text", _recognises, _read)
