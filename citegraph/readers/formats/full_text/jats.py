"""JATS and its forerunner NLM: one article, or a set of them."""

import re
from collections.abc import Iterator
from functools import partial

from citegraph.identifiers import ID_SCHEMES, find_doi, identifier
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.cleanup.languages import (
    content_words,
    english_score,
    is_english_tag,
    prefer_english,
)
from citegraph.readers.cleanup.subjects import clean_subjects, distinct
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
_THESAURUS = re.compile(r"mesh|thesaur|controlled|heading|\binspec\b")
_NO_THESAURUS = re.compile(
    r"(?:un|non\W?)controlled|abbrev|acronym|organism|classif|generated"
    r"|\b(?:jel|pacs|msc\d*|ams|ccs|ocis)\b"
)
_NOT_THE_ABSTRACT = re.compile(r"graphic|toc|teaser|highlight|video|key-?points|editor|precis")
_ABSTRACT_EXTRAS = re.compile(
    r"(?:electronic )?supplementary (?:material|information)|graphical abstract|video abstract",
    re.I,
)
# eLife closes each abstract with a paragraph that holds only its DOI.
_DOI_LINE = re.compile(r"\s*DOI:?\s*\S+\s*")
_FOREIGN_HEADING = re.compile(r"pala[bv]ras|mots[ -]cl|schl[üa]|parole chiave|kata kunci", re.I)

_Version = tuple[str, str | None]
"""A text and its language tag."""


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
    # Every path starts at the article, to keep out its reviews (`sub-article`).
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
    fronts = [meta, *_translations(article)]
    titles, abstracts = list(_titles(fronts)), list(_abstracts(fronts))
    years = map(find_year, all_texts(meta, "pub-date/year"))
    return Paper(
        id=f"PMC{pmc}" if pmc else "",
        title=prefer_english(titles),
        abstract=prefer_english(abstracts) or _meeting_abstract(article),
        doi=find_doi(first_text(meta, "article-id[@pub-id-type='doi']")),
        year=min(filter(None, years), default=None),
        venue=first_text(article, "front/journal-meta//journal-title") or None,
        authors=tuple(filter(None, _authors(meta))),
        keyphrases=_keywords(fronts, titles + abstracts),
        subjects=distinct(_subjects(meta)),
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


def _translations(article: Element) -> Iterator[Element]:
    for translation in article.iterfind("sub-article[@article-type='translation']"):
        yield from translation.iterfind("front-stub")
        yield from translation.iterfind("front/article-meta")


def _language(element: Element) -> str | None:
    """The nearest tag. A translation does not have the language of the article round it."""
    for holder in (element, *element.iterancestors()):
        if tag := holder.get(XML_LANG):
            return tag
        if holder.tag in ("trans-title-group", "trans-abstract", "sub-article"):
            break
    return None


def _titles(fronts: list[Element]) -> Iterator[_Version]:
    for front in fronts:
        for path, second in (("article-title", "subtitle"), ("trans-title", "trans-subtitle")):
            for element in front.iterfind(f"title-group//{path}"):
                title = text_of(element, _PHRASE)
                subtitle = text_of(next(element.itersiblings(second), None), _PHRASE)
                if title and subtitle:
                    title += f" {subtitle}" if title[-1] in ".:?!" else f": {subtitle}"
                yield clean_text(title), _language(element)


def _abstracts(fronts: list[Element]) -> Iterator[_Version]:
    """The abstract in each language, or failing that what stands in for one."""

    def kind(abstract: Element) -> str:
        return abstract.get("abstract-type", "").lower()

    found = [one for front in fronts for one in front if one.tag in ("abstract", "trans-abstract")]
    found.sort(key=lambda abstract: bool(kind(abstract)))
    for stands_in in (False, True):
        versions = [
            (text, _language(abstract))
            for abstract in found
            if bool(_NOT_THE_ABSTRACT.search(kind(abstract))) == stands_in
            and (text := _abstract_text(abstract))
        ]
        if versions:
            yield from versions
            return


def _abstract_text(abstract: Element) -> str:
    texts = [
        paragraph.text
        for paragraph in paragraphs(abstract, _MARKUP)
        if not _DOI_LINE.fullmatch(paragraph.text)
        and not _ABSTRACT_EXTRAS.match(paragraph.section or "")
    ]
    return clean_abstract("\n".join(texts) or abstract.text)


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


def _keywords(fronts: list[Element], texts: list[_Version]) -> tuple[str, ...]:
    groups = [one for front in fronts for one in front.iter("kwd-group") if _is_the_authors(one)]
    if len(groups) > 1:
        english = [group for group in groups if _is_english(group, texts)]
        groups = english or [one for one in groups if _language(one) == _language(groups[0])]
    return author_keywords([term for group in groups for term in all_texts(group, "kwd", _PHRASE)])


def _subjects(meta: Element) -> Iterator[str]:
    for group in meta.iter("kwd-group"):
        vocabulary, heading = group.get("vocab", ""), first_text(group, "title", "label")
        kind = f"{group.get('kwd-group-type', '')} {vocabulary} {heading}".lower()
        is_controlled = (vocabulary or _THESAURUS.search(kind)) and not _NO_THESAURUS.search(kind)
        if is_controlled and not _is_the_authors(group):
            yield from clean_subjects(all_texts(group, ".//kwd", _PHRASE), is_mesh="mesh" in kind)


def _is_english(group: Element, texts: list[_Version]) -> bool:
    """Keywords have few common words, so an untagged list goes with the text that uses them."""
    if tag := group.get(XML_LANG):
        return is_english_tag(tag)
    if _FOREIGN_HEADING.match(first_text(group, "title", "label")):
        return False
    terms = " ".join(all_texts(group, "kwd", _PHRASE))
    words = content_words(terms)
    used: dict[bool, set[str]] = {True: set(), False: set()}
    for text, tag in texts:
        used[english_score(text, tag) >= 0] |= words & content_words(text)
    lead = len(used[True]) - len(used[False])
    return lead > 0 if lead else english_score(terms, _language(group)) >= 0


def _is_the_authors(group: Element) -> bool:
    kind = f"{group.get('kwd-group-type', '')} {group.get('vocab', '')}".lower()
    heading = first_text(group, "title", "label").lower()
    # At IEEE, "Index Terms" heads the authors' own list.
    described = heading.replace("index terms", "") + ("" if "author" in kind else f" {kind}")
    return not _OTHER_TERMS.search(described)


READER = Reader("jats", _recognises, _read)
