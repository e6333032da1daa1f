import json

import pytest

from citegraph.readers.cleanup.additions import plain_title
from citegraph.writers.ris import ris_record
from tests.citegraph.readers.formats.test_oai_pmh import record, response
from tests.citegraph.readers.reading import records


@pytest.mark.parametrize(
    "title",
    [
        "Moss on roofs. [German]",
        "Moss on roofs. [Review] [31 refs]",
        "Moss on roofs. [References].",
        "Moss on roofs.[see comment]. [French, English]",
        "Moss on roofs.[Erratum appears in Roof Notes. 2020;3(1):9] [Review]",
        "[Moss on roofs.] [Article in Spanish]",
        "Moss on roofs. ann@example.org.",
        "Moss on roofs. E-mail: Ann.Oak@Roofs.ac.uk",
        "Moss on roofs. (ann@example.org)",
        "Moss on roofs. ann@roofs.museum",
        "Moss on roofs. [Greek, Modern]",
        "[HTML] Moss on roofs.",
        "[PDF][PDF] Moss on roofs.",
        "[CITATION][C] Moss on roofs.",
    ],
)
def test_additions_leave_a_title(title):
    assert plain_title(title) == "Moss on roofs."


@pytest.mark.parametrize(
    "title",
    [
        "Moss on roofs. [Letter]",
        "Moss on roofs. [Erratum]",
        "[Review]",
        "Uptake of [3H]",
        "[C] and [B] in steel",
        "Shells of Au@Ag.TiO2",
        "Volunteers for SETI@home",
        "Why admin@example.org gets so much mail",
    ],
)
def test_a_titles_own_brackets_and_signs_stay(title):
    assert plain_title(title) == title


def test_the_record_keeps_its_title_for_writing_back():
    ((_, paper),) = records("Title,Year\nMoss on roofs. [German],2020\n")
    assert paper.title == "Moss on roofs."
    assert "TI  - Moss on roofs. [German]\n" in ris_record(paper, [])


@pytest.mark.parametrize(
    "text",
    [
        "PT J\nTI Moss\nAU Oak, Ann (ann@example.org; a@roofs.de)\n   Elm, Bo\nER\n",
        'Title,Authors\nMoss,"Oak, Ann <ann@example.org>; Elm, Bo; bo@example.org"\n',
        'Title,Authors\nMoss,"Oak, Ann, ann@example.org and Elm, Bo"\n',
        "Title,Authors\nMoss,Oak，Ann；Elm，Bo\n",
        'Title,Authors\nMoss,"Oak, Ann ANN@ROOFS.AC.UK; Elm, Bo (bo@roofs.museum)"\n',
        "TY  - JOUR\nTI  - Moss\nAU  - Oak, Ann [ann@example.org]\nAU  - Elm, Bo\nER  - \n",
        json.dumps({"title": "Moss", "authors": ["Oak, Ann (ann@example.org)", "Elm, Bo"]}),
        response(
            record(
                "oai:example.org:1",
                "<dc:title>Moss</dc:title><dc:creator>Oak, Ann; ann@example.org</dc:creator>"
                "<dc:creator>Elm, Bo</dc:creator>",
            )
        ),
    ],
)
def test_a_name_has_no_address(text):
    ((_, paper),) = records(text)
    assert paper.authors == ("Oak, Ann", "Elm, Bo")
