"""Recognise the sheets that a repository or a publisher puts before a paper."""

from collections.abc import Sequence

from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.body import is_prose
from citegraph.readers.formats.pdf.front import opens_text
from citegraph.readers.formats.pdf.identity import find_title, is_printed_in
from citegraph.readers.formats.pdf.layout import Block, Layout
from citegraph.readers.formats.pdf.mentions import cites

_MAX_COVER_PAGES = 3
_MAX_COVER_WORDS = 800
_PARAGRAPH_WORDS = 15
_MAX_CITATION_WORDS = 70


def count_cover_pages(layout: Layout) -> int:
    """A cover holds no section of the text. Either the paper starts afresh after it, under a
    title that the cover gave too, or most of what it says is about the copy."""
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
    """One notice may be a publisher's footnote, so it takes two."""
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


def _has_abstract(page: Sequence[Block]) -> bool:
    return any(labels.without_abstract_label(block.text) != block.text for block in page)


def _starts_afresh(page: Sequence[Block], before: Sequence[Block], layout: Layout) -> bool:
    title = find_title(page, None, layout, "", before)
    if not title or not is_printed_in(title, before):
        return False
    size = title[0].size / layout.body.size
    # With no notices, a page that has an abstract is the paper's own title page.
    if not _has_notices(before):
        return not _has_abstract(before) and (size > 1.25 or _has_abstract(page))
    # In the size of the text, the title may be a running head.
    has_front_matter = _has_abstract(before) or any(labels.KEYWORDS.match(b.text) for b in before)
    own_font = title[0].font != layout.body.font
    return size > 1.1 or _has_abstract(page) or (own_font and not has_front_matter)


def _is_about_the_copy(page: Sequence[Block], following: Sequence[Block]) -> bool:
    if not _has_notices(page):
        return False
    if _has_abstract(page) or _has_abstract(following):
        return _has_abstract(following)
    prose = [block for block in page if block.word_count >= _PARAGRAPH_WORDS and is_prose(block)]
    notices = [block for block in prose if labels.NOTICE.search(block.text)]
    own = [block for block in prose if block not in notices and not labels.CITED.search(block.text)]
    return len(own) < max(1, len(notices) - 1)
