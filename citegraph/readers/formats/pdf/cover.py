"""Recognise the sheets that a repository or a publisher puts before a paper."""

from collections.abc import Sequence

from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.body import is_prose
from citegraph.readers.formats.pdf.front import opens_first_section, opens_text
from citegraph.readers.formats.pdf.identity import find_title, is_printed_in
from citegraph.readers.formats.pdf.layout import Block, Layout
from citegraph.readers.formats.pdf.mentions import cites

_MAX_COVER_PAGES = 3
_MAX_COVER_WORDS = 800
_PARAGRAPH_WORDS = 15
_MAX_CITATION_WORDS = 70


def count_cover_pages(layout: Layout) -> int:
    """Return how many pages at the start of a PDF are covers.

    A cover holds no section of the text. Either the paper starts afresh after it, under its title,
    or most of what it says is about the copy.
    """
    pages = [
        [block for block in layout.blocks if block.page == page]
        for page in range(_MAX_COVER_PAGES + 1)
    ]
    count = 0
    for number, page in enumerate(pages[:-1]):
        if _holds_text(page) or not any(block.page > number for block in layout.blocks):
            break
        since = 0 if _has_notices(page) else count
        before = [block for earlier in pages[since : number + 1] for block in earlier]
        following = pages[number + 1]
        if _starts_afresh(following, before, layout) or _is_about_the_copy(page, following):
            count = number + 1
    return count


def _has_notices(blocks: Sequence[Block]) -> bool:
    """Tell whether the blocks have two notices about the copy. One may be a mere footnote."""
    text = " ".join(block.text for block in blocks)
    return len({notice.lower() for notice in labels.NOTICE.findall(text)}) > 1


def _holds_text(page: Sequence[Block]) -> bool:
    has_section = any(
        opens_text(block) and not labels.ABSTRACT_PART.fullmatch(block.text) for block in page
    )
    has_text = any(
        block.word_count > _MAX_CITATION_WORDS
        and cites(block.marked)
        and not labels.NOTICE.search(block.text)
        for block in page
    )
    return has_section or has_text or sum(block.word_count for block in page) > _MAX_COVER_WORDS


def _abstract_label(page: Sequence[Block]) -> Block | None:
    return next(
        (block for block in page if labels.without_abstract_label(block.text) != block.text), None
    )


def _starts_afresh(page: Sequence[Block], before: Sequence[Block], layout: Layout) -> bool:
    """Tell whether the paper starts on this page, under its title, after the blocks `before`."""
    label = _abstract_label(page)
    title = find_title(page, label, layout, "", before)
    if not title:
        return False
    relative_size = title[0].size / layout.body.size
    has_notices = _has_notices(before)
    # With these and no notices, what came before is the paper's own title page.
    has_front_matter = _abstract_label(before) or any(
        labels.KEYWORDS.match(block.text) for block in before
    )
    if not is_printed_in(title, before):  # a manuscript's title may differ from the published one
        opens = label or any(map(opens_first_section, page[page.index(title[-1]) + 1 :]))
        is_title = relative_size > 1.3 and sum(block.word_count for block in title) > 4
        return bool(opens and is_title and (has_notices or not has_front_matter))
    # In the size of the text, the title may be a running head.
    is_large = relative_size > 1.1
    if has_front_matter:
        return bool(label and is_large) or (has_notices and bool(label or is_large))
    return bool(label) or is_large or (has_notices and title[0].font != layout.body.font)


def _is_about_the_copy(page: Sequence[Block], following: Sequence[Block]) -> bool:
    """Tell whether a page holds mostly notices about the copy, and not the paper's prose."""
    if not _has_notices(page):
        return False
    if _abstract_label(following):
        return True
    if _abstract_label(page):
        return False
    prose = [block for block in page if block.word_count >= _PARAGRAPH_WORDS and is_prose(block)]
    notices = [block for block in prose if labels.NOTICE.search(block.text)]
    authors_prose = [
        block for block in prose if block not in notices and not labels.CITED.search(block.text)
    ]
    return len(authors_prose) < max(1, len(notices) - 1)
