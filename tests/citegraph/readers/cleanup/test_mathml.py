import pytest

from citegraph.readers.cleanup.fields import clean_text
from tests.citegraph.readers.reading import records

PUBMED = "<PubmedArticle><Article><ArticleTitle>{}</ArticleTitle></Article></PubmedArticle>"
JATS = """<article><front><article-meta><title-group><article-title>{}</article-title>
</title-group></article-meta></front></article>"""


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("<msub><mtext>CO</mtext><mn>2</mn></msub>", "CO2"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>13</mn></mmultiscripts>", "13C"),
        ("<semantics><mi>k</mi><annotation>\\kappa</annotation></semantics>", "k"),
        ("<mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></mfrac>", "1/(n+1)"),
        ("<mi>O</mi><mfenced><msqrt><mi>n</mi></msqrt></mfenced>", "O(√n)"),
        ("<mn>5</mn><mspace/><mi>m</mi><mo>&#x2062;</mo><mi>g</mi>", "5 mg"),
        ("<mi>p</mi><mo>&lt;</mo><mn>1</mn>", "p<1"),
    ],
)
def test_a_formula_reads_as_it_is_printed(formula, expected):
    math = f"<math>{formula}</math>".replace("><", ">\n  <")
    math = math.replace("<", "<mml:").replace("<mml:/", "</mml:")
    held = f"<inline-formula>\n{math}\n</inline-formula>"
    titles = [
        records(PUBMED.format(f"On {math}-rich moss"))[0][1].title,
        records(JATS.format(f"On {held}-rich moss"))[0][1].title,
        clean_text(f"On {math}-rich moss"),
    ]
    assert titles == [f"On {expected}-rich moss"] * 3
