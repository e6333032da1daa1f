"""JATS and its forerunner NLM: one article, or a set of them."""

import re
from collections.abc import Iterator
from functools import partial

from citegraph.identifiers import ID_SCHEMES, find_doi, identifier
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.files.xml_records import has_tag, read_elements, root_name
from citegraph.readers.files.xml_text import (
    XML_LANG,
    Element,
    Markup,
    all_texts,
    citing_contexts,
    first_text,
    paragraphs,
    text_of,
)
from citegraph.readers.formats.full_text.jats_references import person, reference

_NO_RUNNING_TEXT = """fig fig-group table-wrap table-wrap-group table array caption media graphic
    supplementary-material disp-formula disp-formula-group chem-struct-wrap annotation
    annotation-xml alt-text long-desc object-id kwd-group ref-list permissions index-term"""
_BLOCKS = "p break list-item title label term def disp-quote attrib verse-line"
_MARKUP = Markup(
    skipped=frozenset(_NO_RUNNING_TEXT.split()),
    spaced=frozenset(_BLOCKS.split()),
    asides=frozenset({"fn", "boxed-text"}),
)
_PHRASE = Markup(skipped=_MARKUP.skipped | {"xref", "fn"}, spaced=_MARKUP.spaced)

_OTHER_TERMS = re.compile(
    r"abbrev|acronym|organism|mesh|subject|classif|categor|discipline|taxonom|thesaur|index|"
    r"generated|\bcontrolled|heading|\b(?:jel|pacs|msc\d*|ams|ccs|ocis|inspec)\b"
)
_NOT_THE_ABSTRACT = re.compile(r"graphic|toc|teaser|highlight|video|key-?points|editor|precis")
_ABSTRACT_EXTRAS = re.compile(
    r"(?:electronic )?supplementary (?:material|information)|graphical abstract|video abstract",
    re.I,
)
# eLife closes each abstract with a paragraph that holds only its DOI.
_DOI_LINE = re.compile(r"\s*DOI:?\s*\S+\s*")


def _recognises(source: Source) -> bool:
    root = root_name(source)
    return root == "pmc-articleset" or (
        root not in (None, "html")
        and has_tag(source, "article")
        and has_tag(source, "article-meta", "journal-meta")
    )


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_elements(source, ("article",), partial(_paper, words=options.context_words))


def _paper(article: Element, *, words: int) -> Paper:
    # Every path starts at the article, to keep out its reviews and translations (`sub-article`).
    meta = article.find("front/article-meta")
    if meta is None:
        return Paper()
    _simplify_formulas(article)
    parts = [*article.iterfind("body"), *article.iterfind("back")]
    entries = [entry for part in parts for entry in part.iter("ref")]
    places = {
        name: index
        for index, entry in enumerate(entries)
        for element in (entry, *entry.iterfind("*[@id]"))
        if (name := element.get("id"))
    }

    def citations(element: Element) -> tuple[int, ...] | None:
        if element.tag != "xref":
            return None
        cited = tuple(places[name] for name in element.get("rid", "").split() if name in places)
        return cited if cited or element.get("ref-type") == "bibr" else None

    text = (paragraph for part in parts for paragraph in paragraphs(part, _MARKUP, citations))
    ids = _ids(meta)
    pmc = next((name.removeprefix("pmcid:") for name in ids if name.startswith("pmcid:")), None)
    language = _language(article, "en")
    years = map(find_year, all_texts(meta, "pub-date/year"))
    return Paper(
        id=f"PMC{pmc}" if pmc else "",
        title=_title(meta),
        abstract=_abstract(meta, language) or _meeting_abstract(article),
        doi=find_doi(first_text(meta, "article-id[@pub-id-type='doi']")),
        year=min(filter(None, years), default=None),
        venue=first_text(article, "front/journal-meta//journal-title") or None,
        authors=tuple(filter(None, _authors(meta))),
        keyphrases=_keywords(meta, language),
        ids=ids,
        references=tuple(map(reference, entries)),
        citing_contexts=citing_contexts(text, words=words, reference_count=len(entries)),
    )


def _simplify_formulas(article: Element) -> None:
    """Keep one form of each formula. The TeX one is often a whole document, preamble and all."""
    for tex in article.iter("tex-math"):
        twins = (next(tex.itersiblings(preceding=before), None) for before in (True, False))
        if any(twin is not None and twin.tag == "math" for twin in twins):
            tex.text = ""
        else:
            body = (tex.text or "").rpartition(r"\begin{document}")[2]
            tex.text = body.partition(r"\end{document}")[0].strip().strip("$")


def _ids(meta: Element) -> tuple[str, ...]:
    found = (
        identifier(ID_SCHEMES[kind], text_of(number))
        for number in meta.iterfind("article-id")
        if (kind := number.get("pub-id-type", "").lower()) in ID_SCHEMES
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _title(meta: Element) -> str:
    title = first_text(meta, "title-group/article-title", markup=_PHRASE)
    if title and (subtitle := first_text(meta, "title-group/subtitle", markup=_PHRASE)):
        title += f" {subtitle}" if title[-1] in ".:?!" else f": {subtitle}"
    return clean_text(title)


def _language(element: Element, default: str) -> str:
    return element.get(XML_LANG, default)[:2].lower()


def _abstract(meta: Element, language: str) -> str:
    def rank(abstract: Element) -> tuple[bool, bool, bool]:
        kind = abstract.get("abstract-type", "").lower()
        foreign = _language(abstract, language) != language
        return bool(_NOT_THE_ABSTRACT.search(kind)), foreign, bool(kind)

    for abstract in (
        *sorted(meta.iterfind("abstract"), key=rank),
        *meta.iterfind("trans-abstract"),
    ):
        texts = [
            paragraph.text
            for paragraph in paragraphs(abstract, _MARKUP)
            if not _DOI_LINE.fullmatch(paragraph.text)
            and not _ABSTRACT_EXTRAS.match(paragraph.section or "")
        ]
        if text := clean_abstract("\n".join(texts) or abstract.text):
            return text
    return ""


def _meeting_abstract(article: Element) -> str:
    """An article that is only an abstract has it as its body."""
    body = article.find("body")
    if body is None or article.get("article-type") != "abstract":
        return ""
    return clean_abstract("\n".join(paragraph.text for paragraph in paragraphs(body, _MARKUP)))


def _authors(meta: Element) -> Iterator[str]:
    for contributor in meta.iterfind("contrib-group/contrib"):
        if contributor.get("contrib-type", "author").lower() in ("author", "authors", "aut"):
            name = next(contributor.iter("name", "string-name", "collab"), None)
            yield "" if name is None else person(name)


def _keywords(meta: Element, language: str) -> tuple[str, ...]:
    groups = [group for group in meta.iter("kwd-group") if _is_the_authors(group)]
    # Keyphrases are looked for in the title and abstract, so translations are of no use.
    own = [group for group in groups if _language(group, language) == language] or groups[:1]
    return author_keywords([term for group in own for term in all_texts(group, "kwd", _PHRASE)])


def _is_the_authors(group: Element) -> bool:
    kind = f"{group.get('kwd-group-type', '')} {group.get('vocab', '')}".lower()
    heading = first_text(group, "title", "label").lower()
    # At IEEE, "Index Terms" heads the authors' own list.
    described = heading.replace("index terms", "") + ("" if "author" in kind else f" {kind}")
    return not _OTHER_TERMS.search(described)


READER = Reader("jats", _recognises, _read)
