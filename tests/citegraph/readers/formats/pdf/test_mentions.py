import pytest

from citegraph.readers.formats.pdf.mentions import find_mentions
from citegraph.readers.formats.pdf.text_layer.lines import RAISED_CLOSE, RAISED_OPEN


def mentioned(marked):
    [(text, mentions)] = find_mentions([marked])
    return [text[mention.start : mention.end] for mention in mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Moss [1], slate [2, 4–6] and rain [7]-[9].", ["[1]", "[2, 4–6]", "[7]-[9]"]),
        ("As in [3, Theorem 2] and [ABC12].", ["[3, Theorem 2]", "[ABC12]"]),
        ("A score in [0, 1], an item x[2] and k ∈ [1, 5], as in [8].", ["[8]"]),
        (
            "Author et al. (2019a) agree (e.g., Writer and Author, 2001, 2003; van Author 1999).",
            ["Author et al. (2019a)", "Writer and Author, 2001, 2003", "van Author 1999"],
        ),
        (
            "It is slow [Author & Writer 2010, p. 4; Author 2011] on [1, 2].",
            ["Author & Writer 2010, p. 4", "Author 2011"],
        ),
        ("We climbed (in March 2019) and again (June 2020).", []),
        (
            "Moss (1) and slate (2, 3) meet rain (4–6), wind (7) and frost (8) in Eq. (9).",
            ["(1)", "(2, 3)", "(4–6)", "(7)", "(8)"],
        ),
        ("We do three things: (1) climb, (2) count, and (3) compare.", []),
    ],
)
def test_finds_the_mentions_of_each_style(text, expected):
    assert mentioned(text) == expected


def test_a_footnote_mark_is_no_mention_and_leaves_its_word_whole():
    [(text, mentions)] = find_mentions([f"A dataset{RAISED_OPEN}2{RAISED_CLOSE} of roofs [5]."])
    assert (text, len(mentions)) == ("A dataset of roofs [5].", 1)
