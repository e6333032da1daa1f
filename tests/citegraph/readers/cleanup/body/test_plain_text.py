import textwrap

import pytest

from citegraph.paper import Paper
from citegraph.readers.cleanup.body.plain_text import clean_body

FIRST = (
    "Moss soaks up the rain that falls on a slate roof, and lets it go again over the next few "
    "days. We weighed the cushions of twelve roofs after every shower for a whole year."
)
SECOND = (
    "The cushions held twice their own weight of water in the spring, and rather more than that "
    "in the autumn. Roofs that face north dried last, and their slates flaked soonest of all."
)
THIRD = (
    "Owners who scrape their roofs every other year keep the slates dry, but they also send more "
    "water down the drains. Which matters more depends on the town and on the age of its sewers."
)
BODY = f"1 Introduction\n\n{FIRST}\n\n2 Results\n\n{SECOND}"
REFERENCE = "Oak, A., Elm, B. (2011). Where the moss went. Journal of Roofs, 12, 1-14."


def wrapped(text):
    return "\n".join(textwrap.fill(line, 70) for line in text.split("\n"))


@pytest.mark.parametrize(
    "saved",
    [
        BODY,
        BODY.replace("\n\n", "\n"),
        BODY.replace("\n", "\r\n"),
        wrapped(BODY),
        wrapped(BODY).replace("\n\n", "\n"),
        BODY.replace("1 Intro", "## 1 Intro").replace("2 Results", "**2 Results**"),
        BODY.replace("Introduction\n\n", "Introduction. ").replace("Results\n\n", "Results. "),
        BODY.replace(" Introduction", "\tIntroduction"),
        BODY.replace("cushions of", "cush-\nions of").replace("flaked", "ﬂaked"),
    ],
    ids=range(9),
)
def test_headings_and_paragraphs_are_found_however_the_text_was_saved(saved):
    assert clean_body(saved) == BODY


@pytest.mark.parametrize(
    "other",
    [
        "Figure 2. Cushions on the north roof. Error bars show the range.",
        "Tabla 1: Peso de los cojines",
        "Roof\tWeight\tSlope\nNorth\t12\t30\nSouth\t8\t35",
        "| Roof | Weight |\n|---|---|\n| North | 12 |",
        "North    12.5    30.1\nSouth    8.2    35.0",
        "© 2021 Roof Press. All rights reserved.",
        "This article is licensed under a Creative Commons Attribution licence.",
        "Acknowledgements\n\nWe thank the owners of the roofs.",
        "Funding: The Slate Trust paid for the ladders.",
        "Agradecimentos\n\nAgradecemos aos donos dos telhados.",
        f"References\n\n{REFERENCE}\nThe Slate Trust\nA guide to roofs. Slate Press.",
        "Literaturverzeichnis\n\nEiche, Anna: Moose auf Dächern. Schieferverlag 2011.",
        "Références bibliographiques\n\nChêne A., Les mousses des toits, 2011.",
        REFERENCE,
        "Contents\n\nIntroduction . . . . . . . 1\nResults ........ 4",
        "- 12 -",
    ],
)
def test_what_is_no_running_text_stays_out(other):
    assert clean_body(BODY.replace("2 Results", f"{other}\n\n2 Results")) == BODY


def test_a_running_head_goes_and_the_word_that_it_split_is_whole():
    pages = [*FIRST.replace("cushions", "cush-|ions").split("|"), SECOND, THIRD]
    text = "".join(
        f"{wrapped(page)}\n\n\fJournal of Roofs 12 (2021)   {number}\n\n"
        for number, page in enumerate(pages, 211)
    )
    assert clean_body(text) == f"{FIRST}\n\n{SECOND}\n\n{THIRD}"


def test_a_text_that_repeats_itself_is_not_taken_for_running_heads():
    text = "\n\n".join([wrapped(FIRST)] * 5)
    assert clean_body(text) == "\n\n".join([FIRST] * 5)


def test_a_chapter_after_a_list_of_references_is_read():
    text = f"{FIRST}\n\nReferences\n\n{REFERENCE}\n\nWhat owners can do\n\n{THIRD}"
    assert clean_body(text) == f"{FIRST}\n\nWhat owners can do\n\n{THIRD}"


def test_thanks_do_not_take_a_text_without_headings_with_them():
    paragraphs = [f"{FIRST} {SECOND}"] * 100
    body = clean_body("\n\n".join(["Acknowledgements", "We thank the owners.", *paragraphs]))
    assert "thank" not in body
    assert body.count(FIRST) > 80


def test_the_title_and_abstract_are_not_repeated():
    paper = Paper(title="Moss on roofs", abstract=THIRD)
    assert clean_body(f"MOSS ON ROOFS\n\n{THIRD}\n\n{BODY}", paper) == BODY


def test_a_closing_summary_is_running_text():
    text = f"{BODY}\n\nZusammenfassung\n\n{THIRD}"
    assert clean_body(text, Paper(abstract="Moss holds rain.")) == text


def test_a_short_item_does_not_pass_for_a_heading():
    assert clean_body(f"{FIRST}\n\n- Wet slates\n\n{SECOND}").split("\n\n")[1] == "Wet slates."
