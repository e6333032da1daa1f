"""What all figures for print share: their width, type and file formats."""

import io
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure

from citegraph.errors import OptionError
from citegraph.paper import visible

DEFAULT_WIDTH, LEAST_WIDTH, MOST_WIDTH = 180, 60, 300
"""These are in millimetres. The default spans both columns of a journal's page."""
DOTS_PER_INCH = 600
LEAST_POINTS, TEXT_POINTS = 6, 7
MARKERS = "os^DvPX<>hp"
"""There are more of these than colours, so that no two of 88 topics look alike."""
_FONTS_FOR_OTHER_SCRIPTS = ("Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS")
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_drawing = threading.Lock()  # Matplotlib's settings belong to the whole process


def inches(width: float | None) -> float:
    """Check a width in millimetres, and return it in inches."""
    width = DEFAULT_WIDTH if width is None else width
    if not (isinstance(width, int | float) and LEAST_WIDTH <= width <= MOST_WIDTH):
        raise OptionError(f"`width` must be from {LEAST_WIDTH} to {MOST_WIDTH} mm, not {width!r}")
    return width / 25.4


def label_text(text: str, most: int = 60) -> str:
    text = visible(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def picture(draw: Callable[[], Figure], format: str) -> bytes:
    """Draw a figure and return its file, whose bytes are the same each time. Text stays text."""
    settings: Any = {
        "font.family": _fonts(),
        "font.size": TEXT_POINTS,
        "axes.titlesize": TEXT_POINTS + 1,
        "axes.linewidth": 0.5,
        "text.parse_math": False,
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "svg.fonttype": "none",
        "svg.hashsalt": "kor-cite",
    }
    content = io.BytesIO()
    with _drawing, rc_context(settings):
        draw().savefig(content, format=format, dpi=DOTS_PER_INCH, metadata=_NO_DATE[format])
    return content.getvalue()


@cache
def _fonts() -> list[str]:
    installed = font_manager.get_font_names()
    others = [name for name in _FONTS_FOR_OTHER_SCRIPTS if name in installed]
    return ["DejaVu Sans", *others, "sans-serif"]
