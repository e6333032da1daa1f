"""Draw trends."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from citegraph.paper import visible
from kor_cite.overview.trend_data import TrendData

_LINES = 7


def trends_figure(trends: TrendData) -> Figure:
    """Draw a panel for each kind of trend, all on one scale."""
    kinds = list(dict.fromkeys(trend.kind for trend in trends))
    figure = Figure(figsize=(4.6 * max(len(kinds), 1.4), 5.2), layout="constrained")
    panels = figure.subplots(1, max(len(kinds), 1), sharey=True, squeeze=False)[0]
    middles = [(period.first + period.last) / 2 for period in trends.periods]
    for axes, kind in zip(panels, kinds, strict=False):
        shown = [trend for trend in trends if trend.kind == kind][:_LINES]
        lines = [
            axes.plot(middles, trends.pooled(trend), marker="o", markersize=3)[0] for trend in shown
        ]
        labels = [visible(trend.phrase[:50]).replace("$", r"\$") for trend in shown]
        axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(0, -0.1), frameon=False)
        axes.set(title=kind.capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="Share of the year's papers", ylim=(0, None))
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    if not kinds:
        panels[0].set(title="Nothing is clearly rising or fading", xticks=[])
    figure.supxlabel(
        f"Small years are pooled. Papers with no year, left out: {trends.undated:,}.",
        fontsize="small",
    )
    return figure


def trends_picture(trends: TrendData, format: str) -> bytes:
    content = io.BytesIO()
    trends_figure(trends).savefig(content, format=format, dpi=110)
    return content.getvalue()
