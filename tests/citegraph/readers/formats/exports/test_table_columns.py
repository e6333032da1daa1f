"""The tables of each database, with invented papers under their real headers."""

import csv
import io

import pytest

from citegraph.paper import Paper, Reference
from tests.citegraph.readers.formats.exports.managers import modelled
from tests.citegraph.readers.reading import read, records

WORK = "https://openalex.org/W"


def paper_of(cells, delimiter=",", above="", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([cells.keys(), cells.values()])
    (paper,) = modelled("table", above + stream.getvalue(), **options)
    return paper


def moss(*ids, **fields):
    known = {"doi": "10.1000/moss", "year": 2020, "venue": "Roof Notes", "ids": ids}
    return Paper(title="Moss on roofs", **(known | fields))


def cited(*names):
    return tuple(Reference(ids=(f"id:{name}",)) for name in names)


@pytest.mark.parametrize(
    "headers",
    [
        "id,display_name,author_names,publication_year,primary_location_display_name,doi,pmid,"
        "pmcid,referenced_works,keywords",
        "id,title,authorships.author.display_name,publication_year,"
        "primary_location.source.display_name,doi,ids.pmid,ids.pmcid,referenced_works,"
        "keywords.display_name",
        "Work ID,Title,Author,Year,Source,DOI,PubMed ID,PMCID,References,Keyword",
    ],
    ids=["underscores", "dots", "words"],
)
def test_openalex(headers):
    cells = [f"{WORK}11", "Moss on roofs", "Ann Oak|Bo Elm", "2020", "Roof Notes"]
    cells += ["https://doi.org/10.1000/moss", "https://pubmed.ncbi.nlm.nih.gov/123"]
    cells += ["https://www.ncbi.nlm.nih.gov/pmc/articles/456", f"{WORK}12|W13", "Biology|Roof"]
    assert paper_of(dict(zip(headers.split(","), cells, strict=True))) == moss(
        "pmid:123",
        "pmcid:456",
        f"id:{WORK}11",
        authors=("Ann Oak", "Bo Elm"),
        references=cited(f"{WORK}12", f"{WORK}13"),
    )


def test_an_accession_number_is_the_id_only_for_want_of_a_doi_or_by_choice():
    cells = {"id": f"{WORK}11", "display_name": "Moss on roofs", "doi": ""}
    assert paper_of(cells).id == f"{WORK}11"
    assert paper_of(cells | {"doi": "10.1000/moss"}, columns={"id": "id"}).id == f"{WORK}11"
    assert paper_of(cells | {"id": "p1", "doi": "10.1000/moss"}).id == "p1"


def test_one_databases_headers_mean_nothing_in_other_tables():
    assert paper_of({"Work ID": "W1", "Title": "Moss", "Source": "Scopus"}) == Paper(title="Moss")
    (problem,) = records("id,display_name,email\n1,Ann Oak,ann@example.org\n")
    assert "no title or abstract column" in problem.cause


def test_lens():
    cells = {
        "Lens ID": "001-002-003-004-00X",
        "Title": "Moss on roofs",
        "Date Published": "2020-03-01",
        "Source Title": "Roof Notes",
        "Author/s": "Roof and Gutter Society",
        "Fields of Study": "Biology",
        "Keywords": "moss; slate",
        "MeSH Terms": "Bryophyta",
        "PMID": "123",
        "DOI": "10.1000/moss",
        "References": "001-002-003-004-011; 001-002-003-004-022",
    }
    assert paper_of(cells) == moss(
        "pmid:123",
        "id:001-002-003-004-00X",
        subjects=("Bryophyta",),
        authors=("Roof and Gutter Society",),
        keyphrases=("moss", "slate"),
        references=cited("001-002-003-004-011", "001-002-003-004-022"),
    )


def test_dimensions():
    entries = [
        "[Oak, A.; Elm, B.]|[ur.01.1; ur.02.2]|Tile Letters|2001|3|1|1-9|10.1000/a(1);2-x|pub.12|7",
        "[]|[]|A Book|1999|||||pub.13|0",
    ]
    cells = {
        "Rank": "1",
        "Publication ID": "pub.11",
        "DOI": "10.1000/moss",
        "PMCID": "PMC456",
        "Title": "Moss on roofs",
        "Source title/Anthology title": "Roof Notes",
        "MeSH terms": "Bryophyta",
        "PubYear": "2020",
        "Authors": "van Oak, Ann Beth",
        "Cited references": ";".join(entries),
    }
    assert paper_of(cells, above='"About the data: Exported on Mar 01, 2024."\n') == moss(
        "pmcid:456",
        "id:pub.11",
        subjects=("Bryophyta",),
        authors=("van Oak, Ann Beth",),
        references=(
            Reference(
                "", ("Oak, A.", "Elm, B."), 2001, ("doi:10.1000/a(1);2-x", "id:pub.12"), entries[0]
            ),
            Reference("", (), 1999, ("id:pub.13",), entries[1]),
        ),
    )


@pytest.mark.parametrize(
    ("header", "name"), [("CENTRAL ID", "CN-01234567"), ("Cochrane Review ID", "CD001234.PUB2")]
)
def test_cochrane(header, name):
    cells = {
        header: name,
        "Author(s)": "Oak, A; Elm, B",
        "Title": "Moss on roofs",
        "Source": "Roof Notes",
        "Year": "2020",
        "PubMed ID": "PUBMED 123",
        "Keywords": "*moss; Humans",
        "DOI": "10.1000/moss",
    }
    fields = {"authors": ("Oak, A", "Elm, B"), "subjects": ("moss", "Humans")}
    assert paper_of(cells) == moss("pmid:123", f"id:{name}", **fields)
    assert paper_of(cells, columns={"keyphrases": "Keywords"}).keyphrases == ("*moss", "Humans")


@pytest.mark.parametrize(("accession", "ids"), [("WOS:000123", ("id:WOS:000123",)), ("123", ())])
def test_covidence(accession, ids):
    cells = {
        "Title": "Moss on roofs",
        "Published Year": "2020",
        "Journal": "Roof Notes",
        "Accession Number": accession,
        "DOI": "https://dx.doi.org/10.1000/moss",
        "Ref": "4",
        "Covidence #": "#7",
        "Tags": "to read",
    }
    assert paper_of(cells) == moss(*ids)


@pytest.mark.parametrize(
    ("link", "keywords"),
    [("https://www.sciencedirect.com/a", ("moss", "slate")), ("https://www.scopus.com/a", ())],
)
def test_refworks_has_authors_keywords_only_from_a_publisher(link, keywords):
    cells = {
        "Reference Type": "Conference Proceedings",
        "Authors, Primary": "Van Oak,Ann Beth",
        "Title Primary": "Moss on roofs",
        "Periodical Full": " ",
        "Pub Year": "2020",
        "Keywords": "moss;slate",
        "Title Secondary": "Roof Notes",
        "Links": link,
        "DOI": "10.1000/moss",
        "Ref ID": "7",
    }
    assert paper_of(cells, "\t") == moss(authors=("Van Oak, Ann Beth",), keyphrases=keywords)


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("A.B., Oak, Ann Beth", ("Oak, Ann Beth",)),
        ("J.-É., van Elm, Jo-Éric; C., Ash, Cy", ("van Elm, Jo-Éric", "Ash, Cy")),
    ],
)
def test_scopus_with_titles_and_with_initials_before_each_name(cell, authors):
    paper = paper_of({"Authors": cell, "Titles": "Moss on roofs"})
    assert (paper.title, paper.authors) == ("Moss on roofs", authors)


def test_real_openalex_references_match_the_files_own_counts(shared):
    path = shared / "formats/exports/other-csv/openalex-2024.csv"
    found = [paper for _, paper in read([path])]
    with path.open(encoding="utf-8-sig") as file:
        counts = [int(row["referenced_works_count"]) for row in csv.DictReader(file)]
    assert [len(paper.references) for paper in found] == counts
    assert not any(paper.keyphrases for paper in found)
