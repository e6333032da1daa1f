"""Set an invented paper as a PDF."""

import io
import textwrap
import zlib

from tests.citegraph.readers.reading import read

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "S": "Helvetica"}
TITLE = "Counting Moss Cushions on Slate Roofs from the Air"
ABSTRACT = (
    "Moss cushions hold water on slate roofs and shorten their life. We count the cushions in "
    "aerial images with a small detector, and compare the counts with those made from ladders. "
    "The detector finds nine cushions in ten, and it does best on roofs that face north."
)
FILLER = (
    "Roofs of this kind are common in wet valleys, where the rain falls on most days of the year "
    "and the walls seldom dry before the evening comes. "
)
TEXT = f"{FILLER}Cushions spread along the joints [1, 2]. {FILLER * 3}".strip()
# Codes that Windows-1252 leaves free, for ligatures under their names and in the private area.
GLYPHS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "\uf001": "uniF001", "\uf002": "uniF002"}
_CODES = {ord(glyph): code for code, glyph in enumerate(GLYPHS, 16)}
KEYWORDS = ("Moss cushions", "Slate roofs", "Aerial images")


class Page:
    """Positions are in points from the top left corner. Text flows down from `y`."""

    def __init__(self, *, turned=False):
        self.drawn, self.y, self.turned = [], 110, turned

    def put(self, x, y, text, size=10, font="R", matrix="1 0 0 1"):
        """Digits between carets are raised."""
        shown = ""
        for index, part in enumerate(text.split("^")):
            scale, rise = (0.65, 0.35 * size) if index % 2 else (1, 0)
            codes = part.translate(_CODES).encode("cp1252").hex()
            shown += f"/{font} {size * scale} Tf {rise} Ts <{codes}> Tj "
        self.drawn.append((y, x, f"BT {matrix} {x} {792 - y} Tm {shown}ET"))
        return self

    def flow(self, text, size=10, font="R", *, x=60, width=490, y=None, leading=1.2):
        self.y = y or self.y
        for paragraph in text.split("\n"):
            for line in textwrap.wrap(paragraph, int(width / (0.44 * size))):
                self.put(x, self.y, line, size, font)
                self.y += leading * size
        self.y += 12
        return self

    def head(self):
        self.flow(TITLE, 18, "B", width=330).flow("A. Author^1^ and B. Author^2^", 12)
        return self.flow("^1^ Department of Roofs, Example University", 9, "I")

    def introduction(self, text=TEXT, **place):
        self.flow("1 Introduction", 12, "B", **place)
        return self.flow(text, **{**place, "y": None})

    def picture(self):
        self.drawn.append((0, 0, "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"))
        return self


def pdf(*pages, title="", trailer="", author="", language=""):
    encoding = f"<</BaseEncoding/WinAnsiEncoding/Differences[16/{'/'.join(GLYPHS.values())}]>>"
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding{encoding}>>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Lang({language})>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Title({title})/Author({author})>>",
    ]
    for page in pages:
        content = "\n".join(operators for *_, operators in page.drawn)
        box = "/MediaBox[0 0 612 792]"
        if page.turned:
            content, box = f"0 1 -1 0 792 0 cm {content}", "/MediaBox[0 0 792 612]/Rotate 90"
        content = zlib.compress(content.encode()).decode("latin-1")
        objects += [
            f"<</Type/Page/Parent 2 0 R{box}/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}/Filter/FlateDecode>>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, value in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{value}\nendobj\n"
    ending = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R{trailer}>>"
    return f"{body}{table}{ending}\nstartxref\n{len(body)}\n%%EOF\n".encode("latin-1")


def reading(*pages):
    """The paper, and the causes of its caveats."""
    (_, paper), *caveats = read([io.BytesIO(pdf(*pages))])
    return paper, [caveat.cause for caveat in caveats]
