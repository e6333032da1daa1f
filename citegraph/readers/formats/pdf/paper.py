"""Put a paper together from the parts of a PDF."""

from collections.abc import Iterator, Sequence

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper
from citegraph.passages import cut_contexts
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.abstract import (
    FROM_COVER,
    Abstract,
    labelled_abstract,
    unlabelled_abstract,
)
from citegraph.readers.formats.pdf.body import paragraphs
from citegraph.readers.formats.pdf.cover import count_cover_pages
from citegraph.readers.formats.pdf.front import FRONT_PAGES
from citegraph.readers.formats.pdf.identity import (
    find_arxiv_id,
    find_cover_doi,
    find_cover_title,
    find_paper_doi,
    find_title,
    is_printed_in,
    title_text,
)
from citegraph.readers.formats.pdf.keywords import find_keywords
from citegraph.readers.formats.pdf.layout import Block, Layout, PageLines, lay_out, same_size
from citegraph.readers.formats.pdf.mentions import find_mentions
from citegraph.readers.formats.pdf.text_layer.pages import Document, load_document

_USE_OCR = "run it through OCR first, for example with ocrmypdf"
_SCAN = f"the PDF is a scan without a text layer; {_USE_OCR}"
_FEWEST_WORDS_A_PAGE = 20


def read_paper(data: bytes, words: int) -> tuple[Paper, str | None]:
    """Return the paper in a PDF, and any reason to doubt its abstract.

    `words` is the width of a context, on each side.
    """
    document = load_document(data)
    if not any(page.lines for page in document.pages):
        has_image = any(page.has_image for page in document.pages)
        raise InputError(
            _SCAN if has_image else f"the PDF has no text; if it is a scan, {_USE_OCR}"
        )
    layout = _lay_out(document)
    cover_pages = count_cover_pages(layout)
    cover = [block for block in layout.blocks if block.page < cover_pages]
    if cover_pages:
        document = document.without_first(cover_pages)
        layout = _lay_out(document)
    return _paper(document, layout, cover, words)


def _lay_out(document: Document) -> Layout:
    layout = lay_out([PageLines(page.height, page.lines) for page in document.pages])
    _check_text_layer(document, layout)
    return layout


def _check_text_layer(document: Document, layout: Layout) -> None:
    word_counts = [0] * len(document.pages)
    for block in layout.blocks:
        word_counts[block.page] += block.word_count
    is_scanned = [
        page.has_image and count < _FEWEST_WORDS_A_PAGE
        for page, count in zip(document.pages, word_counts, strict=True)
    ]
    # Archives put a typed cover page before a scan.
    if all(is_scanned) or (len(is_scanned) > 2 and all(is_scanned[1:])):
        raise InputError(_SCAN)
    text = "".join(line.marked for block in layout.blocks for line in block.lines).replace(" ", "")
    if sum(map(str.isalpha, text)) < 0.3 * len(text):
        raise InputError(f"the PDF's text layer is not readable text; {_USE_OCR}")


def _paper(
    document: Document, layout: Layout, cover: list[Block], words: int
) -> tuple[Paper, str | None]:
    front = [block for block in layout.blocks if block.page < FRONT_PAGES]
    stated_title = document.metadata.get("Title", "")
    title, abstract = _title_and_abstract(front, layout, stated_title, cover)
    if cover and not _is_real_title(title, cover):
        title = find_cover_title(cover, layout, stated_title) or title
    if not abstract.blocks:
        on_cover = labelled_abstract(cover, layout)
        if on_cover.blocks:
            abstract = Abstract((), on_cover.text, FROM_COVER)
    if not (title or abstract.text):
        raise InputError("found neither a title nor an abstract in the PDF; try GROBID on it")
    opening = [block for block in (*title, *abstract.blocks) if block not in cover]
    last_page = max((block.page for block in opening), default=0)
    near = [block for block in front if block.page <= last_page + 1 and block not in title]
    keywords, keyword_blocks = find_keywords(near, layout)
    taken = {*opening, *keyword_blocks}
    after = _after(opening[-1], layout.blocks) if opening else layout.blocks
    text_blocks = [block for block in after if block not in taken]
    notes = [
        block
        for block in front
        if block.page <= last_page and block not in taken and _is_note(block, layout)
    ]
    doi = find_paper_doi(notes, layout.running_heads, document.metadata.values())
    stamps = [page.sideways for page in document.pages[: last_page + 1]]
    stamps += [block.text for block in notes if block.text.startswith("arXiv:")]
    arxiv = find_arxiv_id(stamps)
    if not keywords:
        keywords, _ = find_keywords(cover, layout)
    paper = Paper(
        title=title_text(title, layout),
        abstract=abstract.text,
        doi=doi or find_cover_doi(cover),
        keyphrases=keywords,
        ids=identifiers(arxiv=arxiv),
        citing_contexts=tuple(_contexts(text_blocks, layout, words)),
    )
    return paper, abstract.doubt


def _is_real_title(title: list[Block], cover: list[Block]) -> bool:
    """Tell whether what stands out after a cover is the paper's title.

    A manuscript may start without its title, and then a heading or a sentence stands out.
    """
    if not title or labels.SECTION_NUMBER.match(title[0].text):
        return False
    is_phrase = sum(block.word_count for block in title) > 3 and not title[-1].text.endswith(".")
    return is_phrase or is_printed_in(title, cover)


def _title_and_abstract(
    front: list[Block], layout: Layout, stated_title: str, cover: list[Block]
) -> tuple[list[Block], Abstract]:
    abstract = labelled_abstract(front, layout)
    if abstract.blocks:
        return find_title(front, abstract.blocks[0], layout, stated_title, cover), abstract
    # Without a label, the first page is a cover if the second has both title and abstract.
    titles = []
    for page in (0, 1):
        page_blocks = [block for block in front if block.page == page]
        title = find_title(page_blocks, None, layout, stated_title, cover)
        if title and (page == 0 or title[0].size > 1.25 * layout.body.size):
            after = [
                block for block in front[front.index(title[-1]) + 1 :] if block.page <= page + 1
            ]
            abstract = unlabelled_abstract(after, layout)
            if abstract.blocks and abstract.blocks[0].page == page:
                return title, abstract
            titles.append(title)
    return (titles[0] if titles else []), Abstract()


def _after(last: Block, blocks: list[Block]) -> list[Block]:
    """Return the blocks that are read after `last`, or lie lower on its page."""
    index = blocks.index(last)
    lower = [
        block for block in blocks[:index] if block.page == last.page and block.top > last.bottom
    ]
    return lower + blocks[index + 1 :]


def _is_note(block: Block, layout: Layout) -> bool:
    """Tell whether a block is the publisher's small print rather than the authors' text."""
    return (
        block.word_count < 15
        or bool(labels.FRONT_NOTE.match(block.text))
        or not same_size(block.size, layout.body.size)
    )


def _contexts(blocks: Sequence[Block], layout: Layout, words: int) -> Iterator[Context]:
    body_paragraphs = list(paragraphs(blocks, layout))
    citing_texts = find_mentions([paragraph.marked for paragraph in body_paragraphs])
    for paragraph, (text, mentions) in zip(body_paragraphs, citing_texts, strict=True):
        yield from cut_contexts(text, mentions, section=paragraph.section, words=words)
