"""Read one article, or a set of them, in JATS or its forerunner NLM."""

import re
from collections.abc import Iterator
from functools import partial

from citegraph.identifiers import ID_SCHEMES, find_doi, identifier
from citegraph.language_codes import language_code
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.body.assembly import Part, with_body
from citegraph.readers.cleanup.fields import clean_abstract, clean_text, find_year
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.cleanup.languages import (
    content_words,
    english_score,
    is_english_tag,
    prefer_english,
    side_in,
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
from citegraph.readers.formats.full_text.sections import section_parts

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
_NO_TEXT_SECTION = re.compile(r"supplementa|coi-|conflict|data-avail|ack|funding|contrib|keyword")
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
    return read_elements(
        source, ("article",), partial(_paper, words=options.context_words, wanted=options.language)
    )


def _paper(article: Element, *, words: int, wanted: str | None) -> Paper:
    # Every path starts at the article, to keep out its reviews (`sub-article`).
    meta = article.find("front/article-meta")
    if meta is None:
        return Paper()
    _simplify_formulas(article)
    parts = [*article.iterfind("body"), *article.iterfind("back")]
    entries = [entry for part in parts for entry in part.iter("ref")]
    entry_indexes = {
        name: index
        for index, entry in enumerate(entries)
        for element in (entry, *entry.iterfind("*[@id]"))
        if (name := element.get("id"))
    }

    def cited_entries(element: Element) -> tuple[int, ...] | None:
        """Return the indexes of the entries that an element cites, or None if it is no citation."""
        if element.tag != "xref":
            return None
        cited = tuple(
            entry_indexes[name] for name in element.get("rid", "").split() if name in entry_indexes
        )
        return cited if cited or element.get("ref-type") == "bibr" else None

    running_text = (
        paragraph for part in parts for paragraph in paragraphs(part, _MARKUP, cited_entries)
    )
    ids = _ids(meta)
    pmc_number = next(
        (name.removeprefix("pmcid:") for name in ids if name.startswith("pmcid:")), None
    )
    fronts = [meta, *_translations(article)]
    all_titles, all_abstracts = list(_titles(fronts)), list(_abstracts(fronts))
    titles, abstracts = side_in(all_titles, wanted), side_in(all_abstracts, wanted)
    years = map(find_year, all_texts(meta, "pub-date/year"))
    abstract = prefer_english(abstracts)
    title = prefer_english(titles)
    # A record's tag is that of its own side, which may not be the side that is read.
    tags = (tag for text, tag in (*abstracts, *titles) if text == (abstract or title))
    language = language_code(next(tags, None))
    paper = Paper(
        id=f"PMC{pmc_number}" if pmc_number else "",
        title=title,
        abstract=abstract or _meeting_abstract(article),
        doi=find_doi(first_text(meta, "article-id[@pub-id-type='doi']")),
        year=min(filter(None, years), default=None),
        venue=first_text(article, "front/journal-meta//journal-title") or None,
        authors=tuple(filter(None, _authors(meta))),
        keyphrases=_keywords(
            fronts, all_titles + all_abstracts, wanted if wanted == language else None
        ),
        subjects=distinct(_subjects(meta)),
        ids=ids,
        references=tuple(map(reference, entries)),
        citing_contexts=citing_contexts(running_text, words=words, reference_count=len(entries)),
        language=language,
    )
    return with_body(paper, _body_parts(article, language))


def _body_parts(article: Element, language: str | None) -> Iterator[Part]:
    """Yield the text and appendices of the article, or of its translation into `language`."""
    translations = (
        translation
        for translation in article.iterfind("sub-article[@article-type='translation'][body]")
        if language and language_code(translation.get(XML_LANG)) == language
    )
    version = next(translations, article)
    for path in ("body", "back/app-group", "back/app"):
        for part in version.iterfind(path):
            yield from section_parts(part, _MARKUP, _is_no_text_section)


def _is_no_text_section(element: Element) -> bool:
    is_apart = element.tag in ("ack", "fn-group", "glossary", "notes", "sec-meta", "sig-block")
    return is_apart or bool(_NO_TEXT_SECTION.match(element.get("sec-type", "").lower()))


def _simplify_formulas(article: Element) -> None:
    """Keep one form of each formula. The TeX one is often a whole document, preamble and all."""
    for tex in article.iter("tex-math"):
        siblings = (next(tex.itersiblings(preceding=before), None) for before in (True, False))
        if any(sibling is not None and sibling.tag == "math" for sibling in siblings):
            tex.text = ""
        else:
            body = (tex.text or "").rpartition(r"\begin{document}")[2]
            tex.text = body.partition(r"\end{document}")[0].strip().strip("$")


def _ids(meta: Element) -> tuple[str, ...]:
    ids = (
        identifier(ID_SCHEMES[kind], text_of(number))
        for number in meta.iterfind("article-id")
        if (kind := number.get("pub-id-type", "").lower()) in ID_SCHEMES
    )
    return tuple(dict.fromkeys(filter(None, ids)))


def _translations(article: Element) -> Iterator[Element]:
    for translation in article.iterfind("sub-article[@article-type='translation']"):
        yield from translation.iterfind("front-stub")
        yield from translation.iterfind("front/article-meta")


def _language(element: Element) -> str | None:
    """Return the nearest language tag. A translation does not inherit that of its article."""
    for holder in (element, *element.iterancestors()):
        if tag := holder.get(XML_LANG):
            return tag
        if holder.tag in ("trans-title-group", "trans-abstract", "sub-article"):
            break
    return None


def _titles(fronts: list[Element]) -> Iterator[_Version]:
    for front in fronts:
        for path, subtitle_tag in (
            ("article-title", "subtitle"),
            ("trans-title", "trans-subtitle"),
        ):
            for element in front.iterfind(f"title-group//{path}"):
                title = text_of(element, _PHRASE)
                subtitle = text_of(next(element.itersiblings(subtitle_tag), None), _PHRASE)
                if title and subtitle:
                    title += f" {subtitle}" if title[-1] in ".:?!" else f": {subtitle}"
                yield clean_text(title), _language(element)


def _abstracts(fronts: list[Element]) -> Iterator[_Version]:
    """Yield the abstract in each language, or failing that what stands in for one."""

    def kind(abstract: Element) -> str:
        return abstract.get("abstract-type", "").lower()

    abstracts = [
        child for front in fronts for child in front if child.tag in ("abstract", "trans-abstract")
    ]
    abstracts.sort(key=lambda abstract: bool(kind(abstract)))
    for stands_in in (False, True):
        versions = [
            (text, _language(abstract))
            for abstract in abstracts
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
    """Return the body of an article that is only an abstract, or "" for any other."""
    body = article.find("body")
    if body is None or article.get("article-type") != "abstract":
        return ""
    return clean_abstract("\n".join(paragraph.text for paragraph in paragraphs(body, _MARKUP)))


def _authors(meta: Element) -> Iterator[str]:
    for contributor in meta.iterfind("contrib-group/contrib"):
        if contributor.get("contrib-type", "author").lower() in ("author", "authors", "aut"):
            name = next(contributor.iter("name", "string-name", "collab"), None)
            yield "" if name is None else person(name)


def _keywords(fronts: list[Element], texts: list[_Version], wanted: str | None) -> tuple[str, ...]:
    """Return the authors' keywords: as wanted, or in English, or else as in their first list."""
    groups = [
        group for front in fronts for group in front.iter("kwd-group") if _is_the_authors(group)
    ]
    if len(groups) > 1 and wanted not in (None, "en"):
        # An English list without a tag of its own inherits the article's.
        foreign = [group for group in groups if not _is_english(group, texts)]
        tagged = [group for group in foreign if language_code(_language(group)) == wanted]
        groups = tagged or foreign or groups
    if len(groups) > 1:
        english = [group for group in groups if _is_english(group, texts)]
        first_language = _language(groups[0])
        groups = english or [group for group in groups if _language(group) == first_language]
    return author_keywords([term for group in groups for term in all_texts(group, "kwd", _PHRASE)])


def _subjects(meta: Element) -> Iterator[str]:
    for group in meta.iter("kwd-group"):
        vocabulary = group.get("vocab", "")
        heading = first_text(group, "title", "label")
        kind = f"{group.get('kwd-group-type', '')} {vocabulary} {heading}".lower()
        is_controlled = (vocabulary or _THESAURUS.search(kind)) and not _NO_THESAURUS.search(kind)
        if is_controlled and not _is_the_authors(group):
            yield from clean_subjects(all_texts(group, ".//kwd", _PHRASE), is_mesh="mesh" in kind)


def _is_english(group: Element, texts: list[_Version]) -> bool:
    """Tell whether a list of keywords is in English.

    Keywords have few common words to tell by, so an untagged list is taken to be in the language of
    the titles and abstracts (`texts`) that use most of its words.
    """
    if tag := group.get(XML_LANG):
        return is_english_tag(tag)
    if _FOREIGN_HEADING.match(first_text(group, "title", "label")):
        return False
    terms = " ".join(all_texts(group, "kwd", _PHRASE))
    words = content_words(terms)
    in_english_texts: set[str] = set()
    in_foreign_texts: set[str] = set()
    for text, tag in texts:
        shared_words = words & content_words(text)
        if english_score(text, tag) >= 0:
            in_english_texts |= shared_words
        else:
            in_foreign_texts |= shared_words
    if len(in_english_texts) != len(in_foreign_texts):
        return len(in_english_texts) > len(in_foreign_texts)
    return english_score(terms, _language(group)) >= 0


def _is_the_authors(group: Element) -> bool:
    """Tell whether a group of keywords is the authors', and not an index's or a glossary's."""
    kind = f"{group.get('kwd-group-type', '')} {group.get('vocab', '')}".lower()
    heading = first_text(group, "title", "label").lower()
    # At IEEE, "Index Terms" heads the authors' own list.
    description = heading.replace("index terms", "")
    if "author" not in kind:
        description += f" {kind}"
    return not _OTHER_TERMS.search(description)


READER = Reader("jats", _recognises, _read)
