import time

import pytest

from citegraph.readers.cleanup.fields import (
    clean_abstract,
    clean_keywords,
    clean_text,
    find_year,
    is_placeholder,
    split_abstract,
    split_keywords,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CO<sub>2</sub> in <i>E. coli</i>", "CO2 in E. coli"),
        ("<jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One. Two."),
        ('One.<br>Two <a href="x">links</a>', "One. Two links"),
        ("&lt;i&gt;Zea&lt;/i&gt; &amp;quot;mays&amp;quot; &#233;", 'Zea "mays" é'),
        (" soft\xadware\n\tdesign\0 ", "software design"),
        (None, ""),
    ],
)
def test_markup_goes(text, expected):
    assert clean_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It grew (p < 0.05) when n > 3.",
        "If a<b and c>d, stop.",
        "We type List<String> and the <title> element.",
        "R&D; x&notation; y",
        "Abstract interpretation is sound.",
        "Abstract Meaning Representation is a graph.",
        "Abstract-based search works.",
        "Summary statistics mislead.",
        "We study law. Copyright protects authors.",
        "We used Matlab© for it.",
        "We took (a) soil, (b) air. (c) 2000 samples were dried.",
        "We rank keywords: short ones win. Keywords are useful.",
        "None of the plants grew.",
    ],
)
def test_the_authors_text_stays(text):
    assert clean_abstract(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Abstract: We rank words.",
        "Abstract—We rank words.",
        "ABSTRACT We rank words.",
        "AbstractWe rank words.",
        "<jats:title>Summary</jats:title><jats:p>We rank words.</jats:p>",
        "We rank words. © 2020, © 2020 The Author(s). Published by A Press.",
        "We rank words. (C) 2000 A Press. All rights reserved.",
        "We rank words. Crown Copyright (C) 2008 Published by A Press.",
        "We rank words.\nCopyright 2023 Author et al.",
        "We rank words. Published by Elsevier B.V.",
        "© 2015 A Press B.V. All rights reserved. We rank words.",
        "© 2015 A Press B.V.We rank words.",
        "We rank words. © 2017 A Press. Keywords: ranking; words",
    ],
)
def test_labels_and_notices_go(text):
    assert clean_abstract(text) == "We rank words."


@pytest.mark.parametrize("text", ["[No abstract available]", "N/A", "-", "Abstract", "© 2019 X."])
def test_a_placeholder_is_no_abstract(text):
    assert clean_abstract(text) == ""


def test_printed_keywords_leave_the_abstract():
    text = "We rank words. Key words: ranking, words. © 2020 A Press"
    assert split_abstract(text) == ("We rank words.", ("ranking", "words"))


@pytest.mark.parametrize(
    "text",
    [
        "Keywords: graph mining, ranking.",
        "Index Terms—graph mining, and ranking",
        "Keywords graph mining · ranking",
        "KEY WORDS\ngraph mining\nranking",
        "graph\nmining; ranking; Ranking;",
        "graph mining – ranking",
        "graph mining; ranking; open data; open materials",
        "graph mining, ranking JEL classification: C1, C2",
        "CCS Concepts: • Systems → Search. Keywords: graph mining, ranking",
        "Systems → Search; H.3.3 [Search]; graph mining; ranking",
    ],
)
def test_a_printed_list_is_split(text):
    assert split_keywords(text) == ("graph mining", "ranking")


@pytest.mark.parametrize(
    "phrases",
    [
        ("keyword search", "open data"),
        ("Keywords extraction", "C++"),
        ("1,2-dioxane", "models (linear, mixed)"),
        ("Zea mays L.", "Bacillus spp."),
        ("Na", "AMS dating"),
    ],
)
def test_keywords_stay_whole(phrases):
    assert split_keywords(", ".join(phrases)) == phrases


def test_keywords_that_are_apart_are_not_split():
    assert clean_keywords(["Models, linear", None, "NA"]) == ("Models, linear",)


def test_years():
    assert [find_year(text) for text in ("2020//", "3 May 1999", 12345)] == [2020, 1999, None]


@pytest.mark.parametrize("unit", ["<a ", "<a b=", "\n", ". ", "(", "© ", "&", "-"])
def test_time_is_linear(unit):
    start = time.process_time()
    clean_abstract(f"a{unit * 50_000}a")
    split_keywords(f"CCS Concepts{unit * 50_000}a")
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "text",
    ["No abstract available.", "[No abstract available]", " N/A", "<p>Abstract: not available</p>"],
)
def test_a_placeholder(text):
    assert is_placeholder(text)


@pytest.mark.parametrize("text", ["", "No abstract machine is needed.", "None of the moss grew."])
def test_what_is_no_placeholder(text):
    assert not is_placeholder(text)
