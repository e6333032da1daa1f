"""Find the headings and paragraphs of a plain text, as it was typed or copied out of a PDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, dropwhile, groupby

from citegraph.paper import Paper
from citegraph.readers.cleanup.body.assembly import (
    CAPTION,
    GUESSED,
    REFERENCE_START,
    Part,
    body_of,
    is_prose,
)
from citegraph.readers.cleanup.body.headings import (
    CHAPTER,
    NUMBERED,
    is_sure_heading,
    run_in_section,
    section_of,
)
from citegraph.readers.cleanup.body.limits import MAX_ABSTRACT_WORDS
from citegraph.readers.cleanup.body.printed_keywords import blank_keyword_lists

_CONTENTS_ENTRY = re.compile(r"(?:\t|\. ?\. ?|… ?| {3})\s?(?:\d{1,4}|[ivxl]{1,7})$")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|página|seite) )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|de|von|/) ?\d{1,4})?[ \])–-]*"
)
_CELL_BREAK = re.compile(r"\t+| {3,}")
_NUMBER = re.compile(r"\W*\d[\d.,±%/–-]*[a-z]?\W*|±")
_ITEM = re.compile(r"[-*•▪◦‣–]\s+")
_MARKDOWN_HEADING = re.compile(r"(#{1,6})\s+")
_MARKUP = re.compile(
    r"</?(?:i|b|u|em|strong|su[bp])>|\*{1,3}(?=\w)|(?<=[\w.:)])\*{1,3}|!\[[^\[\]]*\]\([^()]*\)"
    r"|\x1b\[[\d;]{,20}m"
)
# Between two sums of money, a space comes before the second dollar sign or a digit after it.
_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d)")
_RUN_IN_HEADING = re.compile(rf"({NUMBERED.pattern}[^\W\d]+(?: [^\W\d]+){{,3}})\. (?=[A-ZÀ-Þ])")
_ENDS_CLAUSE = re.compile(r"[.!,;。][\"”’)\]]*$")
_FEWEST_REPEATS = 3
_MAX_RUNNING_HEAD_LENGTH = 200
_MAX_RUNNING_HEAD_LINES = 4
_MAX_WRAPPED_LENGTH = 160
_MAX_HEADING_WORDS = 14
_MAX_CELL_WORDS = 4
_MAX_COVER_PARTS = 60


def clean_body(text: str, paper: Paper | None = None) -> str:
    """Return the body of a plain text: its paragraphs and headings, with a blank line between.

    Running heads, contents pages, tables, captions, keyword lists, licences, thanks and references
    are left out, and so are the title and abstract of `paper`.
    """
    return body_of(text_parts(text.splitlines()), paper or Paper())


def is_document(lines: Sequence[str]) -> bool:
    """Tell whether the lines are more than an abstract, by their length or by their layout."""
    if sum(len(line.split()) for line in lines) > MAX_ABSTRACT_WORDS:
        return True
    lines = [line.strip() for line in lines]
    chapters = sum(bool(CHAPTER.match(line)) and _may_be_heading(line) for line in lines)
    sections = sum(map(_opens_numbered_section, lines))
    return chapters > 1 or sections > 2 or sum(map(is_contents_entry, lines)) > 2


def is_contents_entry(line: str) -> bool:
    """Tell whether a line ends as those of a contents page do, in a page number that is set off."""
    return bool(_CONTENTS_ENTRY.search(line[-12:]))


def is_heading_line(line: str) -> bool:
    """Tell whether a line is a heading by its markup, its number or its words."""
    if _MARKDOWN_HEADING.match(line) or _opens_numbered_section(line):
        return True
    return _may_be_heading(line) and (is_sure_heading(line) or section_of(line) is not None)


def running_heads(lines: Sequence[str]) -> set[int]:
    """Return the indexes of the lines that come again on every page, page numbers aside."""
    shapes = {
        index: re.sub(r"[\d\s]+", "", line)
        for index, line in enumerate(lines)
        if 0 < len(line) <= _MAX_RUNNING_HEAD_LENGTH
    }
    counts = Counter(shapes.values())
    spellings = Counter(lines)
    repeated = {
        index for index, shape in shapes.items() if counts[shape] >= _FEWEST_REPEATS and shape
    }
    heads: set[int] = set()
    for is_repeated, group in groupby(range(len(lines)), repeated.__contains__):
        run = list(group)
        # Text that is repeated whole is still text.
        if is_repeated and len(run) <= _MAX_RUNNING_HEAD_LINES:
            is_head = [_may_be_head(lines[index], spellings) for index in run]
            # Above a head may stand a common last word, but a line below it would continue it.
            if is_head[-1] or not lines[run[-1]][0].islower():
                heads.update(compress(run, is_head))
    is_most = 2 * sum(len(lines[index]) for index in heads) > sum(map(len, lines))
    return set() if is_most else heads


def _may_be_head(line: str, spellings: Counter[str]) -> bool:
    """Tell whether a repeated line is a running head, and no heading or sentence's last word."""
    if is_heading_line(line):
        is_numbered = any(map(str.isdigit, line))
        return is_numbered and spellings[line] >= _FEWEST_REPEATS and not section_of(line)
    return not line[0].islower() or bool(re.search(r"\d|www\.|://", line))


def text_parts(lines: Sequence[str]) -> list[Part]:
    """Return the headings and paragraphs of these lines, from the first that is past the cover."""
    lines = blank_keyword_lists("\n".join(map(str.strip, lines))).split("\n")
    lines = [line.strip() for line in lines]
    heads = running_heads(lines)
    is_row = [False, *map(_is_no_text, lines), False]
    left_out = heads.union(
        index
        for index, line in enumerate(lines)
        # A short line between two rows is a row of one cell.
        if is_row[index + 1] or (is_row[index] and is_row[index + 2] and "." not in line)
    )
    kept = [
        "" if index in left_out else _MARKUP.sub("", line).strip()
        for index, line in enumerate(_without_code(lines))
    ]
    return _past_cover([part for block in _blocks(kept) for part in _parts_of(block)])


def _without_code(lines: Sequence[str]) -> Iterator[str]:
    fences_left = sum(line.startswith("```") for line in lines)
    is_inside = False
    for line in lines:
        is_fence = line.startswith("```")
        fences_left -= is_fence
        if is_fence:
            is_inside = not is_inside and fences_left > 0
        yield "" if is_inside or is_fence else line


def _is_no_text(line: str) -> bool:
    """Tell whether a line is a page number, an entry of the contents or a table's row."""
    if line.startswith("|") or is_contents_entry(line) or _PAGE_NUMBER.fullmatch(line):
        return True
    words = line.split()
    if "\t" in line or "   " in line:
        cells = _CELL_BREAK.split(line)
        # A tab also follows the number of a heading or the bullet of an item.
        is_labelled = len(cells[0].split()) == 1 and not cells[0].isalpha()
        cell_count = len(cells) - is_labelled
        has_few_words = len(words) < _MAX_CELL_WORDS * cell_count
        if "\t" in line and cell_count > 1 and (cell_count > 2 or not line.endswith(".")):
            return True
        if cell_count > 2 and has_few_words:
            return True
    if len(words) < 3 or not any(map(str.isdigit, words[-1])):
        return False
    return 2 * sum(bool(_NUMBER.fullmatch(word)) for word in words) > len(words)


def _blocks(lines: Sequence[str]) -> Iterator[str]:
    """Yield each paragraph or heading, with the line breaks of its wrapped lines still in it."""
    width = _wrapping_width(lines)
    block: list[str] = []
    for line in lines:
        if block and not (line and _goes_on(block, line, width)):
            yield "\n".join(block)
            block = []
        if line:
            block.append(line)
    if block:
        yield "\n".join(block)


def _wrapping_width(lines: Sequence[str]) -> int | None:
    """Return the length of a full line, or None if each paragraph has one line to itself."""
    lengths = sorted(len(line) for line in lines if line)
    in_long_lines = sum(length for length in lengths if length > _MAX_WRAPPED_LENGTH)
    if 2 * in_long_lines >= sum(lengths):
        return None
    return lengths[len(lengths) * 3 // 4]


def _goes_on(block: list[str], line: str, width: int | None) -> bool:
    """Tell whether a line belongs to the block above it."""
    above = block[-1]
    if len(block) == 1 and (_MARKDOWN_HEADING.match(above) or section_of(above)):
        return False
    if line[0].islower():
        return True
    if width is None or len(above) < 0.7 * width or _ITEM.match(line):
        return False
    if not _ENDS_CLAUSE.search(above[-5:]) and not (len(block) == 1 and is_heading_line(above)):
        return section_of(line) is None
    opens_other = CAPTION.match(line) or REFERENCE_START.match(line) or run_in_section(line)
    # A short last line of a paragraph leaves room for the next line's first word.
    has_room = above.endswith(".") and len(above) + len(line.split()[0]) < 0.85 * width
    return not (opens_other or has_room or is_heading_line(line) or is_heading_line(above))


def _parts_of(block: str) -> Iterator[Part]:
    block = _FORMULA.sub("…", block) if "$" in block else block
    if marked := _MARKDOWN_HEADING.match(block):
        yield Part(block[marked.end() :], len(marked[1]))
    elif item := _ITEM.match(block):
        yield Part(block[item.end() :])
    elif _may_be_heading(block):
        yield Part(block, GUESSED)
    elif (heading := _RUN_IN_HEADING.match(block)) and not REFERENCE_START.match(block):
        yield Part(heading[1], GUESSED)
        yield Part(block[heading.end() :])
    else:
        yield Part(block)


def _may_be_heading(text: str) -> bool:
    is_short = 0 < len(text) < 200 and len(text.split()) <= _MAX_HEADING_WORDS
    leads_on = text.endswith(":") and text.count(" ") > 3
    return is_short and not (leads_on or text[0].islower()) and not _ENDS_CLAUSE.search(text[-5:])


def _opens_numbered_section(line: str) -> bool:
    if not NUMBERED.match(line) or REFERENCE_START.match(line):
        return False
    run_in = _RUN_IN_HEADING.match(line)
    is_usual = run_in and is_sure_heading(NUMBERED.sub("", run_in[1]))
    # A wrapped item of a numbered list fills its line.
    return bool(is_usual) or (_may_be_heading(line) and len(line) < 60)


def _past_cover(parts: list[Part]) -> list[Part]:
    """Leave out the names, addresses and dates that stand before the first heading or prose."""

    def is_cover(part: Part) -> bool:
        is_known = part.level and (part.level < GUESSED or is_heading_line(part.text))
        return not (is_known or is_prose(part.text) or part.text.endswith("."))

    opening = parts[:_MAX_COVER_PARTS]
    start = len(opening) - len(list(dropwhile(is_cover, opening)))
    if start == len(opening):
        return parts
    heads_text = start and parts[start - 1].level and not parts[start].level
    return parts[start - 1 if heads_text else start :]
