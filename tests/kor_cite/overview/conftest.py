import random

import pytest

import kor_cite

THEMES = {
    "birds": ["nest site", "clutch size", "song dialect", "moult", "brood parasite", "flyway"],
    "rocks": ["basalt", "fault zone", "magma chamber", "zircon", "subduction", "ore body"],
}
# Real tags are not shown. These are escaped beyond what is read as one, so they are the text.
HOSTILE = "&#60;/script>&#60;b>bold&#60;/b> & $x$"


def invented(number):
    """Two themes that share no keyword. Rocks cite birds, and birds cite only birds."""
    theme, draw = list(THEMES)[number % 2], random.Random(number)
    keywords = draw.sample(THEMES[theme], 3) + [HOSTILE] * (number % 10 == 0)
    return {
        "id": f"{theme}-{number}",
        "title": f"{keywords[0]} {number} {HOSTILE}",
        "abstract": f"We studied {keywords[1]} and {keywords[2]} in {theme}.",
        "keyphrases": keywords,
        "year": 2010 + number % 7 if number > 2 else None,
        "references": ["birds-0"] * (number > 0),
    }


@pytest.fixture(scope="module")
def themes(tmp_path_factory):
    with kor_cite.Library(tmp_path_factory.mktemp("themes") / "themes.db") as library:
        library.add(map(invented, range(60)))
        yield library
