"""Put a paper together from the parts of a PDF."""

from collections.abc import Iterator, Sequence

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper
from citegraph.passages import cut_contexts
from citegraph.readers.formats.pdf import labels
from citegraph.readers.formats.pdf.abstract import Part, labelled_abstract, unlabelled_abstract
from citegraph.readers.formats.pdf.body import paragraphs
from citegraph.readers.formats.pdf.front import FRONT_PAGES
from citegraph.readers.formats.pdf.identity import (
    find_arxiv_id,
    find_own_doi,
    find_title,
    title_text,
)
from citegraph.readers.formats.pdf.keywords import find_keywords
from citegraph.readers.formats.pdf.layout import Block, Layout, lay_out, same_size
from citegraph.readers.formats.pdf.mentions import find_mentions
from citegraph.readers.formats.pdf.text_layer.pages import Document, load_document

_USE_OCR = "run it through OCR first, for example with ocrmypdf"
_SCAN = f"the PDF is a scan without a text layer; {_USE_OCR}"
_FEWEST_WORDS_A_PAGE = 20


def read_paper(data: bytes, words: int) -> Paper:
    """`words` is the width of a context, on each side."""
    document = load_document(data)
    if not any(page.lines for page in document.pages):
        has_image = any(page.has_image for page in document.pages)
        raise InputError(
            _SCAN if has_image else f"the PDF has no text; if it is a scan, {_USE_OCR}"
        )
    layout = lay_out([(page.height, page.lines) for page in document.pages])
    _check_text_layer(document, layout)
    return _paper(document, layout, words)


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


def _paper(document: Document, layout: Layout, words: int) -> Paper:
    front = [block for block in layout.blocks if block.page < FRONT_PAGES]
    title, abstract = _title_and_abstract(front, layout, document.metadata.get("Title", ""))
    found = [*title, *abstract.blocks]
    if not found:
        raise InputError("found neither a title nor an abstract in the PDF; try GROBID on it")
    last_page = max(block.page for block in found)
    near = [block for block in front if block.page <= last_page + 1 and block not in title]
    keywords, keyword_blocks = find_keywords(near, layout)
    taken = {*found, *keyword_blocks}
    text = [block for block in _after(found[-1], layout.blocks) if block not in taken]
    notes = [b for b in front if b.page <= last_page and b not in taken and _is_note(b, layout)]
    doi = find_own_doi(notes, layout.running_heads, document.metadata.values())
    stamps = [page.sideways for page in document.pages[: last_page + 1]]
    arxiv = find_arxiv_id([*stamps, *(b.text for b in notes if b.text.startswith("arXiv:"))])
    return Paper(
        title=title_text(title, layout),
        abstract=abstract.text,
        doi=doi,
        keyphrases=keywords,
        ids=identifiers(arxiv=arxiv),
        citing_contexts=tuple(_contexts(text, layout, words)),
    )


def _title_and_abstract(
    front: list[Block], layout: Layout, stated_title: str
) -> tuple[list[Block], Part]:
    abstract = labelled_abstract(front, layout)
    if abstract.blocks:
        return find_title(front, abstract.blocks[0], layout, stated_title), abstract
    # Without a label, the first page is a cover if the second has both title and abstract.
    titles = []
    for page in (0, 1):
        title = find_title([b for b in front if b.page == page], None, layout, stated_title)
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
