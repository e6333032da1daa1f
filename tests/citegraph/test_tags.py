import pytest
from hypothesis import given
from hypothesis import strategies as st

from citegraph.tags import displayed, displayed_pieces


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("<i>E. coli</i> &amp; CO<sub>2</sub>", "E. coli & CO2"),
        ('<a href="/x?a=1&b=2" download>moss</a>', "moss"),
        ("<jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One. Two."),
        ("One <br> two<br/>three", "One  two three"),
        ("&lt;i&gt;Moss&lt;/i&gt; &amp;amp; p&lt;0.05", "Moss & p<0.05"),
        ("<gene>BRCA1</gene><!-- a <b> note -->", "BRCA1"),
        ("<![CDATA[Moss]]>", "Moss"),
        ("cut off in <i>Sphagn", "cut off in Sphagn"),
        ("&#946;-cell, &frac12;", "β-cell, ½"),
        ("<math><mi>x</mi><annotation>\\chi</annotation></math>", "x"),
    ],
)
def test_markup_is_shown_as_a_browser_would(stored, shown):
    assert displayed(stored) == shown


@pytest.mark.parametrize(
    "text",
    [
        "p<0.05 and n>30",
        "a<b and c>d",
        "a<b>c",
        "x<y z=3 and w>2",
        "List<String> and the <title> element",
        "R&D, AT&T; &notation; a[b[i]]>0",
        r"$\alpha$",
    ],
)
def test_the_authors_own_signs_stay(text):
    assert displayed(text) == text
    assert displayed(f"<i>Moss</i> {text}") == f"Moss {text}"


def test_a_comparison_stays_beside_a_real_tag_of_that_name():
    assert displayed("<b>If</b> a<b and c>d") == "If a<b and c>d"


_PARTS = ["<i>", "</i>", "<p>", "&amp;", "&lt;", "<", ">", "ab", " "]


@given(st.lists(st.sampled_from(_PARTS)).map("".join), st.lists(st.integers(0, 40)))
def test_the_pieces_make_up_the_whole(text, offsets):
    cuts = sorted(min(offset, len(text)) for offset in offsets)
    pieces = displayed_pieces(text, cuts)
    assert (len(pieces), "".join(pieces)) == (len(cuts) + 1, displayed(text))


def test_a_cut_counts_the_stored_characters():
    text = "<p>A &amp; <i>B</i> c</p><p>d</p>"
    cuts = [text.index("B"), text.index("</p>")]
    assert displayed_pieces(text, cuts) == ["A & ", "B c", " d"]
