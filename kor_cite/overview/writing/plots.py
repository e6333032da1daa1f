"""Draw trends for print."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kor_cite.overview.trend_data import TrendData
from kor_cite.overview.writing.drawing import PALETTE
from kor_cite.overview.writing.figures import LEAST_POINTS, MARKERS, inches, label_text, picture

_LINES = 6  # the palette's later colours are too pale for a line
_LEAST_PANEL, _PANEL_HEIGHT = 2.2, 2.7  # in inches
_LETTERS_AN_INCH = 15


def trends_picture(trends: TrendData, format: str, width: float | None = None) -> bytes:
    return picture(lambda: _figure(trends, inches(width)), format)


def _figure(trends: TrendData, width: float) -> Figure:
    """Draw a panel for each kind of trend, all on one scale. A narrow figure stacks them."""
    kinds = list(dict.fromkeys(trend.kind for trend in trends))
    if not kinds:
        figure = Figure(figsize=(width, 1))
        text = trends.test if trends.untested else "Nothing is clearly rising or fading."
        figure.text(0.5, 0.5, text, ha="center", va="center", wrap=True)
        return figure
    rows, columns = (1, len(kinds)) if width >= _LEAST_PANEL * len(kinds) else (len(kinds), 1)
    figure = Figure(figsize=(width, _PANEL_HEIGHT * rows + 0.3), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    middles = [(period.first + period.last) / 2 for period in trends.periods]
    for axes, kind in zip(panels.flat, kinds, strict=True):
        of_kind = [trend for trend in trends if trend.kind == kind]
        shown = of_kind[:_LINES]
        lines = [
            axes.plot(middles, trends.pooled(trend), c=colour, marker=marker, ms=2.5, lw=0.9)[0]
            for trend, colour, marker in zip(shown, PALETTE, MARKERS, strict=False)
        ]
        most = round(_LETTERS_AN_INCH * (width / columns - 0.5))
        labels = [label_text(trend.phrase, most) for trend in shown]
        axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(-0.03, -0.12), frameon=False)
        cut = f" (the surest {_LINES} of {len(of_kind)})" if len(of_kind) > _LINES else ""
        axes.set_title(kind.capitalize() + cut, loc="left")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3, linewidth=0.4)
    for axes in panels[:, 0]:
        axes.set(ylabel="Share of papers", ylim=(0, None))
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    note = f"Small years are pooled. {trends.left_out}"
    figure.supxlabel(note, fontsize=LEAST_POINTS, wrap=True)
    return figure
