"""Keep what a table's row says beyond a paper's fields, under RIS's tags."""

import re
from collections.abc import Mapping

from citegraph.readers.cleanup.fields import find_year
from citegraph.readers.files.rows import Row
from citegraph.readers.formats.exports.other_fields import ORGANISATION, Pair, note_of, ris_pairs
from citegraph.readers.formats.exports.table_cells import date_text, list_items
from citegraph.readers.formats.exports.table_columns import EXTRACTED, OPENALEX, ZOTERO, Layout

# Each tag's usual headers as `column_key`s, the most specific first.
_HEADERS = {
    "TY": "itemtype referencetype reftype bibliographytype documenttype publicationtype "
    "contenttype worktype type",
    "ID": "citationkey citekey bibtexkey key",
    "DA": "publicationdate datepublished publishtime pubdate date coverdate month publishedmonth",
    "VL": "volume vol volumenumber journalvolume bibliovolume",
    "IS": "issue issuenumber issueno journalissue biblioissue number",
    "SP": "pages pagination pagerange pagenumbers page startpage pagestart firstpage beginningpage "
    "bibliofirstpage",
    "EP": "endpage pageend lastpage endingpage otherpages bibliolastpage",
    "C7": "artno articlenumber",
    "J2": "journalabbreviation abbreviatedsourcetitle journalisoabbreviation periodicalabbrev",
    "ST": "shorttitle",
    "TT": "translatedtitle originaltitle",
    "T3": "series seriestitle bookseriestitle",
    "ET": "edition",
    "NV": "numberofvolumes",
    "PB": "publisher primarylocationsourcehostorganizationname",
    "CY": "place placeofpublication placepublished publishercity city",
    "SN": "issn issns issnisbn eissn isbn isbns primarylocationsourceissnl",
    "LA": "language languageoforiginaldocument articlelanguage languages lang languagecode "
    "idioma langue sprache",
    "M3": "documenttype type typeofwork",
    "CR": "rights",
    "AD": "affiliations authoraffiliations authorsaffiliations authoraddress addresses",
    "A2": "editor editors bookeditors authorssecondary",
    "A3": "serieseditor",
    "A4": "translator translators",
    "UR": "url urls link links articleurl externalurl primarylocationlandingpageurl sourcelinkout "
    "fulltexturl fulltextlink pdflink sourceurls dimensionsurl",
    "L1": "fileattachments",
    "L2": "linkattachments",
    "Y2": "accessdate",
    "DB": "archive database nameofdatabase",
    "DP": "librarycatalog databaseprovider datasource",
    "AN": "archivelocation accessionnumber eid utuniquewosid utuniqueid",
    "CN": "callnumber",
    "M2": "extra",
    "N1": "notes note researchnotes",
    "KW": "manualtags automatictags tags keywords keyword keywordsplus",
}
# Every column of these is kept under the tag. Of the others, only the first that is filled.
_LISTS = frozenset({"SN", "UR", "N1", "KW"})
# These say again what another column says, or when the row was touched.
_NOT_KEPT = frozenset({"", "unnamed0", "authorswithaffiliations", "dateadded", "datemodified"})
# A longer cell that no tag claims is a full text or a list of references.
_MAX_NOTED_LENGTH = 10_000
_MONTH_NUMBER = re.compile(r"0?[1-9]|1[0-2]")
_CITATION_KEY = re.compile(r"(?<!\S)Citation Key: (\S+)")
# Zotero's CSV has spaces where "Extra" had line breaks.
_BEFORE_AN_EXTRA_LINE = re.compile(r" (?=(?:PMID|PMCID|arXiv|DOI|Publisher|Citation Key): )")


class KeptColumns:
    """This knows the tag that each column of one header is kept under. The rest go into a note."""

    def __init__(self, row: Row, layout: Layout) -> None:
        self._producer = layout.producer
        read_keys = {key for keys in layout.columns.values() for key in keys}
        free = (set(row.keys) - read_keys) | set(layout.columns["year"])
        if free.isdisjoint(_HEADERS["VL"].split()):
            free.discard("number")  # it then counts the rows
        if layout.producer is OPENALEX:
            free -= {"keywords", "keyword"}  # a program guessed them
        tagged = [
            (key, tag) for tag, keys in _HEADERS.items() for key in keys.split() if key in free
        ]
        self._tagged = tagged + [(key, "KW") for key in layout.columns["subjects"]]
        # OpenAlex's other columns are its own ids and scores, more than a hundred of them.
        noted = set() if layout.producer is OPENALEX else set(row.keys) - read_keys
        noted = noted.union(layout.columns["venue"][1:]) - _NOT_KEPT
        names = zip(row.keys, row.names, strict=False)
        self._noted = {key: name.strip() for key, name in names if key in noted}

    def of(self, cells: Mapping[str, str], fields: Mapping[str, str]) -> list[Pair]:
        """Return the pairs to keep. `fields` are the cells that the paper is read from."""
        if self._producer is EXTRACTED:
            return []
        kept: list[Pair] = []
        used_tags: set[str] = set()
        untagged = dict(cells)
        for key, tag in self._tagged:
            if key not in cells or (tag in used_tags and tag not in _LISTS):
                continue
            cell = _date(cells[key], fields["year"]) if tag == "DA" else cells[key]
            if tag in _LISTS and cell.startswith(("[", "{")):
                cell = "\n".join(list_items(cell)) or ("" if tag == "KW" else cell)
            pairs = ris_pairs(tag, cell)
            _, first_value = pairs[0]
            if first_value:
                kept += pairs
                used_tags.update(dict(pairs))
                untagged.pop(key, None)
        database = self._producer.database
        if database and "DB" not in used_tags:
            kept.append(("DB", database))
        noted = [
            (self._noted[key], cell)
            for key, cell in untagged.items()
            if key in self._noted
            and len(cell) <= _MAX_NOTED_LENGTH
            and cell not in (fields["venue"], database)
        ]
        kept.append(note_of(noted))
        return _as_zotero_means(kept, fields["authors"]) if self._producer is ZOTERO else kept


def _date(cell: str, year_cell: str) -> str:
    """Return a date that says more than the year. Importers take a first number for the year, so
    a month's number gets its year, and a date such as "3/1/21" is left out."""
    date = date_text(cell)
    if _MONTH_NUMBER.fullmatch(date):
        year = find_year(date_text(year_cell))
        return f"{year}/{int(date):02}" if year else ""
    is_clear = find_year(date) or any(map(str.isalpha, date))
    return date if is_clear and not date.isdecimal() else ""


def _as_zotero_means(kept: list[Pair], authors: str) -> list[Pair]:
    """Respell the pairs by Zotero's conventions.

    There, a name with no comma is an organisation's, and "Extra" may hold a citation key.
    """
    tags = dict(kept)
    respelled = {}
    if "M2" in tags:
        respelled["M2"] = _BEFORE_AN_EXTRA_LINE.sub("\n", tags["M2"])
        if citation_key := _CITATION_KEY.search(tags["M2"]):
            respelled["ID"] = citation_key[1]
    # In RIS, a book's editors are A3 and those of its series are A2.
    swapped = {"A2": "A3", "A3": "A2"} if tags.get("TY") == "BOOK" else {}
    pairs = [(swapped.get(tag, tag), respelled.get(tag, value)) for tag, value in kept]
    return pairs + [(ORGANISATION, name) for name in authors.split("; ") if "," not in name]
