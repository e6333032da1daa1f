"""Read ParsCit's XML: the header (ParsHed), the labelled text (SectLabel) and the references."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.body.assembly import with_body
from citegraph.readers.cleanup.fields import clean_text, find_year, split_abstract, split_keywords
from citegraph.readers.files.xml_records import read_elements, root_name
from citegraph.readers.files.xml_text import Element, all_texts, first_text
from citegraph.readers.formats.citeseerx.parscit_layout import Layout, letters_of
from citegraph.readers.formats.citeseerx.ready_contexts import (
    context_sides,
    context_text,
    unescaped,
)

_PRODUCERS = re.compile(r"""name=["'](?:ParsCit|ParsHed|SectLabel)["']""")
_PROCEEDINGS = re.compile(r"Proceedings of .{10,200}?(?=, pages)")
_NAME_SEPARATOR = re.compile(r",(?: and)? | and | & ")
_SINGLE_NAME = re.compile(r"[^\s.]{2,} (?:[A-Z]\.? )*[^\s.]{2,}(?: |$)")
_SUMMARY_LABEL = re.compile(r"\ASummary (?=[A-Z])")
_MAX_NAME_WORDS = 4


def _recognises(source: Source) -> bool:
    return root_name(source) in ("algorithms", "algorithm") and bool(_PRODUCERS.search(source.head))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    root = "algorithm" if root_name(source) == "algorithm" else "algorithms"
    return read_elements(source, (root,), _paper)


def _paper(root: Element) -> Paper:
    if root.tag == "algorithm":
        holder = root.makeelement("algorithms")
        holder.append(root)
        root = holder
    layout = Layout(root.findall("algorithm[@name='SectLabel']/variant[1]/*"))
    # ParsCit leaves out `variant` when it has one reading only.
    header = root.find("algorithm[@name='ParsHed']/variant")
    if header is None:
        header = root.find("algorithm[@name='ParsHed']")
    if header is None and not layout.blocks:
        raise InputError(
            "it has only references, with no title or abstract; run ParsCit with -m extract_all"
        )
    if header is None:
        header = root.makeelement("variant")
    printed = [*map(layout.unbroken, layout.lines("keyword")), *all_texts(header, "keyword")]
    keywords = next(filter(None, map(split_keywords, printed)), ())
    abstract, keywords_in_abstract = split_abstract(_abstract(header, layout, keywords))
    keywords = keywords or keywords_in_abstract
    # The first page's footer is the only place that most of these papers give their year.
    notes = (_PROCEEDINGS.match(layout.unbroken(note)) for note in layout.lines("note")[:3])
    footer = next(filter(None, notes), None)
    citations = root.findall("algorithm/citationList/citation")
    paper = Paper(
        title=clean_text(_title(header, layout)),
        abstract=abstract,
        year=find_year(footer.string if footer else first_text(header, "date")),
        venue=footer[0] if footer else None,
        authors=_authors(header, layout),
        keyphrases=keywords,
        references=tuple(map(_reference, citations)),
        citing_contexts=tuple(_contexts(citations, layout, keywords)),
    )
    return with_body(paper, layout.body_parts())


def _title(header: Element, layout: Layout) -> str:
    parsed = unescaped(first_text(header, "title"))
    return _fuller(parsed, layout.unbroken(next(iter(layout.lines("title")), "")))


def _abstract(header: Element, layout: Layout, keywords: tuple[str, ...]) -> str:
    parsed = _SUMMARY_LABEL.sub("", unescaped(" ".join(all_texts(header, "abstract"))))
    # ParsHed can drop the keywords' label and run on into the list.
    before, stop, last = parsed.rpartition(". ")
    if stop and keywords and letters_of(last) == letters_of("".join(keywords)):
        parsed = f"{before}."
    blocks = dropwhile(lambda block: letters_of(block.lines).lower() != "abstract", layout.blocks)
    next(blocks, None)
    section = takewhile(lambda block: block.label not in ("sectionHeader", "keyword"), blocks)
    lines = [block.lines for block in section if block.label in ("bodyText", "subsectionHeader")]
    return _fuller(parsed, layout.unbroken("\n".join(lines)))


def _fuller(parsed: str, labelled: str) -> str:
    """Choose between ParsHed's text of a field (`parsed`) and SectLabel's (`labelled`).

    ParsHed drops words where the font changes. SectLabel keeps them, but can stop early or run on,
    so its text counts only when it is about as long.
    """
    length = len(letters_of(parsed))
    return labelled if not parsed or length < len(letters_of(labelled)) < 1.5 * length else parsed


def _authors(header: Element, layout: Layout) -> tuple[str, ...]:
    parsed = [
        name for text in all_texts(header, "author") for name in _split_names(unescaped(text))
    ]
    labelled = [
        name.strip(" ,")
        for lines in layout.lines("author")
        for name in _NAME_SEPARATOR.split(lines.partition("\n")[0])
    ]
    plausible = all(0 < len(name.split()) <= _MAX_NAME_WORDS for name in labelled)
    return tuple(labelled if plausible and len(labelled) >= len(parsed) else parsed)


def _split_names(text: str) -> list[str]:
    """Split names that were printed side by side, with only space between them."""
    names = _SINGLE_NAME.findall(text[:1000])
    are_several = len(text.split()) > _MAX_NAME_WORDS and "".join(names) == text
    return [name.strip() for name in names] if are_several else [text]


def _reference(citation: Element) -> Reference:
    raw = unescaped(first_text(citation, "rawString"))
    return Reference(
        title=clean_text(first_text(citation, "title")).strip(" .,"),
        authors=tuple(map(unescaped, all_texts(citation, "authors/author"))),
        year=find_year(first_text(citation, "date")),
        ids=identifiers(doi=raw),
        raw=raw,
    )


def _contexts(
    citations: list[Element], layout: Layout, keywords: tuple[str, ...]
) -> Iterator[Context]:
    for index, citation in enumerate(citations):
        marker = first_text(citation, "marker")
        for context in citation.iterfind("contexts/context"):
            passage = layout.running_text(context_sides(context, marker))
            if passage and (text := context_text(passage.sides, keywords)):
                yield Context(text, section=passage.section, reference=index)


READER = Reader("parscit", _recognises, _read)
