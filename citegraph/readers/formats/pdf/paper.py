"""Put a paper together from the parts of a PDF."""

from collections.abc import Iterator, Sequence

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper
from citegraph.passages import cut_contexts
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.abstract import (
    FROM_COVER,
    Part,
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
    find_own_doi,
    find_title,
    is_printed_in,
    title_text,
)
from citegraph.readers.formats.pdf.keywords import find_keywords
from citegraph.readers.formats.pdf.layout import Block, Layout, lay_out, same_size
from citegraph.readers.formats.pdf.mentions import find_mentions
from citegraph.readers.formats.pdf.text_layer.pages import Document, load_document

_USE_OCR = "run it through OCR first, for example with ocrmypdf"
_SCAN = f"the PDF is a scan without a text layer; {_USE_OCR}"
_FEWEST_WORDS_A_PAGE = 20


def read_paper(data: bytes, words: int) -> tuple[Paper, str | None]:
    """The paper, and any reason to doubt its abstract. `words` is the width of a context, on
    each side."""
    document = load_document(data)
    if not any(page.lines for page in document.pages):
        has_image = any(page.has_image for page in document.pages)
        raise InputError(
            _SCAN if has_image else f"the PDF has no text; if it is a scan, {_USE_OCR}"
        )
    layout = _lay_out(document)
    count = count_cover_pages(layout)
    cover = [block for block in layout.blocks if block.page < count]
    if count:
        document = document.without_first(count)
        layout = _lay_out(document)
    return _paper(document, layout, cover, words)


def _lay_out(document: Document) -> Layout:
    layout = lay_out([(page.height, page.lines) for page in document.pages])
    _check_text_layer(document, layout)
    return layout


def _check_text_layer(document: Document, layout: Layout) -> None:
    words = [0] * len(document.pages)
    for block in layout.blocks:
        words[block.page] += block.word_count
    scanned = [
        page.has_image and count < _FEWEST_WORDS_A_PAGE
        for page, count in zip(document.pages, words, strict=True)
    ]
    # Archives put a typed cover page before a scan.
    if all(scanned) or (len(scanned) > 2 and all(scanned[1:])):
        raise InputError(_SCAN)
    text = "".join(line.marked for block in layout.blocks for line in block.lines).replace(" ", "")
    if sum(map(str.isalpha, text)) < 0.3 * len(text):
        raise InputError(f"the PDF's text layer is not readable text; {_USE_OCR}")


def _paper(
    document: Document, layout: Layout, cover: list[Block], words: int
) -> tuple[Paper, str | None]:
    front = [block for block in layout.blocks if block.page < FRONT_PAGES]
    stated = document.metadata.get("Title", "")
    title, abstract = _title_and_abstract(front, layout, stated, cover)
    if cover and not _is_own_title(title, cover):
        title = find_cover_title(cover, layout, stated) or title
    if not abstract.blocks and (on_cover := labelled_abstract(cover, layout)).blocks:
        abstract = Part((), on_cover.text, FROM_COVER)
    if not (title or abstract.text):
        raise InputError("found neither a title nor an abstract in the PDF; try GROBID on it")
    found = [block for block in (*title, *abstract.blocks) if block not in cover]
    last_page = max((block.page for block in found), default=0)
    near = [block for block in front if block.page <= last_page + 1 and block not in title]
    keywords, keyword_blocks = find_keywords(near, layout)
    taken = {*found, *keyword_blocks}
    after = _after(found[-1], layout.blocks) if found else layout.blocks
    text = [block for block in after if block not in taken]
    notes = [b for b in front if b.page <= last_page and b not in taken and _is_note(b, layout)]
    doi = find_own_doi(notes, layout.running_heads, document.metadata.values())
    stamps = [page.sideways for page in document.pages[: last_page + 1]]
    arxiv = find_arxiv_id([*stamps, *(b.text for b in notes if b.text.startswith("arXiv:"))])
    paper = Paper(
        title=title_text(title, layout),
        abstract=abstract.text,
        doi=doi or find_cover_doi(cover),
        keyphrases=keywords or find_keywords(cover, layout)[0],
        ids=identifiers(arxiv=arxiv),
        citing_contexts=tuple(_contexts(text, layout, words)),
    )
    return paper, abstract.doubt


def _is_own_title(title: list[Block], cover: list[Block]) -> bool:
    """A manuscript may start without its title, and then a heading or a sentence stands out."""
    if not title or labels.SECTION_NUMBER.match(title[0].text):
        return False
    is_phrase = sum(block.word_count for block in title) > 3 and not title[-1].text.endswith(".")
    return is_phrase or is_printed_in(title, cover)


def _title_and_abstract(
    front: list[Block], layout: Layout, stated_title: str, cover: list[Block]
) -> tuple[list[Block], Part]:
    abstract = labelled_abstract(front, layout)
    if abstract.blocks:
        return find_title(front, abstract.blocks[0], layout, stated_title, cover), abstract
    # Without a label, the first page is a cover if the second has both title and abstract.
    titles = []
    for page in (0, 1):
        title = find_title([b for b in front if b.page == page], None, layout, stated_title, cover)
        if title and (page == 0 or title[0].size > 1.25 * layout.body.size):
            after = [b for b in front[front.index(title[-1]) + 1 :] if b.page <= page + 1]
            abstract = unlabelled_abstract(after, layout)
            if abstract.blocks and abstract.blocks[0].page == page:
                return title, abstract
            titles.append(title)
    return (titles[0] if titles else []), Part()


def _after(last: Block, blocks: list[Block]) -> list[Block]:
    """What is read after a block, or lies lower on its page."""
    index = blocks.index(last)
    lower = [b for b in blocks[:index] if b.page == last.page and b.top > last.bottom]
    return lower + blocks[index + 1 :]


def _is_note(block: Block, layout: Layout) -> bool:
    """Whether a block is the publisher's small print rather than the authors' text."""
    return (
        block.word_count < 15
        or bool(labels.FRONT_NOTE.match(block.text))
        or not same_size(block.size, layout.body.size)
    )


def _contexts(blocks: Sequence[Block], layout: Layout, words: int) -> Iterator[Context]:
    found = list(paragraphs(blocks, layout))
    cited = find_mentions([paragraph.marked for paragraph in found])
    for paragraph, (text, mentions) in zip(found, cited, strict=True):
        yield from cut_contexts(text, mentions, section=paragraph.section, words=words)
