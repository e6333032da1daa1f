from itertools import combinations
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from lxml import etree
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import kor_cite
from kor_cite.overview.writing.drawing import PALETTE
from kor_cite.overview.writing.pages import STATIC

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}


def texts_in(path):
    return [text.text for text in etree.parse(path).iter("{*}text")]


def test_an_svg_has_the_phrases_and_a_legend_as_text(themes, run):
    run("map", "--db", themes.name, "--keywords", "authors", "--output", "map.svg")
    texts = texts_in("map.svg")
    assert {"zircon", "moult"} <= set(texts)
    assert sum(text.startswith(("1. ", "2. ")) for text in texts) == 2
    assert any("</script>" in text and "$x$" in text for text in texts)


def test_a_figure_by_year_has_a_scale_in_place_of_the_topics(themes, tmp_path):
    themes.map(keywords="authors").write(tmp_path / "map.svg", colour="year")
    texts = texts_in(tmp_path / "map.svg")
    assert "Mean year of a phrase's papers" in texts
    assert not any(text.startswith("1. ") for text in texts)


def test_pdf_and_png_have_the_width_asked_for_at_print_quality(themes, run):
    for name in ("map.pdf", "map.png"):
        run("map", "--db", themes.name, "--keywords", "authors", "--width", "85", "--output", name)
    page = pypdfium2.PdfDocument("map.pdf")[0]
    assert page.get_width() == pytest.approx(85 / 25.4 * 72, abs=0.1)
    assert "zircon" in page.get_textpage().get_text_range()
    assert b"/Type3" not in Path("map.pdf").read_bytes()
    assert imread("map.png").shape[1] == pytest.approx(85 / 25.4 * 600, abs=1)


@pytest.mark.parametrize("options", [{"width": 5}, {"colour": "red"}])
def test_a_wrong_option_is_named_and_nothing_is_written(themes, tmp_path, options):
    with pytest.raises(kor_cite.OptionError, match=next(iter(options))):
        themes.map(keywords="authors").write(tmp_path / "map.png", **options)
    assert not list(tmp_path.glob("map*"))


@pytest.mark.parametrize("matrix", BLINDNESS.values(), ids=BLINDNESS)
def test_the_colours_stay_apart_for_the_colour_blind(matrix):
    linear = np.array(list(map(to_rgb, PALETTE))) ** 2.2
    seen = np.clip(linear @ np.transpose(matrix), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(first - second) for first, second in combinations(seen, 2)) > 0.12


def test_pages_and_figures_give_a_topic_the_same_colour():
    style = (STATIC / "overview.css").read_text()
    assert all(f".c{at} {{ --colour: {colour}; }}" in style for at, colour in enumerate(PALETTE))
