import pytest

from citegraph.paper import Context
from citegraph.passages import Mention, cut_contexts


def cut(text, *marks, words=30):
    mentions = [Mention(text.index(mark), text.index(mark) + len(mark), at) for mark, at in marks]
    return list(cut_contexts(text, mentions, section="Methods", words=words))


def test_the_window_counts_words_and_ignores_full_stops():
    text = "One two Author et al. [4] and Fig. 2 show more"
    assert cut(text, ("[4]", (3,)), words=3) == [
        Context("Author et al. =-=[4]-=- and Fig. 2", section="Methods", reference=3)
    ]


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("a [3-5] b", [("3-5", (2,))], [2, 3, 4]),
        ("a [3–5] b", [("[3–5]", (2, 4))], [2, 3, 4]),
        ("a [1,3-5] b", [("1,3-5", (0,))], [0, 2, 3, 4]),
        ("a [3 – 5] b", [("3", (2,)), ("5", (4,))], [2, 3, 4]),
        ("a [3]-[5] b", [("[3]", (2,)), ("[5]", (4,))], [2, 3, 4]),
        ("a [3-5] b", [("[3-5]", (2,)), ("[3-5]", (3,)), ("[3-5]", (4,))], [2, 3, 4]),
        ("a [3-5] b", [("[3-5]", (7, 1, 4))], [7, 1, 4]),
        ("a [3, 5] b", [("3", (2,)), ("5", (4,))], [2, 4]),
        ("Author 1999-2001", [("1999-2001", (2,))], [2]),
        ("Author 1999-2001", [("1999", (2,)), ("2001", (6,))], [2, 6]),
        ("a [1-900] b", [("1-900", (0,))], [0]),
        ("a [9] b", [("[9]", ())], [None]),
    ],
)
def test_which_references_a_mention_cites(text, marks, expected):
    assert [context.reference for context in cut(text, *marks)] == expected


def test_spaces_in_a_mention_stay_outside_its_marker():
    assert cut("moss [1] grows", (" [1] ", (0,)))[0].text == "moss =-=[1]-=- grows"


def test_text_without_spaces_gives_a_bounded_context():
    [context] = cut("字" * 9000 + "[1]" + "字" * 9000, ("[1]", (0,)), words=2)
    assert context.text == "字" * 80 + "=-=[1]-=-" + "字" * 80
