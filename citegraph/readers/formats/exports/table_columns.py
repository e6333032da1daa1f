"""Tell which column of a table holds which field, by its header and the program that wrote it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from citegraph.readers.cleanup.fields import find_year
from citegraph.readers.files.rows import Row, column_key
from citegraph.readers.formats.exports.table_cells import date_text

# Each field's usual headers as `column_key`s, the most specific first.
_HEADERS = {
    "id": "id paperid docid documentid articleid",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle titleprimary "
    "titles titel titre título titulo",
    "abstract": "abstract abstractnote abstracttext paperabstract abstracts summary resumen résumé "
    "resumo zusammenfassung text description",
    "keyphrases": "authorkeywords authorskeywords authorkeyphrases keyphrases keywords keyword "
    "keyphrase keyterms",
    "subjects": "subjects subjectheadings subjectterms descriptors indexkeywords indexedkeywords "
    "mesh meshterms meshheadings meshsubjectheadings meshdescriptors meshdescriptorname ieeeterms "
    "inspeccontrolledterms controlledterms controlledsubjectterms emtreeterms "
    "emtreedrugindextermsmajorfocus emtreedrugindexterms emtreemedicalindextermsmajorfocus "
    "emtreemedicalindexterms",
    "authors": "authorfullnames authors author authornames authorsprimary primaryauthors creators "
    "creator",
    "year": "year publicationyear pubyear yearpublished publishedyear publicationdate "
    "datepublished publishtime pubdate published date yearofpublication dateofpublication "
    "coverdate dateissued issuedate earlyaccessdate onlinedate onlinepublicationdate epubdate",
    "venue": "venue sourcetitle journal publicationtitle journaltitle journalname journalbook "
    "periodicalfull booktitle conference publication publicationname secondarytitle",
    "doi": "doi itemdoi doilink doiurl",
    "pmid": "pmid pubmedid",
    "pmcid": "pmcid",
    "arxiv": "arxivid arxiv",
    "references": "references citedreferences",
    "cited_contexts": "citedcontexts",
    "citing_contexts": "citingcontexts",
}
COLUMNS = {name: tuple(headers.split()) for name, headers in _HEADERS.items()}
_AUTHOR_KEYWORD_HEADERS = tuple(key for key in COLUMNS["keyphrases"] if key.startswith("author"))
_INTERCHANGEABLE = frozenset({"authors", "year", "venue", "doi", "subjects"})
_LINKS = (
    *("eid", "utuniquewosid", "utuniqueid", "accessionnumber", "link", "links", "url"),
    *("externalurl", "primarylocationlandingpageurl", "extra"),
)
_OPENALEX_WORK = r"(?:https?://openalex\.org/)?W\d{1,12}"
# These databases' ids name one paper everywhere, whatever table they turn up in.
_ACCESSIONS = {
    **dict.fromkeys(("idsopenalex", "openalexid"), _OPENALEX_WORK),
    "lensid": r"(?:\d{3}-){4}\d\d[\dX]",
    **dict.fromkeys(("publicationid", "dimensionsurl"), r"pub\.\d{1,12}"),
    "centralid": r"CN-\d{8}",
    "cochranereviewid": r"[A-Z]{2}\d{6}(?:\.(?i:pub)\d{1,2})?",
}


@dataclass(frozen=True, eq=False)
class Producer:
    """A producer is a program whose tables differ from the usual.

    Each of `marks` is a few headers that come together, and any mark gives the program away.
    `headers` are tried after the usual ones.
    """

    marks: Sequence[str] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    keywords: Literal["authors'", "imported", "machine-made"] = "authors'"
    """It says whose a column called just "Keywords" is. Imported ones are as a source gave them."""
    author_separator: str = ""
    database: str = ""
    """It holds the producer's name, if that is a database and not a reference manager."""

    def columns(self) -> dict[str, tuple[str, ...]]:
        """Return the headers that each field may have in this producer's tables."""
        usual = dict(COLUMNS)
        if self.keywords != "authors'":
            usual["keyphrases"] = _AUTHOR_KEYWORD_HEADERS
        return {name: (*keys, *self.headers.get(name, "").split()) for name, keys in usual.items()}


ANYONE = Producer()
# Its headers have been joined by underscores, then by dots, and then spelled for people.
OPENALEX = Producer(
    marks=(
        *("idsopenalex", "authorshipsauthordisplayname", "authorshipsrawauthorname"),
        *("primarylocationsourcedisplayname", "referencedworks", "workid authorids"),
        *("displayname doi", "displayname publicationyear", "displayname publicationdate"),
    ),
    headers={
        "title": "displayname",
        "authors": "authorshipsauthordisplayname authorshipsrawauthorname",
        "venue": "primarylocationsourcedisplayname primarylocationdisplayname "
        "hostvenuedisplayname sourcedisplayname primarylocationrawsourcename source",
        "doi": "idsdoi",
        "pmid": "idspmid",
        "pmcid": "idspmcid",
        "references": "referencedworks",
    },
    keywords="machine-made",
    database="OpenAlex",
)
EXTRACTED = Producer(
    marks=("phrase score", "keyphrase score", "keyword score rank"), keywords="machine-made"
)
"""Such a table has a row for each phrase that a program ranked, as `extract` writes them."""
ZOTERO = Producer(
    marks=("itemtype abstractnote", "itemtype manualtags", "itemtype key"), author_separator=";"
)
_PRODUCERS = (
    OPENALEX,
    EXTRACTED,
    ZOTERO,
    Producer(marks=("lensid",), author_separator=";", database="Lens.org"),
    Producer(marks=("eid sourcetitle",), database="Scopus"),
    Producer(marks=("utuniquewosid", "utuniqueid"), database="Web of Science"),
    Producer(marks=("gsrank",), headers={"venue": "source"}),  # Publish or Perish
    Producer(  # Dimensions
        marks=("dimensionsurl", "publicationid pubyear"),
        headers={
            "venue": "sourcetitleanthologytitle anthologytitle",
            "year": "publicationdateonline publicationdateprint",
            "references": "publicationidsofcitedreferences",
        },
        author_separator=";",
        database="Dimensions.ai",
    ),
    Producer(  # the Cochrane Library, whose keywords are MeSH and Emtree terms
        marks=("centralid", "cochranereviewid", "cochranereviewgroupcode"),
        headers={"venue": "source", "subjects": "keywords"},
        keywords="machine-made",
        database="Cochrane Library",
    ),
    Producer(  # RefWorks
        marks=("titleprimary", "authorsprimary", "periodicalfull"),
        headers={"venue": "periodicalabbrev titlesecondary", "year": "pubdatefreeform"},
        keywords="imported",
        author_separator=";",
    ),
    Producer(  # Rayyan, EndNote, JabRef and Covidence
        marks=("key pubmedid pmcid", "referencetype", "bibliographytype", "covidence"),
        keywords="imported",
    ),
)
_MARKS = [(frozenset(mark.split()), producer) for producer in _PRODUCERS for mark in producer.marks]
_KNOWN_COLUMNS = {producer: producer.columns() for producer in (ANYONE, *_PRODUCERS)}
_KNOWN_COLUMNS[EXTRACTED]["subjects"] = ()  # whatever a program ranked, no indexer assigned


def producer_of(keys: Collection[str]) -> Producer:
    """Return the program that a table's headers give away, or else `ANYONE`."""
    present = set(keys)
    return next((producer for mark, producer in _MARKS if mark <= present), ANYONE)


def known_columns(keys: Collection[str]) -> Mapping[str, Sequence[str]]:
    """Return the headers that each field may have in a table whose headers are `keys`."""
    return _KNOWN_COLUMNS[producer_of(keys)]


class Layout:
    """A layout knows the columns of each field under one header.

    `named` maps fields to the headers that the user chose for them.
    """

    def __init__(self, keys: Sequence[str], named: Mapping[str, str], producer: Producer) -> None:
        self.producer = producer
        self.named = named
        taken = {name: column_key(header) for name, header in named.items() if name in COLUMNS}
        free = set(keys) - set(taken.values())
        self.columns = {name: [key] for name, key in taken.items()}
        for name in COLUMNS.keys() - taken.keys():
            present = [key for key in _KNOWN_COLUMNS[producer][name] if key in free]
            # Beside an empty "Author Keywords", "Keywords" are someone else's; any date has a year.
            self.columns[name] = present if name in _INTERCHANGEABLE else present[:1]
        self._filled = [(name, keys) for name, keys in self.columns.items() if keys]
        self._links = [key for key in _LINKS if key in keys]
        openalex_id_keys = ("id", "workid") if producer is OPENALEX else ()
        forms = _ACCESSIONS | dict.fromkeys(openalex_id_keys, _OPENALEX_WORK)
        self._accessions = [
            (key, re.compile(rf"(?<![\w.-]){form}$")) for key, form in forms.items() if key in keys
        ]

    def fields(self, cells: Mapping[str, str]) -> dict[str, str]:
        """Return a row's cell for each of `COLUMNS`, with its `links` and `accession` number."""
        fields = dict.fromkeys(COLUMNS, "")
        for name, keys in self._filled:
            fields[name] = next((cells[key] for key in keys if key in cells), "")
        if len(self.columns["year"]) > 1 and not find_year(date_text(fields["year"])):
            # Web of Science dates an issue "DEC 16", and a paper that has none by its early access.
            dates = (cells.get(key, "") for key in self.columns["year"])
            fields["year"] = next(
                (day for day in dates if find_year(date_text(day))), fields["year"]
            )
        fields["links"] = "\n".join(cells[key] for key in self._links if key in cells)
        matches = (form.search(cells.get(key, "")) for key, form in self._accessions)
        fields["accession"] = next((match.group() for match in matches if match), "")
        # OpenAlex calls its accession number "id", and that is not a name which the user gave.
        is_accession = fields["id"] == fields["accession"] and "/" in fields["id"]
        if is_accession and "id" not in self.named:
            fields["id"] = ""
        return fields


class Layouts:
    """This finds each row's layout, since sheets and joined exports may differ in their headers."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self._named = named
        self._keys: Sequence[str] = ()
        # The current header's layouts, by whether the row has an OpenAlex id.
        self._layouts: dict[bool, Layout] = {}

    def of(self, row: Row) -> Layout:
        if row.keys is not self._keys:
            self._keys = row.keys
            self._layouts = {}
        # Its users choose the columns, so OpenAlex may show in the ids alone.
        row_id = row.cells.get("workid") or row.cells.get("id", "")
        has_openalex_id = row_id.startswith("https://openalex.org/W")
        if has_openalex_id not in self._layouts:
            producer = producer_of(row.keys)
            if has_openalex_id and producer is ANYONE:
                producer = OPENALEX
            self._layouts[has_openalex_id] = Layout(row.keys, self._named, producer)
        return self._layouts[has_openalex_id]
