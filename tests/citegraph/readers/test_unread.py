import json

import pytest

from citegraph.readers import Caveat
from citegraph.readers.unread import labelled_fields
from tests.citegraph.readers.reading import records


def warnings(text, **options):
    return [item.cause for item in records(text, **options) if isinstance(item, Caveat)]


def line(**fields):
    return json.dumps({"title": "Moss"} | fields)


@pytest.mark.parametrize(
    ("text", "field", "kind"),
    [
        ("Title,Written by (authors)\nMoss,Ann Oak\n", "Written by (authors)", "authors"),
        ('Title,Who\nMoss,"Oak, A.; Elm, B."\n', "Who", "authors"),
        ("Title,Erscheinungsjahr\nMoss,2020\n", "Erscheinungsjahr", "years"),
        ("Title,When\nMoss,2020\n", "When", "years"),
        ("Title,Source\nMoss,Roof Notes\n", "Source", "venues"),
        ("Title,Identifier\nMoss,10.1000/moss\n", "Identifier", "DOIs"),
        (line(creators=[{"name": "Ann Oak"}]), "creators.name", "authors"),
        (line(pubYear=2020), "pubYear", "years"),
        (line(journal={"issn": "1234-5679", "name": "Roof Notes"}), "journal.name", "venues"),
        (line(externalIds={"DOI": "10.1000/moss"}), "externalIds.DOI", "DOIs"),
        (line(type="article-journal", writer="Ann Oak"), "writer", "authors"),
        ("TY  - JOUR\nTI  - Moss\nYR  - 2020\nER  - \n", "YR", "years"),
        ("TY  - JOUR\nTI  - Moss\nU1  - 10.1000/moss\nER  - \n", "U1", "DOIs"),
        ("@article{a, title={Moss}, authors={Ann Oak}}", "authors", "authors"),
        ("%0 Generic\n%T Moss\n%1 10.1000/moss\n", "%1", "DOIs"),
        ("PT J\nTI Moss\nJT Roof Notes\nER\n", "JT", "venues"),
        ("PMID- 1\nTI  - Moss\nYR  - 2020\n", "YR", "years"),
        ("RT Generic\nT1 Moss\nYR 2020\nU1 10.1000/moss\n", "U1", "DOIs"),
    ],
)
def test_a_field_that_was_not_read_is_named(text, field, kind):
    (warning,) = warnings(text)
    assert warning.startswith(f'"{field}" seems to hold {kind}, and is not read')


def test_following_the_advice_ends_the_warning():
    text = "Title,Year (print)\nMoss,2020\n"
    assert warnings(text)[0].endswith('read it with `columns={"year": "Year_print"}`')
    ((_, paper),) = records(text, columns={"year": "Year_print"})
    assert paper.year == 2020


@pytest.mark.parametrize(
    "text",
    [
        "Title,Year,When\nMoss,2020,2021\n",
        "Title,When\nMoss,2020\nSlate,\nTile,\n",
        "Title,Source,Date Added,Volume,Author ID\nMoss,Scopus,2020-01-01,2020,A12\n",
        'Title,Editors,Book DOI\nMoss,"Oak, A.; Elm, B.",10.1000/book\n',
        line(source="pubmed_central", references=[{"year": 2020, "doi": "10.1000/a"}]),
        "TY  - JOUR\nTI  - Moss\nAU  - [Anonymous]\nSP  - 2020\nY2  - 2020\nER  - \n",
    ],
)
def test_other_fields_and_rare_ones_are_not(text):
    assert warnings(text) == []


def test_the_labelled_lines_of_a_text():
    assert labelled_fields("Moss\nPublished: 2020\n【作者】：王一\nIt grows.") == [
        ("Published", "2020"),
        ("作者", "王一"),
    ]


def test_a_text_with_a_label_that_is_not_read():
    (warning,) = warnings("Moss on roofs\n\nPublished: 2020\n\nAbstract: Moss grows on slate.")
    assert warning.startswith('"Published" seems to hold years')
