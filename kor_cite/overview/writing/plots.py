"""Draw trends."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from citegraph.paper import visible
from kor_cite.overview.trend_data import TrendData

_LINES = 7


def trends_figure(found: TrendData) -> Figure:
    """A panel for each kind, all on one scale."""
    kinds = list(dict.fromkeys(one.kind for one in found))
    figure = Figure(figsize=(4.6 * max(len(kinds), 1.4), 5.2), layout="constrained")
    panels = figure.subplots(1, max(len(kinds), 1), sharey=True, squeeze=False)[0]
    middles = [(one.first + one.last) / 2 for one in found.periods]
    for axes, kind in zip(panels, kinds, strict=False):
        shown = [one for one in found if one.kind == kind][:_LINES]
        lines = [
            axes.plot(middles, found.pooled(one), marker="o", markersize=3)[0] for one in shown
        ]
        labels = [visible(one.phrase[:50]).replace("$", r"\$") for one in shown]
        axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(0, -0.1), frameon=False)
        axes.set(title=kind.capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="Share of the year's papers", ylim=(0, None))
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    if not kinds:
        panels[0].set(title="Nothing is clearly rising or fading", xticks=[])
    figure.supxlabel(
        f"Small years are pooled. Papers with no year, left out: {found.undated:,}.",
        fontsize="small",
    )
    return figure


def trends_picture(found: TrendData, format: str) -> bytes:
    trends_figure(found).savefig(content := io.BytesIO(), format=format, dpi=110)
    return content.getvalue()
